"""The operands of the vector unit's own instructions, which work from UB to UB."""

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.core import Pointer
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES


def rows(
    what: str, start: Pointer, dtype: DType, count: int, length: int, stride: int, alignment: int = BLOCK_BYTES
) -> Region:
    if start.buffer.space is not Space.UB:
        raise Fault(f"{what} is in {start.buffer.space}, but must be in UB")
    check_aligned(what, start.address, alignment)
    return bursts(*start, dtype, count, length, stride)


def row(what: str, start: Pointer, dtype: DType, length: int, alignment: int = BLOCK_BYTES) -> Region:
    return rows(what, start, dtype, 1, length, length, alignment)
