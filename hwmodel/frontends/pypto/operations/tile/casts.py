"""Casts and quantisation of Vec tiles."""

from enum import Enum

from hwmodel.base.dtypes import FP32, INT8, INT16, Rounding
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.operands import column_of, matching, operand_of, result_of
from hwmodel.frontends.pypto.operations.tile.tile_library import ROWS, assert_valid_shape, check_one_type
from hwmodel.frontends.pypto.running.context import expect, issue, not_portable, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.tile import casts


@PL.export
class RoundMode(Enum):
    CAST_NONE = 0
    CAST_RINT = 1
    CAST_ROUND = 2
    CAST_FLOOR = 3
    CAST_CEIL = 4
    CAST_TRUNC = 5
    CAST_ODD = 6


@PL.export
class QuantMode(Enum):
    SYM = 0
    ASYM = 1


def rounding_of(op: str, mode: object) -> Rounding | None:
    return Rounding.__members__.get(expect(f"the mode of {op}", mode, RoundMode).name.removeprefix("CAST_"))


@PL.instruction("VECTOR", "vcvt", [*casts.TARGETS])
@remembered
def cast(out: Tile, src: Tile, *, mode: RoundMode = RoundMode.CAST_ROUND) -> None:
    """From fp32 to fp32 it rounds to whole numbers."""
    result = result_of("cast", out)
    issue(casts.cast("cast", result, operand_of("cast", src, result.shape), rounding_of("cast", mode)), [out, src])


@PL.instruction("VECTOR", "vmul vadd vcvt", [FP32])
@remembered
def quant(out: Tile, src: Tile, scale: Tile, *, mode: QuantMode = QuantMode.SYM, offset: Tile | None = None) -> None:
    """out = src * scale as int8, or in the mode ASYM src * scale + offset as uint8. Each row has its own."""
    source = operand_of("quant", src)
    result = result_of("quant", out, source.shape)
    per_row = {"the scale": scale}
    if expect("the mode of quant", mode, QuantMode) is QuantMode.ASYM:
        if offset is None:
            raise Fault("quant in the mode ASYM needs an offset")
        per_row["the offset"] = offset
        not_portable(
            "in the mode ASYM, the vendor's compiler passes the offset of quant where its tile library takes a tmp"
            " tile, so the offset is not read.\n  Fix: use pl.expand_mul, pl.expand_sub and pl.cast.",
            "quant",
        )
    elif offset is not None:
        warn("invalid-argument", "the offset of quant has no effect in the mode SYM")
    columns = [column_of("quant", role, tile, (result.shape[0], 1)) for role, tile in per_row.items()]
    issue(casts.quantise("quant", result, source, *columns), [out, src, scale])


@PL.instruction("VECTOR", "vcvt vsub vmul", [INT8, INT16])
@remembered
def dequant(out: Tile, src: Tile, scale: Tile, offset: Tile) -> None:
    """out = (src - offset) * scale, with a scale and an offset for each row."""
    result = result_of("dequant", out)
    source, column = matching("dequant", src, result.shape), (result.shape[0], 1)
    scales = column_of("dequant", "the scale", scale, column, wider=True)
    offsets = column_of("dequant", "the offset", offset, column, wider=True)
    check_one_type("dequant", "the scale and the offset", scale, offset)
    for role, tile in (("the scale", scale), ("the offset", offset)):
        assert_valid_shape("dequant", role, tile, column, ROWS)
    issue(casts.dequantise("dequant", result, source, scales, offsets), [out, src, scale, offset])
