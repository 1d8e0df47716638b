"""`torch.npu`. Every device index names the one simulated chip, and a launch has ended by the time it returns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

import torch

from hwmodel.findings import UnknownName
from hwmodel.host.clock import CLOCK

if TYPE_CHECKING:
    from hwmodel.chip.schema import Chip


class _State:
    chip: "Callable[[], Chip]"  # set when the device is attached
    device = 0
    streams: "dict[int, Stream]" = {}  # the current one of each device


def __getattr__(name: str) -> NoReturn:
    raise UnknownName(f"torch.npu.{name} is not modelled")


def _index(device: Any) -> int:
    if device is None:
        return _State.device
    parsed = torch.device("npu", device) if isinstance(device, int) else torch.device(device)
    if parsed.type != "npu":
        raise ValueError(f"expected an npu device, but got {device}")
    return _State.device if parsed.index is None else parsed.index


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported() -> bool:
    return True


def is_current_stream_capturing() -> bool:
    return False


def _is_in_bad_fork() -> bool:
    return False


def device_count() -> int:
    return 1


def current_device() -> int:
    return _State.device


def set_device(device: Any) -> None:
    _State.device = _index(device)


@contextmanager
def device(device: Any) -> Iterator[None]:
    previous = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(previous)


def synchronize(device: Any = None) -> None:
    _index(device)


def empty_cache() -> None:
    """There is no caching allocator to empty."""


@dataclass(frozen=True)
class _DeviceProperties:
    name: str
    cube_core_num: int
    vector_core_num: int

    def __getattr__(self, name: str) -> NoReturn:
        raise UnknownName(f"the device property {name} is not modelled")


def get_device_name(device: Any = None) -> str:
    """Programs look for "Ascend950" in it, whatever a chip file calls itself."""
    _index(device)
    name = _State.chip().name
    return name.upper().replace("ASCEND", "Ascend") if name.startswith("ascend950") else f"Ascend950_{name}"


def get_device_properties(device: Any = None) -> _DeviceProperties:
    cores = _State.chip().ai_cores
    return _DeviceProperties(get_device_name(device), cube_core_num=cores, vector_core_num=2 * cores)


def manual_seed(seed: int) -> None:
    """The device draws from the host's generator."""
    torch.default_generator.manual_seed(int(seed))


manual_seed_all = manual_seed


def get_rng_state(device: Any = None) -> torch.Tensor:
    _index(device)
    return torch.get_rng_state()


def set_rng_state(new_state: torch.Tensor, device: Any = None) -> None:
    _index(device)
    torch.set_rng_state(new_state)


class _Finished:
    """All work has ended by the time anyone can ask."""

    def synchronize(self) -> None:
        pass

    def query(self) -> bool:
        return True


@dataclass(eq=False)
class Event(_Finished):
    enable_timing: bool = False
    _time_us: float | None = field(default=None, init=False)

    def record(self, stream: "Stream | None" = None) -> None:
        self._time_us = CLOCK.now_us

    def wait(self, stream: "Stream | None" = None) -> None:
        pass

    def elapsed_time(self, end_event: "Event") -> float:
        """The milliseconds that the launches between the two events took."""
        if not (self.enable_timing and end_event.enable_timing):
            raise RuntimeError("elapsed_time needs two events made with enable_timing=True")
        if self._time_us is None or end_event._time_us is None:
            raise RuntimeError("elapsed_time needs two events that have been recorded")
        return (end_event._time_us - self._time_us) / 1000


class Stream(_Finished):
    def __init__(self, device: Any = None) -> None:
        self.device = torch.device("npu", _index(device))

    def wait_stream(self, stream: "Stream") -> None:
        pass

    def wait_event(self, event: Event) -> None:
        pass

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event


def current_stream(device: Any = None) -> Stream:
    return _State.streams.setdefault(_index(device), Stream(device))


def set_stream(stream: Stream) -> None:
    _State.streams[stream.device.index] = stream


@contextmanager
def stream(stream: Stream) -> Iterator[None]:
    previous = current_stream(stream.device)
    set_stream(stream)
    try:
        yield
    finally:
        set_stream(previous)
