"""The running core's CTRL register."""

from hwmodel.frontends.pypto.running.context import current, kernel_line, stream, warn
from hwmodel.isa.control import ATOMIC_BITS, Control
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.steering import overruled_bit, steered


def control() -> Control:
    return current().stream.special.control


def read_control(op: str, bits: int | range) -> int:
    scalar_step(op)
    return control()[bits]


def write_control(op: str, bits: int | range, value: int) -> None:
    scalar_step(op)
    _become(control().with_bits(bits, value))


def scalar_step(op: str) -> None:
    stream(op).configure(kernel_line())


def _become(new: Control) -> None:
    context = current()
    registers = context.stream.special
    if new != registers.control:
        registers.control, context.steer = new, _steer
        context.issued.clear()  # they were built for the old value


def _steer(instruction: Instruction) -> Instruction:
    now = control()
    result = steered(instruction, now)
    if instruction.atomic:  # the vendor's compiler sets these bits before such a store, and clears them after it
        _become(now.with_bits(ATOMIC_BITS, 0))
    elif bit := overruled_bit(result, now.saturation):
        message = f"CTRL[{bit}] has no effect on this {instruction.op}, for which the vendor's tile library sets it"
        warn("invalid-argument", f"{message}: to choose the saturation, use vf.astype", "CTRL", severity="advice")
    return result
