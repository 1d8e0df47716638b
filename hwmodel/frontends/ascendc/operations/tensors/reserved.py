"""Where operations keep what the scalar unit needs: the part of UB that the compiler reserves, or a variable."""

import numpy as np

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.instruction import Flow, Instruction, Pipe, ScalarWork, unchanged
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.scalar import read_element


@ON_CORE
def reserved_block(core: Core, number: int) -> int:
    """They count down from the end of UB."""
    return core.stream.figures(Space.UB).size - (number + 1) * BLOCK_BYTES


class _LastSum:
    """A variable of the vendor's library, so no pointer into UB reaches it. Halves and floats lie apart."""

    def __init__(self) -> None:
        self._buffer = Buffer(Space.UB, np.zeros(8, np.uint8), "the last sum")

    def of(self, size: int) -> Region:
        return bursts(self._buffer, size, UINT8, 1, size, size)


@ON_CORE
def keep_sum(core: Core, total: Pointer, size: int) -> None:
    source, kept = bursts(*total, UINT8, 1, size, size), core.own(_LastSum).of(size)
    work = ScalarWork(source)
    core.issue(Instruction("ReduceSum", Pipe.SCALAR, work, Flow.MOVES, unchanged, (source,), (kept,), on_codes=True))


@ON_CORE
def last_sum(core: Core, size: int) -> bytes:
    if core.stream.grid.timing_only:
        raise Fault("this reads the result of ReduceSum, which a timing-only launch does not compute: run with values")
    kept = core.own(_LastSum).of(size)
    core.issue(read_element("load", kept))
    codes, doubt = core.stream.read(kept, core.line)
    if doubt:
        core.stream.use_undefined(doubt, "is read", core.line)
    return codes.tobytes()
