"""How close a launch came to the whole chip's rates of GM traffic and arithmetic."""

from typing import NamedTuple

import numpy as np

from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record


class Roof(NamedTuple):
    resource: str  # GM, CUBE or VECTOR
    amount: int
    unit: str
    least_cycles: float  # that the whole chip needs for this amount
    ratio: float  # of the launch's cycles: 1 is on the roof

    @property
    def peak(self) -> float:
        """The chip's rate, in units a cycle."""
        return self.amount / self.least_cycles


def gm_bytes(record: Record) -> np.ndarray:
    """What GM itself read and wrote for each row: L2 serves the rest."""
    return record.events["gm_read"].astype(np.int64) + record.events["gm_written"]


def gm_cycles(record: Record) -> np.ndarray:
    """The time that those bytes take of GM."""
    events, chip = record.events, record.chip
    return (events["gm_read"] + events["gm_written"] * float(chip.gm_write_cost)) / chip.gm_bytes_per_cycle


def cube_cycles(record: Record) -> np.ndarray:
    """What each row's multiply-accumulates take at the cube's full rate."""
    rates = np.array([record.chip.macs_per_cycle.get(name, np.inf) for name in record.names])
    return record.events["ops"] / rates[record.events["detail"]]


def roofs(record: Record) -> list[Roof]:
    """Vector instructions differ in rate, so their roof is the time that each function needs of its busiest port."""
    events, chip = record.events, record.chip
    moved, ops = int(gm_bytes(record).sum()), events["ops"]
    on_cube, on_vector = (rows_where(record, "pipe", pipe.__eq__) & (ops > 0) for pipe in ("CUBE", "VECTOR"))
    if record.vector_functions:
        vector_cycles = sum(function.least for function in record.vector_functions)
    else:  # a run saved in format 1 tells no stall from work
        vector_cycles = (events["end"] - events["start"])[on_vector].sum()
    demands = [
        ("GM", moved, "B", float(gm_cycles(record).sum())),
        ("CUBE", int(ops[on_cube].sum()), "MACs", float(cube_cycles(record).sum()) / chip.ai_cores),
        ("VECTOR", int(ops[on_vector].sum()), "instructions", float(vector_cycles) / (2 * chip.ai_cores)),
    ]
    return [Roof(*demand, demand[-1] / record.cycles) for demand in demands if demand[-1] and record.cycles]
