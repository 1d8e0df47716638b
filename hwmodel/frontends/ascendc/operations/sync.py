"""Flags, barriers and mutexes."""

from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.isa.instruction import Pipe


@ON_CORE
def set_flag(core: Core, source: Pipe, target: Pipe, id: int) -> None:
    core.stream.set_flag(source, target, id, core.line)


@ON_CORE
def wait_flag(core: Core, source: Pipe, target: Pipe, id: int) -> None:
    core.stream.wait_flag(source, target, id, core.line)


@ON_CORE
def barrier(core: Core, pipe: Pipe) -> None:
    core.stream.barrier(pipe, core.line)


@ON_CORE
def barrier_all(core: Core) -> None:
    core.stream.barrier_all(core.line)
