"""MASK and its mode, and what carries values between the scalar and the vector unit."""

import struct

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.function import Function
from hwmodel.isa.control import Bit
from hwmodel.isa.instruction import Flow, Instruction, Pipe, ScalarWork, unchanged
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import REGISTER_BYTES, MicroOp

_WORD = 1 << 64


@ON_CORE
def set_vector_mask(core: Core, low: int, high: int) -> None:
    core.stream.special.mask = high % _WORD * _WORD + low % _WORD
    core.stream.configure(core.line)


@ON_CORE
def set_mask_mode(core: Core, counts: bool) -> None:
    special = core.stream.special
    special.control = special.control.with_bits(Bit.MASK_IS_COUNT, counts)
    core.stream.configure(core.line)


@ON_CORE
def mask_state(core: Core) -> bytes:
    special = core.stream.special
    return struct.pack("2Q", special.control[Bit.MASK_IS_COUNT], special.mask % _WORD)


@IN_FUNCTION
def read_mask_count(function: Function) -> None:
    """A count in MASK reaches the loop's counter through UB. The header knows its value, so only the time is left."""
    function.recorder.code += [
        MicroOp("movp", "b16", ("p_count",)),
        MicroOp("psts", "b16", (), ("p_count",), address=reserved_block(function.core, 0)),
        MicroOp("mem_bar", mode="vst_ld"),
    ]


@ON_CORE
def reserved_block(core: Core, number: int) -> int:
    """They count down from the end of UB."""
    return core.stream.figures(Space.UB).size - (number + 1) * REGISTER_BYTES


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
