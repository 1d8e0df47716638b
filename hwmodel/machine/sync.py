"""A core's instruction stream: work, and the flags, mutexes and barriers that order it."""

from collections.abc import Collection, Hashable

from hwmodel.findings import Fault, Finding, KernelError
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.machine.core import Core
from hwmodel.machine.tasks import Channel, Signal, Task, Wait
from hwmodel.machine.unit_flags import UnitFlags

FLAG_IDS = range(8)
MUTEX_IDS = range(32)
_MUTEX_NAMES = [f"mutex {id}" for id in MUTEX_IDS]


class Stream:
    """What front ends talk to. Synchronisation that names a pipe which this core lacks does nothing."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.flags: dict[tuple[Pipe, Pipe, int], Channel] = {}
        self.cross_core: dict[Hashable, list[Channel]] = {}  # those of each set and wait that it has made
        self._issue_cycles, self._sync_cycles = core.shared.chip.scalar.issue, core.shared.chip.scalar.sync_issue
        # A mutex is a ticket queue in program order, so a lock only has to wait for the latest unlock.
        self._releases: dict[int, Signal] = {}
        self._holders: dict[int, tuple[Pipe, str]] = {}
        self.unit_flags = UnitFlags()

    def work(self, instruction: Instruction, line: str, mutex_ids: Collection[int] = ()) -> None:
        """Issue `instruction` between a lock and an unlock of each of `mutex_ids`, which differ."""
        pipe = instruction.pipe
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

    def set_flag(self, source: Pipe, target: Pipe, id: int, line: str) -> None:
        if channel := self._flag(source, target, id):
            self.sync(source, Task("set_flag", line, raises=(channel.next_set(line),), detail=channel.name))

    def wait_flag(self, source: Pipe, target: Pipe, id: int, line: str) -> None:
        if channel := self._flag(source, target, id):
            self.sync(
                target, Task("wait_flag", line, waits=((channel.next_wait(), channel.name),), detail=channel.name)
            )

    def lock(self, pipe: Pipe, id: int, line: str, stalls: bool = True) -> None:
        """A lock that never `stalls` leaves the waiting to its unlock."""
        check_mutex_id(id)
        if pipe in self.core.pipes:
            turn = self._turn(pipe, id, line)
            self.sync(pipe, Task("lock", line, waits=turn if stalls else (), detail=_MUTEX_NAMES[id]))
            self._holders[id] = (pipe, line)

    def unlock(self, pipe: Pipe, id: int, line: str, stalls: bool = False) -> None:
        check_mutex_id(id)
        if pipe not in self.core.pipes:
            return
        if self._holders.get(id, (None,))[0] is not pipe:
            raise Fault(f"{pipe} unlocks mutex {id}, which it has not locked")
        del self._holders[id]
        turn = self._turn(pipe, id, line) if stalls else ()
        release = self._releases[id] = Signal(pipe)
        self.sync(pipe, Task("unlock", line, waits=turn, raises=(release,), detail=_MUTEX_NAMES[id]))

    def barrier(self, pipe: Pipe, line: str) -> None:
        if pipe in self.core.pipes:
            self.sync(pipe, Task("barrier", line, drains=True, detail="barrier"))

    def barrier_all(self, line: str) -> None:
        drained = {pipe: Signal(pipe) for pipe in self.core.pipes if pipe is not Pipe.SCALAR}
        for pipe, signal in drained.items():
            self.core.issue(pipe, Task("barrier", line, raises=(signal,), detail="barrier"), 0)
        waits = [(signal, "barrier") for signal in drained.values()]
        self.sync(Pipe.SCALAR, Task("barrier", line, waits=waits, drains=True, detail="barrier"))

    def sync(self, pipe: Pipe, task: Task) -> None:
        self.core.issue(pipe, task, self._sync_cycles)

    def _flag(self, source: Pipe, target: Pipe, id: int) -> Channel | None:
        if id not in FLAG_IDS:
            raise Fault(f"flag id {id} is out of range: each pair of pipes has ids 0 to {FLAG_IDS[-1]}")
        if source not in self.core.pipes or target not in self.core.pipes:
            return None
        if (key := (source, target, id)) not in self.flags:
            self.flags[key] = Channel(f"flag {source}->{target} {id}", source)
        return self.flags[key]

    def _turn(self, pipe: Pipe, id: int, line: str) -> tuple[Wait, ...]:
        if id in self._holders:
            holder, first_line = self._holders[id]
            message = f"{pipe} locks mutex {id} while {holder} still holds it, and so hangs.\n"
            message += "  Fix: unlock it first, or use two ids: locks of one id must not nest."
            raise KernelError(Finding("deadlock", "error", message, [line, first_line]))
        release = self._releases.get(id)
        return ((release, _MUTEX_NAMES[id]),) if release and release.pipe is not pipe else ()


def check_mutex_id(id: int) -> None:
    if id not in MUTEX_IDS:
        raise Fault(f"mutex id {id} is out of range: a core has ids 0 to {MUTEX_IDS[-1]}")
