"""Says why a machine is stuck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hwmodel.base import fixes
from hwmodel.base.findings import Finding, short, times
from hwmodel.isa.instruction import Pipe
from hwmodel.machine.cross_core import CrossCoreFlags, Member, Route
from hwmodel.machine.dispatch import Dispatcher
from hwmodel.machine.pipe import PipeUnit
from hwmodel.machine.tasks import Channel, Signal, Task

_MOST_ENTRIES = 12
_ADD_SET = "every wait needs a set of its own: add the set, or skip the wait whenever the set is skipped"


class _Why(NamedTuple):
    clause: str
    lines: list[str] = []  # that it refers to
    fix: str = ""  # if this is a cause of the deadlock, rather than an effect
    worded: tuple[fixes.Fix, ...] = ()  # in the clause and the fix


class Deadlock:
    def __init__(self, dispatchers: Iterable[Dispatcher], cross_core: CrossCoreFlags, started_blocks: int) -> None:
        self._members = {cross_core.member(dispatcher.core): dispatcher for dispatcher in dispatchers}
        self._cross_core = cross_core
        self._routes = {channel: route for route, channel in cross_core.channels.items()}
        self._started_blocks = started_blocks
        self._units = {
            unit: dispatcher for dispatcher in self._members.values() for unit in dispatcher.core.pipes.values()
        }
        self._raisers = {signal: (unit, task) for unit in self._units for task in unit.queue for signal in task.raises}

    def finding(self) -> Finding:
        """Cores that are stuck in the same way share an entry. Causes come before their effects."""
        cores: dict[tuple[str, str], list[str]] = defaultdict(list)
        reasons: dict[tuple[str, str], _Why] = {}
        for dispatcher in self._members.values():
            for what, line, why in self._stuck(dispatcher):
                cores[what, line].append(dispatcher.core.name)
                reasons.setdefault((what, line), why)
        stuck = sorted(reasons.items(), key=lambda item: not item[1].fix)
        entries = [f"  {what} on {_some(cores[what, line])}: {why.clause}." for (what, line), why in stuck]
        if len(entries) > _MOST_ENTRIES:
            entries[_MOST_ENTRIES:] = [f"  And {len(entries) - _MOST_ENTRIES} more."]
        if cycle := self._cycle():
            names = [f"{unit.pipe} of {self._units[unit].core.name}" for unit in [*cycle, cycle[0]]]
            entries.append(f"  The cycle: {' waits for '.join(names)}.")
        fix = stuck[0][1].fix or _priming([unit.queue[0] for unit in cycle or self._units if unit.queue])
        lines = [line for (_, line), _ in stuck] + [line for _, why in stuck for line in why.lines]
        worded = dict.fromkeys(each for _, why in stuck for each in why.worded)
        message = "\n".join(["no pipe can go on.", *entries, f"  Fix: {fix}."])
        return Finding("deadlock", "error", message, list(dict.fromkeys(lines))).with_fixes(*worded)

    def _stuck(self, dispatcher: Dispatcher) -> Iterator[tuple[str, str, _Why]]:
        for unit in dispatcher.core.pipes.values():
            if unit.queue:
                task = unit.queue[0]
                signal, name = _awaited(task)
                yield f"{unit.pipe} waits for {name} at {short(task.line)}", task.line, self._why(dispatcher, signal)
        if dispatcher.core.stalled_on:
            pipe, line = dispatcher.core.stalled_on
            yield f"SCALAR waits for room in the queue of {pipe} at {short(line)}", line, _Why("nothing more is issued")

    def _why(self, dispatcher: Dispatcher, signal: Signal) -> _Why:
        if signal in self._raisers:
            unit, task = self._raisers[signal]
            where = "" if self._units[unit] is dispatcher else f" of {self._units[unit].core.name}"
            clause = f"{unit.pipe}{where} is stuck before the {task.op} at {short(task.line)} that would release it"
            return _Why(clause, [task.line])
        if signal.channel is None:
            return _never_flipped(signal, dispatcher.unit_flags.last_use(signal))
        channel, route = signal.channel, self._routes.get(signal.channel)
        sender = self._sender(route, channel) if route else _further_sets(dispatcher, "the program")
        clause = f"it is set {times(channel.sets)} and awaited {times(channel.waits)}, and {sender.clause}"
        for other in self._like(dispatcher, channel, route):
            if other.sets > other.waits and not (other.waits and dispatcher.core.is_issuing):
                clause += f". But {other.name} is set at {short(other.set_line)}, and nothing waits for that"
                return _Why(clause, [other.set_line], "if that set was meant, give it and the wait the same arguments")
        return sender._replace(clause=clause, lines=[channel.set_line] * bool(channel.sets))

    def _sender(self, route: Route, channel: Channel) -> _Why:
        """What has become of the core that should set the flag."""
        sender, receiver, name = route
        fix: fixes.Fix
        if not self._cross_core.is_launched(sender):
            fix = fixes.MeetOnlyLaunchedCores()
            return _Why(f"{sender} is not part of this launch", [], f"wait only for cores that run: {fix}", (fix,))
        if sender.block >= self._started_blocks:
            state = f"{sender} cannot start before a running block ends"
            return _Why(state, fix="launch no more blocks than there are cores")
        if sender in self._members:
            why = _further_sets(self._members[sender], str(sender))
        else:
            why = _Why(f"{sender} has already left the kernel", fix=_ADD_SET)
        if why.fix and sender.is_cube != receiver.is_cube:
            sibling = Member(sender.block, False, 1 - (sender if receiver.is_cube else receiver).sub_core)
            twin = Route(sibling, receiver, name) if receiver.is_cube else Route(sender, sibling, name)
            if (other := self._cross_core.channels.get(twin)) and other.sets > channel.sets:
                state = f"{why.clause}, while it is set {times(other.sets)}"
                if receiver.is_cube:
                    fix = fixes.AwaitEachVectorCore(self._cross_core.ids)
                    return _Why(f"{state} by {sibling}", [], f"set it on both vector cores, or {fix}", (fix,))
                fix = fixes.SignalEachVectorCore(self._cross_core.ids)
                return _Why(f"{state} for {sibling}", [], f"{fix}: set it for each of the two", (fix,))
        return why

    def _like(self, dispatcher: Dispatcher, channel: Channel, route: Route | None) -> list[Channel]:
        """The flags that differ from `channel` in one respect."""
        if route:
            channels = self._cross_core.channels
            return [each for other, each in channels.items() if other[:2] == route[:2]]
        source, target, id = next(key for key, each in dispatcher.flags.items() if each is channel)
        return [
            each
            for key, each in dispatcher.flags.items()
            if key == (target, source, id) or (key[0] == source) + (key[1] == target) + (key[2] == id) == 2
        ]

    def _cycle(self) -> list[PipeUnit]:
        for start in self._units:
            path: list[PipeUnit] = []
            unit: PipeUnit | None = start
            while unit and unit not in path:
                path.append(unit)
                unit = self._blocker(unit)
            if unit:
                return path[path.index(unit) :]
        return []

    def _blocker(self, unit: PipeUnit) -> PipeUnit | None:
        dispatcher = self._units[unit]
        if not unit.queue:
            stalled = dispatcher.core.stalled_on
            return dispatcher.core.pipes[stalled[0]] if stalled and unit.pipe is Pipe.SCALAR else None
        signal, _ = _awaited(unit.queue[0])
        if signal in self._raisers:
            return self._raisers[signal][0]
        route = self._routes.get(signal.channel) if signal.channel else None
        sender = self._members.get(route.sender) if route else dispatcher
        return next(iter(sender.core.pipes.values())) if sender and sender.core.is_issuing else None


def _awaited(task: Task) -> tuple[Signal, str]:
    return next(wait for wait in task.waits if wait[0].time is None)


def _further_sets(dispatcher: Dispatcher, who: str) -> _Why:
    if dispatcher.core.is_issuing:
        return _Why(f"{who} is stuck before any further set")
    return _Why(f"{who} has no further set", fix=_ADD_SET)


def _never_flipped(signal: Signal, last_use: str) -> _Why:
    pipe = str(signal.pipe)
    lack, fix = fixes.MissingFlip(pipe, short(last_use)), fixes.FlipUnitFlag(pipe)
    clause = f"the flag stays {int(signal.pipe is Pipe.FIXP)}, since {lack}"
    return _Why(clause, [last_use] * bool(last_use), str(fix), (lack, fix))


def _priming(waiting: list[Task]) -> str:
    """Of waits that hold each other up, the one issued first is the one that lacks its set."""
    task = min(waiting, key=lambda task: task.issue)
    return (
        f"the wait at {short(task.line)} comes before the set that it needs."
        f" Move that set up, as by preloading less;"
        f" or if a buffer starts out free, set {_awaited(task)[1]} once before the loop"
    )


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
