"""Filling a register: with one value, with a count, or with a copy."""

from enum import Enum, auto

from hwmodel.base.dtypes import INT64, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import differs, refused, scalar_type
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.registers import (
    MergeMode,
    Mode,
    declared_destination,
    destination,
    is_mask,
    mask_register,
    merges,
    option,
    recorder,
    refuse_merging,
    target,
    typed_destination,
    vector_register,
)
from hwmodel.isa.arithmetic import BYTE_FLOATS, MOVABLE
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import lanewise, masks
from hwmodel.isa.vector.recorder import Register


@PL.export
class DuplicatePos(Enum):
    LOWEST = 0
    HIGHEST = -1


@PL.export
class IndexOrder(Enum):
    INCREASE_ORDER = auto()
    DECREASE_ORDER = auto()


@operation("vbr, vdups, vdup", src="scalar_or_src")
def full(
    scalar_or_src: Register | int | float,
    mask: Register | None = None,
    dtype: DType | None = None,
    mode: Mode = None,
    pos: DuplicatePos | None = None,
) -> Register:
    """Fill the active lanes with a scalar, or with another register's first or last lane."""
    op = "vf.full"
    recording, merging = recorder(op), merges(op, mode)
    active = None if mask is None else mask_register(f"the mask of {op}", mask)
    if isinstance(scalar_or_src, Register):
        source = vector_register(f"the source of {op}", scalar_or_src)
        result = typed_destination(dtype or source.dtype)
        check_dtype(f"the result of {op} from {source}", result.dtype, [source.dtype])
        lanewise.broadcast(recording, result, source, active, option("pos", pos, DuplicatePos.LOWEST).value, merging)
        return result
    if pos is not None:
        raise Fault(f"pos picks a lane of a register, but {op} is given the scalar {scalar_or_src!r}")
    result = _destination_for(op, scalar_or_src, dtype)
    check_dtype(f"the result of {op} from a scalar", result.dtype, (*MOVABLE, *BYTE_FLOATS))
    lanewise.fill(recording, result, scalar_or_src, active, merging)
    return result


@operation("vci", lanewise.COUNTABLE)
def arange(start: int | float, dtype: DType | None = None, index_order: IndexOrder | None = None) -> Register:
    """Lane i gets start + i. In decreasing order the same numbers are reversed, so they end at `start`."""
    recording, result = recorder("vf.arange"), _destination_for("vf.arange", start, dtype)
    reverse = option("index_order", index_order, IndexOrder.INCREASE_ORDER) is IndexOrder.DECREASE_ORDER
    if reverse and result.dtype.bits == 64:
        fix = "count in 32 bits, and widen with vf.unpack"
        differs("gives lane i of a decreasing 64-bit vf.arange, but for the first, start + 2**32 - i", fix)
    lanewise.count_up(recording, result, start, reverse)
    return result


def _destination_for(op: str, scalar: object, dtype: DType | None) -> Register:
    inferred = scalar_type(scalar)
    if dtype is None and inferred is None and target() is None:
        differs(f"gives {op} of an untyped integer a 64-bit index type, which matches no other", "pass dtype=")
    return declared_destination(dtype, inferred or INT64)


@operation("vmov, pmov", MOVABLE)
def move(src: Register, mask: Register | None = None, mode: Mode = None) -> Register:
    """Inactive lanes of a register keep their value. Inactive bits of a mask become zero."""
    op = "vf.move"
    recording, active = recorder(op), None if mask is None else mask_register(f"the mask of {op}", mask)
    if is_mask(src):
        if active:
            refuse_merging(f"{op} on masks", mode)
        result = destination(src.dtype, is_mask=True)
        masks.logic(recording, "pmov", result, [src], active)
        return result
    source = vector_register(f"the source of {op}", src)
    check_dtype(f"the source of {op}", source.dtype, MOVABLE)
    if option(f"the mode of {op}", mode, MergeMode.MERGING) is MergeMode.ZEROING and active:
        raise Fault(f"{op} does not support ZEROING: inactive lanes can only keep their value")
    if source.dtype.bits == 64:
        refused(f"{op} of {source.dtype}", "copy it with vf.or_(source, source, mask)")
    result = typed_destination(source.dtype)
    lanewise.move(recording, result, source, active)
    return result
