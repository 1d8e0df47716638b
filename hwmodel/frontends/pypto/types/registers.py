"""Registers as operands of `vf` operations. A name is a register: assigning to it again writes into the same one."""

from enum import Enum, auto
from typing import TypeGuard, TypeVar

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import Recording, current, expect, kernel_line
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Pointer, pointer_into
from hwmodel.isa.vector.recorder import Recorder, Register

Choice = TypeVar("Choice", bound=Enum)


@PL.export
class MergeMode(Enum):
    ZEROING = auto()
    MERGING = auto()


Mode = MergeMode | None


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
    targets = recording("a register").targets
    return held if index < len(targets) and isinstance(held := targets[index], Register) else None


def destination(dtype: DType, is_mask: bool = False, index: int = 0) -> Register:
    """The register that a result goes to. `dtype` is for a new one: a name keeps the type that it was first given."""
    held = target(index)
    expect("dtype", dtype, DType)
    if held is None:
        return recording("a register").recorder.register(dtype, is_mask)
    if held.is_mask != is_mask:
        raise _name_taken(held, "a mask" if is_mask else f"a {dtype} register")
    return held


def typed_destination(dtype: DType, index: int = 0) -> Register:
    """For a result that can only be of `dtype`."""
    result = destination(dtype, index=index)
    if result.dtype is not dtype:
        raise _name_taken(result, f"a {dtype} register")
    return result


def declared_destination(dtype: DType | None, inferred: DType, index: int = 0) -> Register:
    """For an operation that works in its destination's type: `dtype`, or else the name's, or else `inferred`."""
    return destination(inferred, index=index) if dtype is None else typed_destination(dtype, index)


def converted_destination(op: str, dtype: DType | None) -> Register:
    if dtype is None:
        raise Fault(f"{op} needs dtype=, since the type of its result differs from that of its source")
    return typed_destination(dtype)


def _name_taken(held: Register, result: str) -> Fault:
    return Fault(
        f"the result is {result}, but the name that it is assigned to is {held}: "
        "a name keeps the kind and type of its first assignment, so use a new one"
    )


def require_two_names(op: str) -> None:
    if target(0) is not None and target(0) is target(1):
        raise Fault(f"the two results of {op} must go to different registers")


def is_mask(value: object) -> TypeGuard[Register]:
    return isinstance(value, Register) and value.is_mask


def vector_register(what: str, value: object) -> Register:
    if not isinstance(value, Register) or value.is_mask:
        raise Fault(f"{what} must be a vector register, but is {value!r}")
    return value


def same_width(what: str, value: object, dtype: DType) -> Register:
    register = vector_register(what, value)
    if register.dtype.size != dtype.size:
        raise Fault(f"{what} is {register}, but its elements must be as wide as {dtype}")
    return register


def mask_register(what: str, value: object) -> Register:
    if not isinstance(value, Register) or not value.is_mask:
        raise Fault(f"{what} must be a mask, but is {value!r}")
    return value


def ub_pointer(what: str, value: object) -> Pointer:
    """The operand of the access that is recorded next."""
    pointer = pointer_into(what, value, MemorySpace.Vec)
    recording(what).recorder.tile = pointer.tile.bounds
    return pointer


def option(what: str, value: object, default: Choice) -> Choice:
    return default if value is None else expect(what, value, type(default))


def merges(op: str, mode: object) -> bool:
    return mode is not None and option(f"the mode of {op}", mode, MergeMode.ZEROING) is MergeMode.MERGING


def refuse_merging(op: str, mode: object) -> None:
    if merges(op, mode):
        raise Fault(f"{op} does not support MERGING: inactive lanes can only be zeroed")
