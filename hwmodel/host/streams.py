"""The streams and events of `torch.npu`. A launch has ended by the time it returns, so nothing ever waits."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, cast

import torch

from hwmodel.host.clock import CLOCK
from hwmodel.host.queue import Device, History, Queue, Step


def index_of(device: Any) -> int:
    if device is None:
        return Device.index
    parsed = torch.device("npu", device) if isinstance(device, int) else torch.device(device)
    if parsed.type != "npu":
        raise ValueError(f"expected an npu device, but got {device}")
    return Device.index if parsed.index is None else parsed.index


class Capture(list[Step]):
    """The steps of a graph, and the streams that add to them until it ends."""

    def __init__(self, first: "Stream") -> None:
        self.streams = [first]
        first.captured = self

    def join(self, stream: "Stream") -> None:
        if self.streams:
            self.streams.append(stream)
            stream.captured = self

    def end(self) -> None:
        while self.streams:
            self.streams.pop().captured = None


class _Moment(NamedTuple):
    time_us: float
    launches: int  # so far
    ordered_after: int
    unordered: int


@dataclass(eq=False)
class Event:
    enable_timing: bool = False
    _moment: _Moment | None = field(default=None, init=False)
    _capture: Capture | None = field(default=None, init=False)

    def record(self, stream: "Stream | None" = None) -> None:
        stream = stream or current_stream()
        self._capture = stream.captured
        if stream.captured is not None:
            stream.captured.append(lambda: self._happen(current_stream()))
        else:
            self._happen(stream)

    def wait(self, stream: "Stream | None" = None) -> None:
        stream = stream or current_stream()
        if self._capture is not None:
            self._capture.join(stream)
        if self._moment:
            stream.ordered_after = max(stream.ordered_after, self._moment.ordered_after)

    def synchronize(self) -> None:
        if self._moment:
            History.awaited = max(History.awaited, self._moment.ordered_after)

    def query(self) -> bool:
        self.synchronize()
        return True

    def elapsed_time(self, end_event: "Event") -> float:
        """The milliseconds that the launches between the two events took."""
        if not (self.enable_timing and end_event.enable_timing):
            raise RuntimeError("elapsed_time needs two events made with enable_timing=True")
        start, end = self._moment, end_event._moment
        if start is None or end is None:
            raise RuntimeError("elapsed_time needs two events that have been recorded")
        if end.launches == start.launches:
            warnings.warn("no launch lies between the events, and torch's operations take no time here", stacklevel=2)
        elif end.unordered > start.launches + 1:
            warnings.warn("overlap between streams is not modelled: this time is the sum of the launches", stacklevel=2)
        elif end.launches > max(start.launches, end.ordered_after):
            warnings.warn("this time includes a launch on a stream that the end event does not wait for", stacklevel=2)
        return (end.time_us - start.time_us) / 1000

    def _happen(self, stream: "Stream") -> None:
        ordered_after = max(stream.ordered_after, History.awaited)
        self._moment = _Moment(CLOCK.now_us, History.launches, ordered_after, History.unordered)


class Stream(Queue):
    captured: Capture | None

    def __init__(self, device: Any = None, priority: int = 0) -> None:
        """Launches run in the order of their calls, so no `priority` comes into play."""
        super().__init__()
        self.device = torch.device("npu", index_of(device))

    def wait_stream(self, stream: "Stream") -> None:
        self.wait_event(stream.record_event())

    def wait_event(self, event: Event) -> None:
        event.wait(self)

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def synchronize(self) -> None:
        if self.captured is not None:
            raise RuntimeError("the host cannot wait for a stream while that is being captured")
        self.record_event().synchronize()

    def query(self) -> bool:
        self.synchronize()
        return True


@cache
def _default_stream(index: int) -> Stream:
    return Stream(index)


def default_stream(device: Any = None) -> Stream:
    stream = _default_stream(index_of(device))
    stream.ordered_after = max(stream.ordered_after, History.streamless)
    return stream


def current_stream(device: Any = None) -> Stream:
    return cast(Stream, Device.current.setdefault(index_of(device), default_stream(device)))


def set_stream(stream: Stream) -> None:
    Device.current[stream.device.index] = stream


@contextmanager
def stream(stream: Stream | None) -> Iterator[None]:
    stream = stream or current_stream()
    previous, index = current_stream(stream.device), Device.index
    set_stream(stream)
    Device.index = stream.device.index
    try:
        yield
    finally:
        set_stream(previous)
        Device.index = index


def synchronize(device: Any = None) -> None:
    current_stream(device).synchronize()
    History.awaited = History.launches


def is_current_stream_capturing() -> bool:
    return current_stream().captured is not None
