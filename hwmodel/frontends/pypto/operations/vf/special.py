"""The operations on a vector core's AR and MASK registers, inside and outside vector functions."""

from enum import Enum, auto

from hwmodel.base.dtypes import FP16, FP32, DType
from hwmodel.frontends.pypto.running.context import current, expect, integer, kernel_line, stream, warn
from hwmodel.frontends.pypto.running.control import scalar_step, write_control
from hwmodel.frontends.pypto.running.registry import PL, VF
from hwmodel.frontends.pypto.types.registers import destination, mask_register, recorder, vector_register
from hwmodel.isa.control import Bit
from hwmodel.isa.vector import special
from hwmodel.isa.vector.recorder import Register
from hwmodel.isa.vector.special import SpecialRegisters


@PL.export
class SqueezeMode(Enum):
    NO_STORE_REG = auto()
    STORE_REG = auto()


@PL.export
class MaskWidth(Enum):
    B32 = auto()
    B16 = auto()


@VF.instruction("VECTOR", "vsqz", special.SQUEEZED_DTYPES)
def squeeze(
    src: Register, preg: Register, gather_mode: SqueezeMode | None = None, dtype: DType | None = None
) -> Register:
    """Move the active lanes to the front. STORE_REG, the vendor's compiler's default, adds their bytes to AR."""
    code, source = recorder("vf.squeeze"), vector_register("the source of squeeze", src)
    mask, result = mask_register("the mask of squeeze", preg), destination(dtype or source.dtype)
    special.squeeze(code, result, source, mask)
    if gather_mode is None or expect("gather_mode", gather_mode, SqueezeMode) is SqueezeMode.STORE_REG:
        special.count_into_ar(code, mask, result.dtype)
    return result


@VF.instruction("VECTOR", "sprclr")
def clear_spr() -> None:
    """Set AR to zero."""
    special.clear_ar(recorder("vf.clear_spr"))


@VF.instruction("VECTOR", "movp")
def get_mask_spr(width: MaskWidth = MaskWidth.B32) -> Register:
    """A new mask with a lane for each of MASK's low 64 bits, or with B16 for each of its 128."""
    code, registers = recorder("vf.get_mask_spr"), current().stream.special
    result = code.register(FP32 if expect("width", width, MaskWidth) is MaskWidth.B32 else FP16, is_mask=True)
    if registers.control[Bit.MASK_IS_COUNT]:
        warn("invalid-argument", "MASK is in count mode, but get_mask_spr copies its bits: use vf.update_mask(count)")
    special.read_mask(code, result, registers.mask)
    return result


@PL.instruction("SCALAR", "scalar, after the VECTOR pipe has drained")
def get_spr() -> int:
    """AR, once the vector functions issued so far have ended."""
    return stream("pl.get_spr").read_ar("get_spr", kernel_line())


@PL.instruction("SCALAR", "scalar")
def set_vec_mask(mask_high: int, mask_low: int) -> None:
    """Only vf.get_mask_spr reads MASK: tile operations make masks of their own."""
    high, low = (
        integer(name, half, -(2**63), 2**64 - 1) % 2**64
        for name, half in (("mask_high", mask_high), ("mask_low", mask_low))
    )
    _to_write("pl.set_vec_mask").mask = high << 64 | low


@PL.instruction("SCALAR", "scalar")
def reset_mask() -> None:
    _to_write("pl.reset_mask").mask = special.ALL_LANES


@PL.instruction("SCALAR", "scalar")
def set_mask_count() -> None:
    write_control("pl.set_mask_count", Bit.MASK_IS_COUNT, 1)


@PL.instruction("SCALAR", "scalar")
def set_mask_norm() -> None:
    write_control("pl.set_mask_norm", Bit.MASK_IS_COUNT, 0)


def _to_write(op: str) -> SpecialRegisters:
    scalar_step(op)
    return current().stream.special
