"""A user's function as the language sees it: its syntax tree, and the outer names that it had when decorated."""

import ast
import contextlib
import linecache
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from types import CodeType, FunctionType
from typing import Any

from hwmodel.findings import Fault, file_name

FOLDED_FUNCTIONS = ("constexpr", "min", "max", "abs", "len", "int", "float", "round")


class Source:
    def __init__(self, function: FunctionType, builtins: Mapping[str, Any] = {}) -> None:
        """`builtins` take the place of Python's own."""
        self.function = function
        self._builtins = builtins
        self.path = function.__code__.co_filename
        linecache.checkcache(self.path)
        self.text = "".join(linecache.getlines(self.path, function.__globals__))
        # Functions are looked up afresh at each launch, so that redefining one in a notebook takes effect.
        self._captured = {name: value for name, value in self._outer_names().items() if not callable(value)}

    @property
    def line(self) -> str:
        return self.line_of(self.tree)

    def line_of(self, node: ast.stmt | ast.expr) -> str:
        return f"{file_name(self.path)}:{node.lineno}"

    @cached_property
    def tree(self) -> ast.FunctionDef:
        code = self.function.__code__
        tree = _definitions(self.text, file_name(self.path)).get((code.co_name, code.co_firstlineno))
        if tree is None:
            raise Fault(
                f"the source of {code.co_name} cannot be read from {self.path}: define it in a file or a notebook cell"
            )
        return tree

    def names(self) -> dict[str, Any]:
        """The outer names that the body uses, with their values."""
        return {**self._builtins, **self._outer_names(), **self._captured}

    def _outer_names(self) -> dict[str, Any]:
        function = self.function
        names = {name: function.__globals__[name] for name in _used(function.__code__) if name in function.__globals__}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # not assigned yet
                names[name] = cell.cell_contents
        return names


def _used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used(constant)


@lru_cache(maxsize=32)
def syntax_tree(text: str, name: str = "") -> ast.Module:
    """A cell that is run again has a new name, so it gets a new tree, and new code whose lines have that name."""
    return ast.parse(text, name)


@lru_cache(maxsize=32)
def _definitions(text: str, name: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """By name and first line, which is that of the first decorator."""
    return {
        (node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])): node
        for node in ast.walk(syntax_tree(text, name))
        if isinstance(node, ast.FunctionDef)
    }


def local_names(tree: ast.FunctionDef) -> list[str]:
    """The parameters and assigned names, each once for every place that binds it."""
    bound = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return bound + parameter_names(tree)


def parameter_names(tree: ast.FunctionDef) -> list[str]:
    return [node.arg for node in ast.walk(tree.args) if isinstance(node, ast.arg)]


def called_name(node: ast.AST) -> str | None:
    """`f` for the calls f(...) and x.f(...)."""
    return getattr(node.func, "attr", getattr(node.func, "id", None)) if isinstance(node, ast.Call) else None


def runs_on_the_chip(node: ast.AST) -> bool:
    """Whether it is a call whose result is no constant, even if its arguments are."""
    if not isinstance(node, ast.Call) or called_name(node) in FOLDED_FUNCTIONS:
        return False
    return getattr(getattr(node.func, "value", None), "id", None) != "math"


def section_of(node: ast.With) -> str | None:
    """ "cube" or "vector", if the statement opens a section."""
    name = called_name(node.items[0].context_expr) if len(node.items) == 1 else None
    return {"section_cube": "cube", "section_vector": "vector"}.get(name or "")
