"""Says why a machine is stuck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hwmodel.findings import Finding
from hwmodel.machine.cross_core import CrossCoreFlags, Member, Route
from hwmodel.machine.pipe import PipeUnit
from hwmodel.machine.sync import Stream
from hwmodel.machine.tasks import Channel, Signal, Task

_MOST_ENTRIES = 12
Explanation = tuple[str, list[str]]  # a clause, and the further lines that it refers to


class Deadlock:
    def __init__(self, streams: Iterable[Stream], cross_core: CrossCoreFlags, started_blocks: int) -> None:
        self._members = {cross_core.member(stream.core): stream for stream in streams}
        self._cross_core = cross_core
        self._routes = {channel: route for route, channel in cross_core.channels.items()}
        self._started_blocks = started_blocks
        self._units = {unit: stream for stream in self._members.values() for unit in stream.core.pipes.values()}
        self._raisers = {signal: (unit, task) for unit in self._units for task in unit.queue for signal in task.raises}

    def finding(self) -> Finding:
        """Cores that are stuck in the same way share an entry."""
        cores: dict[tuple[str, str], list[str]] = defaultdict(list)
        reasons: dict[tuple[str, str], Explanation] = {}
        for stream in self._members.values():
            for what, line, explanation in self._stuck(stream):
                cores[what, line].append(stream.core.name)
                reasons.setdefault((what, line), explanation)
        entries = [f"  {what} on {_some(names)}: {reasons[what, line][0]}" for (what, line), names in cores.items()]
        lines = [line for _, line in cores] + [line for _, further in reasons.values() for line in further]
        message = "\n".join(["no pipe can go on.", *entries[:_MOST_ENTRIES], *self._cycle()])
        return Finding("deadlock", "error", message, list(dict.fromkeys(lines)))

    def _stuck(self, stream: Stream) -> Iterator[tuple[str, str, Explanation]]:
        for unit in stream.core.pipes.values():
            if unit.queue:
                task = unit.queue[0]
                signal, name = _awaited(task)
                yield f"{unit.pipe} waits for {name} at {_short(task.line)}", task.line, self._why(stream, signal)
        if stream.core.stalled_on:
            pipe, line = stream.core.stalled_on
            yield (
                f"SCALAR waits for room in the queue of {pipe} at {_short(line)}",
                line,
                ("nothing more is issued", []),
            )

    def _why(self, stream: Stream, signal: Signal) -> Explanation:
        if signal in self._raisers:
            unit, task = self._raisers[signal]
            return f"{unit.pipe} is stuck before the {task.op} at {_short(task.line)} that would release it", [
                task.line
            ]
        if signal.channel is None:
            return stream.unit_flags.why_never(signal)
        channel = signal.channel
        counts = f"it is set {channel.sets} and awaited {channel.waits} times"
        route = self._routes.get(channel)
        sender = self._sender(route.sender) if route else _scalar_state(stream)
        unused = [other for other in self._like(stream, channel, route) if other.sets > other.waits]
        if unused:
            hint = f"{unused[0].name} is set at {_short(unused[0].set_line)} and never awaited: was that one meant?"
            return f"{counts}, and {sender}. But {hint}", [unused[0].set_line]
        return f"{counts}, and {sender}", [channel.set_line] * bool(channel.sets)

    def _sender(self, member: Member) -> str:
        if member in self._members:
            return f"on {member} {_scalar_state(self._members[member])}"
        if not self._cross_core.is_launched(member):
            return f"{member} is not part of this launch"
        if member.block >= self._started_blocks:
            return f"{member} cannot start before a running block ends: there are more blocks than cores"
        return f"{member} has already left the kernel"

    def _like(self, stream: Stream, channel: Channel, route: Route | None) -> list[Channel]:
        """The flags that differ from `channel` in one respect."""
        if route:
            channels = self._cross_core.channels
            return [each for other, each in channels.items() if other[:2] == route[:2]]
        source, target, id = next(key for key, each in stream.flags.items() if each is channel)
        return [
            each
            for key, each in stream.flags.items()
            if key == (target, source, id) or (key[0] == source) + (key[1] == target) + (key[2] == id) == 2
        ]

    def _cycle(self) -> list[str]:
        for start in self._units:
            path: list[PipeUnit] = []
            unit: PipeUnit | None = start
            while unit and unit not in path:
                path.append(unit)
                unit = self._blocker(unit)
            if unit:
                names = [f"{each.pipe} of {self._units[each].core.name}" for each in [*path[path.index(unit) :], unit]]
                return [f"  The cycle: {' waits for '.join(names)}."]
        return []

    def _blocker(self, unit: PipeUnit) -> PipeUnit | None:
        stream = self._units[unit]
        if not unit.queue:
            stalled = stream.core.stalled_on
            return stream.core.pipes[stalled[0]] if stalled and unit.pipe == "SCALAR" else None
        signal, _ = _awaited(unit.queue[0])
        if signal in self._raisers:
            return self._raisers[signal][0]
        route = self._routes.get(signal.channel) if signal.channel else None
        sender = self._members.get(route.sender) if route else stream
        return next(iter(sender.core.pipes.values())) if sender and sender.core.is_issuing else None


def _awaited(task: Task) -> tuple[Signal, str]:
    return next(wait for wait in task.waits if wait[0].time is None)


def _scalar_state(stream: Stream) -> str:
    return (
        "the scalar unit is stuck before any further set"
        if stream.core.is_issuing
        else "the program has no further set"
    )


def _short(line: str) -> str:
    return f"line {line.rpartition(':')[2]}"


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
