"""The `torch_npu` module."""

from typing import Any, NoReturn

import torch

from hwmodel.base.dtypes import FP32, HF8, Rounding, convert
from hwmodel.base.findings import Fault, UnknownName
from hwmodel.host import npu, profiler
from hwmodel.host.fractal import is_nz, nz_copy

__all__ = [
    "get_npu_format",
    "hifloat8",
    "npu",
    "npu_dtype_cast",
    "npu_format_cast",
    "npu_trans_quant_param",
    "profiler",
]

hifloat8 = HF8  # torch has no such type, so its tensors are uint8

_ND, _FRACTAL_NZ = 2, 29  # values of aclFormat

# The fields of Fixpipe's quantisation parameter.
_SCALE_MASK = 0xFFFFE000  # an fp32 cut to 10 mantissa bits
_OFFSET_SHIFT = 37  # a signed 9-bit integer
_SIGNED_OUTPUT = 1 << 46


def __getattr__(name: str) -> NoReturn:
    raise UnknownName(f"torch_npu.{name} is not modelled")


def npu_trans_quant_param(scale: torch.Tensor, offset: torch.Tensor | None = None, round_mode: int = 0) -> torch.Tensor:
    """Pack fp32 scales and offsets into the int64 parameters that Fixpipe reads."""
    if round_mode != 0:
        raise Fault(f"npu_trans_quant_param with round_mode={round_mode} is not modelled")
    for name, tensor in {"scale": scale, "offset": offset}.items():
        if tensor is not None and tensor.dtype != torch.float32:
            raise TypeError(f"npu_trans_quant_param needs a float32 {name}, but got {tensor.dtype}")
    parameters = scale.detach().view(torch.int32).long() & _SCALE_MASK | _SIGNED_OUTPUT
    if offset is None:
        return parameters
    return parameters | (offset.round().clamp(-256, 255).long() & 0x1FF) << _OFFSET_SHIFT


def npu_format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    """The same values to torch, laid out for a kernel as ND (2) or FRACTAL_NZ (29)."""
    if acl_format not in (_ND, _FRACTAL_NZ):
        raise Fault(f"npu_format_cast to format {acl_format} is not modelled: use 2 (ND) or 29 (FRACTAL_NZ)")
    if acl_format == get_npu_format(tensor):
        return tensor
    if acl_format == _ND:
        return tensor.clone()
    if tensor.dim() < 2:
        raise Fault(f"FRACTAL_NZ needs at least two dimensions, but the shape is {list(tensor.shape)}")
    return nz_copy(tensor)


def get_npu_format(tensor: torch.Tensor) -> int:
    if not tensor.is_npu:
        raise Fault("only a tensor on the npu has an npu format: move it there with .npu()")
    return _FRACTAL_NZ if is_nz(tensor) else _ND


def npu_dtype_cast(tensor: torch.Tensor, dtype: Any, input_dtype: Any = None) -> torch.Tensor:
    """Like `tensor.to(dtype)`, with `hifloat8` as one more type. `input_dtype=hifloat8` says that `tensor` holds it."""
    if input_dtype is hifloat8:
        if tensor.dtype != torch.uint8:
            raise TypeError(f"a hifloat8 tensor is held as torch.uint8, but got {tensor.dtype}")
        tensor = torch.as_tensor(HF8.decode(tensor.cpu().numpy()), device=tensor.device)
    elif input_dtype not in (None, tensor.dtype):
        raise TypeError(f"input_dtype is {input_dtype}, but the tensor holds {tensor.dtype}")
    if dtype is not hifloat8:
        return tensor.to(dtype=dtype)
    codes = FP32.encode(tensor.detach().float().cpu().numpy())
    return torch.as_tensor(convert(codes, FP32, HF8, Rounding.ROUND), device=tensor.device)
