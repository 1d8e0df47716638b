"""A user's function as the language sees it: its syntax tree, and the outer names that it had when decorated."""

import ast
import contextlib
import linecache
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from types import CodeType, FunctionType
from typing import Any

from hwmodel.base.findings import Fault, file_name

_FUNCTIONS = ast.FunctionDef | ast.Lambda
_CHANGING_METHODS = ("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update", "setdefault")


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
        if code.co_name == "<lambda>":
            tree = _lambda(self.text, file_name(self.path), code)
        else:
            tree = _definitions(self.text, file_name(self.path)).get((code.co_name, code.co_firstlineno))
        if tree is None:
            raise Fault(
                f"the source of {code.co_name} cannot be read from {self.path}: define it in a file or a notebook cell"
            )
        return tree

    @cached_property
    def can_be_rewritten(self) -> bool:
        """Not without its text, nor with private names, which Python mangles only inside their class."""
        try:
            self.tree  # noqa: B018
        except (Fault, SyntaxError):
            return False
        return not any(re.match(r"_[^_]\w*?__\w*[^_]$", name) for name in _used(self.function.__code__))

    @property
    def scope(self) -> "Scope":
        return scope_of(self.tree)

    @property
    def defaults(self) -> dict[str, Any]:
        code, values = self.function.__code__, self.function.__defaults__ or ()
        names = reversed(code.co_varnames[: code.co_argcount])
        return dict(zip(names, reversed(values), strict=False)) | (self.function.__kwdefaults__ or {})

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


class Scope:
    """How a function uses its names."""

    def __init__(self, tree: ast.FunctionDef) -> None:
        nodes = list(ast.walk(tree))
        self.local = assigned_names(tree)
        declarations = [node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
        self.shared = frozenset(name for node in declarations for name in node.names)
        self.changed = {name for node in nodes if (name := _changed_in_place(node))}
        self.lists = {
            name
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.List | ast.ListComp)
            for name in assigned_names(node)
        }
        self.returns = {
            function: [node for node in own_nodes(function) if isinstance(node, ast.Return)]
            for function in nodes
            if isinstance(function, ast.FunctionDef)
        }
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        loads = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        self._passed_on = {node.id for node in loads if node not in called}
        self._named = {node.value: assigned_names(node) for node in nodes if isinstance(node, ast.Assign)}
        self._called = called

    def is_only_called(self, function: ast.FunctionDef | ast.Lambda) -> bool:
        names = {function.name} if isinstance(function, ast.FunctionDef) else self._named.get(function)
        return function in self._called or bool(names and not names & self._passed_on)


scope_of = lru_cache(maxsize=1024)(Scope)


def marked_source(function: object) -> Source | None:
    """That of a vector function or a SIMT function, but not of a kernel."""
    source = getattr(function, "__dict__", {}).get("_source")
    return source if isinstance(source, Source) and not hasattr(function, "_specialisation") else None


def _changed_in_place(node: ast.AST) -> str | None:
    is_stored = isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
    if not (is_stored or (isinstance(node, ast.Attribute) and node.attr in _CHANGING_METHODS)):
        return None
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", None)


_SCOPES = _FUNCTIONS | ast.comprehension


def own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """It and all below it, but not the insides of the functions and comprehensions there."""
    unseen = [root]
    while unseen:
        yield (node := unseen.pop())
        if node is root or not isinstance(node, _SCOPES):
            unseen += reversed([*ast.iter_child_nodes(node)])


@lru_cache(maxsize=8192)
def assigned_names(root: ast.AST) -> frozenset[str]:
    names = set()
    for node in own_nodes(root):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif node is not root and isinstance(name := getattr(node, "name", None), str):
            names.add(name)
    return frozenset(names)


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


@lru_cache(maxsize=256)
def _lambda(text: str, name: str, code: CodeType) -> ast.FunctionDef | None:
    """As a function. Of several on one line, it is the innermost that holds all the code."""
    spans = [((line, start), (last, end)) for line, last, start, end in code.co_positions() if start or end]
    candidates = [
        node
        for node in ast.walk(syntax_tree(text, name))
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno and all(_holds(node, *s) for s in spans)
    ]
    if not candidates or not spans:
        return None
    node = candidates[-1]
    body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(ast.FunctionDef(code.co_name, node.args, body, []), node)


def _holds(function: ast.Lambda, start: Any, end: Any) -> bool:
    body = function.body
    return (body.lineno, body.col_offset) <= start and end <= (body.end_lineno, body.end_col_offset)


def local_names(tree: ast.FunctionDef) -> list[str]:
    """The parameters and assigned names, each once for every place that binds it."""
    bound = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return bound + parameter_names(tree)


def parameter_names(tree: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [node.arg for node in ast.walk(tree.args) if isinstance(node, ast.arg)]


def called_name(node: ast.AST) -> str | None:
    """`f` for the calls f(...) and x.f(...)."""
    return getattr(node.func, "attr", getattr(node.func, "id", None)) if isinstance(node, ast.Call) else None


def section_of(node: ast.With) -> str | None:
    """ "cube" or "vector", if the statement opens a section."""
    name = called_name(node.items[0].context_expr) if len(node.items) == 1 else None
    return {"section_cube": "cube", "section_vector": "vector"}.get(name or "")
