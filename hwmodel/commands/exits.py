"""Tells a program that leaves early from one that ends in `sys.exit(main())`."""

import ast
import linecache
from collections.abc import Iterable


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
