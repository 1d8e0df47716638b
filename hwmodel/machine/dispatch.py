"""The scalar unit's side of each command: it turns a tape into tasks for the pipes, and answers questions."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from hwmodel.base.findings import Fault, Finding, KernelError, Kind, Severity, located
from hwmodel.base.fixes import Fix
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Extent, Region, Space, poison
from hwmodel.isa.scalar import Exchange
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.machine.core import Core
from hwmodel.machine.cross_core import CrossCoreFlags, Reach
from hwmodel.machine.observer import Observer
from hwmodel.machine.polling import Polls
from hwmodel.machine.tape import Feed
from hwmodel.machine.tasks import BARRIER, LOCK, UNLOCK, Channel, Job, Prepared, Signal, Sync, Wait
from hwmodel.machine.tiles import TileLabel, TileNames, buffer_map, subject
from hwmodel.machine.unit_flags import UnitFlags
from hwmodel.trace.record import TileUse

_KEPT = 512  # prepared instructions


class Dispatcher:
    """Each public method but `run` is a command. `Stream` says what they mean."""

    def __init__(self, core: Core, cross_core: CrossCoreFlags, polls: Polls, observer: Observer) -> None:
        self.core = core
        self.flags: dict[tuple[Pipe, Pipe, int], Channel] = {}
        self.unit_flags = UnitFlags(core.shared.chip.cube.unit_flag_block)
        self._shared = core.shared
        self._polls = polls
        self._observer = observer
        self._routes = cache(partial(cross_core.channels_of, core))
        self._prepared: dict[Hashable, Prepared] = {}
        self._tile_names: TileNames = {}
        self._scalar = core.shared.chip.scalar
        self._issue_cycles, self._sync_cycles = self._scalar.issue, self._scalar.sync_issue
        self._locking_cycles = 2 * self._sync_cycles
        # A mutex is a ticket queue in program order, so a lock only has to wait for the latest unlock.
        self._releases: dict[int, Signal | None] = defaultdict(lambda: None)
        self._holders: dict[int, tuple[Pipe, str]] = {}
        self._signals: dict[tuple[Pipe, str], Signal] = {}
        self._addresses: Iterator[int] = iter(())

    def run(self, feed: Feed) -> None:
        answer, is_last, methods = None, False, vars(Dispatcher)
        while not is_last:
            commands, addresses, fresh, is_last = feed(self.core.place, answer)
            if self._shared.skipped:
                self._shared.skipped.fresh += fresh
            else:
                poison(fresh)
            self._addresses = iter(addresses)
            try:
                for name, arguments in commands:
                    answer = methods[name](self, *arguments)
            except Fault as fault:
                raise located(fault, arguments[0]) from None

    def work(self, line: str, instruction: Instruction, mutex_ids: tuple[int, ...]) -> None:
        if (prepared := self._prepared.get(key := (line, instruction, mutex_ids))) is None:
            prepared = self._prepare(line, instruction, mutex_ids)
            if instruction.is_fixed:
                self._keep(key, prepared)
        self._issue(prepared, 0)

    def copy_again(self, line: str, copy: Instruction, mutex_ids: tuple[int, ...]) -> None:
        if (prepared := self._prepared.get(key := (copy, line, mutex_ids))) is None:
            own, in_gm = copy.movable()
            prepared = self._prepare(line, own, mutex_ids)
            prepared.in_gm = in_gm
            self._keep(key, prepared)
        self._issue(prepared, next(self._addresses))

    def inspect(self, line: str, read: Instruction) -> None:
        prepared = Prepared(read, line, (), subject(read, self._tile_names))
        prepared.is_inspection = True
        self._issue(prepared, 0)

    def configure(self, line: str) -> None:
        self.core.spend(self._issue_cycles, line)

    def idle(self, line: str, cycles: int) -> None:
        self.core.spend(cycles, line)

    def loop_pass(self, line: str) -> None:
        self.core.spend(self._scalar.loop_pass, line)

    def accesses(self, line: str, count: int) -> None:
        self.core.spend(count * self._scalar.access, line)

    def flush_cache(self, line: str, addresses: range) -> None:
        self.core.issue(Pipe.SCALAR, Sync(line, (), (), "dcci", flushes=addresses), self._scalar.access)
        self._shared.costs.scalar_caches[self.core.name].drop(addresses)

    def set_flag(self, line: str, source: Pipe, target: Pipe, id: int, by_queue: bool) -> None:
        if channel := self.flags.get((source, target, id)) or self._new_flag(source, target, id):
            if by_queue:
                channel.queue_lines.add(line)
            self._sync(source, Sync(line, (), (channel.next_set(line),), "set_flag", channel.name))

    def wait_flag(self, line: str, source: Pipe, target: Pipe, id: int) -> None:
        if channel := self.flags.get((source, target, id)) or self._new_flag(source, target, id):
            self._sync(target, Sync(line, ((channel.next_wait(), channel.name),), (), "wait_flag", channel.name))

    def signal(self, line: str, pipe: Pipe, name: str) -> None:
        self._signals[pipe, name] = signal = Signal(pipe)
        self._sync(pipe, Sync(line, (), (signal,), "set_flag", name))

    def await_signal(self, line: str, source: Pipe, target: Pipe, name: str) -> None:
        if signal := self._signals.pop((source, name), None):
            self._sync(target, Sync(line, ((signal, name),), (), "wait_flag", name))

    def clear_unit_flags(self, line: str) -> None:
        self._sync(Pipe.FIXP, Sync(line, (), self.unit_flags.clear(), "set_flag", "unit flags", drains=True))

    def set_cross_core(self, line: str, pipe: Pipe, id: int, reach: Reach) -> None:
        signals = []
        for channel in self._routes(pipe, id, reach, True):
            signals.append(channel.next_set(line))
        self._sync(pipe, Sync(line, (), signals, "set_cross_core", channel.name))

    def wait_cross_core(self, line: str, pipe: Pipe, id: int, reach: Reach) -> None:
        waits = []
        for channel in self._routes(pipe, id, reach, False):
            waits.append((channel.next_wait(), channel.name))
        self._sync(pipe, Sync(line, waits, (), "wait_cross_core", channel.name))

    def lock(self, line: str, pipe: Pipe, id: int, stalls: bool) -> None:
        if pipe in self.core.pipes:
            turn = self._turn(pipe, id, line)
            self._sync(pipe, Sync(line, turn if stalls else (), (), "lock", f"mutex {id}", LOCK))
            self._holders[id] = (pipe, line)

    def unlock(self, line: str, pipe: Pipe, id: int, stalls: bool) -> None:
        if pipe not in self.core.pipes:
            return
        if self._holders.get(id, (None,))[0] is not pipe:
            raise Fault(f"{pipe} unlocks mutex {id}, which it has not locked")
        del self._holders[id]
        turn = self._turn(pipe, id, line) if stalls else ()
        release = self._releases[id] = Signal(pipe)
        self._sync(pipe, Sync(line, turn, (release,), "unlock", f"mutex {id}", UNLOCK))

    def barrier(self, line: str, pipe: Pipe) -> None:
        if pipe in self.core.pipes:
            self._sync(pipe, Sync(line, (), (), "barrier", "barrier", BARRIER, drains=True))

    def barrier_all(self, line: str) -> None:
        drained = {pipe: Signal(pipe) for pipe in self.core.pipes if pipe is not Pipe.SCALAR}
        for pipe, signal in drained.items():
            self.core.issue(pipe, Sync(line, (), (signal,), "barrier", "barrier", BARRIER), 0)
        waits = [(signal, "barrier") for signal in drained.values()]
        self._sync(Pipe.SCALAR, Sync(line, waits, (), "barrier", "barrier", BARRIER, drains=True))

    def declare(
        self, line: str, space: Space, start: int, size: int, what: str, label: TileLabel, reserved: int
    ) -> None:
        shared, limits, end = self._shared, self._shared.chip.buffers[space.key], start + size
        where = f"{what} takes bytes {start} to {end} of {space}"
        if end > limits.size:
            fix = (
                f"Fix: free {end - limits.size} B, with smaller tiles, fewer buffers, or one address for several tiles."
            )
            held = buffer_map(space, shared.tiles)
            raise Fault(f"{where}, which holds only {limits.size} B.{held}\n  {fix}", "capacity")
        if end > (kept := limits.size - reserved):
            self.warn(line, "capacity", f"{where}, but the compiler keeps those from {kept} on for itself")
        shared.tiles.setdefault(TileUse(space.value, start, size, line), label)
        if self._tile_names.get((space, start)) != label.name:
            self._tile_names[space, start] = label.name
            self._prepared.clear()  # they hold the old name

    def warn(
        self, line: str, kind: Kind, message: str, rule: str = "", severity: Severity = "warning", *fixes: Fix
    ) -> None:
        finding = self._shared.warn(kind, message, line, rule, severity=severity, fixes=fixes)
        self._shared.culprits.next_issued(finding, self.core.name, self.core.time)

    def note(self, line: str, text: str) -> None:
        self._shared.notes[text] = None

    def use_undefined(self, line: str, doubt: object, use: str) -> None:
        self._observer.used(doubt, use, line)

    def fail(self, line: str, error: Exception) -> NoReturn:
        raise error

    def read(self, line: str, region: Region) -> tuple[np.ndarray, Any]:
        if self.is_uncomputed(line, region):
            raise Fault(
                f"this reads byte {region.address} of {region.buffer.name},"
                " which a timing-only launch does not compute: run with values"
            )
        return region.read().copy(), None if self._shared.skipped else self._observer.doubt(region, line)

    def look(self, line: str, access: Instruction) -> bytes:
        self.work(line, access, ())
        codes = self.read(line, access.reads[0])[0]
        return access.found if isinstance(access, Exchange) else codes.tobytes()

    def is_uncomputed(self, line: str, extent: Extent) -> bool:
        return bool(self._shared.skipped and self._shared.skipped.touches(extent))

    def read_ar(self, line: str, op: str, registers: SpecialRegisters) -> int:
        if not self.core.place.is_cube:
            drained = Signal(Pipe.VECTOR)
            self._sync(Pipe.VECTOR, Sync(line, (), (drained,), op))
            self._sync(Pipe.SCALAR, Sync(line, [(drained, "AR")], (), op))
        return registers.ar

    def set_polling(self, line: str, is_polling: bool) -> None:
        (self._polls.begin if is_polling else self._polls.end)(self.core)

    def polls_in_vain(self, line: str) -> bool:
        return self._polls.are_in_vain(self.core)

    def cycle(self, line: str) -> int:
        return self.core.time

    def _prepare(self, line: str, instruction: Instruction, mutex_ids: tuple[int, ...]) -> Prepared:
        if self.core.code_arrives and (instruction.reads or instruction.writes):
            self.core.await_code(line)
        return Prepared(instruction, line, mutex_ids, subject(instruction, self._tile_names))

    def _keep(self, key: Hashable, prepared: Prepared) -> None:
        if len(self._prepared) == _KEPT:
            self._prepared.clear()
        self._prepared[key] = prepared

    def _issue(self, prepared: Prepared, address: int) -> None:
        instruction, line, cycles = prepared.instruction, prepared.line, self._issue_cycles
        pipe = instruction.pipe
        waits: tuple[Wait, ...] = ()
        raises: tuple[Signal, ...] = ()
        if prepared.mutexes:
            raises, releases = (release := Signal(pipe),), self._releases
            for id, name in prepared.mutexes:
                if id in self._holders:
                    raise self._nested(pipe, id, line)
                if (last := releases[id]) and last.pipe is not pipe:
                    waits += ((last, name),)
                releases[id] = release
                cycles += self._locking_cycles
        if instruction.unit_flag:
            handed_over, handing_over = self.unit_flags.handshake(instruction, line)
            waits, raises = (*waits, *handed_over), (*raises, *handing_over)
        self.core.issue(pipe, Job(line, waits, raises, prepared, address), cycles)

    def _sync(self, pipe: Pipe, sync: Sync) -> None:
        self.core.issue(pipe, sync, self._sync_cycles)

    def _new_flag(self, source: Pipe, target: Pipe, id: int) -> Channel | None:
        if source not in self.core.pipes or target not in self.core.pipes:
            return None
        return self.flags.setdefault((source, target, id), Channel(f"flag {source}->{target} {id}", source))

    def _turn(self, pipe: Pipe, id: int, line: str) -> tuple[Wait, ...]:
        if id in self._holders:
            raise self._nested(pipe, id, line)
        release = self._releases[id]
        return ((release, f"mutex {id}"),) if release and release.pipe is not pipe else ()

    def _nested(self, pipe: Pipe, id: int, line: str) -> KernelError:
        holder, first_line = self._holders[id]
        message = f"{pipe} locks mutex {id} while {holder} still holds it, and so hangs.\n"
        message += "  Fix: unlock it first, or use two ids: locks of one id must not nest."
        return KernelError(Finding("deadlock", "error", message, [line, first_line]))
