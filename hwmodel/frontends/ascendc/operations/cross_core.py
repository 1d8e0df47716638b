"""Synchronisation between cores: by the chip's flags, and by words in GM."""

import operator
from collections import deque
from collections.abc import Callable

from hwmodel.base.dtypes import UINT32
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.instruction import Pipe, Route
from hwmodel.isa.matrices import bursts
from hwmodel.isa.scalar import read_element
from hwmodel.runtime import Reach

_REACHES = {0: Reach.ALL_BLOCKS, 1: Reach.VECTOR_PAIR, 2: Reach.OTHER_SIDE, 4: Reach.ONE_PARTNER}
_RELATIONS: dict[str, Callable[[int, int], bool]] = {"exactly": operator.eq, "at least": operator.ge}


class _Meetings(dict[int, deque[Reach]]):
    """By id, the core's sets in modes 0 and 1 that it has yet to wait for."""


@ON_CORE
def set_cross_core(core: Core, pipe: Pipe, id: int, mode: int) -> None:
    if not _has(core, pipe):
        return
    if mode in (0, 1):
        core.own(_Meetings).setdefault(id, deque()).append(_reach(mode))
    core.stream.set_cross_core(pipe, id, _reach(mode), core.line)


@ON_CORE
def wait_cross_core(core: Core, pipe: Pipe, id: int, mode: int) -> None:
    """Only mode 4 has a wait of its own. Another takes the flag in whatever mode it was set.

    In modes 0 and 1 the core has set that id itself, since it must take part. Else the flag is the other side's.
    """
    if not _has(core, pipe):
        return
    reach = _reach(mode)
    if mode != 4 and (meetings := core.own(_Meetings).get(id)):
        reach = meetings.popleft()
    elif mode == 0 and core.stream.grid.kind == "mixed":
        reach = Reach.OTHER_SIDE
    core.stream.wait_cross_core(pipe, id, reach, core.line)


@ON_CORE
def meet(core: Core, with_cubes: bool) -> None:
    stream = core.stream
    stream.meet(with_cubes and stream.grid.kind != "vector", stream.grid.kind != "cube", core.line)
    core.auto_sync.all_done()


@ON_CORE
def await_word(core: Core, op: str, word: Pointer, relation: str, wanted: int) -> None:
    """Look at 32 bits of GM until they are "exactly" or "at least" what is wanted."""
    stream, element = core.stream, bursts(*word, UINT32, 1, 1, 1)
    core.check_inside(word, UINT32.size, writes=False)
    look, before = read_element(op, element, Route.UNCACHED), None
    core.polling.stop()
    while True:
        found = int.from_bytes(stream.look(look, core.line), "little")
        if before is not None and found != before:
            stream.set_polling(False)
        if _RELATIONS[relation](found, wanted):
            return
        if found != before:
            stream.set_polling(True)
        elif stream.polls_in_vain():
            raise Fault(
                f"{op} on {stream.name} waits until byte {word.address} of {word.buffer.name} holds {relation}"
                f" {wanted}, but it holds {found}, and no core is left that could write it.\n"
                "  Fix: start with a workspace of zeros, and let every core that is awaited take part.",
                "deadlock",
            )
        before = found


def _has(core: Core, pipe: Pipe) -> bool:
    """Both kinds of core run a kernel's whole body, and each skips the flags on the other's pipes."""
    return pipe in (Pipe.SCALAR, Pipe.MTE2) or (pipe in (Pipe.MTE1, Pipe.CUBE, Pipe.FIXP)) == core.stream.is_cube


def _reach(mode: int) -> Reach:
    if mode not in _REACHES:
        raise Fault(f"the mode of a cross-core flag is {mode}, but must be 0, 1, 2 or 4")
    return _REACHES[mode]
