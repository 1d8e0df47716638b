"""CTRL, by bit range and by saturation flag. These are names of versions after 883e7df."""

from enum import Enum

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.running.control import read_control, write_control
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.isa.control import ATOMIC_BITS, RESET_VALUE, SWITCHES, Bit, Control


@PL.export
class SaturationFlagMode(Enum):
    FLOAT = Bit.FLOATS_OVERFLOW
    FLOAT8 = Bit.FP8_KEEPS_NAN
    INT = Bit.INTEGERS_SATURATE
    CAST = Bit.CASTS_WRAP


@PL.instruction("SCALAR", "scalar")
def set_ctrl_spr(start_bit: int, end_bit: int, value: int) -> None:
    """Write bits 6 to 10 or a part of them, or one of 45, 48, 50, 53, 59 and 60."""
    op = "pl.set_ctrl_spr"
    bits = _writable(op, start_bit, end_bit)
    write_control(op, bits, integer(f"the value of CTRL[{end_bit}:{start_bit}]", value, 0, 2 ** len(bits) - 1))


@PL.instruction("SCALAR", "scalar")
def reset_ctrl_spr(start_bit: int, end_bit: int) -> None:
    """Give the bits their reset value. That of bit 48 is 0, which saturates, although a launch starts with 1."""
    bits = _writable("pl.reset_ctrl_spr", start_bit, end_bit)
    write_control("pl.reset_ctrl_spr", bits, Control(RESET_VALUE)[bits])


@PL.instruction("SCALAR", "scalar")
def get_ctrl_spr(start_bit: int, end_bit: int) -> int:
    """Any range of bits, both ends included."""
    return read_control("pl.get_ctrl_spr", _bits("pl.get_ctrl_spr", start_bit, end_bit))


@PL.instruction("SCALAR", "scalar")
def set_saturation_flag(mode: SaturationFlagMode, enable: bool) -> None:
    bit, is_on = _flag(mode)
    write_control("pl.set_saturation_flag", bit, is_on if integer("enable", enable, 0, 1) else 1 - is_on)


@PL.instruction("SCALAR", "scalar")
def get_saturation_flag(mode: SaturationFlagMode) -> bool:
    bit, is_on = _flag(mode)
    return read_control("pl.get_saturation_flag", bit) == is_on


def _flag(mode: object) -> tuple[Bit, int]:
    """Its bit, and the value of that which saturates."""
    flag = expect("mode", mode, SaturationFlagMode)
    return flag.value, int(flag is SaturationFlagMode.INT)


def _bits(op: str, start_bit: int, end_bit: int) -> range:
    start = integer(f"the start_bit of {op}", start_bit, 0, 63)
    return range(start, integer(f"the end_bit of {op}", end_bit, start, 63) + 1)


def _writable(op: str, start_bit: int, end_bit: int) -> range:
    bits = _bits(op, start_bit, end_bit)
    if not (set(bits) <= set(ATOMIC_BITS) or (len(bits) == 1 and bits[0] in SWITCHES)):
        raise Fault(
            f"{op} cannot write bits {bits[0]} to {bits[-1]}: it takes a range within {ATOMIC_BITS[0]} to"
            f" {ATOMIC_BITS[-1]}, or one of the bits {', '.join(map(str, SWITCHES))}"
        )
    return bits
