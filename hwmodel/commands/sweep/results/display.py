"""The ranked table in brief, for a terminal and for a notebook. results.csv has every row and column."""

import html
import textwrap
import unicodedata
from collections import Counter
from typing import NamedTuple

from hwmodel.commands.sweep.point.figures import PEAK_COLUMNS, RATIO_COLUMNS
from hwmodel.commands.sweep.point.outcome import NOT_CHECKED
from hwmodel.commands.sweep.results.table import STATUSES, Row, Table, label
from hwmodel.report.text.words import counted

_OK_ROWS = 40
_OTHER_ROWS = 10  # of each other status
_VALUE_WIDTH = 40
_PAGE_WIDTH = 120


class _Brief(NamedTuple):
    heading: str
    header: list[str]
    cells: list[list[str]]
    left: set[str]  # the columns that hold words
    notes: list[str]


def short(value: object, width: int = _VALUE_WIDTH) -> str:
    text = label(value)
    return text if len(text) <= width else f"{text[: width - 3]}..."


def as_text(table: Table) -> str:
    brief = _brief(table)
    lines = [brief.header, *brief.cells]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def padded(text: str, title: str, width: int) -> str:
        gap = " " * (width - _width(text))
        return text + gap if title in brief.left else gap + text

    body = ["  ".join(map(padded, line, brief.header, widths)).rstrip() for line in lines]
    notes = [textwrap.fill(note, _PAGE_WIDTH, subsequent_indent="    ", break_on_hyphens=False) for note in brief.notes]
    return "\n".join([brief.heading, "", *body, *[""] * bool(notes), *notes])


def as_html(table: Table) -> str:
    brief = _brief(table)

    def row(tag: str, texts: list[str]) -> str:
        sides = ("left" if title in brief.left else "right" for title in brief.header)
        cells = (f'<{tag} style="text-align:{s}">{html.escape(t)}</{tag}>' for t, s in zip(texts, sides, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    body = "\n".join(row("td", texts) for texts in brief.cells)
    # The classes keep a notebook from typesetting text between dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(brief.heading)}</p>\n'
        f'<table class="dataframe"><thead>{row("th", brief.header)}</thead><tbody>\n{body}\n</tbody></table>\n'
        f"<p>{'<br>'.join(map(html.escape, brief.notes))}</p></div>"
    )


def _brief(table: Table) -> _Brief:
    seen: Counter[str] = Counter()
    shown: dict[int, Row] = {}
    for number, row in enumerate(table.rows):
        seen[row["status"]] += 1
        if seen[row["status"]] <= (_OK_ROWS if row["status"] == "ok" else _OTHER_ROWS):
            shown[number] = row
    varying, best = table.varying, table.best
    names = ["strategy"] * any(row.get("strategy") for row in table.rows) + varying
    buffers = [name for name, column in PEAK_COLUMNS.items() if any(row.get(column) for row in shown.values())]
    header = ["", *map(short, names), "status", "cycles", "us", "vs best", "bottleneck", "busy", *buffers]
    cells = []
    for number, row in shown.items():
        texts = [str(number), *(short(row.get(name)) for name in names), row["status"], *_figures(row, best, buffers)]
        cells.append(texts + [""] * (len(header) - len(texts)))

    heading = f"{counted(len(table.rows), 'point')}: " + ", ".join(f"{seen[s]:,} {s}" for s in STATUSES if seen[s])
    shared = {name: table.rows[0].get(name) for name in ("chip", *table.names) if name not in varying}
    if shared:
        heading += f" ({', '.join(f'{short(name)}={short(value)}' for name, value in shared.items())})"
    notes = ["Each buffer's column is its peak use in KiB."] * bool(buffers) + _reasons(shown)
    if hidden := len(table.rows) - len(shown):
        notes.append(f"{counted(hidden, 'more row')} not shown.")
    if table.timing_only:
        notes.append(f"Timing only: {NOT_CHECKED}.")
    if not table.is_saved:
        notes.append("No point got as far as a result, so the folder keeps the earlier sweep's.")
    return _Brief(heading, header, cells, {"strategy", "chip", "status", "bottleneck"}, notes)


def _figures(row: Row, best: Row | None, buffers: list[str]) -> list[str]:
    if row.get("cycles") is None:
        return []
    pipe = row.get("bottleneck")
    return [
        f"{row['cycles']:,}",
        f"{row['time_us']:,.2f}",
        f"{row['time_us'] / best['time_us']:.2f}x" if best and row["status"] == "ok" else "",
        pipe or "",
        f"{row[RATIO_COLUMNS[pipe]]:.0%}" if pipe else "",
        *(f"{row[PEAK_COLUMNS[name]] / 1024:.4g}" for name in buffers),
    ]


def _reasons(rows: dict[int, Row]) -> list[str]:
    numbers: dict[str, list[str]] = {}
    for number, row in rows.items():
        if reason := label(row.get("reason")).removeprefix(NOT_CHECKED).removeprefix("; "):
            numbers.setdefault(reason, []).append(str(number))
    return [f"[{', '.join(each)}] {reason}" for reason, each in numbers.items()]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
