"""Constraints: arithmetic over a sweep's names, which simpleeval works out for a whole grid at once.

Each name is an array along its own axis, so a part of an expression costs only as much as the names in it.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from numbers import Real
from typing import Any

import numpy as np
from simpleeval import DEFAULT_OPERATORS, InvalidExpression, SimpleEval

from hwmodel.base.yamlfile import BYTE_UNITS, ConfigError, Node, suggest
from hwmodel.commands.sweep.spec.chips import CHIP

_KEY = "constraints"
_LONGEST = 1000  # characters
_MOST_BITS = 256  # of a power or a shift
_SIZE = re.compile(rf"(?<![\w.'\"])(\d+) ?({'|'.join(BYTE_UNITS)})\b")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (min, max, abs, int, round)},
    **{function.__name__: function for function in (math.ceil, math.floor, math.sqrt, math.log2, math.gcd)},
}
_PLAIN = (ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)


class _Undefined:
    """The result of a step that failed. It is a mistake only if it decides a point: `n == 0 or m % n == 0` is none."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


class Constraint:
    def __init__(self, node: Node) -> None:
        self._node = node
        if not isinstance(node.value, str):
            raise node.wrong(_KEY, "a comparison, such as m % tile_m == 0")
        self.text = " ".join(node.value.split())
        if len(self.text) > _LONGEST:
            raise node.error(_KEY, f"it has {len(self.text):,} characters; the limit is {_LONGEST:,}")
        rewriter = _Rewriter()
        try:
            tree = ast.parse(_SIZE.sub(lambda size: str(int(size[1]) * BYTE_UNITS[size[2]]), self.text), mode="eval")
            self._tree = rewriter.visit(tree.body)
        except (SyntaxError, ValueError, RecursionError) as error:
            hint = "; write ==, and, or and not as in Python" * bool(
                re.search(r"&&|\|\||!(?!=)|[^=<>!]=[^=]", self.text)
            )
            raise self.error(f"{getattr(error, 'msg', error)}{hint}") from None
        self.names = list(rewriter.names)

    def error(self, problem: str) -> ConfigError:
        return self._node.error(_KEY, f"{self.text}: {problem}")

    def check_names(self, known: Mapping[str, Any], where: str) -> None:
        for name in self.names:
            if name not in known:
                alike = [each for each in known if each.startswith(CHIP) == name.startswith(CHIP)] or list(known)
                raise self.error(f"the sweep gives {name} no value{where}; {suggest(name, alike)}")

    def holds(self, values: Mapping[str, np.ndarray], among: np.ndarray) -> np.ndarray:
        """`values` are arrays of objects that broadcast to `among`, outside which anything may fail."""
        evaluator = SimpleEval(_OPERATORS, _CALLS, {name: values[name] for name in self.names})
        try:
            results = np.asarray(evaluator.eval(self.text, self._tree), object)
        except (InvalidExpression, RecursionError) as error:
            raise self.error(str(error)) from None
        is_decided = np.asarray(np.frompyfunc(lambda each: isinstance(each, bool | np.bool_), 1, 1)(results), bool)
        if len(undecided := np.argwhere(among & ~is_decided)):
            arrays = [results, *(values[name] for name in self.names)]
            result, *given = (np.broadcast_to(each, among.shape)[*undecided[0]] for each in arrays)
            problem = result.reason if isinstance(result, _Undefined) else f"it gives {result!r}, not true or false"
            example = ", ".join(f"{name}={value!r}" for name, value in zip(self.names, given, strict=True))
            raise self.error(f"{problem}{f', with {example}' * bool(example)}")
        return among & np.where(is_decided, results, False).astype(bool)


class _Rewriter(ast.NodeTransformer):
    """Turns what would ask an array for one truth into calls, and a dotted name into one. It refuses all else."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _PLAIN):
            raise ValueError(f"{ast.unparse(node)} is not arithmetic")
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        name = ast.unparse(node)
        if name in ("true", "false", "null"):  # as YAML spells them
            return ast.Constant({"true": True, "false": False}.get(name))
        if not re.fullmatch(r"\w+|chip(\.\w+)+", name):
            raise ValueError(f"{name} is neither a name nor a figure of the chip")
        self.names[name] = None
        return ast.Name(name)

    visit_Attribute = visit_Name

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if (name := ast.unparse(node.func)) not in _FUNCTIONS:
            raise ValueError(f"there is no function {name}; {suggest(name, _FUNCTIONS)}")
        if node.keywords or not node.args:
            raise ValueError(f"{name} takes values, without keywords")
        return _call(name, *map(self.visit, node.args))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        return _joined(type(node.op).__name__, [*map(self.visit, node.values)])

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return _call("If", *map(self.visit, (node.test, node.body, node.orelse)))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        left, tests = self.visit(node.left), list[ast.expr]()
        for op, other in zip(node.ops, node.comparators, strict=True):
            if not isinstance(op, ast.In | ast.NotIn):
                tests.append(ast.Compare(left, [op], [left := self.visit(other)]))
                continue
            if not isinstance(other, ast.List | ast.Tuple | ast.Set) or not other.elts:
                raise ValueError("`in` takes a list of values, such as [1, 2]")
            found = _joined("Or", [ast.Compare(left, [ast.Eq()], [self.visit(each)]) for each in other.elts])
            tests.append(found if isinstance(op, ast.In) else ast.UnaryOp(ast.Not(), found))
        return _joined("And", tests)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])


def _joined(name: str, parts: list[ast.expr]) -> ast.expr:
    return reduce(lambda one, other: _call(name, one, other), parts)


def _on_arrays(function: Callable[..., Any], needed: int | None = None) -> Callable[..., Any]:
    """It is undefined if one of its first `needed` operands is."""

    def one(*operands: Any) -> Any:
        for operand in operands[:needed]:
            if type(operand) is _Undefined:
                return operand
        try:
            return function(*operands)
        except (ArithmeticError, TypeError, ValueError, InvalidExpression) as error:
            return _Undefined(error)

    return lambda *operands: np.frompyfunc(one, len(operands), 1)(*(np.asarray(each, object) for each in operands))


def _of_numbers(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """With text, `*` and `%` could fill the memory, and so could a power of a power."""

    def checked(left: Any, right: Any) -> Any:
        if (type(left) is not int and not isinstance(left, Real)) or isinstance(right, str):
            raise TypeError("arithmetic takes numbers")
        if function in (operator.pow, operator.lshift) and (abs(right) > _MOST_BITS or abs(left) >= 2**_MOST_BITS):
            raise OverflowError("the number is too large")
        return function(left, right)

    return checked


_GUARDED = {ast.Mult: operator.mul, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift}
_OPERATORS = {
    kind: _on_arrays(_of_numbers(_GUARDED[kind]) if kind in _GUARDED else function)
    for kind, function in DEFAULT_OPERATORS.items()
}
_CALLS = {name: _on_arrays(function) for name, function in _FUNCTIONS.items()} | {
    "And": _on_arrays(lambda one, other: one and other, needed=1),
    "Or": _on_arrays(lambda one, other: one or other, needed=1),
    "If": _on_arrays(lambda test, one, other: one if test else other, needed=1),
}
