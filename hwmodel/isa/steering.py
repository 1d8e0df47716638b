"""What CTRL makes of a tile operation, a matmul or a store. Vector functions and Fixpipe are built with it in hand."""

from dataclasses import replace
from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP8E4M3FN, FP16, FP32, HF8, DType, convert
from hwmodel.base.findings import Fault
from hwmodel.isa.control import AT_ENTRY, Bit, Control, Saturation, not_modelled, saturating
from hwmodel.isa.instruction import CopyWork, CubeWork, Flow, Instruction, SimtWork, VectorWork
from hwmodel.isa.memory import Region
from hwmodel.isa.vector.conversions import can_choose_saturation

# The machine instructions that saturate.
_ON_INTEGERS = frozenset({"vadd", "vadds", "vsub", "vmul", "vmuls", "vcadd"})
_ON_FLOATS = _ON_INTEGERS | {
    *("vdiv", "vaxpy", "vabs", "vrelu", "vexp", "vln", "vsqrt"),
    *("vmax", "vmaxs", "vcmax", "vmin", "vmins", "vcmin"),
}
_COUNTING = ("chistv2", "vcmp")  # the sums beside these are of a histogram's bins, or of an extreme's index


def steered(instruction: Instruction, control: Control) -> Instruction:
    work = instruction.work
    if isinstance(work, CubeWork):
        return _product(instruction, control)
    if isinstance(work, CopyWork) and not work.destination.buffer.on_chip:
        return _store(instruction, control)
    if isinstance(work, SimtWork) and (control.saturation.floats or control.saturation.integers):
        raise Fault("SIMT threads are not modelled while CTRL makes arithmetic saturate: turn that off around them")
    if not instruction.reads or (control.saturation == AT_ENTRY and control[Bit.FLOATS_OVERFLOW]):
        return instruction
    return _cast(instruction, control) if _is_cast(instruction) else _arithmetic(instruction, control.saturation)


def _product(instruction: Instruction, control: Control) -> Instruction:
    (left, right, *rest), (result,) = instruction.reads, instruction.writes
    if control[Bit.FP8_AS_HF8] and left.dtype is right.dtype is FP8E4M3FN:
        if instruction.flow is not Flow.CONTRACTS:
            raise Fault(f"{instruction.op} is not modelled while CTRL[{Bit.FP8_AS_HF8}] is 1: HF8 has no MX scales")
        operands = (Region(each.buffer, each.address, HF8, each.pattern) for each in (left, right))
        instruction = replace(instruction, reads=(*operands, *rest))
    if control.saturation.floats and result.dtype is FP32:
        instruction = replace(instruction, compute=saturating(instruction.compute, FP32))
    return instruction


def _store(instruction: Instruction, control: Control) -> Instruction:
    """A store that is atomic of itself sets the atomic bits as it needs them."""
    (destination,) = instruction.writes
    if not instruction.atomic and (atomic := control.atomic):
        dtype, meet = atomic
        if destination.dtype is not dtype:
            raise Fault(
                f"CTRL[8:6] makes this {instruction.op} atomic in {dtype}, which is not modelled for a destination of"
                f" {destination.dtype}: set the type that it has, or clear these bits"
            )
        compute, reads = partial(_met, instruction, dtype, meet), (*instruction.reads, destination)
        instruction = replace(
            instruction, flow=Flow.LANEWISE, compute=compute, reads=reads, on_codes=False, atomic=True
        )
    if instruction.atomic and control.saturation.floats and destination.dtype is FP16:
        instruction = replace(instruction, compute=saturating(instruction.compute, FP16))
    return instruction


def _met(store: Instruction, dtype: DType, meet: np.ufunc, *operands: np.ndarray) -> np.ndarray:
    *sources, present = operands
    (codes,) = store.results([region.dtype.encode(values) for region, values in zip(store.reads, sources, strict=True)])
    return meet(present, dtype.decode(codes))


def _steps(instruction: Instruction) -> set[tuple[str, str]]:
    assert isinstance(instruction.work, VectorWork)
    return {(op.name, op.dtype) for op in instruction.work.code.ops}


def _is_cast(instruction: Instruction) -> bool:
    if not (isinstance(instruction.work, VectorWork) and instruction.on_codes and len(instruction.reads) == 1):
        return False
    return ("vcvt", f"{instruction.reads[0].dtype.short}>{instruction.writes[0].dtype.short}") in _steps(instruction)


def _cast(instruction: Instruction, control: Control) -> Instruction:
    """The vendor's tile library sets CTRL[59] for itself, and from fp32 to 16 bits CTRL[60], but leaves CTRL[48]."""
    source, target, plain = instruction.reads[0].dtype, instruction.writes[0].dtype, instruction.compute
    saturates = not control[Bit.FLOATS_OVERFLOW] if target in (FP16, BF16) else control.saturation.floats
    if not (saturates and target.is_float and can_choose_saturation(source, target)):
        return instruction
    limit = partial(convert, saturate=True, keep_nan=control.saturation.keeps_nan)

    def compute(codes: np.ndarray) -> np.ndarray:
        results = plain(codes)
        return np.where(np.isfinite(target.decode(results)), results, limit(codes, source, target))

    return replace(instruction, compute=compute)


def overruled_bit(instruction: Instruction, saturation: Saturation) -> Bit | None:
    """The bit of CTRL that asks of a tile's cast what it does not do."""
    if saturation == AT_ENTRY or not _is_cast(instruction):
        return None
    source, target = instruction.reads[0].dtype, instruction.writes[0].dtype
    bit, asked = (Bit.FLOATS_OVERFLOW, saturation.floats) if target.is_float else (Bit.CASTS_WRAP, saturation.casts)
    if asked is None or not can_choose_saturation(source, target):
        return None
    extremes = [-np.inf, np.inf] if target.is_float else [source.lowest, source.highest]
    codes = source.encode(np.array([extremes], source.arithmetic))
    return None if np.array_equal(instruction.compute(codes), convert(codes, source, target, saturate=asked)) else bit


def _arithmetic(instruction: Instruction, saturation: Saturation) -> Instruction:
    if instruction.on_codes or not isinstance(instruction.work, VectorWork):
        return instruction
    dtype, steps = instruction.reads[0].dtype, _steps(instruction)
    if (
        saturation.casts is False
        and any(name == "vcvt" for name, _ in steps)
        and not instruction.writes[0].dtype.is_float
    ):
        raise Fault(f"{instruction.op} is not modelled while CTRL[{Bit.CASTS_WRAP}] is 1: let casts saturate around it")
    names = {name for name, of in steps if of == dtype.short} & (_ON_FLOATS if dtype.is_float else _ON_INTEGERS)
    only_counts = not dtype.is_float and any(name in _COUNTING for name, _ in steps)
    if only_counts or not (names and saturation.covers(dtype)):
        return instruction
    if len(names) > 1 or len(instruction.reads) > 2 or instruction.flow is Flow.REDUCES or dtype.bits > 32:
        raise not_modelled(instruction.op, dtype)
    return replace(instruction, compute=saturating(instruction.compute, dtype))
