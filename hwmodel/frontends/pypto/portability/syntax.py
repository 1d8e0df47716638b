"""Facts about syntax trees. They are kept, since a function is read again at each call and for each side."""

import ast
from functools import lru_cache
from types import CodeType

_kept = lru_cache(maxsize=4096)


@_kept
def parts(node: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(node))


@_kept
def bound_names(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in parts(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))


@_kept
def free_names(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in parts(node) if isinstance(part, ast.Name)) - bound_names(node)


@_kept
def assigned_names(node: ast.AST) -> frozenset[str]:
    """The variables of loops are not among them."""
    assignments = [part for part in parts(node) if isinstance(part, ast.Assign | ast.AugAssign | ast.AnnAssign)]
    return frozenset().union(*map(bound_names, assignments))


@_kept
def ends_in_its_only_return(function: ast.FunctionDef) -> bool:
    return [part for part in parts(function) if isinstance(part, ast.Return)] == function.body[-1:]


@_kept
def compiled(node: ast.expr) -> CodeType:
    return compile(ast.Expression(node), "<constant>", "eval")


def spelling(node: ast.expr) -> tuple[str, list[str]]:
    """`a.b.c` as "a" and ["b", "c"]. The first is empty unless the chain starts with a name."""
    if isinstance(node, ast.Attribute):
        root, path = spelling(node.value)
        return root, [*path, node.attr]
    return getattr(node, "id", ""), []


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text if len(text) <= 50 else text[:47] + '...'}`"
