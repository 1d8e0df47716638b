"""Reads the pipe times that the vendor's profiler measured: PipeUtilization.csv, op_summary.csv, kernel_details.csv."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hwmodel.report.pipe_csv import PIPE_LABELS, PREFIXES
from hwmodel.trace.saved import OutputError, reading

MAX_BYTES = 32 * 2**20
CORE, TASK = "core", "task"  # in place of a pipe: a core's whole time, and the launch's
_HEADER_LINES = 50  # within which the header must be
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a"}
_NAME_COLUMNS = ("op_name", "name")
_NUMBER = re.compile(r"\+?((?:\d{1,30}(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?) ?(%?)")


class Figure(NamedTuple):
    kind: str  # cube or vector; empty for the task
    pipe: str
    is_ratio: bool  # or else microseconds


def _columns() -> Iterator[tuple[str, Figure]]:
    for kind, prefix in PREFIXES.items():
        yield f"{prefix}_time_us", Figure(kind, CORE, False)
        for pipe, label in [*PIPE_LABELS[kind].items(), *[("CUBE", "mac")] * (kind == "cube")]:
            yield f"{prefix}_{label}_time_us", Figure(kind, pipe, False)
            yield f"{prefix}_{label}_ratio", Figure(kind, pipe, True)
    yield "aicore_time_us", Figure("cube", CORE, False)
    yield "task_duration_us", Figure("", TASK, False)
    yield "duration_us", Figure("", TASK, False)


_COLUMNS = dict(_columns())


def read_measured(path: Path, kernel: str) -> dict[Figure, float]:
    """The mean of each figure over the rows that have it. A file of several kernels gives those of `kernel`."""
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise OutputError(f"{path} is larger than {MAX_BYTES >> 20} MiB: keep only the rows of one kernel")
    with reading(path) as content:
        text = content.decode("utf-8-sig", errors="replace")  # all that is needed is ASCII
        delimiter = _delimiter(text, path)
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        header = next(names for names in map(_names, reader) if _is_header(names))
        rows = {reader.line_num: cells for cells in reader if _is_data(cells, header)}  # noqa: B035
    for name in filter(_COLUMNS.get, header):
        if header.count(name) > 1:
            raise OutputError(f"{path} has the column {name} twice")
    width = max(number for number, name in enumerate(header) if name) + 1
    for line, cells in rows.items():
        if len(cells) < width or any(map(str.strip, cells[len(header) :])):
            raise OutputError(f"{path}:{line}: this row has {len(cells)} cells, but the header has {width}")
    records = {line: dict(zip(header, cells, strict=False)) for line, cells in rows.items()}
    values: dict[Figure, list[float]] = defaultdict(list)
    for line, record in _of_kernel(records, kernel, path).items():
        for name, cell in record.items():
            if name in _COLUMNS and cell.strip().lower() not in _MISSING:
                values[_COLUMNS[name]].append(_number(cell, _COLUMNS[name], delimiter, f"{path}:{line}: {name}"))
    if not values:
        raise OutputError(f"{path} has a header, but no measurements")
    return {figure: fmean(found) for figure, found in values.items()}


def _names(cells: list[str]) -> list[str]:
    return ["_".join(re.findall("[a-z0-9]+", re.sub("[µμ]", "u", cell.lower()))) for cell in cells]


def _is_header(names: list[str]) -> bool:
    return any(name in _COLUMNS and _COLUMNS[name].pipe not in (CORE, TASK) for name in names)


def _is_data(cells: list[str], header: list[str]) -> bool:
    """Not an empty row, a remark, a repeated header, or a spreadsheet's total under the cores' rows."""
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) < min(2, len(header)) or cells[0].startswith("#") or _is_header(_names(cells[:64])):
        return False
    return filled[0].strip(" :").lower() not in ("total", "sum", "mean", "average")


def _delimiter(text: str, path: Path) -> str:
    """The one that splits some line into the profiler's columns."""
    for line in text.splitlines()[:_HEADER_LINES]:
        for delimiter in ",;\t":
            if _is_header(_names(line.split(delimiter))):
                return delimiter
    raise OutputError(
        f"{path} has no pipe columns such as aiv_mte2_time(us) or aic_mac_ratio. "
        "Give the profiler's PipeUtilization.csv or op_summary file, as CSV in UTF-8."
    )


def _of_kernel(rows: dict[int, dict[str, str]], kernel: str, path: Path) -> dict[int, dict[str, str]]:
    names = {line: next((row[key].strip() for key in _NAME_COLUMNS if key in row), "") for line, row in rows.items()}
    distinct = sorted(set(names.values()))
    if len(distinct) <= 1:
        return rows
    matches = [kernel] if kernel in distinct else [name for name in distinct if kernel in name]
    if len(matches) != 1:
        raise OutputError(
            f"{path} holds several kernels ({', '.join((matches or distinct)[:8])}), and "
            f"{'more than one' if matches else 'none'} is named like {kernel}: keep only the rows of one"
        )
    return {line: row for line, row in rows.items() if names[line] == matches[0]}


def _number(cell: str, figure: Figure, delimiter: str, where: str) -> float:
    """Spreadsheets that write decimal commas part their cells with semicolons."""
    text = cell.strip().lower()
    match = _NUMBER.fullmatch(text.replace(",", ".") if delimiter == ";" else text)
    if not match or (match[2] and not figure.is_ratio):
        raise OutputError(f"{where} is {cell[:40]!r}, but must be a plain number that is not negative, or NA")
    value = float(match[1]) / (100 if match[2] else 1)
    if figure.is_ratio and value > 1.5:  # counters overshoot a little
        raise OutputError(f"{where} is {cell!r}, but a ratio is from 0 to 1, or has a % sign")
    return value
