"""The rates that people quote for a kernel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record
from hwmodel.trace.roofline import cube_cycles
from hwmodel.trace.usage import share


class Rates(NamedTuple):
    """Over the whole task, launch overhead included."""

    gb_per_s: float  # of the copies to and from GM's addresses, wherever they were served
    tflops: float  # of the cube, at two operations for a multiply-accumulate
    cube_share: float  # of the whole chip's peak for the operands' types
    l2_hit_rate: float | None  # of the bytes loaded, if there are any


def rates(records: Sequence[Record]) -> Rates:
    """Of launches that follow each other."""
    amounts = {id(record): record for record in records}
    of_each = {key: _amounts(record) for key, record in amounts.items()}
    loaded, hit, stored, macs, cube_us, time_us = np.sum([of_each[id(record)] for record in records], 0).tolist()
    return Rates(
        share(loaded + stored, time_us * 1e3),
        share(2 * macs, time_us * 1e6),
        share(cube_us, time_us),
        hit / loaded if loaded else None,
    )


def _amounts(record: Record) -> tuple[float, ...]:
    events, chip = record.events, record.chip
    loads = events[rows_where(record, "detail", lambda path: path.startswith("GM->"))]
    stored = events["bytes"][rows_where(record, "detail", lambda path: path.endswith("->GM"))]
    hit = loads["bytes"] - np.minimum(loads["bytes"], loads["gm_read"])  # a miss fetches whole sectors
    macs = events["ops"][rows_where(record, "pipe", "CUBE".__eq__)]
    cube_us = cube_cycles(record).sum() / chip.ai_cores / chip.clock_mhz
    return *(float(each.sum()) for each in (loads["bytes"], hit, stored, macs)), cube_us, record.cycles / chip.clock_mhz
