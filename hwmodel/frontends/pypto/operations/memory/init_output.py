"""Filling a range of GM with one value."""

from hwmodel.base.dtypes import BF16, FP16, FP32, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64
from hwmodel.frontends.pypto.running.context import expect, integer, issue, kernel_line, stream
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.isa.copies import copy
from hwmodel.isa.instruction import Pipe, check_dtype
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile.elementwise import fill

_DTYPES = (INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FP16, BF16, FP32)
_STAGING_BYTES = 255 * BLOCK_BYTES  # as in Ascend C's InitOutput
_OP = "init_output"


@PL.instruction("VECTOR, MTE3", "vbr paths.ub_to_gm", _DTYPES)
def init_output(tensor: Tensor, *, offset: int = 0, size: int, value: int | float = 0) -> None:
    """Set `size` elements, from the flat `offset` on, through a buffer at the top of UB. No core waits for another."""
    dtype = expect(f"the first argument of {_OP}", tensor, Tensor).dtype
    check_dtype(f"the tensor of {_OP}", dtype, _DTYPES)
    first, count = integer(f"the offset of {_OP}", offset, 0), integer(f"the size of {_OP}", size, 0)
    core, line, most = stream(_OP), kernel_line(), _STAGING_BYTES // dtype.size
    ub = core.buffer(Space.UB)

    def staged(length: int) -> Region:
        return bursts(ub, ub.size - _STAGING_BYTES, dtype, 1, length, length)

    core.await_signal(Pipe.MTE3, Pipe.VECTOR, _OP, line)
    if not count or not issue(fill(_OP, staged(min(count, most)), value)):
        return
    core.signal(Pipe.VECTOR, _OP, line)
    core.await_signal(Pipe.VECTOR, Pipe.MTE3, _OP, line)
    for start in range(first, first + count, most):
        source = staged(min(most, first + count - start))
        issue(copy(_OP, tensor.place(start * dtype.size, source.pattern, [start], writing=True), source))
    core.signal(Pipe.MTE3, _OP, line)
