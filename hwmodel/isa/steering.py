"""What CTRL makes of a tile operation, a matmul or a store. Vector functions and Fixpipe are built with it in hand."""

from dataclasses import replace
from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP8E4M3FN, FP16, FP32, HF8, DType, convert
from hwmodel.base.findings import Fault
from hwmodel.isa.control import AT_ENTRY, Bit, Control, Saturation, not_modelled, saturating
from hwmodel.isa.cube import in_hf32
from hwmodel.isa.instruction import CopyWork, CubeWork, Flow, Instruction, Overflow, SimtWork
from hwmodel.isa.memory import Region
from hwmodel.isa.vector.conversions import can_choose_saturation


def steered(instruction: Instruction, control: Control) -> Instruction:
    work = instruction.work
    if isinstance(work, CubeWork):
        return _product(instruction, work, control)
    if isinstance(work, CopyWork) and not work.destination.buffer.on_chip:
        return _store(instruction, control)
    if isinstance(work, SimtWork) and (control.saturation.floats or control.saturation.integers):
        raise Fault("SIMT threads are not modelled while CTRL makes arithmetic saturate: turn that off around them")
    if not _can_overflow(instruction):
        return instruction
    if instruction.overflow is Overflow.IN_THE_CAST:
        return _cast(instruction, control)
    return _arithmetic(instruction, control.saturation)


def _product(instruction: Instruction, work: CubeWork, control: Control) -> Instruction:
    (left, right, *rest), (result,) = instruction.reads, instruction.writes
    if control[Bit.FP8_AS_HF8] and left.dtype is right.dtype is FP8E4M3FN:
        if work.is_scaled:
            raise Fault(f"{instruction.op} is not modelled while CTRL[{Bit.FP8_AS_HF8}] is 1: HF8 has no MX scales")
        operands = (Region(each.buffer, each.address, HF8, each.pattern) for each in (left, right))
        instruction = replace(instruction, reads=(*operands, *rest))
    if control[Bit.FP32_AS_HF32] and left.dtype is FP32:
        instruction = in_hf32(instruction, ties_to_zero=bool(control[Bit.HF32_TIES_TO_ZERO]))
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


def _can_overflow(instruction: Instruction) -> bool:
    if instruction.overflow is Overflow.NOWHERE:
        return False
    return bool(instruction.reads[0].pattern.size and instruction.writes[0].pattern.size)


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
    if saturation == AT_ENTRY or instruction.overflow is not Overflow.IN_THE_CAST or not _can_overflow(instruction):
        return None
    source, target = instruction.reads[0].dtype, instruction.writes[0].dtype
    bit, asked = (Bit.FLOATS_OVERFLOW, saturation.floats) if target.is_float else (Bit.CASTS_WRAP, saturation.casts)
    if asked is None or not can_choose_saturation(source, target):
        return None
    extremes = [-np.inf, np.inf] if target.is_float else [source.lowest, source.highest]
    codes = source.encode(np.array([extremes], source.arithmetic))
    return None if np.array_equal(instruction.compute(codes), convert(codes, source, target, saturate=asked)) else bit


def _arithmetic(instruction: Instruction, saturation: Saturation) -> Instruction:
    dtype = instruction.reads[0].dtype
    if instruction.overflow is Overflow.IN_AN_INNER_CAST:
        if saturation.casts is False:
            fix = "let casts saturate around it"
            raise Fault(f"{instruction.op} is not modelled while CTRL[{Bit.CASTS_WRAP}] is 1: {fix}")
        return instruction
    if not saturation.covers(dtype):
        return instruction
    if instruction.overflow is Overflow.IN_SEVERAL_STEPS or dtype.bits > 32:
        raise not_modelled(instruction.op, dtype)
    return replace(instruction, compute=saturating(instruction.compute, dtype))
