"""Two launches side by side, or one beside its measurement, as text."""

from collections import defaultdict
from statistics import fmean

from hwmodel.base.findings import wrapped
from hwmodel.report.profiles.measured import CORE, TASK, Figure
from hwmodel.report.text.summary import Entry, time_us
from hwmodel.report.text.words import byte_size, table
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import Record
from hwmodel.trace.usage import pipe_usage


def change(old: float, new: float) -> str:
    return f"{new / old - 1:+z.1%}" if old else ""


def side_by_side(old: Entry, new: Entry) -> list[str]:
    left, right = _figures(old), _figures(new)
    order = list(dict.fromkeys(label.partition(",")[0] for label in left | right))
    labels = sorted(left | right, key=lambda label: order.index(label.partition(",")[0]))
    changes = {} if old.get("failed") or new.get("failed") else {"cycles": change(old["cycles"], new["cycles"])}
    rows = [(label, left.get(label, "-"), right.get(label, "-"), changes.get(label, "")) for label in labels]
    lines = table([("", "old", "new", ""), *rows])
    for side, entry in (("old", old), ("new", new)):
        for limit in entry.get("limits", []):
            lines += [f"  {line}" for line in wrapped(f"{side}: {limit['message']}")]
    return lines


def totals_side_by_side(old: list[Entry], new: list[Entry], old_is_whole: bool, new_is_whole: bool) -> list[str]:
    def sums(key: str) -> list[float]:
        return [sum(entry[key] for entry in side) for side in (old, new)]

    cycles, whole = sums("cycles"), old_is_whole and new_is_whole
    rows = [("", "old", "new", ""), ("launches", f"{len(old):,}", f"{len(new):,}", "")]
    rows.append(("cycles", f"{cycles[0]:,}", f"{cycles[1]:,}", change(*cycles) if whole else ""))
    if all(entry.get("time_us") is not None for entry in old + new):
        times = sums("time_us")
        rows.append(("us", f"{times[0]:,.2f}", f"{times[1]:,.2f}", ""))
    if not whole:
        rows.append(("complete", "yes" if old_is_whole else "NO", "yes" if new_is_whole else "NO", ""))
    return table(rows)


def _figures(entry: Entry) -> dict[str, str]:
    """A summary that a user has trimmed may lack anything but the cycles."""
    figures = {"cycles": "FAILED" if entry.get("failed") else f"{entry['cycles']:,}"}
    for key, label, form in [("time_us", "us", ",.2f"), ("blocks", "blocks", ","), ("bottleneck", "bottleneck", "")]:
        if entry.get(key) is not None:
            figures[label] = format(entry[key], form)
    figures["findings"] = str(len(entry.get("findings", [])))
    if entry.get("l2_inherited"):
        figures["left in L2 for it"] = byte_size(entry["l2_inherited"])
    for kind, ratios in entry.get("utilization", {}).items():
        figures |= {f"busy, {kind} {pipe}": f"{ratio:.1%}" for pipe, ratio in ratios.items()}
    figures |= {f"critical path, {pipe}": f"{part:.1%}" for pipe, part in entry.get("critical_path", {}).items()}
    return figures | {f"peak, {buffer}": byte_size(peak) for buffer, peak in entry.get("buffers", {}).items()}


def check_entry(entry: Entry) -> None:
    """Raise whatever showing this entry would."""
    if not isinstance(entry["kernel"], str) or type(entry["cycles"]) is not int or entry["cycles"] < 0:
        raise ValueError("a launch needs a kernel's name and a whole number of cycles")
    if not all(isinstance(note, str) for note in entry.get("notes", [])):
        raise ValueError("a launch's notes must be text")
    side_by_side(entry, entry)


def beside_measured(record: Record, measured: dict[Figure, float]) -> list[str]:
    model = _simulated(record)
    has_pipes = any(figure.pipe not in (CORE, TASK) for figure in measured)
    places = dict.fromkeys(figure[:2] for figure in ([*model, *measured] if has_pipes else measured))
    rows = [("", "model us", "measured us", "error", "model ratio", "measured ratio")]
    for kind, pipe in places:
        time, ratio = Figure(kind, pipe, False), Figure(kind, pipe, True)
        if time in measured or (pipe != TASK and time in model) or ratio in measured:
            if not any(side.get(figure) for side in (model, measured) for figure in (time, ratio)):
                continue
            times = [f"{side[time]:,.3f}" if time in side else "-" for side in (model, measured)]
            ratios = [f"{side[ratio]:.1%}" if ratio in side else "-" for side in (model, measured)]
            error = change(measured.get(time, 0), model[time]) if time in model else ""
            rows.append((f"{kind} {pipe}".strip(), *times, error, *ratios))  # type: ignore[arg-type]
    if not has_pipes:
        return table([row[:4] for row in rows])
    busiest = [_busiest(side) for side in (model, measured)]
    return [*table(rows), f"  busiest pipe: {busiest[0]} in the model, {busiest[1]} as measured"]


def _simulated(record: Record) -> dict[Figure, float]:
    values: dict[Figure, list[float]] = defaultdict(list, {Figure("", TASK, False): [time_us(record)]})
    for pipe in pipe_usage(record):
        kind = core_id(pipe.core).kind
        values[Figure(kind, CORE, False)].append(pipe.core_cycles / record.chip.clock_mhz)
        values[Figure(kind, pipe.pipe, False)].append(pipe.busy_cycles / record.chip.clock_mhz)
        values[Figure(kind, pipe.pipe, True)].append(pipe.ratio)
    return {figure: fmean(found) for figure, found in values.items()}


def _busiest(figures: dict[Figure, float]) -> str:
    """By time, or by ratio in a file that has only those."""
    pipes = [figure for figure in figures if figure.pipe not in (CORE, TASK) and figures[figure]]
    top = max(pipes, key=lambda figure: (not figure.is_ratio, figures[figure]), default=None)
    return f"{top.kind} {top.pipe}" if top else "none"
