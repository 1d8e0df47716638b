"""Fits the free figures to the scored silicon cases, with the code behind `hwmodel calibrate`."""

from collections.abc import Sequence
from functools import cache

from accuracy.silicon.cases import Case
from accuracy.silicon.predict import GUESSES, Result, run_case, run_cases
from accuracy.silicon.workloads import Empty, Matmul, NoKernel
from hwmodel.chip import Chip, load_chip
from hwmodel.commands.calibration.fit import LinearModel, Measurement, Values

_MOST_TILES = 150_000  # a case with more is scaled up from a run of as many
_LONG_US = 100
_SHORT_US, _SHORT_TILES = 20, 12  # the least of a shortened run


class Fit:
    """One round, from `chip`. Errors come from whole runs, but for the very longest, and slopes from shortened ones.

    Long matrix products take no part, since the cube's documented rate decides their time. Nor do empty launches.
    """

    def __init__(self, cases: Sequence[Case], chip: Chip) -> None:
        self._chip = chip
        self._families, measurements = [], []
        for case in cases:
            try:
                is_long_product = isinstance(case.workload, Matmul) and case.duration > _LONG_US
                if not is_long_product and not isinstance(case.workload, Empty):
                    measurements.append(_measurement(case, chip))
                    self._families.append(case.family)
            except NoKernel as reason:
                print(f"no kernel for {case.id}: {reason}")
        self._model = LinearModel(chip, measurements, list(GUESSES))

    def values(self, without: str | None = None) -> Values:
        return self._model.solve(GUESSES, [row for row, family in enumerate(self._families) if family != without])

    def left_out(self, cases: Sequence[Case]) -> list[tuple[Case, Result]]:
        """Whole runs of each family, on the chip that the others give."""
        runs = []
        for family in dict.fromkeys(case.family for case in cases):
            chip = load_chip(self._chip, values := self.values(without=family))
            print(f"without {family}: {values}")
            runs += run_cases([case for case in cases if case.family == family], chip)
        return runs


def _measurement(case: Case, base: Chip) -> Measurement:
    work = case.workload.kernel().work
    places, part = work[0], min(1, _MOST_TILES / sum(map(len, work)))
    whole = run_case(case, base, part)
    time_us = whole.time_us
    if part < 1:  # the start comes once, however long the run
        time_us += (time_us - run_case(case, base, part / 2).time_us) * 2 * (1 / part - 1)
    share = min(1, max(_SHORT_US / time_us, _SHORT_TILES / len(places)))
    reads_again = len(set(places)) < len(places) or len(set(map(tuple, work))) < len(work)
    if reads_again:  # which a part would not
        share = 1

    @cache
    def shortened_us() -> float:
        return whole.time_us if share == part == 1 else run_case(case, base, share).time_us

    def predict(chip: Chip) -> float:
        if chip.model_dump() == base.model_dump():
            return time_us
        is_start = chip.start != base.start
        return time_us + (run_case(case, chip, share).time_us - shortened_us()) / (1 if is_start else share)

    return Measurement(case.id, case.duration, predict, whole.figures.__contains__)
