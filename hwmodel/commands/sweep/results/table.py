"""The results of a sweep as ranked rows, and as CSV."""

import csv
import numbers
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from hwmodel.commands.sweep.point.figures import FIGURE_COLUMNS
from hwmodel.commands.sweep.point.outcome import Outcome, Status

STATUSES = get_args(Status)
_BEFORE_NAMES = ("strategy", "chip")
_AFTER_NAMES = ("status", *FIGURE_COLUMNS, "reason", "run")
RESULT_COLUMNS = (*_BEFORE_NAMES, *_AFTER_NAMES)

Row = dict[str, Any]  # by column; None or absent where there is no value


@dataclass
class Table:
    rows: list[Row]  # best first
    names: list[str]
    axes: dict[str, list[Any]]
    timing_only: bool  # some point's values were not checked
    is_saved: bool = True

    @property
    def columns(self) -> list[str]:
        return [*_BEFORE_NAMES, *self.names, *_AFTER_NAMES]

    @property
    def best(self) -> Row | None:
        return min((row for row in self.rows if row["status"] == "ok"), key=lambda row: row["time_us"], default=None)

    @property
    def varying(self) -> list[str]:
        """The names, and the chip, that tell points apart."""
        return [name for name in ("chip", *self.names) if len({label(row.get(name)) for row in self.rows}) > 1]


def rank(outcome: Outcome) -> tuple[int, float]:
    """By time rather than by cycles, since chips may differ in their clocks."""
    return STATUSES.index(outcome.status), outcome.figures.get("time_us", float("inf"))


def label(value: object) -> str:
    """A value as one line of printable text."""
    text = "" if value is None else str(value.__name__ if callable(value) and hasattr(value, "__name__") else value)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def write_csv(table: Table, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, table.columns))
        writer.writerows([_cell(row.get(column)) for column in table.columns] for row in table.rows)


def _cell(value: object) -> object:
    if isinstance(value, numbers.Real):
        return value
    text = label(value)
    # A spreadsheet would take such text for a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
