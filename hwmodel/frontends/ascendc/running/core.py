"""One core of a launch: it takes the program's commands, and issues them."""

import struct
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar

from hwmodel.base.findings import WRITE, Fault, Kind, Severity, located
from hwmodel.frontends.ascendc.running.auto_sync import AutoSync
from hwmodel.frontends.ascendc.running.commands import ON_CORE, as_bytes
from hwmodel.frontends.ascendc.running.memory import Allocation, Memory
from hwmodel.frontends.ascendc.running.polling import Polling
from hwmodel.frontends.ascendc.running.wire import Child, Ended
from hwmodel.isa.control import RULING
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Region
from hwmodel.runtime import Stream

State = TypeVar("State")
_PLACE = struct.Struct("5q")  # hw::Place
_KEPT_COPIES = 128
_LONGEST_ROUND = 128  # the commands between two reads of a core that may be polling


class Pointer(NamedTuple):
    buffer: Buffer
    address: int

    @classmethod
    def from_wire(cls, core: "Core", address: int) -> "Pointer":
        space, offset, allocation = core.memory.target(address)
        return cls(core.buffers[allocation] if allocation else core.stream.buffer(space), offset)


class Core:
    def __init__(
        self, child: Child, memory: Memory, buffers: Mapping[Allocation, Buffer], stream: Stream, auto_sync: bool
    ) -> None:
        self.child = child
        self.memory = memory
        self.buffers = buffers
        self.stream = stream
        stream.special.control = RULING
        self.line = ""  # of the command being carried out
        self.has_ended = False
        self.auto_sync = AutoSync(stream, is_on=auto_sync)
        self.polling = Polling(stream)
        self._state: dict[type, Any] = {}
        self._copies: dict[Hashable, tuple[Instruction, Region]] = {}

    def run(self) -> None:
        stream, child, run = self.stream, self.child, ON_CORE.run
        number = (stream.block * 2 + stream.is_cube) * 2 + stream.sub_block
        answer: Any = _PLACE.pack(stream.block, stream.grid.blocks, stream.is_cube, stream.sub_block, stream.sub_blocks)
        try:
            while not self.has_ended:
                for site, words in (commands := child.resume(number, as_bytes(answer))):
                    self.line = site.line or self.line
                    answer = run(self, child, site, words)
                if answer is None or len(commands) > _LONGEST_ROUND:
                    self.polling.stop()
                else:
                    self.polling.note((answer, *((site, *words) for site, words in commands)))
        except Fault as fault:
            raise located(fault, self.line) from None
        except Ended as ended:
            message = f"{stream.name} ended the program with status {ended.status}, some time after this line"
            raise located(Fault(message), self.line) from None

    def own(self, kind: type[State]) -> State:
        """State that one family of commands keeps for itself, made when it is first asked for."""
        if kind not in self._state:
            self._state[kind] = kind()
        return self._state[kind]

    def warn(self, kind: Kind, message: str, rule: str = "", severity: Severity = "warning") -> None:
        self.stream.warn(kind, message, self.line, rule, severity)

    def runs(self, instruction: Instruction) -> bool:
        """Both kinds of core run a kernel's whole body, and each skips what is meant for the other."""
        return instruction.pipe is Pipe.SCALAR or instruction.on_cube is self.stream.is_cube

    def issue(self, instruction: Instruction) -> None:
        if self.runs(instruction):
            self.auto_sync.before_work(instruction, self.line)
            self.stream.work(instruction, self.line)

    def copy(self, key: Hashable, in_gm: Pointer, build: Callable[[], tuple[Instruction, Region]]) -> None:
        """Issue a load or a store, which is built once for each `key`. `build` also gives its side in GM."""
        if (known := self._copies.get(key := (key, in_gm.buffer))) is None:
            if len(self._copies) == _KEPT_COPIES:
                self._copies.clear()
            known = self._copies[key] = build()
        instruction, region = known
        if self.runs(instruction):
            self.check_inside(in_gm, region.pattern.reach, writes=instruction.reads[0].buffer.on_chip)
            self.auto_sync.before_work(instruction, self.line)
            self.stream.copy_again(instruction, in_gm.address, self.line)

    def check_inside(self, start: Pointer, size: int, writes: bool) -> None:
        """In GM, the chip lets an overrun pass."""
        buffer, address = start
        if writes and size and not buffer.data.flags.writeable:
            raise Fault(f"{buffer.name} is written, but the array passed for it is read-only")
        if size and not buffer.on_chip and not 0 <= address <= buffer.size - size:
            access, fate = ("writing", "are dropped") if writes else ("reading", "read as poison")
            where = f"bytes {address} to {address + size} of {buffer.name}, which holds {buffer.size} B"
            self.warn("out-of-bounds", f"{access} {where}; those outside it {fate}", WRITE * writes)
