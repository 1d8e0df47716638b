"""What holds a vector function back, at which line, and what would cure it."""

import math
from collections.abc import Iterable

from hwmodel.base.findings import short
from hwmodel.report.text.words import counted
from hwmodel.trace.vector_functions import Cause, Conflict, VectorFunction, VectorLine, VectorLoop

_CARRIED = 0.6  # of a pass, from which a loop counts as bound by what it carries over
_SHORT_CALLS = 0.1  # of a function's time, in the starts and ends of its calls
_OTHER_BANKS = 256  # bytes; these hold the other bank of each group


def cure(function: VectorFunction, cause: Cause) -> str:
    worst = max(function.lines, key=lambda line: line.stalls.get(cause, 0))
    if cause == "bank conflict":
        return _of_conflict(function, worst)
    if cause == "spill":
        return (
            f"it has {function.vectors} vector and {function.masks} mask registers live at once, and spills most at "
            f"{short(worst.line)}. Unroll less, or split the loop."
        )
    if cause == "barrier":
        return (
            f"the accesses at {short(worst.line)} wait for the mem_bar at {short(function.barriers[0])}. Keep the "
            "value in a register, or split the loop so that one barrier serves all its passes."
        )
    return _of_dependency(function, worst) if cause == "dependency" else of_ports(function)


def of_ports(function: VectorFunction) -> str:
    if function.is_operation:
        return "each operation on tiles passes its result through UB. One vector function would keep it in registers."
    if not function.ports:
        return "it has no instruction."
    name, cycles = next(iter(function.ports.items()))
    worst = max(function.lines, key=lambda line: line.cycles)
    return (
        f"its ports are the limit. It keeps the {name} busy for {min(cycles / function.cycles, 1):.0%} of its time, "
        f"and spends most at {short(worst.line)}. Use fewer or cheaper instructions."
    )


def _of_dependency(function: VectorFunction, worst: VectorLine) -> str:
    carrying = [loop for loop in function.loops if loop.carried.cycles * loop.passes >= _CARRIED * loop.cycles > 0]
    loop = max(carrying, key=_lost, default=None)
    if loop and _lost(loop) >= function.stalls["dependency"] / 3:
        need = max(loop.ports.values()) / loop.passes
        return (
            f"{listed(loop.carried.lines)} waits for a result of the pass before, so a pass takes "
            f"{loop.carried.cycles:.3g} cycles where the ports need {need:.3g}. Use more accumulators, up to "
            f"{max(2, math.ceil(loop.carried.cycles / need))} times as many, and join them after the loop."
        )
    stalled = sorted(function.lines, key=lambda line: -line.stalls.get("dependency", 0))
    lines = [line.line for line in stalled[:3] if 4 * line.stalls.get("dependency", 0) >= worst.stalls["dependency"]]
    fix = (
        "Interleave independent work, such as several rows in a pass, or split a long loop in two."
        if function.loops and function.overhead < _SHORT_CALLS * function.cycles
        else "Give each call several rows, so that the work of one fills the waits of another."
    )
    return f"nothing else can issue during the waits for operands at {listed(lines)}. {fix}"


def _lost(loop: VectorLoop) -> float:
    return loop.cycles - max(loop.ports.values(), default=0)


def _of_conflict(function: VectorFunction, worst: VectorLine) -> str:
    conflict = next((each for each in function.conflicts if each.line == worst.line), Conflict(worst.line, "access", 0))
    subject = f"the {conflict.access} at {short(conflict.line)}"
    if not conflict.cycles:
        return f"{subject} waits for banks that another access has. Move its tile's address by {_OTHER_BANKS} B."
    subject += f" takes {counted(conflict.cycles, 'cycle')}"
    if not 0 < conflict.better_cycles < conflict.cycles:
        return f"{subject}, since its lanes lie apart. No padding helps: lay the data out so that they adjoin."
    return (
        f"{subject}, since a stride of {conflict.stride:,} B returns to the same banks. Pad it to "
        f"{conflict.better_stride:,} B, and it takes {conflict.better_cycles}."
    )


def listed(lines: Iterable[str], separator: str = ", ") -> str:
    """The file is named only where it changes: `k.py:4, 5, 9`."""
    parts, latest = [], None
    for path, _, number in (line.rpartition(":") for line in lines):
        parts.append(number if path == latest else short(f"{path}:{number}"))
        latest = path
    return separator.join(parts)
