"""Register code that runs here as its manual says, but that the vendor's compiler refuses or turns into something else.

The rules are those of upstream's `backend_cce_vf_ops.cpp`, and the limits on registers those of its manual.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from hwmodel.base.dtypes import BOOL, FP32, DType
from hwmodel.frontends.pypto.running.context import kernel_line, not_portable
from hwmodel.frontends.pypto.types.registers import recording

ADDRESS, LOAD_ALIGNMENT, STORE_ALIGNMENT = "address", "load alignment", "store alignment"
_REGISTER_LIMITS = {ADDRESS: 8, LOAD_ALIGNMENT: 4, STORE_ALIGNMENT: 4}


def refused(what: str, fix: str = "") -> None:
    differs(f"refuses {what}", fix)


def differs(deed: str, fix: str = "", rule: str = "") -> None:
    """`rule` is for a `deed` that names values, which differ from pass to pass."""
    not_portable(f"the vendor's compiler {deed}" + f"\n  Fix: {fix}" * bool(fix), rule or deed)


def scalar_type(scalar: object) -> DType | None:
    """None for an index: an integer literal, a loop's counter, a dimension, or what is computed from those."""
    if isinstance(dtype := getattr(scalar, "dtype", None), DType):
        return dtype
    return BOOL if isinstance(scalar, bool | np.bool_) else FP32 if isinstance(scalar, float | np.floating) else None


def check_scalar(op: str, scalar: object, allowed: Collection[DType | None], register: DType) -> None:
    if (dtype := scalar_type(scalar)) not in allowed:
        kind = "an untyped integer, such as a literal or a loop's counter," if dtype is None else f"a {dtype}"
        if register.is_float:
            fix = "write a float, as in 2.0, or convert it with pl.astype(value, pl.DT_FP32)"
        else:
            fix = f"give it a type, as in pl.const(2, pl.{register}) or pl.astype(value, pl.{register})"
        refused(f"{kind} as the scalar of {op}", fix)


class _Declarations(defaultdict[str, set[str]]):
    """By kind of register, the lines of the outermost call that declare one."""

    def __init__(self) -> None:
        super().__init__(set)


def declare(op: str, kind: str) -> None:
    lines, line = recording(op).parts.of(_Declarations)[kind], kernel_line()
    if line not in lines:
        lines.add(line)
        if len(lines) > (limit := _REGISTER_LIMITS[kind]):
            deed = f"has {limit} {kind} registers for a vector function, and this {op} takes number {len(lines)}"
            differs(deed, "share one among several accesses, or split the function", kind)


class ByteGathers(set[str]):
    """The registers that a gather of bytes declared. They hold 16-bit lanes, but the compiler types them as bytes."""


def check_address_indices(indices: Sequence[int]) -> None:
    """Only the strides reach the chip, which multiplies them by the passes of its loops."""
    passes = recording("vf.create_addr_reg").recorder.completed_passes
    counters = iter([0] * (len(indices) - len(passes)) + passes)
    if not all(index in counters for index in indices):
        differs(
            f"drops the indices of vf.create_addr_reg, here {list(indices)}, and counts the passes of the enclosing"
            f" loops instead, here {passes}",
            "pass the counters of loops that go from 0 in steps of 1, outermost first, and add the rest to the tile",
            "indices",
        )
