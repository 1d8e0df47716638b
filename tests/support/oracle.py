"""Races and deadlocks by brute force, straight from the hardware's rules. It imports nothing of the model.

Every operation has a start and an end. The rules are edges between these, and bytes are the bits of an integer.
"""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import NamedTuple


class Op(NamedTuple):
    core: object
    pipe: str
    kind: str  # work, set, wait, lock, unlock, barrier; a barrier on SCALAR is one on all pipes
    keys: tuple = ()  # the flags, or the mutex
    reads: dict = {}  # bytes, by memory
    writes: dict = {}
    holds_pipe: bool = False  # later work of its pipe cannot overtake it


def ancestors(ops):
    """For each operation, as bits, those that have ended before it starts. None if the program hangs."""
    before, sets, waits = {}, defaultdict(list), defaultdict(list)
    for index, op in enumerate(ops):
        start = before["start", index] = set()
        end = before["end", index] = {("start", index)}
        for number, earlier in enumerate(ops[:index]):
            if earlier.core != op.core:
                continue
            same_pipe = earlier.pipe == op.pipe
            if same_pipe:
                start.add(("start", number))
            if same_pipe and op.kind in ("set", "unlock"):
                end.add(("end", number))
            if earlier.pipe == "SCALAR":  # it issues nothing while it waits, but its accesses trail, in order
                start.add(("start", number))
            if (
                (same_pipe and earlier.holds_pipe)
                or (op.kind == "barrier" and (same_pipe or op.pipe == "SCALAR"))
                or (op.kind == "lock" and earlier.kind == "unlock" and earlier.keys == op.keys and not same_pipe)
            ):
                start.add(("end", number))
        for key in op.keys if op.kind in ("set", "wait") else ():
            (sets if op.kind == "set" else waits)[key].append(index)
    for key, waiting in waits.items():
        if len(waiting) > len(sets[key]):
            return None
        for waiter, setter in zip(waiting, sets[key], strict=False):
            before["start", waiter].add(("end", setter))
    try:
        order = list(TopologicalSorter(before).static_order())
    except CycleError:
        return None
    ended = {}
    for node in order:
        ended[node] = 1 << node[1] if node[0] == "end" else 0
        for parent in before[node]:
            ended[node] |= ended[parent]
    return [ended["start", index] for index in range(len(ops))]


def conflicts(ops):
    work = [(index, op) for index, op in enumerate(ops) if op.kind == "work"]
    return {
        (i, j)
        for (i, one), (j, other) in combinations(work, 2)
        if _share(one.writes, other.writes) or _share(one.writes, other.reads) or _share(one.reads, other.writes)
    }


def races(ops):
    """The pairs of indices that conflict and are not ordered, or None if the program hangs."""
    done = ancestors(ops)
    if done is None:
        return None
    unordered = {(i, j) for i, j in conflicts(ops) if not (done[j] >> i | done[i] >> j) & 1}
    return {(i, j) for i, j in unordered if not ops[i][:2] == ops[j][:2] == (ops[i].core, "SCALAR")}


def bits(spans):
    return sum((1 << stop) - (1 << start) for start, stop in spans)


def _share(first, second):
    return any(first[memory] & second.get(memory, 0) for memory in first)
