"""`torch.npu`. Every device index names the one simulated chip, and a launch has ended by the time it returns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

import torch

from hwmodel.base.findings import UnknownName
from hwmodel.host.graphs import NPUGraph as NPUGraph
from hwmodel.host.graphs import graph as graph
from hwmodel.host.graphs import graph_pool_handle as graph_pool_handle
from hwmodel.host.queue import Device, Limits, limits_of
from hwmodel.host.streams import Event as Event
from hwmodel.host.streams import Stream as Stream
from hwmodel.host.streams import current_stream as current_stream
from hwmodel.host.streams import default_stream as default_stream
from hwmodel.host.streams import index_of as _index
from hwmodel.host.streams import is_current_stream_capturing as is_current_stream_capturing
from hwmodel.host.streams import set_stream as set_stream
from hwmodel.host.streams import stream as stream
from hwmodel.host.streams import synchronize as synchronize

if TYPE_CHECKING:
    from hwmodel.chip.schema import Chip


class _State:
    chip: "Callable[[], Chip]"  # set when the device is attached


def __getattr__(name: str) -> NoReturn:
    raise UnknownName(f"torch.npu.{name} is not modelled")


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported() -> bool:
    return True


def _is_in_bad_fork() -> bool:
    return False


def device_count() -> int:
    return 1


def current_device() -> int:
    return Device.index


def set_device(device: Any) -> None:
    Device.index = _index(device)


@contextmanager
def device(device: Any) -> Iterator[None]:
    previous = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(previous)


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


def _cores() -> Limits:
    return {"cube": _State.chip().ai_cores, "vector": 2 * _State.chip().ai_cores}


def _limit(owner: Stream | None, **counts: int) -> None:
    """-1 leaves a limit as it is."""
    for side, count in counts.items():
        if type(count) is not int or not (count == -1 or 1 <= count <= _cores()[side]):
            raise ValueError(f"the limit on {side} cores is {count!r}, but must be from 1 to {_cores()[side]}, or -1")
    changes = {side: count for side, count in counts.items() if count != -1}
    Device.limits[owner] = Device.limits.get(owner, {}) | changes


def _in_force(owner: Stream | None) -> dict[str, int]:
    return {f"{side}_core_num": count for side, count in (_cores() | limits_of(owner)).items()}


def _a_stream(stream: object) -> Stream:
    if not isinstance(stream, Stream):
        raise AssertionError(f"expected a torch.npu.Stream, but got {stream!r}")  # as torch_npu does
    return stream


def set_device_limit(device: int, cube_num: int = -1, vector_num: int = -1) -> None:
    _index(device)
    if None in Device.limits:
        raise RuntimeError("a program can call set_device_limit only once: set a stream's limit instead")
    _limit(None, cube=cube_num, vector=vector_num)


def get_device_limit(device: int) -> dict[str, int]:
    _index(device)
    return _in_force(None)


def set_stream_limit(stream: Stream, cube_num: int = -1, vector_num: int = -1) -> None:
    _limit(_a_stream(stream), cube=cube_num, vector=vector_num)


def get_stream_limit(stream: Stream) -> dict[str, int]:
    return _in_force(_a_stream(stream))


def reset_stream_limit(stream: Stream) -> None:
    Device.limits.pop(_a_stream(stream), None)


@contextmanager
def _limit_core_num(op_aicore_num: int, op_vectorcore_num: int, stream: Stream | None = None) -> Iterator[None]:
    stream = stream or current_stream()
    previous = Device.limits.get(stream, {})
    set_stream_limit(stream, op_aicore_num, op_vectorcore_num)
    try:
        yield
    finally:
        Device.limits[stream] = previous


def _namespace(name: str, **members: object) -> ModuleType:
    def refuse(member: str) -> NoReturn:
        raise UnknownName(f"{name}.{member} is not modelled")

    module = ModuleType(name)
    vars(module).update(members, __getattr__=refuse)
    return module


npugraph_ex = _namespace(
    "torch.npu.npugraph_ex", scope=_namespace("torch.npu.npugraph_ex.scope", limit_core_num=_limit_core_num)
)
