"""The part of UB that the compiler reserves, where operations keep what the scalar unit needs."""

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.instruction import Flow, Instruction, Pipe, ScalarWork, unchanged
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import BLOCK_BYTES


@ON_CORE
def reserved_block(core: Core, number: int) -> int:
    """They count down from the end of UB."""
    return core.stream.figures(Space.UB).size - (number + 1) * BLOCK_BYTES


@ON_CORE
def keep_sum(core: Core, total: Pointer, size: int, block: int) -> None:
    """The scalar unit copies it to element 1 of a reserved block, so that halves and floats lie apart."""
    source = bursts(*total, UINT8, 1, size, size)
    kept = bursts(total.buffer, reserved_block(core, block) + size, UINT8, 1, size, size)
    work = ScalarWork(source)
    core.issue(Instruction("ReduceSum", Pipe.SCALAR, work, Flow.MOVES, unchanged, (source,), (kept,), on_codes=True))


@ON_CORE
def find_sum(core: Core, size: int, block: int) -> int:
    if core.stream.grid.timing_only:
        raise Fault("this reads the result of ReduceSum, which a timing-only launch does not compute: run with values")
    return reserved_block(core, block) + size
