"""Flags between cores. Each is a counter at the receiver, kept here as one channel for every sender."""

from enum import Enum, auto
from typing import NamedTuple

from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import Pipe
from hwmodel.machine.core import Core
from hwmodel.machine.tape import KernelKind
from hwmodel.machine.tasks import Channel


class Reach(Enum):
    ALL_BLOCKS = auto()  # every launched core of the sender's kind
    VECTOR_PAIR = auto()  # the two vector cores of one AI core
    OTHER_SIDE = auto()  # the cube and both its vector cores
    ONE_PARTNER = auto()  # the cube and one vector core; on the cube, a second range of ids means the second

    __hash__ = object.__hash__  # far quicker than that of Enum


class Member(NamedTuple):
    block: int
    is_cube: bool
    sub_core: int

    def __str__(self) -> str:
        return f"{'the cube' if self.is_cube else f'vector core {self.sub_core}'} of block {self.block}"


class Route(NamedTuple):
    sender: Member
    receiver: Member
    name: str


class CrossCoreFlags:
    def __init__(self, kind: KernelKind, block_dim: int, sub_blocks: int, ids: int) -> None:
        self.ids = ids
        self._kind = kind
        self._block_dim = block_dim
        self._is_one_to_one = kind == "mixed" and sub_blocks == 1
        self._sub_cores = (0,) if self._is_one_to_one else (0, 1)
        self.channels: dict[Route, Channel] = {}

    def member(self, core: Core) -> Member:
        block, _, is_cube, sub_core = core.place
        return Member(block, is_cube, 0 if self._kind == "vector" else sub_core)

    def is_launched(self, member: Member) -> bool:
        return member.block < self._block_dim and self._kind in ("mixed", "cube" if member.is_cube else "vector")

    def channels_of(self, core: Core, pipe: Pipe, id: int, reach: Reach, sending: bool) -> list[Channel]:
        me, name, others = self._partners(core, pipe, id, reach)
        routes = [Route(me, other, name) if sending else Route(other, me, name) for other in others]
        return [self.channels.setdefault(route, Channel(name, None)) for route in routes]

    def _partners(self, core: Core, pipe: Pipe, id: int, reach: Reach) -> tuple[Member, str, list[Member]]:
        me = self.member(core)
        if pipe not in core.pipes:
            raise Fault(f"a cross-core flag cannot use {pipe} on {me}, which has no such pipe")
        limit = 2 * self.ids if reach is Reach.ONE_PARTNER and me.is_cube else self.ids
        if not 0 <= id < limit:
            raise Fault(f"cross-core flag id {id} is out of range: the ids are 0 to {limit - 1}")
        if reach is Reach.ALL_BLOCKS:
            subs = self._sub_cores if self._kind == "mixed" and not me.is_cube else (0,)
            everyone = [Member(block, me.is_cube, sub) for block in range(self._block_dim) for sub in subs]
            return me, f"all-core flag {id}", everyone
        if reach is Reach.VECTOR_PAIR:
            if me.is_cube:
                raise Fault("a flag between the two vector cores cannot be used on the cube")
            other = me._replace(sub_core=me.sub_core ^ 1) if self._kind == "mixed" else me._replace(block=me.block ^ 1)
            return me, f"vector-pair flag {id}", [me] if self._is_one_to_one else [me, other]
        if reach is Reach.ONE_PARTNER and self._is_one_to_one:
            raise Fault("a flag between the cube and a chosen vector core needs a kernel with two of those in a block")
        partners = (id // self.ids,) if reach is Reach.ONE_PARTNER else self._sub_cores
        others = [Member(me.block, False, sub) for sub in partners] if me.is_cube else [Member(me.block, True, 0)]
        return me, f"cross-core flag {id % self.ids}", others
