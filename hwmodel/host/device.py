"""The simulated npu device: a torch function mode that runs everything on the CPU and keeps track of sides."""

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils import _device as default_device

from hwmodel.host import npu, profiler, torch_npu, unwritten
from hwmodel.host.fractal import show_to_torch
from hwmodel.host.patching import set_attribute, set_item
from hwmodel.host.placement import device_index, place, storage_of

if TYPE_CHECKING:
    from hwmodel.chip.schema import Chip

_QUERIES: dict[Any, Callable[[int], object]] = {
    Tensor.device.__get__: lambda index: torch.device("npu", index),
    Tensor.is_cpu.__get__: lambda index: False,
    Tensor.get_device: lambda index: index,
}
# These only name a device or describe a tensor.
_LEFT_ALONE = {
    torch.device,
    torch._C._nn._parse_to,
    Tensor.shape.__get__,
    Tensor.dtype.__get__,
    Tensor.size,
    Tensor.dim,
    Tensor.data_ptr,
    Tensor.untyped_storage,
}
_MAY_BORROW_MEMORY = {torch.as_tensor, torch.asarray}
_PRODUCTS = {
    *(getattr(owner, name) for owner in (torch, Tensor) for name in ("matmul", "mm", "bmm", "mv", "addmm", "baddbmm")),
    Tensor.__matmul__,
    torch.einsum,
    torch.nn.functional.linear,
}


def attach(undo: ExitStack, chip: "Callable[[], Chip]") -> None:
    """Give torch the device. Only the name "npu" outlives `undo`, since torch cannot take it back."""
    torch.utils.rename_privateuse1_backend("npu")
    npu._State.chip = chip
    modules = {"torch.npu": npu, "torch_npu": torch_npu, "torch_npu.npu": npu, "torch_npu.profiler": profiler}
    for name, module in modules.items():
        set_item(undo, sys.modules, name, module)
    set_attribute(undo, torch, "npu", npu)
    set_attribute(undo, torch, "Generator", _Generator)
    set_attribute(undo, Tensor, "npu", _to_npu)
    set_attribute(undo, Tensor, "is_npu", property(lambda tensor: device_index(tensor) is not None))
    set_attribute(undo, torch.nn.Module, "npu", _to_npu)
    undo.enter_context(_NpuMode())


def _to_npu(self: Any, device: Any = None, non_blocking: bool = False) -> Any:
    return self.to(torch.device("npu", npu._index(device)), non_blocking=non_blocking)


def _npu_index(device: Any) -> int | None:
    """The index if `device` names an npu, as a bare integer does."""
    return npu._index(device) if isinstance(device, int) or torch.device(device).type == "npu" else None


class _AnyGenerator(type(torch.Generator)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, torch._C.Generator)


class _Generator(torch.Generator, metaclass=_AnyGenerator):
    """Function modes do not see this constructor."""

    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator(device if _npu_index(device) is None else "cpu")


class _NpuMode(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func in _LEFT_ALONE:
            return func(*args, **kwargs)
        if func in _QUERIES:
            index = device_index(args[0])
            return func(*args) if index is None else _QUERIES[func](index)

        inputs = _tensors((*args, *kwargs.values()))
        for tensor in inputs:
            show_to_torch(tensor)
        args, kwargs, device = _take_device(func, args, kwargs)
        result = _multiply(func, args, kwargs, inputs) if func in _PRODUCTS else func(*args, **kwargs)
        unwritten.follow(func, args, kwargs, inputs, result)
        if device is not None:
            return _put_on(_npu_index(device), func, result, inputs)

        if outputs := _tensors((result,)):
            indices = [device_index(tensor) for tensor in inputs]
            index = next((index for index in indices if index is not None), None)
            if index is not None:
                # An operation in place, such as copy_, leaves a host tensor on the host.
                on_host = [storage_of(tensor) for tensor, side in zip(inputs, indices, strict=True) if side is None]
                for output in outputs:
                    if device_index(output) is None and storage_of(output) not in on_host:
                        place(output, index)
        return result


def _tensors(values: Iterable[object]) -> list[Tensor]:
    found = []
    for value in values:
        if isinstance(value, Tensor):
            found.append(value)
        elif isinstance(value, list | tuple) and value and not isinstance(value[0], int | float):
            found += _tensors(value)
    return found


def _take_device(func: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any], Any]:
    """The call with the CPU in place of an npu, and the device that it asks for, if any."""
    if func is Tensor.cpu:
        return args, kwargs, "cpu"
    if (func is Tensor.to or func is Tensor.type_as) and len(args) > 1:
        if isinstance(args[1], Tensor):
            index = device_index(args[1])
            return args, kwargs, "cpu" if index is None else index
        if isinstance(args[1], str | int | torch.device):
            return (args[0], _stand_in(args[1]), *args[2:]), kwargs, args[1]
    device = kwargs.get("device")
    if device is None and default_device.CURRENT_DEVICE is not None and func in default_device._device_constructors():
        device = default_device.CURRENT_DEVICE
    return args, kwargs if device is None else {**kwargs, "device": _stand_in(device)}, device


def _stand_in(device: Any) -> Any:
    return device if _npu_index(device) is None else "cpu"


def _put_on(index: int | None, func: Any, result: Any, inputs: list[Tensor]) -> Any:
    """For a call that says where its result goes. A result that changes sides shares no memory with its source."""
    if not isinstance(result, Tensor):
        return result
    if any(storage_of(result) is storage_of(tensor) for tensor in inputs):
        if device_index(result) != index:
            result = unwritten.moved(result)
    elif func in _MAY_BORROW_MEMORY and index is not None and not inputs:
        result = result.detach().clone().requires_grad_(result.requires_grad)
    if index is not None:
        place(result, index)
    return result


def _multiply(func: Any, args: Any, kwargs: dict[str, Any], inputs: list[Tensor]) -> Any:
    """A product of 16-bit floats goes through fp32, as on the cube. Many CPUs are also far quicker that way."""
    dtypes = {tensor.dtype for tensor in inputs}
    if dtypes not in ({torch.float16}, {torch.bfloat16}) or kwargs.keys() & {"out", "out_dtype"}:
        return func(*args, **kwargs)
    args, kwargs = torch.utils._pytree.tree_map_only(Tensor, Tensor.float, (args, kwargs))
    return func(*args, **kwargs).to(*dtypes)
