"""The ranked table in brief, for a terminal and for a notebook. results.csv has every row and column."""

import html
import textwrap
import unicodedata
from collections import Counter
from typing import NamedTuple

from hwmodel.commands.sweep.point.figures import PEAK_COLUMNS, RATIO_COLUMNS
from hwmodel.commands.sweep.point.outcome import NOT_CHECKED
from hwmodel.commands.sweep.results.table import CASE, LOSS, STATUSES, TIE, TIED, Row, Table, label
from hwmodel.report.text.words import counted

_OK_ROWS = 40
_OTHER_ROWS = 10  # of each other status
_CASE_ROWS = 6  # ok ones of a case or a search; half as many of each other status
_WORDS = {"case", "strategy", "chip", "status", "bottleneck"}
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
    return "\n\n".join(map(_text, _briefs(table)))


def as_html(table: Table) -> str:
    return "\n".join(map(_html, _briefs(table)))


def _text(brief: _Brief) -> str:
    lines = [brief.header, *brief.cells] if brief.cells else []
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def padded(text: str, title: str, width: int) -> str:
        gap = " " * (width - _width(text))
        return text + gap if title in brief.left else gap + text

    body = ["  ".join(map(padded, line, brief.header, widths)).rstrip() for line in lines]
    notes = [textwrap.fill(note, _PAGE_WIDTH, subsequent_indent="    ", break_on_hyphens=False) for note in brief.notes]
    return "\n\n".join(filter(None, [brief.heading, "\n".join(body), "\n".join(notes)]))


def _html(brief: _Brief) -> str:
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


def _briefs(table: Table) -> list[_Brief]:
    briefs, first = [], 0
    for own in table.by_case().values():
        briefs.append(_ranking(own, first))
        first += len(own.rows)
    has_buffers = any(name in PEAK_COLUMNS for brief in briefs for name in brief.header)
    if table.has_cases:
        briefs.append(_tiling_table(table))
    remarks = {
        "Each buffer's column is its peak use in KiB.": has_buffers,
        f"A tie is within {TIED - 1:.0%} of the winner, which the model cannot tell apart: try it on the chip.": any(
            row.get(TIE) for row in table.rows
        ),
        f"The constraints rule out {counted(table.forbidden, 'point')}.": table.forbidden,
        f"Timing only: {NOT_CHECKED}.": table.timing_only,
        "No point got as far as a result, so the folder keeps the earlier sweep's.": not table.is_saved,
    }
    briefs[-1].notes.extend(filter(remarks.get, remarks))
    return briefs


def _ranking(table: Table, first: int) -> _Brief:
    """Of one case, whose rows are numbered from `first`."""
    seen: Counter[str] = Counter()
    shown: dict[int, Row] = {}
    most_ok, most_others = (
        (_CASE_ROWS, _CASE_ROWS // 2) if table.has_cases or table.searches else (_OK_ROWS, _OTHER_ROWS)
    )
    for number, row in enumerate(table.rows, first):
        seen[row["status"]] += 1
        if seen[row["status"]] <= {"ok": most_ok, "beaten": 0}.get(row["status"], most_others):
            shown[number] = row
    varying, best = table.varying, table.best
    names = ["strategy"] * any(row.get("strategy") for row in table.rows) + varying
    buffers = [name for name, column in PEAK_COLUMNS.items() if any(row.get(column) for row in shown.values())]
    header = ["", *map(short, names), "status", "cycles", "us", "vs best", "bottleneck", "busy", *buffers]
    cells = []
    for number, row in shown.items():
        texts = [str(number), *(short(row.get(name)) for name in names), row["status"], *_figures(row, best, buffers)]
        cells.append(texts + [""] * (len(header) - len(texts)))

    heading = f"{short(table.rows[0][CASE])}: " if table.has_cases else ""
    heading += counted(len(table.rows), "point") + "".join(f" of {each.allowed:,}" for each in table.searches.values())
    heading += ": " + ", ".join(f"{seen[status]:,} {status}" for status in STATUSES if seen[status])
    if shared := [name for name in ("chip", *table.names) if name not in varying and name in table.rows[0]]:
        heading += f" ({_assignments(table.rows[0], shared)})"
    notes = _reasons(shown)
    if hidden := len(table.rows) - len(shown):
        notes.append(f"{counted(hidden, 'more row')} not shown.")
    return _Brief(heading, header, cells, _WORDS, notes)


def _tiling_table(table: Table) -> _Brief:
    winners, overall = table.winners().rows, table.overall().rows
    losses = {row[CASE]: f"{row[LOSS]:.1%}" for row in overall}
    chosen = dict.fromkeys(name for case in table.by_case().values() for name in case.varying)
    names = ["strategy"] * any(row.get("strategy") for row in winners + overall) + list(chosen)
    header = ["case", *map(short, names), "cycles", "us", *["the overall best loses"] * bool(overall)]
    cells = []
    for row in winners:
        times = f"{row['cycles']:,}", f"{row['time_us']:,.2f}", losses.get(row[CASE], "")
        cells.append([*(short(row.get(name)) for name in (CASE, *names)), *times][: len(header)])
    notes = [f"No point of {short(case)} is ok." for case, own in table.by_case().items() if not own.best]
    if overall:
        notes.append(f"Best over all cases: {_assignments(overall[0], names) or 'the only point'}.")
    else:
        notes.append("No one tiling was found to be ok in every case.")
    return _Brief("The best of each case:", header, cells, _WORDS, notes)


def _assignments(row: Row, names: list[str]) -> str:
    return ", ".join(f"{short(name)}={short(row[name])}" for name in names if row.get(name) is not None)


def _figures(row: Row, best: Row | None, buffers: list[str]) -> list[str]:
    if row.get("cycles") is None:
        return []
    pipe = row.get("bottleneck")
    return [
        f"{row['cycles']:,}",
        f"{row['time_us']:,.2f}",
        f"{'tie ' * bool(row.get(TIE))}{row['time_us'] / best['time_us']:.2f}x"
        if best and row["status"] == "ok"
        else "",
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
