"""The scalar unit: its loads and stores, its loops, and the memory that a kernel declares."""

import numpy as np

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.scalar import read_element, write_element


@ON_CORE
def load_scalar(core: Core, source: Pointer, size: int) -> bytes:
    region = _bytes(core, source, size, writes=False)
    core.issue(read_element("load", region))
    return core.stream.read(region, core.line)[0].tobytes()


@ON_CORE
def store_scalar(core: Core, target: Pointer, size: int, word: int) -> None:
    codes = np.array([[word]], np.int64).view(np.uint8)[:, :size]
    core.issue(write_element("store", _bytes(core, target, size, writes=True), codes))


@ON_CORE
def loop_pass(core: Core) -> None:
    core.stream.loop_pass(core.line)


@ON_CORE
def reset_state(core: Core) -> None:
    core.stream.configure(core.line)


@ON_CORE
def declare(core: Core, start: Pointer, size: int, what: str, name: str) -> None:
    """The chip minds a misaligned tensor only in the instructions that need whole blocks."""
    space = start.buffer.space
    if space is Space.GM:
        raise Fault("a LocalTensor cannot lie in GM")
    before = start.address % core.stream.figures(space).alignment
    core.stream.declare(space, start.address - before, before + size, what, core.line, name)


@ON_CORE
def usable_bytes(core: Core, space: Space) -> int:
    figures = core.stream.figures(space)
    return figures.size - figures.reserved


def _bytes(core: Core, start: Pointer, size: int, writes: bool) -> Region:
    core.check_inside(start, size, writes)
    return bursts(*start, UINT8, 1, size, size)


@ON_CORE
def get_value(core: Core, source: Pointer, size: int) -> bytes:
    return load_scalar(core, source, size)


@ON_CORE
def set_value(core: Core, target: Pointer, size: int, word: int) -> None:
    store_scalar(core, target, size, word)


@ON_CORE
def scalar_step(core: Core) -> None:
    core.stream.configure(core.line)
