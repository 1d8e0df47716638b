"""How a program has left: with a failure, early, or by ending in `sys.exit(main())`."""

import ast
import linecache
import signal
from collections.abc import Iterable


class MainFailed(Exception):
    """An Ascend C program has ended with a status other than 0. A negative one is a signal."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the program {how_it_ended(status)}")
        self.status = status


def how_it_ended(exit_code: int) -> str:
    if exit_code < 0:
        return f"was killed by signal {-exit_code} ({signal.strsignal(-exit_code)})"
    return f"exited with status {exit_code}"


def leaves_early(places: Iterable[tuple[str, int]]) -> bool:
    """Whether a statement could still have followed any of the `(path, line)`s that were running."""
    return not all(_is_last(ast.parse("".join(linecache.getlines(path))), line) for path, line in places)


def _is_last(node: ast.AST, line: int, so_far: bool = True) -> bool:
    """In its function, or else in its module."""
    for field, block in ast.iter_fields(node):
        for child in block if isinstance(block, list) else ():
            if isinstance(child, ast.stmt | ast.ExceptHandler) and child.lineno <= line <= (child.end_lineno or 0):
                repeats = isinstance(node, ast.For | ast.While) and field == "body"
                ends_its_block = child is block[-1] or field == "handlers"
                return _is_last(
                    child, line, (so_far or isinstance(node, ast.FunctionDef)) and ends_its_block and not repeats
                )
    return so_far
