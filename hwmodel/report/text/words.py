"""Numbers, names and tables as plain text."""

import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import PureWindowsPath


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{size / scale:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:,.0f} B"


def short_lines(lines: Iterable[str]) -> dict[str, str]:
    """Each `path:line` without its folders, unless two files would then look alike."""
    paths = {line: line.rpartition(":")[0] for line in lines}
    names = {path: PureWindowsPath(path).name for path in paths.values()}  # splits at either kind of slash
    if len(set(names.values())) < len(names):
        return {line: line for line in paths}
    return {line: names[path] + line.removeprefix(path) for line, path in paths.items()}


def table(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Indented lines, with the columns in `left` aligned left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if number in left else str.rjust for number in range(len(widths))]
    cells = ([pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)] for row in rows)
    return [f"  {'  '.join(row)}".rstrip() for row in cells]


def printable(text: str) -> str:
    """With any character that stdout cannot encode escaped."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
