"""Matrix multiplication."""

from typing import Any

from hwmodel.base import dtypes
from hwmodel.base.findings import Fault
from hwmodel.base.layout import FRACTAL_ROWS
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.repeats import built_once
from hwmodel.isa import cube
from hwmodel.isa.control import Control
from hwmodel.isa.instruction import Instruction, UnitFlag, check_dtype
from hwmodel.isa.matrices import Matrix, check_space, fractal_bytes
from hwmodel.isa.memory import Space, check_aligned
from hwmodel.isa.steering import steered

_UNIT_FLAGS = {0: None, 2: UnitFlag.KEEP, 3: UnitFlag.FLIP}


def unit_flag_of(op: str, value: int) -> UnitFlag | None:
    if value not in _UNIT_FLAGS:
        raise Fault(f"the unit flag of {op} is {value}, but must be 0, 2 or 3")
    return _UNIT_FLAGS[value]


@ON_CORE
def multiply(core: Core, op: str, start: str, m: int, n: int, k: int, *rest: Any) -> None:
    """It takes the arguments of `_product` as they come, since a loop's repeats need not even look them up."""
    if m and n and k:
        _product(core, core.stream.special.control, op, start, m, n, k, *rest)


@built_once
def _product(
    core: Core,
    control: Control,
    op: str,
    start: str,
    m: int,
    n: int,
    k: int,
    unit_flag: int,
    gemv: int,
    is_scaled: int,
    *operands: Any,
) -> Instruction:
    """`operands` are a pointer and a type for each of the result, the two factors and the bias."""
    result, left, right, bias = (
        Matrix(*Pointer.from_wire(core, address), getattr(dtypes, name))
        for address, name in zip(operands[::2], operands[1::2], strict=True)
    )
    _check_places(op, result, left, right)
    initial = {"zero": None, "bias": bias, "result": result}[start]
    if initial is bias:
        check_aligned(f"the bias of {op}", bias.address, core.stream.figures(Space.BIAS_TABLE).alignment)
    scales = _scales(core, op, left, right, k) if is_scaled else None
    product = cube.mmad(op, result, left, right, m, n, k, initial, scales, unit_flag_of(op, unit_flag), bool(gemv))
    return steered(product, control)


@ON_CORE
def bias_is_unused(core: Core, op: str, starts_from_zero: bool) -> None:
    reason, fix = ("cmatrixInitVal is true", "false") if starts_from_zero else ("cmatrixSource is false", "true")
    core.warn("invalid-argument", f"{op} does not add its bias, since {reason}.\n  Fix: set that to {fix}.", "bias")


def _check_places(op: str, *matrices: Matrix) -> None:
    roles = {"result": Space.L0C, "left operand": Space.L0A, "right operand": Space.L0B}
    for matrix, (role, space) in zip(matrices, roles.items(), strict=True):
        check_space(f"the {role} of {op}", matrix, space)
        check_aligned(f"the {role} of {op}", matrix.address, fractal_bytes(space, matrix.form.format))


def _scales(core: Core, op: str, left: Matrix, right: Matrix, k: int) -> tuple[Matrix, Matrix]:
    check_dtype(f"the left operand of {op}", left.dtype, cube.MX_PARTNERS)
    if k % cube.MX_STEP:
        core.warn("invalid-argument", f"the k of {op} is {k}, but must be a multiple of {cube.MX_STEP}")

    def beside(operand: Matrix, space: Space) -> Matrix:
        scaled_together = FRACTAL_ROWS * cube.MX_STEP * operand.dtype.bits // 8  # by one fractal of scales
        check_aligned(f"a {operand.dtype} operand of {op}", operand.address, scaled_together)
        return Matrix(core.stream.buffer(space), cube.scale_address(operand.address), dtypes.FP8E8M0)

    return beside(left, Space.L0A_MX), beside(right, Space.L0B_MX)
