"""One core's instructions, as a front end issues them. They go onto a tape, which the machine plays."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hwmodel.base.findings import Fault, Kind, Severity
from hwmodel.base.fixes import Fix
from hwmodel.chip import Chip
from hwmodel.chip.schema import Buffer as BufferFigures
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Region, Space, check_aligned
from hwmodel.isa.scalar import read_element
from hwmodel.isa.vector.program import VectorCall
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.machine.cross_core import Reach
from hwmodel.machine.tape import Command, KernelKind, Place, Tape
from hwmodel.machine.tiles import TileLabel
from hwmodel.runtime.storage import Storage
from hwmodel.runtime.vector_functions import Body, VectorFunctions
from hwmodel.trace.record import UNTIMED_CONFLICTS

# Only a `while` can be truly endless, and a vector function is held in memory, so these get a tenth of the steps.
SUSPECT_SHARE = 10
_KEPT_CALLS = 64
_TAPE_LENGTH = 256  # the commands by which a kernel runs ahead of the machine, unless it asks for something


@dataclass(eq=False)
class Grid:
    """What all the cores of one launch have in common."""

    kind: KernelKind
    blocks: int
    timing_only: bool
    max_steps: int
    sub_blocks: int = 2  # the vector cores of a block, if the kernel is mixed
    released_ub: int = 0  # the bytes of UB's reserve that the compiler has been told to give up


class Stream:
    """Every `line` is the user's `path:line`. Synchronisation that names a pipe which the core lacks does nothing."""

    def __init__(
        self,
        chip: Chip,
        grid: Grid,
        place: Place,
        storage: Storage,
        vector_functions: VectorFunctions,
        hand_over: Callable[[Tape], Any],
    ) -> None:
        self.grid = grid
        self.name = place.name
        self.block = place.block
        self.is_cube = place.is_cube
        self.special = SpecialRegisters()
        self.warnings = 0  # how many it has given, and those that a front end holds back
        self.mutex_ids = range(chip.sync.mutex_ids)
        self.cross_core_ids = range(chip.sync.cross_core_ids)
        self.thread_cache = chip.simt.cache  # the bytes of UB that threads need above the tiles
        self.clock = chip.clock  # in MHz
        self.cache_line = chip.scalar.cache_line
        self._chip = chip
        self._flag_ids = range(chip.sync.flag_ids)
        self._vector_functions = vector_functions
        self._sub_core = place.sub_core
        self._storage = storage
        self._hand_over = hand_over
        self._calls: dict[Hashable, VectorCall] = {}
        self._ends: dict[Space, int] = {}
        self._commands: list[Command] = []
        self._addresses: list[int] = []
        self._fresh: list[Buffer] = []

    # Where the core is

    @property
    def sub_blocks(self) -> int:
        """The cores of its side in its block."""
        return self.grid.sub_blocks if self.grid.kind == "mixed" and not self.is_cube else 1

    @property
    def sub_block(self) -> int:
        return self._sub_core % self.sub_blocks

    @property
    def block_index(self) -> int:
        """Among the cores of its side."""
        return self.block * self.sub_blocks + self.sub_block

    # On-chip memory

    def buffer(self, space: Space, sub_core: int | None = None) -> Buffer:
        """`sub_core` chooses between the UBs of the two vector cores."""
        return self._storage.buffer(space, self._sub_core if sub_core is None else sub_core, self._fresh)

    def figures(self, space: Space) -> BufferFigures:
        figures = self._chip.buffers[space.key]
        if space is Space.UB and self.grid.released_ub:
            return figures.model_copy(update={"reserved": max(figures.reserved - self.grid.released_ub, 0)})
        return figures

    def declare(
        self, space: Space, start: int, size: int, what: str, line: str, name: str = "", mutex_ids: tuple[int, ...] = ()
    ) -> None:
        """Say where a tile lies, for the check of capacity and for messages. `what` is as in "a [8, 8] tile"."""
        check_aligned(f"a tile in {space}", start, (figures := self.figures(space)).alignment)
        self._ends[space] = max(self.declared_end(space), start + size)
        self._add("declare", line, space, start, size, what, TileLabel(name, mutex_ids), figures.reserved)

    def declared_end(self, space: Space) -> int:
        return self._ends.get(space, 0)

    # Work

    def work(self, instruction: Instruction, line: str, mutex_ids: tuple[int, ...] = ()) -> None:
        """Issue `instruction` between a lock and an unlock of each of `mutex_ids`, which differ."""
        self._add("work", line, instruction, mutex_ids)

    def vector_call(self, name: str, key: Hashable, body: Body) -> Instruction:
        """A call of a vector function, for `work`. `key` holds what `body` depends on, bar special registers."""
        special = self.special
        key = key, special.mask, special.control.value, special.control.written
        program = self._vector_functions.program(key, body, self._recorder)
        if self.grid.timing_only:
            special.ar_skipped |= program.writes_ar
            if program.indexed:
                self.note(UNTIMED_CONFLICTS)
        if (call := self._calls.get((name, program))) is None:
            call = VectorCall(name, program, self.buffer(Space.UB), special)
            if len(self._calls) == _KEPT_CALLS:
                self._calls.clear()
            if call.is_fixed:
                self._calls[name, program] = call
        return call

    def copy_again(self, copy: Instruction, address: int, line: str, mutex_ids: tuple[int, ...] = ()) -> None:
        """As `work`, for a load or a store whose side in GM has moved to `address`."""
        self._addresses.append(address)
        self._add("copy_again", line, copy, mutex_ids)

    def configure(self, line: str) -> None:
        """The scalar unit sets a register, or takes some other small step."""
        self._add("configure", line)

    def idle(self, cycles: int, line: str) -> None:
        self._add("idle", line, cycles)

    def loop_pass(self, line: str) -> None:
        self._add("loop_pass", line)

    def loop(self, passes: range, line: str) -> Iterator[int]:
        for count in passes:
            self._add("loop_pass", line)
            yield count

    def accesses(self, count: int, line: str) -> None:
        """The scalar unit makes so many accesses, whose effect is that of another instruction."""
        self._add("accesses", line, count)

    def flush_cache(self, line: str, addresses: range = range(1 << 63)) -> None:
        """Write back and drop the scalar unit's lines that hold these addresses of GM."""
        self._add("flush_cache", line, addresses)

    # Synchronisation

    def set_flag(self, source: Pipe, target: Pipe, id: int, line: str, by_queue: bool = False) -> None:
        """The vendor's queues set a flag again without waiting for it to be lowered, so that is no fault of theirs."""
        self._add("set_flag", line, source, target, self._flag_id(id), by_queue)

    def wait_flag(self, source: Pipe, target: Pipe, id: int, line: str) -> None:
        self._add("wait_flag", line, source, target, self._flag_id(id))

    def signal(self, pipe: Pipe, name: str, line: str) -> None:
        """Set a flag that a library keeps for itself: it takes none of the kernel's ids, and need not be awaited."""
        self._add("signal", line, pipe, name)

    def await_signal(self, source: Pipe, target: Pipe, name: str, line: str) -> None:
        """It does nothing unless that flag is set."""
        self._add("await_signal", line, source, target, name)

    def clear_unit_flags(self, line: str) -> None:
        """On the cube: hand all of L0C back to CUBE, once FIXP has done its earlier work."""
        self._add("clear_unit_flags", line)

    def mutex_id(self, id: int) -> int:
        """`id`, if the core has it."""
        if id not in self.mutex_ids:
            raise Fault(f"mutex id {id} is out of range: a core has ids 0 to {self.mutex_ids[-1]}")
        return id

    def lock(self, pipe: Pipe, id: int, line: str, stalls: bool = True) -> None:
        """A lock that never `stalls` leaves the waiting to its unlock."""
        self._add("lock", line, pipe, self.mutex_id(id), stalls)

    def unlock(self, pipe: Pipe, id: int, line: str, stalls: bool = False) -> None:
        self._add("unlock", line, pipe, self.mutex_id(id), stalls)

    def barrier(self, pipe: Pipe, line: str) -> None:
        self._add("barrier", line, pipe)

    def barrier_all(self, line: str) -> None:
        self._add("barrier_all", line)

    def set_cross_core(self, pipe: Pipe, id: int, reach: Reach, line: str) -> None:
        self._add("set_cross_core", line, pipe, id, reach)

    def wait_cross_core(self, pipe: Pipe, id: int, reach: Reach, line: str) -> None:
        self._add("wait_cross_core", line, pipe, id, reach)

    def set_polling(self, is_polling: bool) -> None:
        """Say whether the core does nothing but read the same values again and again."""
        self._add("set_polling", "", is_polling)

    def meet(self, cubes: bool, vectors: bool, line: str) -> None:
        """Hold all launched cubes, all vector cores or both until every one has finished its earlier work."""
        if not (cubes if self.is_cube else vectors):
            return
        self.barrier_all(line)
        set, wait, ids = self.set_cross_core, self.wait_cross_core, self._chip.sync.barrier_ids
        if not (cubes and vectors):
            steps = [(step, ids.cubes if self.is_cube else ids.vectors, Reach.ALL_BLOCKS) for step in (set, wait)]
        elif self.is_cube:
            steps = [(wait, ids.to_cube, Reach.OTHER_SIDE), (set, ids.cubes, Reach.ALL_BLOCKS)]
            steps += [(wait, ids.cubes, Reach.ALL_BLOCKS), (set, ids.to_vectors, Reach.OTHER_SIDE)]
        else:
            steps = [(set, ids.to_cube, Reach.OTHER_SIDE), (wait, ids.to_vectors, Reach.OTHER_SIDE)]
        for step, id, reach in steps:
            step(Pipe.SCALAR, id, reach, line)

    # Questions, for which the kernel waits until the machine has caught up with it

    def read(self, region: Region, line: str) -> tuple[np.ndarray, object]:
        """The codes that a scalar read has just fetched, and a doubt for `use_undefined` if they are undefined."""
        return self._ask("read", line, region)

    def look(self, access: Instruction, line: str) -> bytes:
        """Issue a scalar read or an atomic change, and give what it has found, defined or not."""
        return self._ask("look", line, access)

    def inspect(self, op: str, region: Region, line: str) -> np.ndarray:
        """Fetch codes for a debugging print. That takes a scalar read's time, but the checker leaves it out."""
        self._add("inspect", line, read_element(op, region))
        return self.read(region, line)[0]

    def read_ar(self, op: str, line: str) -> int:
        """AR, once the vector functions issued so far have ended."""
        if self.special.ar_skipped:
            raise Fault("this reads AR, which a timing-only launch does not compute: run with values")
        return self._ask("read_ar", line, op, self.special)

    def is_uncomputed(self, extent: Extent, line: str = "") -> bool:
        return self._ask("is_uncomputed", line, extent)

    def polls_in_vain(self) -> bool:
        """For a polling core that has found the same values again: whether nothing is left that could change them."""
        return self._ask("polls_in_vain", "")

    def cycle(self, line: str = "") -> int:
        """The scalar unit's clock. Ask before printing too, so that nothing is printed from beyond a deadlock."""
        return self._ask("cycle", line)

    # Findings

    def warn(
        self, kind: Kind, message: str, line: str, rule: str = "", severity: Severity = "warning", *fixes: Fix
    ) -> None:
        """Breaches of one `rule` on one line make one finding. `fixes` are those that the message words."""
        self.warnings += 1
        self._add("warn", line, kind, message, rule, severity, *fixes)

    def note(self, text: str) -> None:
        """A caveat on the launch's figures."""
        self._add("note", "", text)

    def use_undefined(self, doubt: object, use: str, line: str) -> None:
        """`use` is as in "decides a branch"."""
        self.warnings += 1
        self._add("use_undefined", line, doubt, use)

    def last_tape(self, error: Exception | None) -> Tape:
        """An error takes effect when the machine comes to it, so that the record holds what went before."""
        return Tape(self._commands + [("fail", ("", error))] * bool(error), self._addresses, self._fresh, is_last=True)

    def _recorder(self) -> Recorder:
        longest = self.grid.max_steps // SUSPECT_SHARE
        return Recorder(self.buffer(Space.UB), self.special.control.saturation, longest, self._warn_inside)

    def _warn_inside(self, kind: Kind, message: str, line: str, *fixes: Fix) -> None:
        self.warn(kind, message, line, "", "warning", *fixes)

    def _flag_id(self, id: int) -> int:
        if id not in self._flag_ids:
            raise Fault(f"flag id {id} is out of range: each pair of pipes has ids 0 to {self._flag_ids[-1]}")
        return id

    def _add(self, name: str, *arguments: Any) -> None:
        commands = self._commands
        commands.append((name, arguments))
        if len(commands) >= _TAPE_LENGTH:
            self._play()

    def _ask(self, name: str, *arguments: Any) -> Any:
        self._commands.append((name, arguments))
        return self._play()

    def _play(self) -> Any:
        tape = Tape(self._commands, self._addresses, self._fresh, is_last=False)
        self._commands, self._addresses, self._fresh = [], [], []
        return self._hand_over(tape)
