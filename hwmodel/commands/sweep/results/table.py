"""The results of a sweep as ranked rows, and as CSV."""

import csv
import math
import numbers
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from hwmodel.commands.sweep.point.figures import FIGURE_COLUMNS
from hwmodel.commands.sweep.point.outcome import Outcome, Status
from hwmodel.trace.rates import Rates

STATUSES = get_args(Status)
RESERVED_COLUMNS = ("strategy", "chip", "status", *FIGURE_COLUMNS, "reason", "run")
# The other columns give way to a program's name. No name starts with a dot, so rows can hold both.
CASE, TIE, LOSS, TILING = ".case", ".tie", ".loss", ".tiling"
RATE_COLUMNS = [f".{name}" for name in Rates._fields]
TIED = 1.05  # on the chip, the model has the order right only for variants that lie further apart

Row = dict[str, Any]  # by column; None or absent where there is no value


class Searched(NamedTuple):
    """How the search of one case went."""

    allowed: int  # points
    order: list[int]  # of the tilings that ran
    effects: dict[str, float]  # for each axis, the factor by which changing it alone slows the winner


@dataclass
class Table:
    rows: list[Row]  # case by case, best first
    names: list[str]
    axes: dict[str, list[Any]]
    timing_only: bool  # some point's values were not checked
    has_cases: bool = False
    searches: Mapping[str | None, Searched] = field(default_factory=dict)
    forbidden: int = 0  # points of the grid that break a constraint
    is_saved: bool = True

    @property
    def columns(self) -> dict[str, str]:
        """The heading of each."""
        before = [CASE] * self.has_cases + ["strategy", "chip"]
        after = ["status", *FIGURE_COLUMNS, *RATE_COLUMNS, TIE, "reason", "run"]
        after += [LOSS] * any(LOSS in row for row in self.rows)
        return {column: self._heading(column) for column in (*before, *self.names, *after)}

    def _heading(self, column: str) -> str:
        heading = column.removeprefix(".")
        while heading != column and heading in self.names:
            heading += "_"
        return heading

    @property
    def best(self) -> Row | None:
        return min((row for row in self.rows if row["status"] == "ok"), key=lambda row: row["time_us"], default=None)

    @property
    def varying(self) -> list[str]:
        """The names, and the chip, that tell points apart."""
        return [name for name in ("chip", *self.names) if len({label(row.get(name)) for row in self.rows}) > 1]

    def by_case(self) -> dict[str | None, "Table"]:
        rows = defaultdict(list)
        for row in self.rows:
            rows[row.get(CASE)].append(row)
        return {
            case: replace(self, rows=own, searches={case: self.searches[case]} if self.searches else {})
            for case, own in rows.items()
        }

    def mark_ties(self) -> None:
        for table in self.by_case().values():
            best = table.best
            for row in table.rows:
                row[TIE] = bool(
                    best and row is not best and row["status"] == "ok" and row["time_us"] <= TIED * best["time_us"]
                )

    def winners(self) -> "Table":
        return replace(self, rows=[best for table in self.by_case().values() if (best := table.best)])

    def overall(self) -> "Table":
        """The tiling that is ok in every case and has the least geometric mean of its times, with its loss in each."""
        cases, winners = self.by_case(), {row.get(CASE): row for row in self.winners().rows}
        tilings: dict[Hashable, list[Row]] = defaultdict(list)
        for row in self.rows:
            if row["status"] == "ok":
                tilings[row.get(TILING)].append(row)
        complete = (rows for rows in tilings.values() if len(rows) == len(cases))
        best = min(complete, key=lambda rows: math.fsum(math.log(row["time_us"]) for row in rows), default=[])
        losses = [row["time_us"] / winners[row.get(CASE)]["time_us"] - 1 for row in best]
        return replace(self, rows=[row | {LOSS: loss} for row, loss in zip(best, losses, strict=True)])


def figure_cells(outcome: Outcome) -> Row:
    return {"." * (name in Rates._fields) + name: value for name, value in outcome.figures.items()}


def rank(outcome: Outcome) -> tuple[int, float]:
    """By time rather than by cycles, since chips may differ in their clocks."""
    return STATUSES.index(outcome.status), outcome.time_us


def label(value: object) -> str:
    """A value as one line of printable text."""
    text = "" if value is None else str(value.__name__ if callable(value) and hasattr(value, "__name__") else value)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def write_csv(table: Table, path: Path) -> None:
    columns = table.columns
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns.values()))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in table.rows)


def _cell(value: object) -> object:
    if isinstance(value, numbers.Real):
        return value
    text = label(value)
    # A spreadsheet would take such text for a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
