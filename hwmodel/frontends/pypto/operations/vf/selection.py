"""Comparisons, which give masks, and selection by a mask."""

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.frontends.pypto.operations.vf.cursors import has_no_effect
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import refused, scalar_type
from hwmodel.frontends.pypto.running.context import expect
from hwmodel.frontends.pypto.types.registers import (
    Mode,
    declared_destination,
    destination,
    is_mask,
    mask_register,
    recorder,
    refuse_merging,
    same_width,
    vector_register,
)
from hwmodel.isa.arithmetic import MOVABLE, NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import lanewise
from hwmodel.isa.vector.recorder import Register


def _define(name: str, relation: np.ufunc) -> None:
    @operation("vcmp, vcmps", NUMBERS, name)
    def compare(a: Register, b: Register | int | float, mask: Register, cmp_dtype: DType | None = None) -> Register:
        """The bits of two registers are both read as `cmp_dtype`, which by default is the type of the first."""
        op = f"vf.{name}"
        recording, first = recorder(op), vector_register(f"the first operand of {op}", a)
        dtype = first.dtype if cmp_dtype is None else expect("cmp_dtype", cmp_dtype, DType)
        if isinstance(b, Register):
            what = f"the second operand of {op}"
            b = lanewise.reinterpreted(vector_register(what, b) if cmp_dtype else same_width(what, b, dtype), dtype)
        else:
            if dtype is not first.dtype:
                has_no_effect("cmp_dtype", f"beside a scalar, which {op} compares as {first.dtype}")
            dtype = first.dtype
            if (kind := scalar_type(b)) and kind.bits < dtype.bits:
                refused(f"a {kind} scalar beside {first} in {op}", f"convert it with pl.astype(value, pl.{dtype})")
        result, active = destination(first.dtype, is_mask=True), mask_register(f"the mask of {op}", mask)
        lanewise.compare(recording, op, relation, result, lanewise.reinterpreted(first, dtype), b, active)
        return result


_define("eq", np.equal)
_define("ne", np.not_equal)
_define("lt", np.less)
_define("le", np.less_equal)
_define("gt", np.greater)
_define("ge", np.greater_equal)


@operation("vsel, psel", MOVABLE, src0="src_true", src1="src_false")
def select(
    src_true: Register, src_false: Register, mask: Register, mode: Mode = None, dtype: DType | None = None
) -> Register:
    """Between two masks, or between two registers whose types have the same width."""
    recording, what = recorder("vf.select"), "an operand of vf.select"
    refuse_merging("vf.select", mode)
    if is_mask(src_true):
        result = destination(dtype or src_true.dtype, is_mask=True)
        mask_register(f"{what} on masks", src_false)
    else:
        result = declared_destination(dtype, vector_register(what, src_true).dtype)
        check_dtype("the result of vf.select", result.dtype, MOVABLE)
        for source in (src_true, src_false):
            same_width(what, source, result.dtype)
        if result.dtype.bits == 64:
            refused(f"vf.select of {result.dtype}", "select the halves as pl.DT_UINT32, under a mask that covers both")
    lanewise.select(recording, result, src_true, src_false, mask_register("the mask of vf.select", mask))
    return result
