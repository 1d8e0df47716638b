"""Reads one table of the vendor's profiler: PipeUtilization, OpBasicInfo, op_summary or kernel_details."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hwmodel.report.files.pipe_csv import PIPE_LABELS, PREFIXES
from hwmodel.trace.saved import OutputError, reading

MAX_BYTES = 32 * 2**20
CORE, TASK = "core", "task"  # in place of a pipe: a core's whole time, and the launch's
_HEADER_LINES = 50  # within which the header must be
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a"}
_NAME_COLUMNS = ("op_name", "kernel_name", "name")
_NUMBER = re.compile(r"\+?((?:\d{1,30}(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?) ?(%?)")
_GROUPED = re.compile(
    r"(\d{1,3}([,. ])\d{3}(?:\2\d{3})*)(?!\2)[.,](\d+)"
)  # 1,211.93: with both marks there is no doubt

Shapes = tuple[tuple[int, ...], ...]


class Figure(NamedTuple):
    kind: str  # cube or vector; empty for the task
    pipe: str
    is_ratio: bool  # or else microseconds


DURATION = Figure("", TASK, False)


def _columns() -> Iterator[tuple[str, Figure]]:
    for kind, prefix in PREFIXES.items():
        yield f"{prefix}_time_us", Figure(kind, CORE, False)
        for pipe, label in [*PIPE_LABELS[kind].items(), *[("CUBE", "mac")] * (kind == "cube")]:
            yield f"{prefix}_{label}_time_us", Figure(kind, pipe, False)
            yield f"{prefix}_{label}_ratio", Figure(kind, pipe, True)
    yield "aicore_time_us", Figure("cube", CORE, False)
    yield "task_duration_us", DURATION
    yield "duration_us", DURATION


_COLUMNS = dict(_columns())


class _Row(NamedTuple):
    where: str
    cells: dict[str, str]  # by column, without those that are missing
    delimiter: str


@dataclass
class Task:
    """One launch on the chip: a row of a summary, or the rows of its cores."""

    rows: list[_Row]

    @property
    def where(self) -> str:
        return self.rows[0].where

    @property
    def name(self) -> str:
        return self._text(*_NAME_COLUMNS) or ("" if self.is_replayed else self._text("op_type", "type"))

    @property
    def inputs(self) -> Shapes:
        return _shapes(self._text("input_shapes"))

    @property
    def outputs(self) -> Shapes:
        return _shapes(self._text("output_shapes"))

    @property
    def blocks(self) -> int:
        """0 if the profiler does not say."""
        return int(self._amount("block_num", "block_dim"))

    @property
    def start_us(self) -> float:
        return self._amount("task_start_time_us", "start_time_us")

    @property
    def clock_mhz(self) -> float:
        return self._amount("current_freq")

    @property
    def is_replayed(self) -> bool:
        """Whether `msprof op` measured it, which launches a kernel again by itself, and empties L2 first."""
        return bool(self._text("block_id", "rated_freq"))

    def figures(self) -> dict[Figure, float]:
        """Numbers are read only now, so that a strange one in the row of some other kernel does no harm."""
        return means(
            {_COLUMNS[name]: _number(cell, _COLUMNS[name], row.delimiter, f"{row.where}: {name}")}
            for row in self.rows
            for name, cell in row.cells.items()
            if name in _COLUMNS
        )

    def _text(self, *columns: str) -> str:
        return next((row.cells[name] for name in columns for row in self.rows if name in row.cells), "")

    def _amount(self, *columns: str) -> float:
        match = _NUMBER.fullmatch(self._text(*columns).lower().replace(",", "."))
        return float(match[1]) if match else 0


def means(tables: Iterable[Mapping[Figure, float]]) -> dict[Figure, float]:
    """Of each figure, over the tables that have it."""
    values: dict[Figure, list[float]] = defaultdict(list)
    for table in tables:
        for figure, value in table.items():
            values[figure].append(value)
    return {figure: fmean(found) for figure, found in values.items()}


def read_tasks(path: Path) -> list[Task]:
    """Those that ran on AI cores, in the order of the file."""
    tasks: list[Task] = []
    cores: set[tuple[str, str]] = set()  # of the last task
    for row in _rows(path):
        task, core = Task([row]), (row.cells.get("block_id", ""), row.cells.get("sub_block_id", ""))
        if _COLUMNS.keys().isdisjoint(row.cells) or task._text("task_type", "accelerator_core") == "AI_CPU":
            continue
        if tasks and any(core) and core not in cores and task.name in ("", tasks[-1].name):
            tasks[-1].rows.append(row)
        else:
            tasks.append(task)
            cores.clear()
        if all(core):
            cores.add(core)
    if not tasks:
        raise OutputError(f"{path} has a header, but no measurements")
    return tasks


def _rows(path: Path) -> Iterator[_Row]:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise OutputError(f"{path} is larger than {MAX_BYTES >> 20} MiB: keep only the rows of your kernels")
    with reading(path) as content:
        text = content.decode("utf-8-sig", errors="replace")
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
        named = zip(header, (unicodedata.normalize("NFKC", cell).strip() for cell in cells), strict=False)
        yield _Row(f"{path}:{line}", {name: cell for name, cell in named if cell.lower() not in _MISSING}, delimiter)


def _names(cells: list[str]) -> list[str]:
    return ["_".join(re.findall("[a-z0-9]+", re.sub("[µμ]", "u", cell.lower()))) for cell in cells]


def _is_header(names: list[str]) -> bool:
    return not _COLUMNS.keys().isdisjoint(names)


def _is_data(cells: list[str], header: list[str]) -> bool:
    """Not an empty row, a remark, a repeated header, or a spreadsheet's total under the rows."""
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) < min(2, sum(map(bool, header))) or cells[0].startswith("#") or _is_header(_names(cells[:64])):
        return False
    is_total = filled[0].strip(" :").lower() in ("total", "sum", "mean", "average")
    # A kernel may be called sum or mean too.
    return not is_total or any(
        name in _NAME_COLUMNS and cell.strip() in ("sum", "mean", "average")
        for name, cell in zip(header, cells, strict=False)
    )


def _delimiter(text: str, path: Path) -> str:
    """The one that splits some line into most of the profiler's columns."""
    for line in text.splitlines()[:_HEADER_LINES]:
        if found := [delimiter for delimiter in ",;\t" if _is_header(_names(line.split(delimiter)))]:
            return max(found, key=line.count)
    raise OutputError(
        f"{path} has no column of times, such as Task Duration(us), aiv_mte2_time(us) or aic_mac_ratio. Give the "
        "profiler's folder, or its PipeUtilization, OpBasicInfo, op_summary or kernel_details file, as CSV in UTF-8."
    )


def _shapes(cell: str) -> Shapes:
    """The profiler writes "8,2048;;64", in quotes of its own, and leaves a scalar's place empty."""
    shapes = (tuple(map(int, re.findall(r"\d{1,18}", part))) for part in cell.split(";"))
    return tuple(filter(None, shapes))


def _number(cell: str, figure: Figure, delimiter: str, where: str) -> float:
    """Spreadsheets that write decimal commas part their cells with semicolons."""
    text = cell.lower()
    if grouped := _GROUPED.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}"
    match = _NUMBER.fullmatch(text.replace(",", ".") if delimiter == ";" else text)
    if not match or (match[2] and not figure.is_ratio):
        raise OutputError(f"{where} is {cell[:40]!r}, but must be a plain number that is not negative, or NA")
    value = float(match[1]) / (100 if match[2] else 1)
    if figure.is_ratio and value > 1.5:  # counters overshoot a little
        raise OutputError(f"{where} is {cell!r}, but a ratio is from 0 to 1, or has a % sign")
    return value
