"""MASK and its mode."""

import struct

from hwmodel.frontends.ascendc.operations.tensors.reserved import reserved_block
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.function import Function
from hwmodel.isa.control import Bit
from hwmodel.isa.microcode import MicroOp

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
