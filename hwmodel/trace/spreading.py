"""What a launch would take on more cores. Each shares the work, and each lengthens a cold start."""

import numpy as np

from hwmodel.trace.critical_path import CriticalPath
from hwmodel.trace.lanes import core_id, rows_where
from hwmodel.trace.record import Record

_LONGEST_WAIT = 1000  # cycles of a copy that more cores cannot shorten; a longer one is taken to be divisible


def added_start(record: Record, used: int, cores: np.ndarray) -> np.ndarray:
    """The cycles by which the start would grow, with `cores` blocks at once in place of `used`."""
    in_use = len({core_id(run.core).ai_core for run in record.blocks})
    ai_cores = np.minimum(cores, record.chip.ai_cores)
    return (ai_cores - in_use) * record.start_per_ai_core + (cores - used) * record.start_per_block


def one_trip(record: Record, path: CriticalPath) -> int:
    """The time that one tile takes through the copies of the critical path, however little else a core does."""
    events = record.events[path.rows[rows_where(record, "detail", lambda name: "->" in name)[path.rows]]]
    events = events[events["bytes"] > 0]
    shortest = np.full(len(record.names), np.iinfo(int).max)
    np.minimum.at(shortest, events["detail"], events["end"] - events["start"])
    return int(shortest[np.unique(events["detail"])].clip(0, _LONGEST_WAIT).sum())
