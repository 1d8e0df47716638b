"""The figures of each loop of a body: its pace, its chains of dependences, and its live registers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, MicroOp
from hwmodel.timing.profile.calls import Body
from hwmodel.trace.vector_functions import Chain, VectorLoop

_FOLLOWED_PASSES = 12  # enough for a chain that takes turns between two, three or four sets of registers


class _Run(NamedTuple):
    """One loop, from its entry to its end."""

    line: str
    depth: int
    edges: list[int]  # the positions at which its passes start, and that of its end


def live_registers(ops: Sequence[MicroOp]) -> np.ndarray:
    """The vector and the mask registers that are live before each op."""
    written = {name for op in ops for name in op.results}
    masks, live, counts = {name for name in written if name[0] == "p"}, set[str](), []
    for op in reversed(ops):
        live.difference_update(op.results)
        live.update(written.intersection(op.sources))
        counts.append((len(live), len(live & masks)))
    both, of_masks = np.reshape(counts[::-1], (-1, 2)).T
    return np.column_stack([both - of_masks, of_masks])


def loops(body: Body, live: np.ndarray) -> Iterator[VectorLoop]:
    """In order of entry. A loop's time runs from the last issue before it to its own last."""
    reached, count = np.maximum.accumulate(body.issues.cycle), body.calls.count
    alike: dict[tuple[str, int], list[_Run]] = {}
    for run in _runs(body.ops):
        if len(run.edges) > 1:
            alike.setdefault(run[:2], []).append(run)
    for (line, depth), runs in alike.items():
        parts = [slice(run.edges[0], run.edges[-1]) for run in runs]
        ports: Counter[str] = Counter()
        for part in parts:
            ports.update(body.ports(part))
        edges = max(runs, key=lambda run: len(run.edges)).edges[: _FOLLOWED_PASSES + 1]
        vectors, masks = np.max([live[part].max(0) for part in parts], 0).tolist()
        yield VectorLoop(
            line,
            depth,
            runs=count * len(runs),
            passes=count * sum(len(run.edges) - 1 for run in runs),
            cycles=count * sum(int(reached[part.stop] - reached[part.start]) for part in parts),
            instructions=count * sum(int(body.is_instruction[part].sum()) for part in parts),
            ports={name: count * cycles for name, cycles in ports.items()},
            chain=longest_chain(body, edges[0], edges[1]),
            carried=_carried_chain(body, edges),
            vectors=vectors,
            masks=masks,
        )


def _runs(ops: Sequence[MicroOp]) -> list[_Run]:
    runs: list[_Run] = []
    unended: list[_Run] = []
    for position, op in enumerate(ops):
        if op.name == LOOP.name:
            runs.append(_Run(op.line, len(unended), []))
            unended.append(runs[-1])
        elif op.name in (PASS.name, END_LOOP.name):
            (unended[-1] if op.name == PASS.name else unended.pop()).edges.append(position)
    return runs


def longest_chain(body: Body, start: int, stop: int) -> Chain:
    links = _links(body, start, stop)
    if not links:
        return Chain([], 0.0)
    ends = {at: cycle + timing.latency for at, (cycle, _) in links.items() if (timing := body.timings[at])}
    last = max(ends, key=ends.__getitem__)
    return Chain(_lines(body, _back_from(last, links)), float(ends[last]))


def _carried_chain(body: Body, edges: list[int]) -> Chain:
    """A chain counts from the first pass that it has joined for good, since it enters through loads and the like."""
    links = _links(body, edges[0], edges[-1])
    reaches_back = [at for at, (_, source) in links.items() if at > edges[-2] and 0 <= source < edges[-2]]
    chains = []
    for last in reaches_back:
        path = _back_from(last, links)
        passes = np.searchsorted(edges, path)
        # Lines are the same in every pass, but register names need not be.
        alike = [n for n, at in enumerate(path) if _same_step(body.ops[at], body.ops[last]) and passes[n] < passes[-1]]
        if alike:
            cycles = (links[last][0] - links[path[alike[0]]][0]) / (passes[-1] - passes[alike[0]])
            chains.append(Chain(_lines(body, path[alike[-1] : -1]), float(cycles)))
    return max(chains, key=lambda chain: chain.cycles, default=Chain([], 0.0))


def _same_step(one: MicroOp, other: MicroOp) -> bool:
    return (one.name, one.line) == (other.name, other.line)


def _links(body: Body, start: int, stop: int) -> dict[int, tuple[int, int]]:
    """For each instruction, when it would issue if only operands counted, and which gives it the latest, or -1."""
    links: dict[int, tuple[int, int]] = {}
    writers: dict[str, int] = {}
    for at in range(start, stop):
        if timing := body.timings[at]:
            op, delays = body.ops[at], body.table.forwarding(timing)
            sources = [writers[name] for name in op.sources if name in writers]
            links[at] = max([(0, -1), *((links[each][0] + delays[body.timings[each]], each) for each in sources)])
            writers.update(dict.fromkeys(op.results, at))
    return links


def _back_from(last: int, links: dict[int, tuple[int, int]]) -> list[int]:
    path = [last]
    while (source := links[path[-1]][1]) >= 0:
        path.append(source)
    return path[::-1]


def _lines(body: Body, path: list[int]) -> list[str]:
    return list(dict.fromkeys(body.ops[at].line for at in path))
