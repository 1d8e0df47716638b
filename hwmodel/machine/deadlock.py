"""Says why a machine is stuck."""

from collections import defaultdict
from collections.abc import Iterable

from hwmodel.findings import Finding
from hwmodel.machine.core import Core


def describe(cores: Iterable[Core]) -> Finding:
    """Cores that are stuck in the same way share a line of the message."""
    stuck: dict[tuple[str, str], list[str]] = defaultdict(list)
    for core in cores:
        for unit in core.pipes.values():
            if unit.queue:
                task = unit.queue[0]
                names = dict.fromkeys(name for signal, name in task.waits if signal.time is None)
                stuck[f"{unit.pipe} waits for {', '.join(names)}", task.line].append(core.name)
        if core.stalled_on:
            pipe, line = core.stalled_on
            stuck[f"SCALAR waits for room in the queue of {pipe}", line].append(core.name)
    details = [f"  {what} at {line}, on {_some(names)}" for (what, line), names in stuck.items()]
    lines = list(dict.fromkeys(line for _, line in stuck))
    return Finding("deadlock", "error", "\n".join(["no pipe can go on", *details]), lines)


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
