"""The record as pandas DataFrames."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from hwmodel.trace.buffers import peak_use
from hwmodel.trace.critical_path import CriticalPath, pipes_of
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import NAMED_COLUMNS, Record
from hwmodel.trace.usage import PipeUsage, share

_EVENT_COLUMNS = (
    *("core", "pipe", "op", "line", "issue", "start", "end", "bytes"),
    *("block", "detail", "ops", "waited", "waited_for", "signal", "cause", "gm_read", "gm_written"),
)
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
