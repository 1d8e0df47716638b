"""The record, sorted into one lane for each pipe of each core."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from hwmodel.trace.record import CUBE_PIPES, VECTOR_PIPES, Record

CoreKind = Literal["cube", "vector"]
_CORE_NAME = re.compile(r"core(\d+)\.(cube|vec)core(\d+)")
_NO_ROWS = np.zeros(0, int)


class CoreId(NamedTuple):
    """The parts of a name such as core3.veccore1. They sort as the vendor lists cores."""

    ai_core: int
    kind: CoreKind
    sub_core: int


def core_id(name: str) -> CoreId:
    match = _CORE_NAME.fullmatch(name)
    if not match:
        raise ValueError(f"{name!r} is not the name of a core")
    return CoreId(int(match[1]), "cube" if match[2] == "cube" else "vector", int(match[3]))


def lanes(record: Record) -> dict[str, dict[str, np.ndarray]]:
    """Row numbers by core and pipe, in display order, for every pipe of every core that the launch used."""
    events, names = record.events, record.names
    found: dict[str, dict[str, np.ndarray]] = defaultdict(dict, {run.core: {} for run in record.blocks})
    for key, rows in groups(events["core"].astype(np.uint32) << 16 | events["pipe"]):
        found[names[key >> 16]][names[key & 0xFFFF]] = rows
    return {
        core: dict.fromkeys(CUBE_PIPES if core_id(core).kind == "cube" else VECTOR_PIPES, _NO_ROWS) | found[core]
        for core in sorted(found, key=core_id)
    }


def rows_where(record: Record, column: str, test: Callable[[str], bool]) -> np.ndarray:
    """Which rows have a name in `column` that passes the test."""
    return np.array([test(name) for name in record.names])[record.events[column]]


def handovers(record: Record) -> tuple[np.ndarray, np.ndarray]:
    """Every wait and whatever a mutex held up, and the rows that released them."""
    events = record.events
    is_wait = rows_where(record, "op", ("wait_flag", "wait_cross_core").__contains__)
    for_queue = rows_where(record, "waited_for", lambda name: name.startswith("queue"))
    heads = np.flatnonzero((events["signal"] >= 0) & (is_wait | (events["waited"] > 0)) & ~for_queue)
    return heads, events["signal"][heads]


def groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct key with its positions, both in rising order."""
    order = np.argsort(keys, kind="stable")
    if len(order):
        for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[positions[0]]), positions
