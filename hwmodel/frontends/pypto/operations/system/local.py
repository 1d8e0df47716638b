"""Flags, mutexes and barriers within one core."""

from collections.abc import Sequence
from enum import Enum
from types import SimpleNamespace

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect, integer, kernel_line, stream, warn
from hwmodel.frontends.pypto.running.registry import PL, SYSTEM
from hwmodel.isa.instruction import Pipe


@PL.export
class PipeType(Enum):
    S = Pipe.SCALAR
    MTE1 = Pipe.MTE1
    MTE2 = Pipe.MTE2
    MTE3 = Pipe.MTE3
    M = Pipe.CUBE
    V = Pipe.VECTOR
    FIX = Pipe.FIXP
    ALL = "ALL"


def one_pipe(what: str, pipe: object) -> Pipe:
    value = expect(what, pipe, PipeType).value
    if not isinstance(value, Pipe):
        raise Fault(f"{what} must be one pipe, but is {pipe}")
    return value


def _flag(set_pipe: PipeType, wait_pipe: PipeType, event_id: int) -> tuple[Pipe, Pipe, int, str]:
    return (
        one_pipe("set_pipe", set_pipe),
        one_pipe("wait_pipe", wait_pipe),
        integer("event_id", event_id),
        kernel_line(ours=2),
    )


@SYSTEM.instruction("set_pipe", "scalar.sync_issue")
def sync_src(set_pipe: PipeType, wait_pipe: PipeType, event_id: int) -> None:
    """Raise a flag once the earlier work of `set_pipe` is done."""
    stream("sync_src").set_flag(*_flag(set_pipe, wait_pipe, event_id))


@SYSTEM.instruction("wait_pipe", "pipes.sync_latency")
def sync_dst(set_pipe: PipeType, wait_pipe: PipeType, event_id: int) -> None:
    """Stall `wait_pipe` until the flag is raised, and lower it."""
    stream("sync_dst").wait_flag(*_flag(set_pipe, wait_pipe, event_id))


def _mutex(pipe: PipeType, mutex_id: int, limit: int | None, candidates: Sequence[int] | None) -> tuple[Pipe, int, str]:
    id, promised = integer("mutex_id", mutex_id), candidates or range(limit or 0)
    if promised and id not in promised:
        warn("invalid-argument", f"mutex_id is {id}, but was promised to be one of {list(promised)}", "promise")
    return one_pipe("pipe", pipe), id, kernel_line(ours=2)


@SYSTEM.instruction("pipe", "pipes.sync_latency")
def mutex_lock(
    pipe: PipeType,
    mutex_id: int,
    mode: int = 0,
    max_mutex_id: int | None = None,
    mutex_ids: Sequence[int] | None = None,
) -> None:
    """Stall `pipe` until the other pipes have released the id, as often as the program has before this point.

    In mode 1 the unlock stalls instead. The last two arguments promise which values a run-time id can take.
    """
    stream("mutex_lock").lock(*_mutex(pipe, mutex_id, max_mutex_id, mutex_ids), stalls=not integer("mode", mode, 0, 1))


@SYSTEM.instruction("pipe", "scalar.sync_issue")
def mutex_unlock(
    pipe: PipeType,
    mutex_id: int,
    mode: int = 0,
    max_mutex_id: int | None = None,
    mutex_ids: Sequence[int] | None = None,
) -> None:
    """Release the id once the earlier work of `pipe` is done."""
    stream("mutex_unlock").unlock(
        *_mutex(pipe, mutex_id, max_mutex_id, mutex_ids), stalls=bool(integer("mode", mode, 0, 1))
    )


@SYSTEM.instruction("all", "pipes.sync_latency")
def bar_all() -> None:
    """Stall the core until all its earlier work is done."""
    stream("bar_all").barrier_all(kernel_line())


def _define_barrier(pipe: PipeType) -> None:
    name = f"bar_{pipe.name.lower()}"

    @SYSTEM.instruction(pipe.value, "scalar.sync_issue", name=name)
    def barrier() -> None:
        """Hold the pipe's later work until its earlier work is done."""
        stream(name).barrier(one_pipe("pipe", pipe), kernel_line())


for _pipe in (PipeType.M, PipeType.MTE1, PipeType.MTE2, PipeType.MTE3, PipeType.FIX):
    _define_barrier(_pipe)

PL.add("mutex", SimpleNamespace(mutex_lock=mutex_lock, mutex_unlock=mutex_unlock))
