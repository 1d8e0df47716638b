"""Fits the free figures to the scored silicon cases, with the code behind `hwmodel calibrate`."""

from collections.abc import Sequence
from functools import cache

from accuracy.scoring import Score
from accuracy.silicon.cases import Case
from accuracy.silicon.predict import GUESSES, run_case, run_cases, score
from accuracy.silicon.workloads import Matmul, NoKernel
from hwmodel.chip import Chip, load_chip
from hwmodel.commands.calibration.fit import LinearModel, Measurement, Values

_MOST_TILES = 150_000  # a case with more is scaled up from a run of as many
_SHORT_CYCLES, _SHORT_TILES = 30_000, 12  # the least of a shortened run


class Fit:
    """One round, from `chip`. Errors come from whole runs, but for the very longest, and slopes from shortened ones.

    Matrix products take no part: the cube's documented rate decides their time.
    """

    def __init__(self, cases: Sequence[Case], chip: Chip) -> None:
        self._chip = chip
        self._families, measurements = [], []
        for case in cases:
            try:
                if not isinstance(case.workload, Matmul):
                    measurements.append(_measurement(case, chip))
                    self._families.append(case.family)
            except NoKernel as reason:
                print(f"no kernel for {case.id}: {reason}")
        self._model = LinearModel(chip, measurements, list(GUESSES))

    def values(self, without: str | None = None) -> Values:
        return self._model.solve(GUESSES, [row for row, family in enumerate(self._families) if family != without])

    def left_out(self, cases: Sequence[Case]) -> list[Score]:
        """Whole runs of each family, on the chip that the others give."""
        scores = []
        for family in dict.fromkeys(case.family for case in cases):
            chip = load_chip(self._chip, values := self.values(without=family))
            print(f"without {family}: {values}")
            runs = run_cases([case for case in cases if case.family == family], chip)
            scores += [score(case, result.time_us(chip)) for case, result in runs]
        return scores


def _measurement(case: Case, base: Chip) -> Measurement:
    work = case.workload.kernel().work
    places, part = work[0], min(1, _MOST_TILES / sum(map(len, work)))
    whole = run_case(case, base, part)
    whole = whole._replace(span=round(whole.span / part))
    share = min(1, max(_SHORT_CYCLES / whole.span, _SHORT_TILES / len(places)))
    if len(set(places)) < len(places):  # a part would not read the same data again
        share = 1

    @cache
    def base_span() -> int:
        return whole.span if share == part == 1 else run_case(case, base, share).span

    def predict(chip: Chip) -> float:
        if chip.model_copy(update={"launch_per_core": base.launch_per_core}).model_dump() == base.model_dump():
            return whole.time_us(chip)
        return whole._replace(span=whole.span * run_case(case, chip, share).span / base_span()).time_us(chip)

    return Measurement(case.id, case.duration, predict, whole.figures.__contains__)
