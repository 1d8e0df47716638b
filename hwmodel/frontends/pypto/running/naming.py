"""The name under which a kernel's author knows what a statement makes."""

import ast
import itertools
import linecache
import re
import sys
from contextlib import suppress
from types import FrameType

from hwmodel.frontends.pypto.running.context import PACKAGE_DIRECTORY

_ASSIGNMENT = re.compile(r"\s*(\w+)\s*(:[^=]+)?=[^=]")


def assigned_name() -> str:
    """What the running statement assigns to, or the caller's if it is a `return`. Nothing if there is no such name."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if not frame.f_code.co_filename.startswith(PACKAGE_DIRECTORY):
            statement = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
            if not statement.lstrip().startswith("return "):
                assignment = _ASSIGNMENT.match(statement)
                return assignment[1] if assignment else _one_of_several(statement, frame)
        frame = frame.f_back
    return ""


def _one_of_several(statement: str, frame: FrameType) -> str:
    """In `a, b = f(), g()`, the name for the call that is running."""
    _, _, _, end = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    indent = len(statement) - len(statement.lstrip())
    with suppress(SyntaxError):  # the line is only part of a statement
        match ast.parse(statement.strip()).body:
            case [ast.Assign([ast.Tuple(names)], ast.Tuple(values))] if end and len(names) == len(values):
                for name, value in zip(names, values, strict=True):
                    if end <= indent + (value.end_col_offset or 0):
                        return ast.unparse(name)
    return ""
