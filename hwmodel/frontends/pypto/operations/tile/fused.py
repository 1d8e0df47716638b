"""Operations that the vendor's compiler turns into several. The fused ones keep what lies between in `lhs`."""

from collections.abc import Sequence
from dataclasses import replace

from hwmodel.base.dtypes import FP32, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.casts import RoundMode, rounding_of
from hwmodel.frontends.pypto.operations.tile.operands import matching, operand_of, result_of, rims_of
from hwmodel.frontends.pypto.operations.tile.tile_library import refused
from hwmodel.frontends.pypto.running.context import expect, issue, not_portable
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.instruction import Instruction, check_dtype
from hwmodel.isa.tile import formulas
from hwmodel.isa.tile.casts import cast
from hwmodel.isa.tile.elementwise import check_alike, duplicate, elementwise
from hwmodel.isa.tile.formulas import ADD, HALF_OR_SINGLE, MUL, RELU, SUB, Formula

_OUT, _LHS, _RHS = range(3)
Step = tuple[Formula, int, Sequence[int]]  # with the positions of its result and its operands


def _steps(op: str, steps: Sequence[Step], tiles: Sequence[Tile]) -> list[Instruction]:
    instructions = []
    for formula, target, operands in steps:
        result = result_of(op, tiles[target])
        sources = [matching(op, tiles[position], result.shape) for position in operands]
        instructions.append(elementwise(op, formula, result, sources))
    return instructions


def _timing(steps: Sequence[Step]) -> str:
    return " ".join(formula.instructions for formula, _, _ in steps)


def _define_fused(op: str, dtypes: Sequence[DType], *steps: Step) -> None:
    @PL.instruction("VECTOR", _timing(steps), dtypes, name=op)
    @remembered
    def fused(out: Tile, lhs: Tile, rhs: Tile) -> None:
        """It overwrites `lhs`."""
        check_dtype(f"the result of {op}", result_of(op, out).dtype, dtypes)
        for instruction in _steps(op, steps, (out, lhs, rhs)):
            issue(instruction, [out, lhs, rhs])


def _define_casting(op: str, dtypes: Sequence[DType], *steps: Step) -> None:
    @PL.instruction("VECTOR", f"{_timing(steps)} vcvt", dtypes, name=op)
    @remembered
    def casting(out: Tile, lhs: Tile, rhs: Tile, target_type: DType, *, mode: RoundMode = RoundMode.CAST_ROUND) -> None:
        """It overwrites `lhs`."""
        result, target = result_of(op, out), expect(f"the target_type of {op}", target_type, DType)
        source, rounding = operand_of(op, lhs, result.shape), rounding_of(op, mode)
        check_dtype(f"the result of {op} with that target_type", result.dtype, [target])
        check_dtype(f"an operand of {op}", source.dtype, dtypes)
        if source.dtype is target:
            _name_cast_to_itself(op, target)
        last = duplicate(op, result, source) if source.dtype is target else cast(op, result, source, rounding)
        for instruction in (*_steps(op, steps, (out, lhs, rhs)), last):
            issue(instruction, [out, lhs, rhs])


def _name_cast_to_itself(op: str, dtype: DType) -> None:
    """The manual says that nothing is converted then."""
    fix = f"use pl.{op.removesuffix('_cast')}"
    if dtype is FP32:
        message = f"the vendor's compiler makes {op} from {FP32} to {FP32} round to whole numbers, unlike its manual"
        not_portable(f"{message}.\n  Fix: {fix}.", op)
    else:
        refused(f"{op} ends in a cast from {dtype} to {dtype}, which the tile library lacks", fix)


def _into_lhs(formula: Formula, other: int = _RHS) -> Step:
    return formula, _LHS, (_LHS, other)


_RECTIFY, _RECTIFY_LHS = (RELU, _OUT, [_LHS]), (RELU, _LHS, [_LHS])
_define_fused("add_relu", RELU.dtypes, _into_lhs(ADD), _RECTIFY)
_define_fused("sub_relu", HALF_OR_SINGLE, _into_lhs(SUB), _RECTIFY)
_define_fused("mul_add_dst", MUL.dtypes, _into_lhs(MUL), (ADD, _OUT, [_LHS, _OUT]))
_define_fused("fused_mul_add", formulas.sized(MUL.dtypes, 16, 32), _into_lhs(MUL, _OUT), (ADD, _OUT, [_LHS, _RHS]))
_define_fused("fused_mul_add_relu", RELU.dtypes, _into_lhs(MUL, _OUT), _into_lhs(ADD), _RECTIFY)
_define_casting("add_relu_cast", HALF_OR_SINGLE, _into_lhs(ADD), _RECTIFY_LHS)
_define_casting("sub_relu_cast", HALF_OR_SINGLE, _into_lhs(SUB), _RECTIFY_LHS)
_define_casting("mul_cast", MUL.dtypes, _into_lhs(MUL))


def _partial_steps(op: str, formula: Formula, out: Tile, src0: Tile, src1: Tile) -> list[Instruction]:
    result = result_of(op, out)
    sources = [operand_of(op, source) for source in (src0, src1)]
    check_alike(op, result, sources, formula.dtypes)
    if not result.pattern.size:
        return []
    whole, part = (src0, src1) if src0.valid_shape == result.shape else (src1, src0)
    both = part.valid_shape
    if whole.valid_shape != result.shape or both[0] > result.shape[0] or both[1] > result.shape[1]:
        raise Fault(
            f"one operand of {op} must have the result's valid shape {list(result.shape)} and the other no larger one,"
            f" but they have {list(src0.valid_shape)} and {list(src1.valid_shape)}"
        )
    rims = zip(rims_of(out, both, result.shape), rims_of(whole, both, result.shape), strict=True)
    copies = [duplicate(op, rim, source) for rim, source in rims if rim.pattern.size]
    return [elementwise(op, formula, out.region(both), [src0.region(both), src1.region(both)]), *copies]


def _define_partial(op: str, formula: Formula) -> None:
    @PL.instruction("VECTOR", f"{formula.instructions} vmov", formula.dtypes, name=op)
    @remembered
    def partial(out: Tile, src0: Tile, src1: Tile) -> None:
        """Where only one operand is valid, it is copied."""
        for instruction in _partial_steps(op, formula, out, src0, src1):
            issue(instruction, [out, src0, src1])


_define_partial("partadd", ADD)
_define_partial("partmul", replace(MUL, dtypes=formulas.UP_TO_32_BITS))
_define_partial("partmax", formulas.MAX)
_define_partial("partmin", formulas.MIN)
