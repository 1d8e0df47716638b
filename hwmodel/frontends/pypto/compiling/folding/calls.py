"""The walk over calls: of the language's operations, of the user's functions, and of Python's own."""

import ast
import inspect
import math
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from hwmodel.base.dtypes import DType
from hwmodel.frontends.pypto.compiling.callees import unwrapped
from hwmodel.frontends.pypto.compiling.folding import rules
from hwmodel.frontends.pypto.compiling.folding.expressions import Expressions, evaluated
from hwmodel.frontends.pypto.compiling.folding.known import (
    UNKNOWN,
    Constant,
    Data,
    Items,
    Known,
    Partial,
    Variable,
    as_items,
    as_scalar,
    declared,
    is_constant,
    parts,
)
from hwmodel.frontends.pypto.compiling.folding.merging import at_run_time
from hwmodel.frontends.pypto.compiling.folding.operations import by_name, operation_name, result_of, type_to_tell
from hwmodel.frontends.pypto.compiling.folding.parameters import bound
from hwmodel.frontends.pypto.compiling.folding.plan import (
    HOST,
    INLINED,
    PLAIN,
    Call,
    FieldTypes,
    Label,
    Plan,
    Read,
    Variant,
)
from hwmodel.frontends.pypto.compiling.source import Source, marked_source

_PURE = (abs, all, any, bool, divmod, float, int, isinstance, len, list, pow, range, round, sorted, sum, tuple, type)
_PAIRING = (enumerate, reversed, zip)


class Program(Protocol):
    """The functions of one launch."""

    builtins: Mapping[str, Any]
    supplied: Mapping[str, Any]

    def names(self, source: Source) -> Mapping[str, Any]: ...
    def source_of(self, value: object, by_bare_name: bool = True) -> Source | None: ...
    def plan(self, variant: Variant) -> Plan | None: ...


@dataclass(frozen=True)
class Nested(Known):
    """A function that is defined inside the one being walked. It is rewritten with that one."""

    node: ast.FunctionDef | ast.Lambda
    owner: Source


def opened(call: Call) -> tuple[Any, Call]:
    """The function behind the callee, if that is known, and its call with any bound arguments."""
    callee = call.callee
    if isinstance(callee, Constant) and (inner := unwrapped(callee.value)).function is not callee.value:
        keywords = tuple((name, Constant(value)) for name, value in inner.keywords.items())
        callee = Partial(Constant(inner.function), tuple(map(Constant, inner.arguments)), keywords)
    if not isinstance(callee, Partial):
        return getattr(callee, "value", None), call
    arguments = None if call.arguments is None else callee.arguments + call.arguments
    return opened(Call(arguments, callee.keywords + call.keywords, callee.function))


def is_simt(function: object) -> bool:
    return hasattr(function, "_source") and hasattr(function, "_max_threads")


def variant_of(function: Any, source: Source, call: Call, place: str | None) -> Variant:
    """`function` is a plain one, a vector function or a SIMT function."""
    if function is not source.function:
        place = "vector" if is_simt(function) else "registers"
    if call.arguments is None:
        return Variant(source, (), place)
    defaults = {name: Constant(value) for name, value in source.defaults.items()}
    given = bound(source.tree.args, call.arguments, dict(call.keywords), defaults)
    if is_simt(function):  # it is really called, so its parameters are variables
        annotations = inspect.get_annotations(source.function)
        for name, value in given.items():
            is_typed = isinstance(annotations.get(name), DType)
            given[name] = declared(annotations[name]) if is_typed else at_run_time(value, any_value=True)
    return Variant(source, tuple(given.items()), place)


class Calls(Expressions):
    def __init__(self, variant: Variant, program: Program) -> None:
        super().__init__(variant.source, program.names(variant.source), program.builtins)
        self.place = variant.place
        self._program = program

    def enter(self, function: Nested, call: Call) -> Known:
        raise NotImplementedError

    def _Lambda(self, node: ast.Lambda) -> Known:
        return Nested(node, self.source)

    def _Call(self, node: ast.Call) -> Known:
        callee = self.of(node.func)
        call = self._arguments(node, callee)
        if original := getattr(node, "stands_for", None):  # an argument that pl.pipeline hands to a later beat
            self.plan.decide(node, PLAIN)
            return known if is_constant(known := self.of(original)) else at_run_time(known, any_value=True)
        if isinstance(callee, Data):  # a tile group's method
            self.plan.decide(node, PLAIN)
            self.plan.effects.add("pl.make_tile_group")
            return callee
        function, whole = opened(call)
        if isinstance(whole.callee, Nested) and whole.callee.owner is self.source:
            self.plan.decide(node, PLAIN)
            return self.enter(whole.callee, whole)
        name = operation_name(function)
        if name == "pl.simt.launch":
            return self._launch(node, whole)
        if name and whole.arguments is not None:
            return self._operation(node, name, function, whole, is_direct=whole is call)
        source = marked_source(function) or self._program.source_of(function, isinstance(node.func, ast.Name))
        if source and self.in_comprehension and (value := self._in_python(function, source, whole)):
            self.plan.decide(node, PLAIN)
            return value
        if source or not isinstance(whole.callee, Constant):
            if is_simt(function) and isinstance(node.func, ast.Subscript):
                self.plan.decide(node, PLAIN)
                self._inline(node.func.value, call, "passed")
            else:
                self._inline(node, call)
            return self._inlined(node, function, source, whole)
        self.plan.decide(node, PLAIN)
        return self._python(node, function, whole)

    def _Attribute(self, node: ast.Attribute) -> Known:
        if node.attr not in ("next", "current", "previous"):
            return super()._Attribute(node)
        group = self.of(node.value)
        return replace(group, kind="tile") if isinstance(group, Data) else UNKNOWN

    def _arguments(self, node: ast.Call, callee: Known) -> Call:
        arguments, keywords = self.sequence(node.args), []
        for keyword in node.keywords:
            value = self.of(keyword.value)
            if keyword.arg:
                keywords.append((keyword.arg, value))
            elif isinstance(value, Constant) and isinstance(value.value, dict):
                keywords += [(name, Constant(each)) for name, each in value.value.items()]
            else:
                arguments = None
        return Call(arguments, tuple(keywords), callee)

    def _in_python(self, function: Any, source: Source, call: Call) -> Known | None:
        """The vendor leaves a comprehension over constants to Python, with the helpers that it calls."""
        if call.arguments is None or not is_constant(Items((*call.arguments, *dict(call.keywords).values()))):
            return None
        plan = self._program.plan(variant_of(function, source, call, self.place))
        if plan is None or plan.effects or plan.sections or function is not source.function:
            return None
        return plan.result if is_constant(plan.result) else UNKNOWN

    def _inline(self, node: ast.expr, call: Call, role: str = "") -> None:
        self.plan.decide(node, INLINED, role)
        if self.plan.calls.setdefault(node, call) != call:
            self.plan.calls[node] = Call(None)

    def _operation(self, node: ast.Call, name: str, function: Any, call: Call, is_direct: bool) -> Known:
        assert call.arguments is not None
        if name in ("pl.min", "pl.max") and len(node.args) == len(call.arguments) == 2 and is_direct:
            return self.operate(node, name.removeprefix("pl."), *call.arguments)
        self.plan.decide(node, PLAIN)
        if name in ("pl.min", "pl.max"):
            return evaluated(function, *call.arguments)
        self.plan.effects.add(name)
        keywords = dict(call.keywords)
        given = by_name(function, call.arguments, keywords)
        self.note(node, rules.of_call(name, call.arguments, given))
        self._label(node, name, call)
        if name == "pl.range":
            return Partial(Constant(function), call.arguments)
        result = result_of(name, given, keywords)
        if name in ("pl.struct", "pl.struct_array"):
            fields = {field: as_scalar(next(parts(value), UNKNOWN)) for field, value in keywords.items()}
            narrow = tuple((field, each.dtype) for field, each in fields.items() if each and each.dtype.bits < 64)
            self.plan.decide(node, FieldTypes(narrow) if narrow else None, "result")
        return result

    def _label(self, node: ast.Call, name: str, call: Call) -> None:
        operands = [(each.value, each.arg, dict(call.keywords).get(each.arg or "", UNKNOWN)) for each in node.keywords]
        if call.arguments and len(call.arguments) == len(node.args):
            operands += [(operand, None, known) for operand, known in zip(node.args, call.arguments, strict=True)]
        for operand, keyword, known in operands:
            if (dtype := type_to_tell(name, keyword, known)) and not isinstance(operand, ast.Starred):
                self.plan.decide(operand, Label(dtype), "passed")

    def _launch(self, node: ast.Call, call: Call) -> Known:
        self.plan.decide(node, PLAIN)
        arguments = as_items(dict(call.keywords).get("args", UNKNOWN))
        if call.arguments and is_simt(function := getattr(call.arguments[0], "value", None)):
            launch = Call(arguments.values if arguments else None, (), call.arguments[0])
            self._inline(node.args[0], launch, "passed")
            self._inlined(node, function, function._source, launch)  # type: ignore[union-attr]
        return UNKNOWN

    def _inlined(self, node: ast.Call, function: Any, source: Source | None, call: Call) -> Known:
        plan = self._program.plan(variant_of(function, source, call, self.place)) if source else None
        if source is None or function is not source.function or plan is None:
            self.plan.effects.add(HOST if plan is None else "vector function")
        if plan is None or plan.changed_arguments:
            self._forget_lists(node)
        if plan is None:
            return UNKNOWN
        self.plan.notes |= plan.notes
        self.plan.sections |= plan.sections
        self.plan.effects |= plan.effects
        if is_simt(function):
            self.note(node, rules.of_printed(Items(call.arguments or ())))
            return at_run_time(plan.result, any_value=True)
        if isinstance(node.func, ast.Name):
            self._hide(plan.outer_reads)
        return plan.result

    def _hide(self, reads: Mapping[tuple[str, str], Read]) -> None:
        function = self.source.function
        own = ChainMap(dict(self._program.names(self.source)), function.__globals__)
        for (name, line), read in reads.items():
            self.plan.outer_reads[name, line] = Read(read.value, own[name], function.__name__) if name in own else read

    def _forget_lists(self, node: ast.Call) -> None:
        """What is handed to code that may change it."""
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            if isinstance(argument, ast.Name) and argument.id in self.source.scope.lists:
                self.unfollowed.add(argument.id)

    def _python(self, node: ast.Call, function: Any, call: Call) -> Known:
        arguments, keywords = call.arguments, dict(call.keywords)
        if function is partial and arguments:
            return Partial(arguments[0], arguments[1:], call.keywords)
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            self._pass_on(argument)
        is_pure = any(function is each for each in _PURE + _PAIRING) or getattr(function, "__self__", None) is math
        is_pure = is_pure or isinstance(getattr(function, "__self__", None), DType | int | float | str)
        if not is_pure:
            self.plan.effects.add("print" if function is print else HOST)
            return UNKNOWN
        if arguments is None:
            return UNKNOWN
        items = [as_items(each) for each in arguments]
        if function in (len, list, tuple, *_PAIRING) and items and all(each and not each.is_struct for each in items):
            result = function(*(each.values for each in items if each))
            return Constant(result) if function is len else Items(tuple(map(_wrapped, result)))
        if function is abs and arguments and isinstance(value := arguments[0], Variable):
            return replace(value, low=0, high=max(value.high, -value.low))
        if function in (isinstance, type, *_PAIRING) and not all(isinstance(each, Constant) for each in arguments):
            return UNKNOWN
        is_foldable = all(map(is_constant, arguments)) and function not in _PAIRING
        return evaluated(function, *arguments, **keywords) if is_foldable else UNKNOWN

    def _pass_on(self, argument: ast.expr) -> None:
        """A function of the user's that a library is to call, as `map` does."""
        root = argument
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and isinstance(known := self.of(argument), Constant | Partial):
            function, _ = opened(Call(None, (), known))
            if self._program.source_of(function, root is argument):
                self._inline(argument, Call(None), "passed")


def _wrapped(value: object) -> Known:
    if isinstance(value, tuple):
        return Items(tuple(map(_wrapped, value)))
    return value if isinstance(value, Known) else Constant(value)
