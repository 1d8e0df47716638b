"""Interleaving and packing, of registers or of masks."""

from collections.abc import Callable
from enum import Enum

from hwmodel.base.dtypes import INT8, UINT8, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import differs, refused
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.registers import (
    converted_destination,
    declared_destination,
    destination,
    is_mask,
    mask_register,
    option,
    recorder,
    require_two_names,
    same_width,
    vector_register,
)
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import rearranging
from hwmodel.isa.vector.recorder import Recorder, Register


@PL.export
class PackPart(Enum):
    LOWER = 0
    UPPER = 1


def _define_interleaving(name: str, timing: str, undo: bool) -> None:
    @operation(timing, name=name)
    def interleaving(src0: Register, src1: Register, dtype: DType | None = None) -> tuple[Register, Register]:
        """`dtype` sets the width of a lane, which by default is that of the first operand."""
        op = f"vf.{name}"
        recording, what = recorder(op), f"an operand of {op}"
        require_two_names(op)
        if is_mask(src0):
            sources, dtype = [src0, mask_register(f"{what} on masks", src1)], dtype or src0.dtype
            first, second = (destination(dtype, is_mask=True, index=index) for index in (0, 1))
            if dtype.bits not in (8, 16, 32):
                raise Fault(f"{op} on masks takes lanes of 8, 16 or 32 bits, but the type is {dtype}")
            if dtype.bits == 8 and dtype not in (INT8, UINT8):
                differs(f"takes 32-bit lanes for {op} on masks for {dtype}", "pass dtype=pl.DT_UINT8")
        else:
            sources = [vector_register(what, src0), same_width(what, src1, src0.dtype)]
            first, second = (declared_destination(dtype, src0.dtype, index) for index in (0, 1))
            check_dtype(f"the second result of {op}", second.dtype, [dtype := first.dtype])
            if src0.dtype.bits == 4 and not undo:
                refused(f"{op} of {src0.dtype}", "load the pairs of elements as pl.DT_UINT8")
        rearranging.interleave(recording, [first, second], sources, dtype.size, undo)
        return first, second


def _define_packing(
    name: str, lower: Callable[[Recorder, str, Register, Register, int], None], types: dict[DType, DType]
) -> None:
    @operation(f"v{name}, p{name}", types, name)
    def packing(src: Register, dtype: DType | None = None, part: PackPart | None = None) -> Register:
        """`part` is the half of the register that holds the narrow values."""
        op = f"vf.{name}"
        if is_mask(src):
            result = destination(dtype or src.dtype, is_mask=True)
        else:
            src, result = vector_register(f"the source of {op}", src), converted_destination(op, dtype)
        lower(recorder(op), op, result, src, option("part", part, PackPart.LOWER).value)
        return result


_define_interleaving("interleave", "vintlv, pintlv", undo=False)
_define_interleaving("de_interleave", "vdintlv, pdintlv", undo=True)
_define_packing("pack", rearranging.pack, rearranging.PACKED)
_define_packing("unpack", rearranging.unpack, rearranging.UNPACKED)
