"""Flags, barriers and mutexes."""

from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.isa.instruction import Pipe


@ON_CORE
def set_flag(core: Core, source: Pipe, target: Pipe, id: int) -> None:
    core.stream.set_flag(source, target, id, core.line)


@ON_CORE
def set_queue_flag(core: Core, source: Pipe, target: Pipe, id: int) -> None:
    core.stream.set_flag(source, target, id, core.line, by_queue=True)


@ON_CORE
def wait_flag(core: Core, source: Pipe, target: Pipe, id: int) -> None:
    core.stream.wait_flag(source, target, id, core.line)


@ON_CORE
def barrier(core: Core, pipe: Pipe) -> None:
    core.stream.barrier(pipe, core.line)


@ON_CORE
def barrier_all(core: Core) -> None:
    core.stream.barrier_all(core.line)
    core.auto_sync.all_done()


@ON_CORE
def order_pipes(core: Core, source: Pipe, target: Pipe, name: str) -> None:
    """A set and a wait, with a flag that is none of the kernel's."""
    if not core.stream.is_cube:
        core.stream.signal(source, name, core.line)
        core.stream.await_signal(source, target, name, core.line)


@ON_CORE
def lock(core: Core, pipe: Pipe, id: int, stalls: bool) -> None:
    core.stream.lock(pipe, id, core.line, stalls)


@ON_CORE
def unlock(core: Core, pipe: Pipe, id: int, stalls: bool) -> None:
    core.stream.unlock(pipe, id, core.line, stalls)


@ON_CORE
def pass_buffer(core: Core, pipe: Pipe, id: int, stalls: bool) -> None:
    """One step of a queue that has mutexes."""
    core.stream.lock(pipe, id, core.line, stalls)
    core.stream.unlock(pipe, id, core.line, not stalls)
