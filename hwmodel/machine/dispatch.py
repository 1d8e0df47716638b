"""The scalar unit's side of each command: it turns a tape into tasks for the pipes, and answers questions."""

from collections.abc import Hashable, Iterator
from typing import Any, NoReturn

import numpy as np

from hwmodel.base.findings import Fault, Finding, KernelError, Kind, Severity, located
from hwmodel.base.fixes import Fix
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import POISON, Extent, Region, Space
from hwmodel.isa.scalar import Exchange
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.machine.core import Core
from hwmodel.machine.cross_core import CrossCoreFlags, Reach
from hwmodel.machine.observer import Observer
from hwmodel.machine.polling import Polls
from hwmodel.machine.tape import Feed
from hwmodel.machine.tasks import BARRIER, INSPECTION, LOCK, UNLOCK, Channel, Signal, Task, Wait
from hwmodel.machine.tiles import TileLabel, buffer_map
from hwmodel.machine.unit_flags import UnitFlags
from hwmodel.trace.record import TileUse


class Dispatcher:
    """Each public method but `run` is a command. `Stream` says what they mean."""

    def __init__(self, core: Core, cross_core: CrossCoreFlags, polls: Polls, observer: Observer) -> None:
        self.core = core
        self.flags: dict[tuple[Pipe, Pipe, int], Channel] = {}
        self.unit_flags = UnitFlags(core.shared.chip.cube.unit_flag_block)
        self._shared = core.shared
        self._cross_core = cross_core
        self._polls = polls
        self._observer = observer
        self._routes: dict[Hashable, list[Channel]] = {}  # of each cross-core set and wait that it has made
        self._scalar = core.shared.chip.scalar
        self._issue_cycles, self._sync_cycles = self._scalar.issue, self._scalar.sync_issue
        # A mutex is a ticket queue in program order, so a lock only has to wait for the latest unlock.
        self._releases: dict[int, Signal] = {}
        self._holders: dict[int, tuple[Pipe, str]] = {}
        self._signals: dict[tuple[Pipe, str], Signal] = {}
        self._addresses: Iterator[int] = iter(())

    def run(self, feed: Feed) -> None:
        answer, is_last, methods = None, False, vars(Dispatcher)
        while not is_last:
            commands, addresses, fresh, is_last = feed(self.core.place, answer)
            for buffer in fresh:
                buffer.data.fill(POISON)
            self._addresses = iter(addresses)
            try:
                for name, arguments in commands:
                    answer = methods[name](self, *arguments)
            except Fault as fault:
                raise located(fault, arguments[0]) from None

    def work(self, line: str, instruction: Instruction, mutex_ids: tuple[int, ...]) -> None:
        pipe = instruction.pipe
        if self.core.code_arrives and (instruction.reads or instruction.writes):
            self.core.await_code(line)
        waits: tuple[Wait, ...] = ()
        raises: tuple[Signal, ...] = ()
        if mutex_ids:
            raises = (release := Signal(pipe),)
            for id in mutex_ids:
                waits += self._turn(pipe, id, line)
                self._releases[id] = release
        if instruction.unit_flag:
            handed_over, handing_over = self.unit_flags.handshake(instruction, line)
            waits, raises = (*waits, *handed_over), (*raises, *handing_over)
        cycles = self._issue_cycles + 2 * len(mutex_ids) * self._sync_cycles
        self.core.issue(pipe, Task(instruction.op, line, instruction, waits, raises), cycles)

    def copy_again(self, line: str, copy: Instruction, mutex_ids: tuple[int, ...]) -> None:
        self.work(line, copy.relocated(next(self._addresses)), mutex_ids)

    def inspect(self, line: str, read: Instruction) -> None:
        self.core.issue(Pipe.SCALAR, Task(read.op, line, read, role=INSPECTION), self._issue_cycles)

    def configure(self, line: str) -> None:
        self.core.spend(self._issue_cycles, line)

    def idle(self, line: str, cycles: int) -> None:
        self.core.spend(cycles, line)

    def loop_pass(self, line: str) -> None:
        self.core.spend(self._scalar.loop_pass, line)

    def accesses(self, line: str, count: int) -> None:
        self.core.spend(count * self._scalar.access, line)

    def flush_cache(self, line: str, addresses: range) -> None:
        self.core.issue(Pipe.SCALAR, Task("dcci", line, flushes=addresses), self._scalar.access)
        self._shared.costs.scalar_caches[self.core.name].drop(addresses)

    def set_flag(self, line: str, source: Pipe, target: Pipe, id: int, by_queue: bool) -> None:
        if channel := self._flag(source, target, id):
            if by_queue:
                channel.queue_lines.add(line)
            self._sync(source, Task("set_flag", line, raises=(channel.next_set(line),), detail=channel.name))

    def wait_flag(self, line: str, source: Pipe, target: Pipe, id: int) -> None:
        if channel := self._flag(source, target, id):
            waits = ((channel.next_wait(), channel.name),)
            self._sync(target, Task("wait_flag", line, waits=waits, detail=channel.name))

    def signal(self, line: str, pipe: Pipe, name: str) -> None:
        self._signals[pipe, name] = signal = Signal(pipe)
        self._sync(pipe, Task("set_flag", line, raises=(signal,), detail=name))

    def await_signal(self, line: str, source: Pipe, target: Pipe, name: str) -> None:
        if signal := self._signals.pop((source, name), None):
            self._sync(target, Task("wait_flag", line, waits=((signal, name),), detail=name))

    def clear_unit_flags(self, line: str) -> None:
        self._sync(Pipe.FIXP, Task("set_flag", line, raises=self.unit_flags.clear(), drains=True, detail="unit flags"))

    def set_cross_core(self, line: str, pipe: Pipe, id: int, reach: Reach) -> None:
        channels = self._channels(pipe, id, reach, sending=True)
        signals = [channel.next_set(line) for channel in channels]
        self._sync(pipe, Task("set_cross_core", line, raises=signals, detail=channels[0].name))

    def wait_cross_core(self, line: str, pipe: Pipe, id: int, reach: Reach) -> None:
        channels = self._channels(pipe, id, reach, sending=False)
        waits = [(channel.next_wait(), channel.name) for channel in channels]
        self._sync(pipe, Task("wait_cross_core", line, waits=waits, detail=channels[0].name))

    def lock(self, line: str, pipe: Pipe, id: int, stalls: bool) -> None:
        if pipe in self.core.pipes:
            turn = self._turn(pipe, id, line)
            self._sync(pipe, Task("lock", line, waits=turn if stalls else (), detail=f"mutex {id}", role=LOCK))
            self._holders[id] = (pipe, line)

    def unlock(self, line: str, pipe: Pipe, id: int, stalls: bool) -> None:
        if pipe not in self.core.pipes:
            return
        if self._holders.get(id, (None,))[0] is not pipe:
            raise Fault(f"{pipe} unlocks mutex {id}, which it has not locked")
        del self._holders[id]
        turn = self._turn(pipe, id, line) if stalls else ()
        release = self._releases[id] = Signal(pipe)
        self._sync(pipe, Task("unlock", line, waits=turn, raises=(release,), detail=f"mutex {id}", role=UNLOCK))

    def barrier(self, line: str, pipe: Pipe) -> None:
        if pipe in self.core.pipes:
            self._sync(pipe, Task("barrier", line, drains=True, detail="barrier", role=BARRIER))

    def barrier_all(self, line: str) -> None:
        drained = {pipe: Signal(pipe) for pipe in self.core.pipes if pipe is not Pipe.SCALAR}
        for pipe, signal in drained.items():
            self.core.issue(pipe, Task("barrier", line, raises=(signal,), detail="barrier", role=BARRIER), 0)
        waits = [(signal, "barrier") for signal in drained.values()]
        self._sync(Pipe.SCALAR, Task("barrier", line, waits=waits, drains=True, detail="barrier", role=BARRIER))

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
        shared.tile_names[space, start] = label.name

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
            self._sync(Pipe.VECTOR, Task(op, line, raises=(drained,)))
            self._sync(Pipe.SCALAR, Task(op, line, waits=[(drained, "AR")]))
        return registers.ar

    def set_polling(self, line: str, is_polling: bool) -> None:
        (self._polls.begin if is_polling else self._polls.end)(self.core)

    def polls_in_vain(self, line: str) -> bool:
        return self._polls.are_in_vain(self.core)

    def cycle(self, line: str) -> int:
        return self.core.time

    def _sync(self, pipe: Pipe, task: Task) -> None:
        self.core.issue(pipe, task, self._sync_cycles)

    def _flag(self, source: Pipe, target: Pipe, id: int) -> Channel | None:
        if source not in self.core.pipes or target not in self.core.pipes:
            return None
        if (key := (source, target, id)) not in self.flags:
            self.flags[key] = Channel(f"flag {source}->{target} {id}", source)
        return self.flags[key]

    def _channels(self, pipe: Pipe, id: int, reach: Reach, sending: bool) -> list[Channel]:
        if (key := (pipe, id, reach, sending)) not in self._routes:
            self._routes[key] = self._cross_core.channels_of(self.core, *key)
        return self._routes[key]

    def _turn(self, pipe: Pipe, id: int, line: str) -> tuple[Wait, ...]:
        if id in self._holders:
            holder, first_line = self._holders[id]
            message = f"{pipe} locks mutex {id} while {holder} still holds it, and so hangs.\n"
            message += "  Fix: unlock it first, or use two ids: locks of one id must not nest."
            raise KernelError(Finding("deadlock", "error", message, [line, first_line]))
        release = self._releases.get(id)
        return ((release, f"mutex {id}"),) if release and release.pipe is not pipe else ()
