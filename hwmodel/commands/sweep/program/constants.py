"""The constants that a file assigns at top level, and running the file with other values for them."""

import ast
from collections.abc import Iterator, Mapping
from types import ModuleType

_VALUES = "__hwmodel_constants__"
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def top_level(node: ast.AST) -> Iterator[ast.stmt]:
    """The statements that may run when a file is imported, those under `if`, `try` and `with` included."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test) == "__name__ == '__main__'":
            child = ast.Module(child.orelse, [])
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, _SCOPES | ast.expr):
            yield from top_level(child)


def constant_names(tree: ast.Module) -> list[str]:
    return list(dict.fromkeys(name for statement in top_level(tree) for name in _assigned(statement)))


def imported_names(statement: ast.ImportFrom) -> list[str]:
    return [alias.asname or alias.name for alias in statement.names]


def run_with_constants(text: str, module: ModuleType, values: Mapping[str, object]) -> None:
    """Every statement keeps its line, so that kernels still find their source in the unchanged text."""
    tree = ast.parse(text)
    _Replacer(values).visit(tree)
    vars(module)[_VALUES] = values
    exec(compile(ast.fix_missing_locations(tree), str(module.__file__), "exec"), vars(module))


def _assigned(statement: ast.AST) -> list[str]:
    """`N = round_up(N)` derives from the constant, like `N += 1`, and so does not count."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    read = _names(statement.value, ast.Load)
    return [name for target in targets for name in _names(target, ast.Store) if name not in read]


def _names(tree: ast.AST, context: type[ast.expr_context]) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)]


class _Replacer(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        if isinstance(node, _SCOPES | ast.expr):
            return node
        is_import = isinstance(node, ast.ImportFrom)  # it may be tried before an assignment, or override one
        bound = imported_names(node) if isinstance(node, ast.ImportFrom) else _assigned(node)
        swept = [name for name in bound if name in self._values]
        if not swept:
            return self.generic_visit(node)
        # `M, N = 64, 128` still runs, for the sake of the name that is not swept.
        statements = [node] if is_import or len(swept) < len(_names(node, ast.Store)) else []
        for name in swept:
            assignment = ast.parse(f"{name} = {_VALUES}[{name!r}]").body[0]
            statements.append(ast.increment_lineno(assignment, getattr(node, "lineno", 1) - 1))
        return statements
