"""Finds, before a launch, which sides a kernel has: a section counts unless a constant condition rules it out."""

import ast
from collections import Counter
from typing import Any

from hwmodel.pypto.linker import BUILTINS, Linker
from hwmodel.pypto.source import FOLDED_FUNCTIONS, Source, local_names, runs_on_the_chip, section_of

_UNKNOWN = object()
_FUNCTIONS = {name: BUILTINS[name] for name in FOLDED_FUNCTIONS}


def sides(
    source: Source, linker: Linker, arguments: dict[str, Any] | None = None, callers: tuple[Source, ...] = ()
) -> set[str]:
    """`arguments` are those whose values are constant."""
    walk = _Walk(source, linker, arguments or {}, (*callers, source))
    walk.statements(source.tree.body)
    return walk.found


class _Walk:
    def __init__(self, source: Source, linker: Linker, arguments: dict[str, Any], callers: tuple[Source, ...]) -> None:
        self.found: set[str] = set()
        self._linker = linker
        self._callers = callers
        self._bindings = Counter(local_names(source.tree))
        outer = source.names() | dict(linker.supplied)
        self._constants = {name: value for name, value in outer.items() if name not in self._bindings}
        self._constants |= {name: value for name, value in arguments.items() if self._bindings[name] == 1}

    def statements(self, statements: list[ast.stmt]) -> bool:
        """Walk them, and say whether they are certain to return."""
        for statement in statements:
            if isinstance(statement, ast.If) and (condition := self._fold(statement.test)) is not _UNKNOWN:
                if self.statements(statement.body if condition else statement.orelse):
                    return True
                continue
            self._visit(statement)
            if isinstance(statement, ast.Return):
                return True
        return False

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.With) and (side := section_of(node)):
            self.found.add(side)
            return  # sections do not nest
        if isinstance(node, ast.Call):
            self._enter(node)
        if isinstance(node, ast.Assign) and self._bindings[name := getattr(node.targets[0], "id", "")] == 1:
            self._constants.update(self._known({name: node.value}))
        for _, part in ast.iter_fields(node):
            parts = part if isinstance(part, list) else [part]
            if parts and isinstance(parts[0], ast.stmt):
                self.statements(parts)
                continue
            for child in parts:
                if isinstance(child, ast.AST):
                    self._visit(child)

    def _enter(self, call: ast.Call) -> None:
        callee = self._linker.source_of(self._constants.get(getattr(call.func, "id", "")))
        if callee and callee not in self._callers:
            given = dict(zip((argument.arg for argument in callee.tree.args.args), call.args, strict=False))
            given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
            self.found |= sides(callee, self._linker, self._known(given), self._callers)

    def _known(self, expressions: dict[str, ast.expr]) -> dict[str, Any]:
        return {name: value for name, node in expressions.items() if (value := self._fold(node)) is not _UNKNOWN}

    def _fold(self, node: ast.expr) -> Any:
        if any(map(runs_on_the_chip, ast.walk(node))):
            return _UNKNOWN
        try:
            return eval(
                compile(ast.Expression(node), "<constant>", "eval"), {"__builtins__": _FUNCTIONS}, self._constants
            )
        except Exception:  # it uses a run-time name, or is faulty, which the run will report with its line
            return _UNKNOWN
