"""CTRL, and the rest of a core's own state."""

from hwmodel.frontends.ascendc.operations.copies import CopyRegisters, Loops
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.isa.control import RESET_VALUE, RULING, Bit, Control
from hwmodel.isa.vector.special import ALL_LANES


@ON_CORE
def write_control(core: Core, first: int, last: int, value: int) -> None:
    special = core.stream.special
    special.control = special.control.with_bits(range(first, last + 1), value)
    core.stream.configure(core.line)


@ON_CORE
def read_control(core: Core, first: int, last: int) -> int:
    core.stream.configure(core.line)
    return core.stream.special.control[range(first, last + 1)]


@ON_CORE
def reset_state(core: Core) -> None:
    """It keeps the choice of how floats overflow."""
    special, copies, kept = core.stream.special, core.own(CopyRegisters), 1 << Bit.FLOATS_OVERFLOW
    special.control = Control(
        RESET_VALUE | special.control.value & kept, special.control.written & kept | RULING.written
    )
    special.mask = ALL_LANES
    copies.loads = copies.stores = Loops()
    copies.image_pads[0] = 0
    core.stream.configure(core.line)


@ON_CORE
def system_cycle(core: Core) -> int:
    """The system's counter runs at 1 GHz, whatever the cores' clock."""
    core.stream.configure(core.line)
    return int(core.stream.cycle(core.line) * 1000 / core.stream.clock)
