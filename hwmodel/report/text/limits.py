"""What limits a launch, and the most that removing that limit could gain.

Each bound is the work that would be left, on the pipe or the link that has most of it, as if nothing ever waited.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from hwmodel.base.findings import short
from hwmodel.report.text.cures import cure, of_ports
from hwmodel.report.text.words import byte_size, counted
from hwmodel.trace.critical_path import START, SYNC, CriticalPath, shares_by_pipe
from hwmodel.trace.lanes import CoreKind, core_id, lanes, rows_where
from hwmodel.trace.occupancy import occupancy
from hwmodel.trace.record import START_OP, Record
from hwmodel.trace.roofline import gm_bytes, gm_cycles
from hwmodel.trace.spreading import added_start, one_trip
from hwmodel.trace.vector_functions import Cause, VectorFunction

_StallKind = Literal["dependency", "bank-conflict", "spill", "barrier"]
LimitKind = Literal["launch-overhead", "gm-bandwidth", "cores", "pipe", "latency", "overlap"] | _StallKind
_STALLS: dict[Cause, tuple[_StallKind, str]] = {
    "dependency": ("dependency", "a dependency chain"),
    "bank conflict": ("bank-conflict", "a bank conflict"),
    "spill": ("spill", "register spills"),
    "barrier": ("barrier", "a barrier"),
}

_SATURATED = 0.8  # of the span
_GM_BOUND = 2 / 3  # of the span: a streaming kernel's ramps and stores keep it well below GM's peak
_FEW_CORES = 0.75  # of the time of all the chip's cores
_MOSTLY = 0.5
_WORTH_SAYING = 1.1  # a gain
_AS_GOOD = 1.02  # a time, beside the best
_MUCH_STALLED = 0.3  # of a vector function's time
_FELT = 0.08  # of the span, on the critical path


class Limit(NamedTuple):
    """Without this limit, the launch would still take at least `least_cycles`."""

    kind: LimitKind
    least_cycles: int
    message: str


class _Load(NamedTuple):
    """One pipe, on all cores of one kind."""

    kind: CoreKind
    pipe: str
    most_held: int  # on any one core
    least: float  # cycles that its work needs on the cores that the launch used
    least_spread: float  # and on all the chip's cores
    gm_cycles: float


def find_limits(record: Record, path: CriticalPath) -> list[Limit]:
    """The main limit, the next if it matters, and what stalls a vector function if that does."""
    if not len(path.rows):
        return []
    diagnosis = _Diagnosis(record, path)
    gm = diagnosis.gm()
    stalls = None if gm else diagnosis.stalls()
    within = [gm] if gm else [diagnosis.cores(), diagnosis.pipe(stalls) or diagnosis.waiting()]
    first, *others = filter(None, [diagnosis.overhead(), *within])
    limits = [first, *[limit for limit in others if record.cycles >= _WORTH_SAYING * limit.least_cycles][:1]]
    return limits + [stalls] if stalls and stalls not in limits else limits


def _lead(record: Record) -> int:
    """The cycles before any pipe has work, if a block's start takes any."""
    is_work = ~rows_where(record, "pipe", "SCALAR".__eq__) & (record.events["end"] > record.events["start"])
    starts = record.events["end"][rows_where(record, "op", START_OP.__eq__)]
    return int(starts[starts <= record.events["start"][is_work].min(initial=record.span)].max(initial=0))


def _calls_of(record: Record, function: VectorFunction) -> np.ndarray:
    rows = rows_where(record, "op", function.name.__eq__)
    return rows & rows_where(record, "line", function.line.__eq__) if function.is_operation else rows


def _named(function: VectorFunction) -> str:
    return f"{function.name} at {short(function.line)}" if function.is_operation else function.name


class _Diagnosis:
    def __init__(self, record: Record, path: CriticalPath) -> None:
        self._record, self._path = record, path
        self._lead = _lead(record)
        self._span = max(record.span - self._lead, 1)  # in which work can be done
        self._occupancy = occupancy(record)
        self._in_gm = gm_cycles(record)
        self._loads = self._find_loads()
        self._gm_cycles = sum(load.gm_cycles for load in self._loads)

    def _find_loads(self) -> list[_Load]:
        record, (held, least, _) = self._record, self._occupancy
        pipes: dict[tuple[CoreKind, str], list[np.ndarray]] = {}
        for core, lane in lanes(record).items():
            for pipe, rows in lane.items():
                pipes.setdefault((core_id(core).kind, pipe), []).append(rows)
        loads = []
        for (kind, pipe), cores in pipes.items():
            # Blocks could be dealt to the cores in another way, but each stays whole.
            in_a_block = max(np.bincount(record.events["block"][rows], least[rows]).max(initial=0) for rows in cores)
            total = sum(int(least[rows].sum()) for rows in cores)
            most_held = max(int(held[rows].sum()) for rows in cores)
            in_gm = sum(float(self._in_gm[rows].sum()) for rows in cores)
            on_used, on_all = max(in_a_block, total / len(cores)), total / self._available(kind)
            loads.append(_Load(kind, pipe, most_held, on_used, on_all, in_gm))
        return loads

    def _available(self, kind: CoreKind) -> int:
        return self._record.chip.ai_cores * (2 if kind == "vector" else 1)

    def overhead(self) -> Limit | None:
        record, work = self._record, int(self._path.cycles[~self._path.is_start].sum())
        if work > (1 - _MOSTLY) * record.cycles:
            return None
        return Limit(
            "launch-overhead",
            work,
            f"Launch overhead is {1 - work / record.cycles:.0%} of the time: "
            f"fused into another kernel, this work would be at most {self._gain(work)} faster.",
        )

    def gm(self) -> Limit | None:
        """GM is saturated, or it needs most of the time and more than any pipe's own work."""
        own_work = max(load.least for load in self._loads)
        if self._gm_cycles < min(_SATURATED * self._span, max(_GM_BOUND * self._span, own_work)):
            return None
        least = self._least(*(load.least for load in self._loads if not load.gm_cycles))
        return Limit(
            "gm-bandwidth",
            least,
            f"GM bandwidth is the limit: {byte_size(int(gm_bytes(self._record).sum()))} need "
            f"{self._of_span(self._gm_cycles)} of the cores' time. With the same traffic it can be at most "
            f"{self._gain(self._least(self._gm_cycles))} faster, and with less at most {self._gain(least)}.",
        )

    def cores(self) -> Limit | None:
        record = self._record
        kind: CoreKind = "vector" if record.kind == "vector" else "cube"
        runs = [run for run in record.blocks if core_id(run.core).kind == kind]
        ends: dict[int, int] = {}
        for run in record.blocks:
            ends[run.block] = max(ends.get(run.block, 0), run.end)
        available, used = self._available(kind), len({run.core for run in runs})
        occupied = sum(ends[run.block] - run.start for run in runs) / (available * record.span)
        least = self._least(self._gm_cycles, *(load.least_spread for load in self._loads))
        if occupied > _FEW_CORES or not runs or record.cycles < _WORTH_SAYING * least:
            return None
        # The bound says what no split could beat. Whether one is likely to gain takes an estimate.
        counts, trip = np.arange(used, available + 1), min(one_trip(record, self._path), self._span)
        divisible = occupied * available * record.span - len(runs) * self._lead - used * trip
        times = np.maximum(trip + max(divisible, 0) / counts, self._gm_cycles) + added_start(record, used, counts)
        if record.cycles < _WORTH_SAYING * (record.cycles - self._span + times.min()):
            return None
        best = int(counts[times <= _AS_GOOD * times.min()][0])
        spread = "evenly over all" if best > _FEW_CORES * available else f"over about {best}"
        cores = counted(available, "AI core" if record.kind == "mixed" else f"{kind} core")
        fact = (
            f"Too few cores have work, {used} of {cores}"
            if used <= _FEW_CORES * available
            else f"The work is uneven, and the {cores} are idle for {1 - occupied:.0%} of the time"
        )
        return Limit("cores", least, f"{fact}: spread {spread}, it would be at most {self._gain(least)} faster.")

    def pipe(self, stalls: Limit | None) -> Limit | None:
        top = max(self._loads, key=lambda load: load.most_held)
        if top.most_held < _SATURATED * self._span:
            return None
        if top.pipe == "VECTOR" and stalls:
            return stalls
        least = self._least(self._gm_cycles, *(load.least for load in self._loads if load is not top))
        shared_name = sum(load.pipe == top.pipe for load in self._loads) > 1
        message = (
            f"{top.pipe}{f' of the {top.kind} cores' * shared_name} is saturated, at {self._of_span(top.most_held)}: "
            f"with less work for that pipe{' and the same traffic to GM' * bool(top.gm_cycles)}, "
            f"the launch would be at most {self._gain(least)} faster."
        )
        if top.pipe == "VECTOR" and (functions := self._record.vector_functions):
            message += f" Most of it is in {_named(functions[0])}: {of_ports(functions[0])}"
        return Limit("pipe", least, message)

    def stalls(self) -> Limit | None:
        """The cause that takes most of the critical path, in any one function."""
        record, path = self._record, self._path
        on_vector = rows_where(record, "pipe", "VECTOR".__eq__)
        critical = np.bincount(path.rows, path.cycles * ~path.is_sync, len(on_vector)) * on_vector
        if critical.sum() < _FELT * self._span:
            return None
        found = [
            (critical[rows].sum() * lost / function.cycles, function, cause, rows)
            for function in record.vector_functions
            for rows in [on_vector & _calls_of(record, function)]
            for cause, lost in function.stalls.items()
            if cause in _STALLS and lost >= _MUCH_STALLED * function.cycles
            if cause == "bank conflict" or not function.is_operation
        ]
        if not found or max(each[0] for each in found) < _FELT * self._span:
            return None
        _, function, cause, rows = max(found, key=lambda each: each[0])
        events, (kind, words) = record.events[rows], _STALLS[cause]
        busy = np.bincount(events["core"], events["end"] - events["start"]).max()
        others = [load.least for load in self._loads if load.pipe not in ("VECTOR", "SCALAR")]  # a cure may change both
        least = self._least(self._gm_cycles, *others, self._span - busy * (1 - function.least / function.cycles))
        return Limit(
            kind,
            least,
            f"{_named(function)} loses {function.stalls[cause] / function.cycles:.0%} of its time to {words}: "
            f"{cure(function, cause)} Without stalls, the launch would be at most {self._gain(least)} faster.",
        )

    def waiting(self) -> Limit:
        record, path = self._record, self._path
        least = self._least(self._gm_cycles, *(load.least for load in self._loads))
        latency = self._occupancy.latency[path.rows]
        in_flight = (path.end - (record.events["end"][path.rows] - latency)).clip(0, path.cycles)
        waiting = int(np.where(path.is_sync, path.cycles, in_flight).sum())
        gain = f"it would be at most {self._gain(least)} faster."
        if waiting >= _MOSTLY * self._span:
            return Limit(
                "latency",
                least,
                f"Latency is the limit: for {self._of_span(waiting)} of the critical path, data or a flag is on its "
                f"way. With more in flight at once, {gain}",
            )
        shares = [(pipe, part) for pipe, part in shares_by_pipe(record, path).items() if pipe not in (SYNC, START)]
        parts = ", ".join(f"{part:.0%} {pipe}" for pipe, part in shares[:3] if part >= 0.005)
        return Limit(
            "overlap",
            least,
            f"Lack of overlap is the limit: the pipes take turns on the critical path ({parts}). With all overlapped, "
            + gain,
        )

    def _least(self, *floors: float) -> int:
        return self._record.cycles - self._span + min(self._span, math.floor(max(floors, default=0)))

    def _of_span(self, cycles: float) -> str:
        return f"{min(1, cycles / self._span):.0%}"

    def _gain(self, least: int) -> str:
        """Rounded up, so that it is still a bound."""
        digits = 2 if self._record.cycles < 2 * least else 1 if self._record.cycles < 20 * least else 0
        return f"{-(-self._record.cycles * 10**digits // max(least, 1)) / 10**digits:,.{digits}f}x"
