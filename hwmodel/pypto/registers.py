"""Registers as operands of `vf` operations. A name is a register: assigning to it again writes into the same one."""

from enum import Enum, auto

from hwmodel.dtypes import DType
from hwmodel.findings import Fault
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.pypto.context import Recording, current, expect, kernel_line
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tiles import MemorySpace, Pointer, pointer_into


@PL.export
class MergeMode(Enum):
    ZEROING = auto()
    MERGING = auto()


def recording(op: str) -> Recording:
    state = current().recording
    if state is None:
        raise Fault(f"{op} works only inside a vector function")
    return state


def recorder(op: str) -> Recorder:
    """The recorder, set to the kernel's line."""
    found = recording(op).recorder
    found.line = kernel_line()
    return found


def target(index: int = 0) -> Register | None:
    """The register that the current assignment's name already stands for."""
    held = recording("a register").targets[index : index + 1]
    return held[0] if held and isinstance(held[0], Register) else None


def destination(dtype: DType, is_mask: bool = False, index: int = 0) -> Register:
    """The register that an operation's result goes to. It takes on the result's type."""
    held = target(index)
    if held is None or held.is_mask != is_mask:
        return recording("a register").recorder.register(expect("dtype", dtype, DType), is_mask)
    held.dtype = expect("dtype", dtype, DType)
    return held


def vector_register(what: str, value: object) -> Register:
    """A source operand as it is now: the same register may be the destination, and take on another type."""
    if not isinstance(value, Register) or value.is_mask:
        raise Fault(f"{what} must be a vector register, but is {value!r}")
    return Register(value.name, value.dtype, False, value.value)


def mask_register(what: str, value: object) -> Register:
    if not isinstance(value, Register) or not value.is_mask:
        raise Fault(f"{what} must be a mask, but is {value!r}")
    return value


def ub_pointer(what: str, value: object) -> Pointer:
    return pointer_into(what, value, MemorySpace.Vec)


def refuse_merging(op: str, mode: object) -> None:
    if mode is not None and expect(f"the mode of {op}", mode, MergeMode) is MergeMode.MERGING:
        raise Fault(f"{op} does not support MERGING: inactive lanes can only be zeroed")
