"""A vector function as annotated source."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hwmodel.base.findings import short, wrapped
from hwmodel.report.text.cures import cure, listed
from hwmodel.report.text.words import counted, table
from hwmodel.trace.record import Record
from hwmodel.trace.usage import share
from hwmodel.trace.vector_functions import Cause, VectorFunction, VectorLoop

_LONGEST_GAP = 8  # lines without instructions that are still shown
_LEAST_SHARE = 0.005


class NoSuchFunction(ValueError):
    pass


def written_functions(record: Record) -> list[VectorFunction]:
    return [function for function in record.vector_functions if not function.is_operation]


def listings(name: str, records: Sequence[Record]) -> str:
    """Of that function in each launch where it goes differently."""
    texts = [listing(record, each) for record in records for each in written_functions(record) if each.name == name]
    if not texts:
        raise _no_such_function(name, records)
    return "\n\n".join(dict.fromkeys(texts))


def _no_such_function(name: str, records: Sequence[Record]) -> NoSuchFunction:
    if names := dict.fromkeys(function.name for record in records for function in written_functions(record)):
        reason = f"those that did are {', '.join(names)}"
    elif any("VECTOR" in record.names and not record.sources and not record.vector_functions for record in records):
        reason = "an earlier hwmodel saved this run, without their profiles. Run it again"
    else:
        reason = "none did"
    return NoSuchFunction(f"no vector function named {name!r} ran: {reason}")


def listing(record: Record, function: VectorFunction) -> str:
    cycles, calls, stalls = function.cycles, function.calls, function.stalls.most_common()
    parts: list[tuple[str, int]] = [(cause, lost) for cause, lost in stalls if lost >= _LEAST_SHARE * cycles]
    parts += [("start and end of the calls", function.overhead)]
    main: Cause = next((cause for cause, _ in stalls), "port")
    notes = [
        f"time: {', '.join(f'{share(part, cycles):.0%} {name}' for name, part in parts)}",
        f"ports: {_ports(function.ports, cycles)}",
        f"{main}: {cure(function, main)}",
    ]
    heading = (
        f"{function.name} in {record.kernel}: {counted(calls, 'call')} of {cycles / calls:,.0f} cycles, "
        f"where the ports need {function.least / calls:,.0f}"
    )
    sections = [
        [heading, *(f"  {line}" for note in notes for line in wrapped(note))],
        *_sources(record, function),
        *map(_loop, function.loops),
    ]
    return "\n\n".join(map("\n".join, sections))


def _sources(record: Record, function: VectorFunction) -> Iterator[list[str]]:
    for path, group in groupby(function.lines, lambda line: line.line.rpartition(":")[0]):
        lines = {int(digits): line for line in group if (digits := line.line.rpartition(":")[2]).isdecimal()}
        text = dict(enumerate(record.sources.get(path, []), 1))
        first = min(lines, default=0)
        naming = [number for number in range(first - 1, first - 30, -1) if function.name in text.get(number, "")]
        numbers = sorted({*lines, *naming[:1]})
        rows = [("instructions", "cycles", "stalls", "cause", "line", short(path))]
        for previous, number in zip([first, *numbers], numbers, strict=False):
            if number - previous > _LONGEST_GAP:
                rows.append(("", "", "", "", "", "..."))
                previous = number
            for shown in [*range(previous + 1, number), number]:
                counts: Sequence[str] = [""] * 4
                if line := lines.get(shown):
                    stalls = f"{line.stall_cycles:,}" * bool(line.stall_cycles)
                    counts = f"{line.instructions:,}", f"{line.cycles:,}", stalls, line.cause
                rows.append((*counts, str(shown), text.get(shown, "").rstrip().expandtabs(4)))  # type: ignore[arg-type]
        yield table(rows, left=(3, 5))


def _loop(loop: VectorLoop) -> list[str]:
    heading = (
        f"loop at {short(loop.line)}: {loop.passes / loop.runs:.4g} passes of {loop.cycles / loop.passes:,.1f} cycles, "
        f"{share(loop.instructions, loop.cycles):.2f} instructions a cycle"
    )
    notes = [f"ports: {_ports(loop.ports, loop.cycles)}"]
    for title, chain in (("longest chain in a pass", loop.chain), ("carried to the next pass", loop.carried)):
        if chain.lines:
            notes.append(f"{title}: {chain.cycles:.4g} cycles, {listed(chain.lines, ' -> ')}")
    notes.append(f"live at once: {counted(loop.vectors, 'vector register')} and {counted(loop.masks, 'mask')}")
    return [f"  {heading}", *(f"    {line}" for note in notes for line in wrapped(note))]


def _ports(ports: dict[str, float], cycles: int) -> str:
    used = sorted(((min(share(need, cycles), 1), name) for name, need in ports.items()), reverse=True)
    return ", ".join(f"{name} {part:.0%}" for part, name in used if part >= _LEAST_SHARE) or "idle"
