"""Predicted against measured times, and the errors beside the roofline's."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from accuracy.scoring import Score


def plot(scores: Sequence[Score], path: Path) -> None:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    times, errors = figure.subplots(1, 2)
    ends = [min(score.measured for score in scores) / 2, max(score.measured for score in scores) * 2]
    times.loglog(ends, ends, color="0.6", linewidth=0.8)
    errors.axhspan(-10, 10, color="0.93")
    errors.axhline(0, color="0.6", linewidth=0.8)
    baseline = [score for score in scores if score.roofline]
    errors.semilogx(
        [score.measured for score in baseline],
        [100 * (score.roofline / score.measured - 1) for score in baseline],
        "x",
        color="0.6",
        label="roofline",
    )
    for number, family in enumerate(sorted({score.family for score in scores})):
        measured, predicted = zip(*[(s.measured, s.predicted) for s in scores if s.family == family], strict=True)
        style = {"marker": "os^vDP*"[number % 7], "color": f"C{number}", "linestyle": "", "alpha": 0.75}
        times.plot(measured, predicted, label=family.replace("$", r"\$"), **style)
        errors.plot(measured, [100 * (p / m - 1) for m, p in zip(measured, predicted, strict=True)], **style)
    times.set(xlabel="measured task duration (us)", ylabel="predicted (us)", xlim=ends, ylim=ends)
    errors.set(xlabel="measured task duration (us)", ylabel="error (%); the band is 10% either way", xlim=ends)
    times.legend(frameon=False)
    errors.legend(frameon=False)
    figure.savefig(path, dpi=100)
