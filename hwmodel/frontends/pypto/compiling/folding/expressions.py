"""The walk over expressions, apart from calls."""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

from hwmodel.base.dtypes import BOOL
from hwmodel.frontends.pypto.compiling.folding import promotion, rules
from hwmodel.frontends.pypto.compiling.folding.known import (
    UNBOUND,
    UNKNOWN,
    Clash,
    Constant,
    Data,
    Items,
    Known,
    Variable,
    as_items,
    as_scalar,
    declared,
    is_constant,
    value_of,
    varies,
)
from hwmodel.frontends.pypto.compiling.folding.merging import (
    at_run_time,
    described,
    either,
    merged,
    needs_conversion,
    one_of,
)
from hwmodel.frontends.pypto.compiling.folding.operations import attribute, element_of
from hwmodel.frontends.pypto.compiling.folding.plan import HOST, PLAIN, Conversion, Note, Plan, Read
from hwmodel.frontends.pypto.compiling.source import Source, parameter_names

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Is: "is_",
    ast.IsNot: "is_not",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Not: "not_",
}
_TRUTH = declared(BOOL)
_MOST_UNROLLED = 64


def evaluated(function: Callable[..., Any], *operands: Known, **keywords: Known) -> Known:
    try:
        return Constant(function(*map(value_of, operands), **{key: value_of(each) for key, each in keywords.items()}))
    except Exception:  # an operand is not constant, or it is faulty, which the run will report with its line
        return UNKNOWN


def truth_of(known: Known) -> bool | None:
    if isinstance(known, Items) and not known.is_struct:
        return bool(known.values)
    return getattr(evaluated(bool, known), "value", None)


def _is_the_hosts(known: Known) -> bool:
    """A list or another Python object, whose changes are not followed."""
    if isinstance(known, Constant):
        return not isinstance(known.value, ModuleType)
    return isinstance(known, Items) and not known.names and not known.is_struct


class Expressions:
    def __init__(self, source: Source, outer: Mapping[str, Any], builtins: Mapping[str, Any]) -> None:
        self.plan = Plan()
        self.source = source
        self.names: dict[str, Known] = dict.fromkeys(source.scope.local, UNBOUND) | dict.fromkeys(
            parameter_names(source.tree), UNKNOWN
        )
        self.unfollowed = set(source.scope.shared)
        self.in_comprehension = False
        self._outer = outer
        self._builtins = builtins

    def note(self, node: Any, messages: Iterable[str]) -> None:
        for message in messages:
            self.plan.notes[Note(self.source.line_of(node), message)] = None

    def of(self, node: ast.AST) -> Known:
        if walk := getattr(self, f"_{type(node).__name__}", None):
            return walk(node)
        for child in ast.iter_child_nodes(node):
            self.of(child)
        if isinstance(node, ast.Yield | ast.YieldFrom):
            self.plan.effects.add(HOST)
        return UNKNOWN

    def bind(self, target: ast.AST, value: Known) -> None:
        raise NotImplementedError

    def _Constant(self, node: ast.Constant) -> Known:
        return Constant(node.value)

    def _Name(self, node: ast.Name) -> Known:
        name = node.id
        if name in self.unfollowed:
            return UNKNOWN
        if name in self.names:
            known = UNKNOWN if self.names[name] is UNBOUND else self.names[name]
            if isinstance(known, Clash):
                self.note(node, [rules.of_clash(name, known)])
                known = self.names[name] = UNKNOWN
        elif name in self._outer:
            self.plan.outer_reads[name, self.source.line_of(node)] = Read(self._outer[name], self._outer[name])
            known = Constant(self._outer[name])
        else:
            known = Constant(self._builtins[name]) if name in self._builtins else UNKNOWN
        if name in self.source.scope.changed and _is_the_hosts(known):
            self.plan.changed_arguments.add(name)
            self.plan.effects.add(HOST)
            return UNKNOWN
        return known

    def _NamedExpr(self, node: ast.NamedExpr) -> Known:
        self.unfollowed.add(node.target.id)
        return self.of(node.value)

    def _Attribute(self, node: ast.Attribute) -> Known:
        return attribute(self.of(node.value), node.attr)

    def sequence(self, nodes: Iterable[ast.expr]) -> tuple[Known, ...] | None:
        """With starred items spread out, if their number is known."""
        values: list[Known] = []
        is_whole = True
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.of(node))
            elif (items := as_items(self.of(node.value))) and not items.is_struct:
                values += items.values
            else:
                is_whole = False
        return tuple(values) if is_whole else None

    def _Tuple(self, node: ast.Tuple | ast.List) -> Known:
        return UNKNOWN if (values := self.sequence(node.elts)) is None else Items(values)

    _List = _Tuple

    def _Slice(self, node: ast.Slice) -> Known:
        bounds = [self.of(part) if part else Constant(None) for part in (node.lower, node.upper, node.step)]
        return evaluated(slice, *bounds)

    def _Subscript(self, node: ast.Subscript) -> Known:
        container, index = self.of(node.value), self.of(node.slice)
        if isinstance(container, Data):
            indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            if any(isinstance(part, ast.Slice) for part in indices):
                return container
            return replace(container, kind="tile") if container.kind == "tile group" else element_of(container)
        if isinstance(container, Constant) and hasattr(container.value, "_source"):
            return container  # a SIMT function with its threads
        if isinstance(container, Constant) and is_constant(index):
            return evaluated(operator.getitem, container, index)
        items = as_items(container)
        if items is None:
            return UNKNOWN
        if items.is_struct:
            return UNKNOWN if items.names else items.values[0]
        if isinstance(index, Constant):
            part = getattr(evaluated(items.values.__getitem__, index), "value", UNKNOWN)
            return Items(part) if isinstance(part, tuple) else part
        if not varies(index):
            return either(items.values)
        self.note(node, rules.of_printed(items))
        return one_of(items.values)

    def _BinOp(self, node: ast.BinOp) -> Known:
        return self.operate(node, OPERATORS[type(node.op)], self.of(node.left), self.of(node.right))

    def operate(self, node: ast.AST, name: str, left: Known, right: Known) -> Known:
        a, b = as_scalar(left), as_scalar(right)
        if is_constant(left) and is_constant(right):
            self.plan.decide(node, PLAIN)
            result = evaluated({"min": min, "max": max}.get(name) or getattr(operator, name), left, right)
            if a and b and isinstance(result, Constant) and name not in promotion.COMPARISONS:
                dtype = promotion.promoted(a.dtype, b.dtype)
                if result.dtype and result.dtype.is_float == dtype.is_float:
                    return Constant(result.value, dtype)
            return result
        if isinstance(left, Data):
            self.plan.decide(node, PLAIN)
            return left if name == "add" else UNKNOWN
        if not (a and b) or name in ("pow", "matmul"):
            self.plan.decide(node, None)
            return _TRUTH if name in promotion.COMPARISONS and (varies(left) or varies(right)) else UNKNOWN
        decision, variable = promotion.binary(name, a, b)
        self.plan.decide(node, decision)
        if a.dtype.is_float or b.dtype.is_float:
            self.note(node, [*rules.of_printed(Items((left, right))), *rules.of_float_operator(name)])
        return variable or UNKNOWN

    def _UnaryOp(self, node: ast.UnaryOp) -> Known:
        name, operand = OPERATORS[type(node.op)], self.of(node.operand)
        if name == "not_":
            return Constant(not truth) if (truth := truth_of(operand)) is not None else self._undecided([operand])
        if isinstance(operand, Constant):
            result = evaluated(getattr(operator, name), operand)
            return (
                Constant(result.value, operand.dtype)
                if isinstance(result, Constant) and operand.dtype is not BOOL
                else result
            )
        if not isinstance(operand, Variable) or name == "pos":
            return operand if name == "pos" else UNKNOWN
        decision, variable = promotion.unary(name, operand)
        self.plan.decide(node, decision)
        return variable or UNKNOWN

    def _undecided(self, operands: Iterable[Known]) -> Known:
        return _TRUTH if any(map(varies, operands)) else UNKNOWN

    def _Compare(self, node: ast.Compare) -> Known:
        operands = [self.of(part) for part in (node.left, *node.comparators)]
        result: Known = Constant(True)
        if len(node.ops) == 1 and OPERATORS.get(type(node.ops[0])) in promotion.COMPARISONS:
            return self.operate(node, OPERATORS[type(node.ops[0])], *operands)
        if not all(map(is_constant, operands)):
            self.plan.decide(node, None)
            return _TRUTH if isinstance(operands[0], Data) else self._undecided(operands)
        self.plan.decide(node, PLAIN)
        for op, left, right in zip(node.ops, operands, operands[1:], strict=False):
            if isinstance(op, ast.In | ast.NotIn):
                result = evaluated(operator.contains, right, left)
                result = evaluated(operator.not_, result) if isinstance(op, ast.NotIn) else result
            else:
                result = evaluated(getattr(operator, OPERATORS[type(op)]), left, right)
            if not truth_of(result):
                break
        return result

    def _BoolOp(self, node: ast.BoolOp) -> Known:
        """Only constants that come first decide it: `x and False` is not folded."""
        operands: list[Known] = []
        for part in node.values:
            operands.append(last := self.of(part))
            is_decisive = truth_of(last) == isinstance(node.op, ast.Or) or part is node.values[-1]
            if is_decisive and all(truth_of(each) is not None for each in operands):
                return Constant(truth_of(last)) if as_scalar(last) else last
        return _TRUTH if all(map(as_scalar, operands)) else UNKNOWN

    def condition(self, node: ast.If | ast.IfExp) -> tuple[bool | None, bool]:
        """Its truth if it is folded, and whether it is certain not to be."""
        known = self.of(node.test)
        return truth_of(known), varies(known)

    def _IfExp(self, node: ast.IfExp) -> Known:
        truth, at_run = self.condition(node)
        if truth is not None:
            return self.of(node.body if truth else node.orelse)
        first, second = self.of(node.body), self.of(node.orelse)
        if not at_run:
            return either([first, second])
        self.note(node, rules.of_printed(Items((first, second))))
        a, b = as_scalar(first), as_scalar(second)
        if a and b and (a.dtype.is_float, a.dtype is BOOL) == (b.dtype.is_float, b.dtype is BOOL):
            dtype = a.dtype if a.dtype is b.dtype else promotion.promoted(a.dtype, b.dtype)
            if needs_conversion(a, dtype) or needs_conversion(b, dtype):
                self.plan.decide(node, Conversion(dtype, ""))
                return declared(dtype)
            return merged(at_run_time(replace(a, dtype=dtype)), b)
        result = merged(first, second)
        if (a and b) or isinstance(result, Clash):
            self.note(node, [rules.of_choice(described(first), described(second))])
            return UNKNOWN
        return result

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp) -> Known:
        outside = self.names, self.in_comprehension
        self.names, self.in_comprehension = dict(self.names), True
        values = self._comprehended(node, node.generators)
        self.names, self.in_comprehension = outside
        return (
            Items(tuple(values))
            if values is not None and isinstance(node, ast.ListComp | ast.GeneratorExp)
            else UNKNOWN
        )

    _GeneratorExp = _SetComp = _DictComp = _ListComp

    def _comprehended(self, node: Any, generators: list[ast.comprehension]) -> list[Known] | None:
        if not generators:
            return [
                self.of(part) for part in ([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
            ]
        generator, values = generators[0], []
        items = as_items(self.of(generator.iter))
        is_whole = items is not None and not items.is_struct and len(items.values) <= _MOST_UNROLLED
        for item in items.values if items and is_whole else [either(items.values) if items else UNKNOWN]:
            self.bind(generator.target, item)
            truths = [truth_of(self.of(test)) for test in generator.ifs]
            if False not in truths:
                inner = self._comprehended(node, generators[1:])
                values += inner or []
                is_whole = is_whole and inner is not None and None not in truths
        return values if is_whole else None
