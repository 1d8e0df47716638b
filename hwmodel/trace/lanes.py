"""The record, sorted into one lane for each pipe of each core."""

import re
from collections import defaultdict
from collections.abc import Iterator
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


def groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct key with its positions, both in rising order."""
    order = np.argsort(keys, kind="stable")
    if len(order):
        for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[positions[0]]), positions
