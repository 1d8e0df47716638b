"""Turns a user's functions into ones that a core can run."""

import ast
import builtins
import copy
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from hwmodel.frontends.pypto.compiling.callees import is_foreign, is_library, unwrapped
from hwmodel.frontends.pypto.compiling.folding.calls import opened, variant_of
from hwmodel.frontends.pypto.compiling.folding.known import UNKNOWN
from hwmodel.frontends.pypto.compiling.folding.plan import INLINED, Call, Plan, Variant
from hwmodel.frontends.pypto.compiling.folding.statements import plan_of
from hwmodel.frontends.pypto.compiling.rewrite import RUNTIME, Outer, compiled
from hwmodel.frontends.pypto.compiling.source import Source, marked_source
from hwmodel.frontends.pypto.types.scalars import constexpr, larger, smaller

__all__ = ["Linker", "is_library"]


class Linker:
    """For one launch. `supplied` names are visible in the kernel and in every function that it calls."""

    builtins: Mapping[str, Any] = vars(builtins) | {"min": smaller, "max": larger, "constexpr": constexpr}

    def __init__(self, supplied: Mapping[str, Any]) -> None:
        self.supplied = supplied
        self._sources: dict[FunctionType, Source] = {}
        self._names: dict[Source, dict[str, Any]] = {}
        self._plans: dict[Variant, Plan] = {}
        self._walking: list[Source] = []
        self._linked: dict[Source | Variant, FunctionType] = {}
        self._marked: dict[Variant, Any] = {}

    def source_of(self, value: object, by_bare_name: bool = True) -> Source | None:
        """The source of a plain function of the user's, which the language inlines."""
        if not isinstance(value, FunctionType) or is_library(value.__module__) or RUNTIME in value.__globals__:
            return None
        is_plain_call = by_bare_name and value.__name__ != "<lambda>"
        if not is_plain_call and is_foreign(value):
            return None
        source = self._sources.get(value) or self._sources.setdefault(value, Source(value))
        return source if is_plain_call or source.can_be_rewritten else None

    def names(self, source: Source) -> Mapping[str, Any]:
        if source not in self._names:
            self._names[source] = source.names() | dict(self.supplied)
        return self._names[source]

    def plan(self, variant: Variant) -> Plan | None:
        """There is none for a recursive call before it is made, or for a function without source."""
        if variant not in self._plans:
            if variant.source in self._walking or not variant.source.can_be_rewritten:
                return None
            self._walking.append(variant.source)
            try:
                self._plans[variant] = plan_of(variant, self)
            finally:
                self._walking.pop()
        return self._plans[variant]

    def link(self, source: Source | Variant) -> FunctionType:
        if source not in self._linked:
            self._linked[source] = self._function(source if isinstance(source, Variant) else Variant(source))
        return self._linked[source]

    def _function(self, variant: Variant) -> FunctionType:
        source, original, plan = variant.source, variant.source.function, self.plan(variant) or Plan()
        code, helpers = compiled(source.tree, source.path, frozenset(plan.decisions.items()))
        names = {"__builtins__": self.builtins, "__name__": original.__module__, **self.names(source)}
        names |= {name: self._helper(variant, plan, *helper) for name, helper in helpers.items()}
        function = FunctionType(code, names, None, original.__defaults__)
        function.__kwdefaults__ = original.__kwdefaults__
        return function

    def _helper(self, variant: Variant, plan: Plan, node: ast.AST, decision: Hashable) -> Any:
        if decision == INLINED:
            return self._call_site(node, plan.calls.get(node, Call(None)), variant.place)
        if not isinstance(decision, Outer):
            return self.supplied[RUNTIME].helper(decision, node, plan)
        function = variant.source.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        return cells[decision.name] if decision.name in cells else _Global(function.__globals__, decision.name)

    def _call_site(self, node: ast.AST, call: Call, place: str | None) -> Callable[[Any], Any]:
        """It is given whatever is about to be called, and gives what to call in its place."""
        by_bare_name = isinstance(getattr(node, "func", node), ast.Name)
        latest: Any = None
        inlined: Any = None

        def site(callee: Any) -> Any:
            nonlocal latest, inlined
            if callee is not latest:
                latest, inlined = callee, self._inlined(callee, call, place, by_bare_name)
            return inlined

        return site

    def _inlined(self, callee: Any, call: Call, place: str | None, by_bare_name: bool) -> Any:
        found = unwrapped(callee)
        function, (expected, whole) = found.function, opened(call)
        marked = marked_source(function)
        source = marked or self.source_of(function, by_bare_name and function is callee)
        if source is None:
            return callee
        if expected is not function and call.arguments is not None:
            bound = tuple((name, UNKNOWN) for name in found.keywords)
            whole = Call((UNKNOWN,) * len(found.arguments) + call.arguments, bound + call.keywords)
        variant = variant_of(function, source, whole, place)
        if not marked:
            return found.through(self.link(variant))
        if variant not in self._marked:
            self._marked[variant] = copy.copy(function)
            self._marked[variant]._source = variant
        return found.through(self._marked[variant])


@dataclass
class _Global:
    """A module's variable, in the guise of a closure's cell."""

    module: dict[str, Any]
    name: str

    @property
    def cell_contents(self) -> Any:
        return self.module[self.name]

    @cell_contents.setter
    def cell_contents(self, value: Any) -> None:
        self.module[self.name] = value
