"""The record as pandas DataFrames."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

import numpy as np
import pandas as pd

from hwmodel.report.text.listing import written_functions
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.critical_path import CriticalPath, pipes_of
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import NAMED_COLUMNS, Record
from hwmodel.trace.usage import PipeUsage, share
from hwmodel.trace.vector_functions import Cause

_EVENT_COLUMNS = (
    *("core", "pipe", "op", "line", "issue", "start", "end", "bytes"),
    *("block", "detail", "ops", "waited", "waited_for", "signal", "cause", "gm_read", "gm_written", "tensor"),
)
_LOOP_COLUMNS = [
    *("function", "line", "depth", "passes", "cycles_per_pass", "instructions_per_cycle", "ports"),
    *("chain", "chain_cycles", "carried", "carried_cycles", "live_vectors", "live_masks"),
]
_USAGE_COLUMNS = ("core", "pipe", "busy_cycles", "ratio", "wait_cycles", "core_cycles", "bytes")


def events_table(record: Record) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for column in _EVENT_COLUMNS:
        values = record.events[column]
        if column in NAMED_COLUMNS:
            columns[column] = _categorical(values, record.names, core_id if column == "core" else str)
        else:
            columns[column] = values.astype(np.int64)  # unsigned columns would wrap in users' subtractions
    return pd.DataFrame(columns, copy=False)


def _categorical(codes: np.ndarray, names: list[str], order: Callable[[str], Any]) -> "pd.Categorical[str]":
    used = sorted(np.flatnonzero(np.bincount(codes)), key=lambda code: order(names[code]))
    renumbered = np.zeros(len(names), np.int32)
    renumbered[used] = range(len(used))
    return pd.Categorical.from_codes(renumbered[codes], pd.Index([names[code] for code in used], dtype=str))


def utilization_table(usage: list[PipeUsage]) -> pd.DataFrame:
    return pd.DataFrame({column: [getattr(pipe, column) for pipe in usage] for column in _USAGE_COLUMNS})


def rows_table(kind: Any, rows: Iterable[tuple]) -> pd.DataFrame:
    """From named tuples of one kind."""
    return pd.DataFrame(list(rows), columns=kind._fields)


def path_table(record: Record, path: CriticalPath) -> pd.DataFrame:
    (pipes, names), events = pipes_of(record, path), record.events[path.rows]
    codes = {
        "core": events["core"],
        "pipe": pipes,
        "op": np.where(path.is_sync, events["waited_for"], events["op"]),
        "line": events["line"],
    }
    texts = {key: _categorical(values, names, core_id if key == "core" else str) for key, values in codes.items()}
    return pd.DataFrame({**texts, "start": path.start, "end": path.end, "cycles": path.cycles, "event": path.rows})


def buffers_table(record: Record) -> pd.DataFrame:
    peaks = peak_use(record)
    rows = [
        (name, peaks[name], size, share(peaks[name], size))
        for name, size in record.chip.buffer_sizes.items()
        if name in peaks
    ]
    return pd.DataFrame(rows, columns=["buffer", "peak_bytes", "size_bytes", "ratio"])


def vector_lines_table(record: Record) -> pd.DataFrame:
    rows = [
        (function.name, line.line, line.instructions, line.cycles, line.stall_cycles, line.cause)
        + tuple(line.stalls.get(cause, 0) for cause in get_args(Cause))
        + (" ".join(line.operations),)
        for function in written_functions(record)
        for line in function.lines
    ]
    by_cause = [f"{cause.replace(' ', '_')}_stalls" for cause in get_args(Cause)]
    columns = ["function", "line", "instructions", "cycles", "stall_cycles", "cause", *by_cause, "operations"]
    return pd.DataFrame(rows, columns=columns)


def vector_loops_table(record: Record) -> pd.DataFrame:
    rows = [
        (
            *(function.name, loop.line, loop.depth, loop.passes, loop.cycles / loop.passes),
            share(loop.instructions, loop.cycles),
            {name: min(share(cycles, loop.cycles), 1) for name, cycles in loop.ports.items()},
            *(loop.chain.lines, loop.chain.cycles, loop.carried.lines, loop.carried.cycles, loop.vectors, loop.masks),
        )
        for function in written_functions(record)
        for loop in function.loops
    ]
    return pd.DataFrame(rows, columns=_LOOP_COLUMNS)
