"""Where a launch waits between the host's call and the chip: its stream, the limits on its cores, and its graph."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn, cast

from hwmodel.base.findings import Fault, UnknownName
from hwmodel.report.launch import Launch

Step = Callable[[], Launch | None]
Limits = dict[str, int]  # of "cube" and of "vector" cores, where one is set


class Queue:
    """A stream, as far as a launch depends on it."""

    def __init__(self) -> None:
        self.captured: list[Step] | None = None  # the steps of the graph that it is recording
        self.ordered_after = 0  # the number of the latest launch that its next work would wait for


class Device:
    """What the host has set. It belongs to a program, and ends with it."""

    index = 0
    current: dict[int, Queue] = {}  # by index
    limits: dict[Queue | None, Limits] = {}  # None stands for the whole device


class History:
    launches = 0
    awaited = 0  # by the host
    streamless = 0  # the latest launch before the program asked for a stream, which is on the default one
    unordered = 0  # the latest launch that, on the chip, would not have waited for the one before it


class _Captured:
    """What a launch returns while it is recorded in a graph."""

    def __getattr__(self, name: str) -> NoReturn:
        raise UnknownName(f"a captured launch has not run, so it has no {name}: the graph's replay() returns launches")


def submit(kind: str, blocks: int, run: Callable[[int], Launch], stream: object = None, sub_blocks: int = 2) -> Launch:
    """`run` launches a "vector", "cube" or "mixed" kernel on so many blocks, each time that it is called."""
    queue = stream if isinstance(stream, Queue) else current()
    launch = partial(run, min([blocks, *_most_blocks(kind, sub_blocks, limits_of(queue))]))
    if queue and queue.captured is not None:
        queue.captured.append(lambda: _in_turn(launch, current()))
        return cast(Launch, _Captured())
    return _in_turn(launch, queue)


def current() -> Queue | None:
    """None in a program that has never asked for a stream."""
    return Device.current.get(Device.index)


def limits_of(queue: Queue | None) -> Limits:
    return Device.limits.get(None, {}) | Device.limits.get(queue, {})


@contextmanager
def restoring() -> Iterator[None]:
    index, streams, limits = Device.index, dict(Device.current), dict(Device.limits)
    try:
        yield
    finally:
        Device.index, Device.current, Device.limits = index, streams, limits


def _most_blocks(kind: str, sub_blocks: int, limits: Limits) -> list[int]:
    needs = {"cube": 1, "vector": sub_blocks} if kind == "mixed" else {kind: 1}
    most = [limits[side] // cores for side, cores in needs.items() if side in limits]
    if 0 in most:
        raise Fault("a block of a mixed kernel needs 2 vector cores, but the limit in force is 1")
    return most


def _in_turn(launch: Callable[[], Launch], queue: Queue | None) -> Launch:
    History.launches += 1
    if queue:
        if max(queue.ordered_after, History.awaited) < History.launches - 1:
            History.unordered = History.launches
        queue.ordered_after = History.launches
    else:
        History.streamless = History.launches
    return launch()
