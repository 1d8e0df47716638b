"""Predicts the cases of a file such as cases/silicon.yaml by launching their kernels."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np

import hwmodel
from accuracy.scoring import Score
from accuracy.silicon.cases import Case
from accuracy.silicon.workloads import NoKernel
from hwmodel.chip import Chip, load_chip
from hwmodel.commands.calibration.fit import may_matter
from hwmodel.machine.trust import likeness
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import Trust
from hwmodel.trace.usage import pipe_usage

# The figures that are fitted to the cases, and what each falls back to if they say nothing of it: the vendor's nominal
# rate, or next to no cost. The cases cannot tell l2.bandwidth from l2.contention, so the first is worked out apart.
GUESSES = {
    "start.code_fetch": 0,
    "gm.bandwidth": 1600,
    "gm.latency": 0,
    "gm.row_overhead": 0,
    "gm.row_interval": 0,
    "gm.clash_interval": 0,
    "gm.write_cost": 1,
    "l2.contention": 0,
    "paths.gm_to_ub.issue": 10,
}
_PROFILER_NAMES = {"VECTOR": "vec", "CUBE": "mac", "FIXP": "fixpipe"}
_TOLD_APART = 1.05  # the least ratio of two measured times whose order is scored
_FEWEST_ALIKE = 5  # cases, for their errors to give a range
_ROOFLINE_BYTES_PER_US, _ROOFLINE_MHZ = 1.6e6, 1650


class Result(NamedTuple):
    time_us: float  # of what the case's `duration` is
    cores: dict[str, float]  # in us, as the case has them
    pipes: dict[str, float]  # mean busy times in us, under the profiler's names
    like: str
    figures: frozenset[str]  # those of GUESSES that may matter


def run_case(case: Case, chip: Chip, share: float = 1) -> Result:
    """With a `share` below 1, each core takes only that much of its tiles, and L2 shrinks alike."""
    kernel, changes = case.workload.kernel(), {}
    if case.part_cores == 28:
        small = load_chip("ascend950pr-28")
        changes = {"ai_cores": small.ai_cores, "gm.bandwidth": small.gm.bandwidth, "l2.bandwidth": small.l2.bandwidth}
    if share < 1:
        kernel = replace(kernel, work=[places[: round(share * len(places))] for places in kernel.work])
        changes["l2.size"] = round(share * chip.l2.size)
    with hwmodel.simulate(load_chip(chip, changes), timing_only=True, check=False, l2="warm"):
        try:
            record = kernel.launch()._record
        except hwmodel.KernelError as error:
            raise NoKernel(f"its kernel fails: {error.findings[0].message}") from None
    busy, ran = defaultdict(list), defaultdict(list)
    for usage in pipe_usage(record):
        side = "aic" if core_id(usage.core).kind == "cube" else "aiv"
        busy[f"{side}_{_PROFILER_NAMES.get(usage.pipe, usage.pipe.lower())}"].append(usage.busy_cycles / chip.clock)
        ran[side].append(usage.core_cycles / chip.clock)
    cores = {side: (fmean if case.measured.core_is == "mean" else max)(times) for side, times in ran.items()}
    time = record.cycles / chip.clock if case.measured.task_duration_us else max(cores.values())
    figures = frozenset(key for key in GUESSES if may_matter(record, key))
    if not getattr(case.workload, "bypass_l2", False):
        figures -= {"gm.clash_interval"}
    return Result(time, cores, {pipe: fmean(each) for pipe, each in busy.items()}, likeness(record), figures)


def run_cases(cases: Sequence[Case], chip: Chip) -> list[tuple[Case, Result]]:
    """Print a line for each, and leave out those that have no kernel."""
    runs = []
    for case in cases:
        try:
            result = run_case(case, chip)
        except NoKernel as reason:
            print(f"no kernel for {case.id}: {reason}", flush=True)
            continue
        runs.append((case, result))
        time = result.time_us
        print(
            f"{case.id:32}{case.duration:12,.1f} us measured{time:12,.1f}{time / case.duration - 1:+8.1%}", flush=True
        )
    return runs


def score(case: Case, time_us: float) -> Score:
    return Score(case.id, case.family, case.source.repo, case.duration, round(time_us, 3), case.scored, roofline(case))


def roofline(case: Case) -> float | None:
    """The time of the distinct bytes, the multiply-accumulates or the vector operations, whichever is longest."""
    work = case.work
    cube = (work.macs or 0) / (work.aic * work.macs_per_cycle)
    vector = (work.vector_ops or 0) / (work.aiv * 2)
    return max(work.footprint_bytes / _ROOFLINE_BYTES_PER_US, max(cube, vector) / _ROOFLINE_MHZ) or None


def core_scores(runs: Sequence[tuple[Case, Result]]) -> list[Score]:
    return [
        Score(f"{case.id} {side}", side, case.source.repo, time, result.cores.get(side, 0))
        for case, result in runs
        for side, time in case.measured.core_us.items()
    ]


def pipe_scores(runs: Sequence[tuple[Case, Result]]) -> list[Score]:
    """The chip's busiest pipe is in a family of its own too. One that is published alone must take half of the time."""
    scores = []
    for case, result in runs:
        times = case.measured.pipe_us
        for pipe, time in times.items():
            is_busiest = time == max(times.values()) and (len(times) > 1 or time > case.duration / 2)
            families = [pipe, "the busiest"][: 1 + is_busiest] if time else []
            scores += [Score(case.id, each, case.source.repo, time, result.pipes.get(pipe, 0)) for each in families]
    return scores


def ranges(runs: Sequence[tuple[Case, Result]]) -> list[Trust]:
    errors = defaultdict(list)
    for case, result in runs:
        errors[result.like].append(abs(result.time_us / case.duration - 1))
    return [
        Trust(like, len(each), math.ceil(100 * np.quantile(each, 0.9, method="higher")) / 100)
        for like, each in sorted(errors.items())
        if len(each) >= _FEWEST_ALIKE
    ]


def busiest_pipes(runs: Sequence[tuple[Case, Result]]) -> dict[str, bool]:
    """For each case that publishes the times of several pipes, whether the model has the same one busiest."""
    verdicts = {}
    for case, result in runs:
        if len(times := case.measured.pipe_us) > 1:
            verdicts[case.id] = max(times, key=times.get) == max(result.pipes, key=result.pipes.get)
    return verdicts


def rankings(runs: Sequence[tuple[Case, Result]]) -> dict[str, bool]:
    """For each pair of variants that the chip tells apart, whether the model orders them alike. A tie is wrong."""
    variants = defaultdict(list)
    for case, result in sorted(runs, key=lambda run: run[0].duration):
        if case.problem is not None:
            variants[case.problem].append((case, result.time_us))
    return {
        f"{fast.id} < {slow.id}": fast_time < slow_time
        for group in variants.values()
        for (fast, fast_time), (slow, slow_time) in combinations(group, 2)
        if slow.duration > _TOLD_APART * fast.duration
    }


def tally(title: str, verdicts: dict[str, bool]) -> str:
    wrong = [f"  wrong: {name}" for name, right in verdicts.items() if not right]
    share = f" ({1 - len(wrong) / len(verdicts):.0%})" if verdicts else ""
    return "\n".join([f"{title}: {len(verdicts) - len(wrong)} of {len(verdicts)}{share}", *wrong])
