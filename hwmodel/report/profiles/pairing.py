"""Pairs the launches in a profiler's files with those of a simulated program: by kernel, then shapes, then order."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hwmodel.report.profiles.kernel_names import kernels_named
from hwmodel.report.profiles.measured import CORE, DURATION, Figure, Task, means
from hwmodel.report.text.summary import time_us
from hwmodel.report.text.words import counted
from hwmodel.trace.record import Record
from hwmodel.trace.saved import OutputError

_MOST_LISTED = 6
_MARGIN = 2  # a time halfway between those of two launches is evidence for neither


class Pair(NamedTuple):
    number: int  # of the launch in the program, from 0
    record: Record
    figures: dict[Figure, float]  # the means over this launch and its repeats


class Pairing(NamedTuple):
    pairs: list[Pair]  # in the order of the launches
    notes: list[str]  # what was left out or taken for granted


def described(record: Record) -> str:
    return _with_shapes(record.kernel, record.shapes)


def pair_tasks(records: Sequence[Record], tasks: Sequence[Task], path: Path) -> Pairing:
    """Raise an OutputError if no task is a launch of the program, or if it cannot be told which launch one is."""
    kernels = list(dict.fromkeys(record.kernel for record in records))
    named = kernels_named({task.name for task in tasks}, kernels)
    has_names = any(task.name for task in tasks)
    ours = [task for task in tasks if task.name in named or not has_names]
    if not ours or not records:
        raise OutputError(
            f"{path} measures {_listed(task.name or 'a kernel' for task in tasks)}, but the program launches "
            f"{_listed(kernels) or 'none'}. If that is one kernel, give it one name in both."
        )
    groups: dict[tuple[int, ...], list[Task]] = defaultdict(list)
    known: dict[Hashable, tuple[int, ...]] = {}
    for task in ours:
        if (kind := (task.name, task.inputs, task.outputs, task.blocks)) not in known:
            known[kind] = _candidates(task, named.get(task.name), records)
        groups[known[kind]].append(task)
    strangers = _listed(_with_shapes(task.name, task.inputs + task.outputs) for task in groups.pop((), []))
    if not groups:
        raise OutputError(
            f"{path} measures {strangers}, but the program launches {_listed(map(described, records))}: "
            "no launch has those shapes"
        )
    notes = [f"the program has no launch of {strangers}, which {path} measures"] * bool(strangers)
    repeats: dict[Hashable, list[tuple[int, Task]]] = defaultdict(list)
    for numbers, group in groups.items():
        for number, task in zip(_launches(group, numbers, records, notes), group, strict=True):
            repeats[_work(records[number]), records[number].cycles].append((number, task))
            notes += _differences(task, records[number])
    pairs = []
    for alike in repeats.values():
        number = max(number for number, _ in alike)
        pairs.append(Pair(number, records[number], means(task.figures() for _, task in alike)))
    return Pairing(sorted(pairs, key=lambda pair: pair.number), list(dict.fromkeys(notes)))


def _work(record: Record) -> Hashable:
    """Equal for the launches of a benchmark loop, whatever each found in L2."""
    amounts = int(record.events["bytes"].sum()), int(record.events["ops"].sum())
    return record.kernel, record.block_dim, tuple(map(tuple, record.shapes)), amounts


def _candidates(task: Task, kernel: str | None, records: Sequence[Record]) -> tuple[int, ...]:
    """The launches that fit the task best."""
    inputs, every = task.inputs, task.inputs + task.outputs
    fits = {}
    for number, record in enumerate(records):
        shapes = tuple(map(tuple, record.shapes))
        if kernel in (None, record.kernel) and (not shapes or set(every) <= set(shapes)):
            in_order = shapes[: len(inputs)] == inputs, shapes[: len(every)] == every
            fits[number] = (*in_order, task.blocks == record.block_dim)
    best = max(fits.values(), default=None)
    return tuple(number for number, fit in fits.items() if fit == best)


def _launches(tasks: list[Task], numbers: Sequence[int], records: Sequence[Record], notes: list[str]) -> Sequence[int]:
    """A launch for each of the tasks, all of which fit all of these launches."""
    if len(tasks) == len(numbers):
        return numbers
    last = records[numbers[-1]]
    others = [records[number] for number in numbers if _work(records[number]) != _work(last)]
    choices = _listed(_with_time(record) for record in {_work(each): each for each in [*others, last]}.values())
    kinds = {(task.name, frozenset(task.inputs + task.outputs), task.blocks) for task in tasks}
    if len(kinds) > 1 or not all(_is_nearest(task, last, others) for task in tasks):
        measured = _listed(_with_shapes(task.name, task.inputs + task.outputs) or "a kernel" for task in tasks)
        raise OutputError(
            f"{tasks[0].where}: cannot tell which launch this is: {_launch_count(len(tasks))} of {measured} "
            f"in the file, against {len(numbers):,} in the program, of {choices}. "
            "Profile every launch, or record their shapes, or have the program launch only what was measured."
        )
    if others:
        notes.append(f"{tasks[0].where} could be any of {choices}; it is taken as the last, whose time is nearest")
    # Of a loop's launches the first finds L2 empty, as a replay does.
    return [numbers[0 if tasks[0].is_replayed and not others else -1]] * len(tasks)


def _is_nearest(task: Task, record: Record, others: Sequence[Record]) -> bool:
    figures = task.figures()
    core_time = max((time for figure, time in figures.items() if figure.pipe == CORE), default=0)

    def distance(launch: Record) -> float:
        model = time_us(launch) if figures.get(DURATION) else launch.span / launch.chip.clock_mhz
        measured = figures.get(DURATION) or core_time
        return abs(math.log(model / measured)) if model and measured else math.inf

    return all(_MARGIN * distance(record) < distance(other) for other in others)


def _differences(task: Task, record: Record) -> Iterator[str]:
    if task.blocks not in (0, record.block_dim):
        yield f"{record.kernel} was measured on {counted(task.blocks, 'block')}, but runs here on {record.block_dim}"
    if task.clock_mhz and not math.isclose(task.clock_mhz, record.chip.clock_mhz, rel_tol=0.01):
        yield f"the card ran at {task.clock_mhz:g} MHz, but the chip's `clock` is {record.chip.clock_mhz:g}"


def _launch_count(count: int) -> str:
    return "1 launch" if count == 1 else f"{count:,} launches"


def _with_time(record: Record) -> str:
    return f"{described(record)} in {time_us(record):,.2f} us"


def _with_shapes(name: str, shapes: Iterable[Sequence[int]]) -> str:
    sizes = ", ".join("x".join(map(str, shape)) for shape in shapes)
    return f"{name}({sizes})" if sizes else name


def _listed(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    more = [f"{len(distinct) - _MOST_LISTED:,} more"] * (len(distinct) > _MOST_LISTED)
    *most, last = distinct[:_MOST_LISTED] + more or [""]
    return f"{', '.join(most)} and {last}" if most else last
