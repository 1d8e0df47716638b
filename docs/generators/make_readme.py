"""Rewrites the README's quoted files, printed output and pictures from real runs, and its figures from the manual.

A measured figure stands once, in a table of the manual. The README quotes it as a link, `[3.2%][mean error]`, whose
definition names the cell: `[mean error]: docs/validation/accuracy.md "The presets | Mean"`.
The row is named by its first cell.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
TABLE_ROWS = 6


def hwmodel(*arguments: object) -> str:
    command = [sys.executable, "-m", "hwmodel", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def blocks(summary: str, listing: str, table: str) -> dict[str, str]:
    """By the comment above each, from what the README's `run`, `show` and `sweep` print."""
    sweep_file = (ROOT / "configs/matmul_tiling.yaml").read_text()
    ranked = table.splitlines()
    header = next(number for number, line in enumerate(ranked) if "cycles" in line and "status" in line)
    return {
        "examples/first.py": (ROOT / "examples/first.py").read_text(),
        "its output": summary.partition("\n\n")[0],
        "examples/first.asc": (ROOT / "examples/first.asc").read_text(),
        "the listing": "\n\n".join(listing.split("\n\n")[:3]),
        "configs/matmul_tiling.yaml": re.sub(r"(?m)^#.*\n", "", sweep_file),
        "the sweep's table": "\n".join([*map(str.rstrip, ranked[header : header + 1 + TABLE_ROWS]), "..."]),
    }


def filled(readme: str, contents: dict[str, str]) -> str:
    pattern = r"(<!-- (.*) -->\n```\w*\n)(?s:.*?)```"
    return re.sub(pattern, lambda found: f"{found[1]}{contents[found[2]].rstrip()}\n```", readme)


def rows(page: str) -> Iterator[dict[str, str]]:
    """Of all the page's tables, each by its column's heading."""
    for table in re.findall(r"(?m)(?:^\|.*\n)+", page):
        headings, _, *body = ([cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines())
        yield from (dict(zip(headings, cells, strict=False)) for cells in body)


def figure(page: Path, row: str, column: str) -> str:
    found = [each[column] for each in rows(page.read_text("utf-8")) if column in each and [*each.values()][0] == row]
    if len(found) != 1 or not found[0]:
        raise LookupError(f"{page} should have one figure in the row {row!r} and the column {column!r}, not {found}")
    return found[0]


def with_figures(readme: str, root: Path = ROOT) -> str:
    cells = re.findall(r'(?m)^\[(.+)\]: (\S+) "(.+) \| (.+)"$', readme)
    figures = {label: figure(root / page, row, column) for label, page, row, column in cells}
    parts = re.split(r"(?s)(```.*?```)", readme)  # the odd ones are code
    link = re.compile(r"(?<!\S)\[[^][]*\]\[([^][]+)\]")
    parts[::2] = [link.sub(lambda found: f"[{figures[found[1]]}][{found[1]}]", prose) for prose in parts[::2]]
    return "".join(parts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        first, tilings = Path(folder, "first"), Path(folder, "tilings")
        summary = hwmodel("run", "examples/first.py", "--out", first)
        hwmodel("run", "examples/rms_norm.py", "--out", norm := Path(folder, "norm"))
        listing = hwmodel("show", norm, "--vector", "normalise")
        table = hwmodel("sweep", "configs/matmul_tiling.yaml", "--out", tilings)
        shutil.copy(next(first.glob("*/timeline.png")), ROOT / "docs/images/first.png")
        shutil.copy(tilings / "heatmap.png", ROOT / "docs/images/tilings.png")
    readme = ROOT / "README.md"
    readme.write_text(with_figures(filled(readme.read_text(), blocks(summary, listing, table))))
