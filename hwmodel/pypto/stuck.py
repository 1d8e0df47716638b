"""Spots a `while` loop whose counter was forgotten, which would take minutes to reach the limit on steps."""

import ast

from hwmodel.findings import Fault
from hwmodel.pypto.source import called_name

_WAYS_OUT = ast.Break | ast.Return | ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom


def unchanged_names(loop: ast.While, function: ast.FunctionDef) -> list[str]:
    """The names that decide the loop's condition, if nothing can change them or leave the loop. Otherwise none."""
    if not _is_plain(loop.test) or any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(function)):
        return []
    used = [node for node in ast.walk(loop.test) if isinstance(node, ast.Name)]
    names = {node.id for node in used}
    for node in ast.walk(loop):
        assigns = isinstance(node, ast.Name) and node.id in names and not isinstance(node.ctx, ast.Load)
        if assigns or isinstance(node, _WAYS_OUT | ast.Match) or called_name(node) == "trap":
            return []
    shaped = [node.value for node in ast.walk(loop.test) if isinstance(node, ast.Attribute)]
    return sorted({node.id for node in used if node not in shaped})


def _is_plain(node: ast.expr) -> bool:
    """Arithmetic on names, constants and shapes."""
    match node:
        case ast.Name() | ast.Constant() | ast.Subscript(ast.Attribute(ast.Name(), "shape"), ast.Constant()):
            return True
        case ast.Compare() | ast.BinOp() | ast.UnaryOp():
            return all(_is_plain(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return False


def stuck(**values: object) -> None:
    """Called inside such a loop. Only a number is certain to stay as it is: a list, say, can change in place."""
    if all(isinstance(value, int | float) for value in values.values()):
        stay = " or ".join(f"{name} (which is {value})" for name, value in values.items())
        raise Fault(f"this loop never ends: it has no break, and nothing in it changes {stay}", "deadlock")
