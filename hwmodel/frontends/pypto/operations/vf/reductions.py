"""Reductions and counts over a register."""

from enum import Enum, auto

from hwmodel.base.dtypes import UINT8, UINT16, DType
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import refused
from hwmodel.frontends.pypto.running.context import expect
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.registers import (
    Mode,
    declared_destination,
    mask_register,
    option,
    recorder,
    refuse_merging,
    typed_destination,
    vector_register,
)
from hwmodel.isa.vector import reductions
from hwmodel.isa.vector.recorder import Register


@PL.export
class BinType(Enum):
    """Which half of 0..255 is counted."""

    BIN0 = 0
    BIN1 = 1


@PL.export
class HistType(Enum):
    ACCUMULATE = auto()
    FREQUENCY = auto()


def _define(name: str, reduction: reductions.Reduction) -> None:
    @operation(f"{reduction.instruction}, {reduction.by_block}", reductions.DTYPES, name)
    def reduce(
        src: Register, mask: Register, datablock: bool = False, merge_mode: Mode = None, dtype: DType | None = None
    ) -> Register:
        """Into lane 0, or with `datablock` each 32 B block into one of the first eight lanes."""
        op = f"vf.{name}"
        refuse_merging(op, merge_mode)
        source, active = vector_register(f"the source of {op}", src), mask_register(f"the mask of {op}", mask)
        result = declared_destination(dtype, source.dtype)
        reductions.reduce(recorder(op), op, reduction, result, source, active, expect("datablock", datablock, bool))
        if result.dtype is not source.dtype and not datablock:
            refused(f"{op} of {source.dtype} into {result.dtype}", "widen the source first, with vf.unpack")
        return result


_define("reduce_sum", reductions.SUM)
_define("reduce_max", reductions.MAX)
_define("reduce_min", reductions.MIN)


@operation("vcpadd", reductions.PAIR_DTYPES)
def pair_reduce_sum(src: Register, mask: Register, mode: Mode = None) -> Register:
    """The sums of adjacent lanes fill the lower half."""
    op = "vf.pair_reduce_sum"
    refuse_merging(op, mode)
    source = vector_register(f"the source of {op}", src)
    result = typed_destination(source.dtype)
    reductions.sum_pairs(recorder(op), op, result, source, mask_register(f"the mask of {op}", mask))
    return result


@operation("vusqz", reductions.COUNT_DTYPES)
def unsqueeze(mask: Register, dtype: DType | None = None) -> Register:
    """Each lane gets the number of active lanes below it."""
    op = "vf.unsqueeze"
    result = declared_destination(dtype, mask_register(f"the mask of {op}", mask).dtype)
    reductions.count_earlier(recorder(op), op, result, mask)
    return result


@operation("chistv2, dhistv2", [UINT8])
def histograms(
    src: Register, mask: Register, bin_type: BinType | None = None, hist_type: HistType | None = None
) -> Register:
    """Add the counts of the source's bytes to the destination's 128 bins."""
    op = "vf.histograms"
    source, active = vector_register(f"the source of {op}", src), mask_register(f"the mask of {op}", mask)
    result, half = typed_destination(UINT16), option("bin_type", bin_type, BinType.BIN0).value
    cumulative = option("hist_type", hist_type, HistType.ACCUMULATE) is HistType.ACCUMULATE
    reductions.histogram(recorder(op), result, source, active, half, cumulative)
    return result
