"""Torch's own operations inside a graph's capture.

Each is tried on meta tensors, which have a shape and no values. That shows, without running it, what it would change
and what it would return.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils import _device as default_device
from torch.utils._pytree import tree_leaves, tree_map_only

from hwmodel.base.findings import Fault
from hwmodel.host.placement import device_index, storage_of
from hwmodel.host.streams import current_stream

_ALLOCATIONS = {torch.empty, torch.empty_like, torch.empty_strided, Tensor.new_empty, Tensor.new_empty_strided}
_FROM_HOST_DATA = {torch.tensor, torch.as_tensor, torch.asarray, Tensor.new_tensor}
_TAKE_ONLY_A_SHAPE = {torch.zeros_like, torch.ones_like, torch.full_like, torch.rand_like, torch.randn_like}
_ONLY_NAME_A_DEVICE = {torch.device, torch._C._nn._parse_to}


class Deferring(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        steps = current_stream().captured
        if steps is None or func in _ALLOCATIONS or func in _ONLY_NAME_A_DEVICE:
            return func(*args, **kwargs)
        inputs, asked = _tensors((args, kwargs)), _asked_device(func, args, kwargs)
        there = [tensor for tensor in inputs if device_index(tensor) is not None]
        if not there and not _is_npu(asked):
            return func(*args, **kwargs)

        name = getattr(func, "__name__", func)
        leaves = asked is not None and not _is_npu(asked)
        from_host = not there and (inputs or func in _FROM_HOST_DATA) and func not in _TAKE_ONLY_A_SHAPE
        if leaves or from_host or (there and any(tensor.dim() and device_index(tensor) is None for tensor in inputs)):
            raise Fault(f"a copy between host and device, as by {name}, is not modelled in a graph's capture")
        try:
            twins, trial = _try_out(func, args, kwargs, there)
        except (RuntimeError, TypeError) as error:
            raise Fault(f"{name} cannot be captured in a graph, where tensors have no values yet: {error}") from None

        pairs = [(tensor, twins[id(tensor)]) for tensor in there]
        storages = [storage_of(twin) for _, twin in pairs]
        fresh = [output for output in _tensors(trial) if storage_of(output) not in storages]
        writes = any(twin._version and _geometry(twin) == _geometry(tensor) for tensor, twin in pairs)
        if not (fresh or writes):  # a view, or a question about a tensor
            return func(*args, **kwargs)
        if any(_geometry(twin) != _geometry(tensor) for tensor, twin in pairs):
            raise Fault(f"{name} resizes a tensor, which is not modelled in a graph's capture")
        device = there[0].device if there else asked
        real = {id(twin): tensor for tensor, twin in pairs} | {id(meta): _allocate(meta, device) for meta in fresh}
        result = tree_map_only(Tensor, lambda meta: real[id(meta)], trial)
        steps.append(partial(_replay, func, *tree_map_only(Tensor, _as_it_is_now, (args, kwargs, result))))
        return result


def _tensors(values: Any) -> list[Tensor]:
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


def _asked_device(func: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if func is Tensor.cpu:
        return "cpu"
    if func is Tensor.to and len(args) > 1 and isinstance(args[1], str | int | torch.device):
        return args[1]
    if kwargs.get("device") is None and func in default_device._device_constructors():
        return default_device.CURRENT_DEVICE
    return kwargs.get("device")


def _is_npu(device: Any) -> bool:
    return device is not None and (isinstance(device, int) or torch.device(device).type == "npu")


def _geometry(tensor: Tensor) -> tuple[Any, ...]:
    return tensor.shape, tensor.stride()


def _try_out(func: Any, args: Any, kwargs: dict[str, Any], there: list[Tensor]) -> tuple[dict[int, Tensor], Any]:
    """The meta twin of each tensor on the device, by its id, and what the call returns for those."""
    asked = _asked_device(func, args, kwargs)
    with torch._C.DisableTorchFunction(), torch.inference_mode(False):  # where tensors count the writes to them
        twins = {id(tensor): _twin(tensor) for tensor in there}
        args, kwargs = tree_map_only(Tensor, lambda tensor: twins.get(id(tensor), tensor), (args, kwargs))
        if func is Tensor.to and len(args) > 1 and args[1] is asked:
            args = (args[0], "meta", *args[2:])
        elif asked is not None:
            kwargs["device"] = "meta"
        return twins, func(*args, **kwargs)


def _twin(tensor: Tensor) -> Tensor:
    return torch.empty_strided(*_geometry(tensor), dtype=tensor.dtype, device="meta")


def _allocate(meta: Tensor, device: Any) -> Tensor:
    return torch.empty_strided(*_geometry(meta), dtype=meta.dtype, device=device)


def _as_it_is_now(tensor: Tensor) -> Tensor:
    """A graph holds a device tensor's address and shape, and a host scalar's value."""
    return tensor.detach() if device_index(tensor) is not None else tensor.detach().clone()


def _replay(func: Any, args: Any, kwargs: dict[str, Any], result: Any) -> None:
    with torch.inference_mode():
        for target, values in zip(_tensors(result), _tensors(func(*args, **kwargs)), strict=True):
            if storage_of(target) is not storage_of(values):
                target.copy_(values)
