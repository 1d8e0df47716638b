"""Reviews expressions, and folds those that the vendor's parser folds."""

import ast
import builtins
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from hwmodel.frontends.pypto.compiling.source import called_name
from hwmodel.frontends.pypto.portability.frames import MISSING, Walk
from hwmodel.frontends.pypto.portability.syntax import bound_names, free_names, quoted
from hwmodel.frontends.pypto.portability.values import (
    ANY,
    HIDDEN,
    NONE,
    REFUSED,
    SCALAR,
    NotConstant,
    Variable,
    evaluated,
    frozen,
    is_enum,
    is_expression,
    is_number,
    is_variable,
    kind_of,
    member,
    slot_of,
    variables_in,
    varying,
)

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda value, values: value in values,
    ast.NotIn: lambda value, values: value not in values,
}
_FOREIGN: dict[type, tuple[str, str]] = {
    ast.ListComp: ("a comprehension, unless it gives constant numbers", "write out its members"),
    ast.GeneratorExp: ("a generator, unless it gives constant numbers", "write out its members"),
    ast.Lambda: ("a lambda", "define a function outside the kernel, and call it by name"),
    ast.Starred: ("unpacking with *", "write out the members"),
    ast.NamedExpr: ("the := operator", "assign in a statement of its own"),
    ast.JoinedStr: ("an f-string", "give pl.printf a literal format and its arguments"),
    ast.Dict: ("a dict", "use pl.make_tuple(name=value, ...)"),
    ast.Set: ("a set", "use a tuple"),
}
MAKE_CONSTANT = "use an outer constant, a tiling key, or a fixed or pl.STATIC dimension"
_HAVE_NO_ENCODING = ("DT_FP4", "DT_HF4")  # the vendor has these names


def folded(operation: Callable[..., Any], *operands: Any) -> Any:
    variables = variables_in(operands)
    if not variables:
        with suppress(Exception):  # the run will report it, if it gets there
            return operation(*operands)
    if any(variable is REFUSED for variable in variables):
        return REFUSED
    return HIDDEN if variables and all(variable is HIDDEN for variable in variables) else SCALAR


def is_decided(condition: object) -> bool:
    """Whether the parser reads only one of the branches that depend on it."""
    return isinstance(condition, int)


class Expressions(Walk):
    def _call(self, node: ast.Call) -> Any:
        raise NotImplementedError

    def _value(self, node: ast.expr) -> Any:
        first, operations = len(self.objections), self._operations
        value = self._parsed(node)
        verdict = next((each.verdict for each in self.objections[first:] if each.verdict != "differs"), None)
        if verdict != "refused unless constant" or operations != self._operations or value is NONE:
            return value
        try:
            constant = self._constant(node)
        except NotConstant:
            return value
        if is_enum(constant) or is_expression(constant):
            del self.objections[first:]
        return frozen(constant)

    def _constant(self, node: ast.expr) -> Any:
        used = {name: self._look_up(name) for name in free_names(node)}
        return evaluated(node, {name: value for name, value in used.items() if value is not MISSING})

    def _quietly(self, node: ast.expr) -> Any:
        """The value of what the parser only looks at, such as the name of a callee."""
        first = len(self.objections)
        value = self._value(node)
        del self.objections[first:]
        return value

    def _condition(self, node: ast.expr) -> Any:
        if not (isinstance(node, ast.Call) and called_name(node) == "constexpr" and len(node.args) == 1):
            return self._value(node)
        if is_variable(condition := self._value(node.args[0])):
            self._refuse(node, "a run-time value in pl.constexpr", f"leave out pl.constexpr, or {MAKE_CONSTANT}")
        return condition

    def _check_merge(self, node: ast.AST, what: str, values: Sequence[Any]) -> None:
        counts = {value.locks for value in values if kind_of(value) == "tile"}
        if len(counts - {0}) > 1 or (isinstance(node, ast.IfExp) and len(counts) > 1):
            self._refuse(node, f"{what} tiles with different numbers of mutex ids", "give their groups equally many")

    def _parsed(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=None):
                return NONE
            case ast.Constant(value=int() | float() | str()):
                return node.value
            case ast.Name():
                return self._name(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                return self._call(node)
            case ast.Tuple() | ast.List():
                return self._members(node, node.elts)
            case ast.UnaryOp():
                return folded(_OPERATORS[type(node.op)], self._value(node.operand))
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.BoolOp():
                return self._logic(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                return self._choice(node)
        what, fix = _FOREIGN.get(type(node), (f"the expression {quoted(node)}", ""))
        self._refuse(node, what, fix, unless_constant=True)
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            self._comprehension(node)
        return REFUSED

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> None:
        """The parser does not read it, but whether Python can evaluate it depends on the operations that it reaches."""
        frame = self._frame
        outside, frame.names = frame.names, frame.names | dict.fromkeys(bound_names(node), REFUSED)
        self._value(node.elt)
        frame.names = outside

    def _name(self, node: ast.Name) -> Any:
        frame, name = self._frame, node.id
        value = self._look_up(name)
        if name in frame.unusable:
            self._differs(node, *frame.unusable.pop(name))
            frame.names[name] = value = REFUSED if value is MISSING else value
        if name in frame.names:
            return value
        if name in frame.locals and value is MISSING:
            what = f"{name} here, since no statement above has assigned it"
            return self._refuse(node, what, "give it a first value above", unless_constant=True)
        if value is MISSING and any(name in caller.source.function.__globals__ for caller in self._frames):
            return HIDDEN  # a helper sees its callers' globals too
        if value is MISSING:
            what = f"the built-in {name}" if hasattr(builtins, name) else f"the undefined name {name}"
            return self._refuse(node, what, unless_constant=True)
        if not (is_enum(value) or is_expression(value)):
            what = f"the outer value {name}: only numbers, lists of numbers, dtypes and enums reach a kernel"
            fix = "call it by its own name" if callable(value) else "write the value in the kernel"
            self._refuse(node, what, fix, unless_constant=True)
        return frozen(value)

    def _attribute(self, node: ast.Attribute) -> Any:
        first = len(self.objections)
        owner = self._value(node.value)
        if owner is REFUSED or owner is HIDDEN:
            return owner
        if isinstance(owner, Variable):
            if owner.kind in ("any", "record", "group") or (owner.kind, node.attr) == ("tensor", "shape"):
                if owner.fields and node.attr not in owner.fields:
                    return self._refuse(node, f"the unknown field {node.attr}")
                return owner.fields.get(node.attr, ANY)
            fix = "read one size, as in tile.valid_shape[0]" if node.attr == "valid_shape" else "use a named constant"
            return self._refuse(node, f"the attribute {node.attr} of a {owner.kind}", fix, unless_constant=True)
        value = member(owner, node.attr, MISSING)
        if node.attr in _HAVE_NO_ENCODING or value is MISSING:
            del self.objections[first:]
            return HIDDEN if node.attr in _HAVE_NO_ENCODING else self._refuse(node, f"the unknown name {quoted(node)}")
        if is_enum(value):
            del self.objections[first:]
        elif isinstance(node.value, ast.Name | ast.Attribute) or len(self.objections) == first:
            del self.objections[first:]
            what = f"{quoted(node)} as a value: only numbers, lists of numbers, dtypes and enums reach a kernel"
            self._refuse(node, what, unless_constant=True)
        return frozen(value)

    def _subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.value, ast.Attribute) and node.value.attr in ("shape", "valid_shape"):
            owner = self._quietly(node.value.value)
            if (kind_of(owner), node.value.attr) in (("tensor", "shape"), ("tile", "valid_shape")):
                return self._size(node, self._value(node.value.value).fields.get(node.value.attr))
        owner = self._value(node.value)
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        slices = [index for index in indices if isinstance(index, ast.Slice)]
        parts = [part for each in slices for part in (each.lower, each.upper) if part]
        values = [self._value(part) for part in parts or [index for index in indices if index not in slices]] or [ANY]
        if owner is REFUSED or owner is HIDDEN:
            return owner
        match kind_of(owner):
            case "tile" if slices:
                return owner
            case "tuple" | "group" | "record" | "tensor" if slices:
                return self._refuse(
                    node, "a slice of anything but a tile", "write out its members", unless_constant=True
                )
            case "tile" | "tensor":
                return SCALAR
            case "group":
                if is_number(values[0]) and values[0] < 0:
                    self._refuse(node, "a negative index into a group", "count from 0")
                return slot_of(owner)
            case "tuple" if owner:
                return self._member(node, owner, values[0])
        return ANY if isinstance(owner, Variable) else REFUSED

    def _size(self, node: ast.Subscript, shape: object) -> Any:
        axis = None
        with suppress(NotConstant):
            axis = REFUSED if isinstance(node.slice, ast.Slice) else self._constant(node.slice)
        if type(axis) is not int and axis is not HIDDEN:
            return self._refuse(node, f"{quoted(node)}: the axis must be one constant", "read each size on its own")
        is_known = isinstance(shape, tuple) and isinstance(axis, int) and -len(shape) <= axis < len(shape)
        return shape[axis] if is_known else HIDDEN if axis is HIDDEN else SCALAR  # type: ignore[index]

    def _member(self, node: ast.Subscript, members: tuple[Any, ...], index: Any) -> Any:
        kinds = set(map(kind_of, members))
        if not isinstance(node.slice, ast.Constant) and len(kinds) > 1 and "any" not in kinds:
            what = "an index other than a literal into a list whose members differ in type"
            self._refuse(node, what, "make a list for each type", unless_constant=True)
        if isinstance(index, int) and -len(members) <= index < len(members):
            return members[index]
        return HIDDEN if index is HIDDEN and not variables_in(members) else varying(*members)

    def _members(self, node: ast.expr, parts: list[ast.expr]) -> Any:
        first = len(self.objections)
        members = tuple(map(self._value, parts))
        if any(isinstance(part, ast.Starred) for part in parts):
            return REFUSED
        if not is_expression(members) and len(self.objections) == first:
            self._refuse(node, "a list or tuple that holds a dtype, an enum, a string or a tile type", "name each one")
        return members

    def _arithmetic(self, node: ast.BinOp) -> Any:
        first = len(self.objections)
        left, right = self._value(node.left), self._value(node.right)
        is_sum = isinstance(node.op, ast.Add)
        if kind_of(left) == "tile" and is_sum and not self._inside("vector"):
            self._refuse(node, "`tile + offset` outside a vector function", "pass the offset, or slice the tile")
        if kind_of(left) == "pointer" and not is_sum:
            self._refuse(node, "any operator but + on a pointer", "add a negative offset")
        if kind_of(right) == "pointer":
            return self._refuse(node, "a pointer as the right operand", "write `pointer + offset`")
        if kind_of(left) in ("tile", "pointer") or left is ANY:
            return left
        if type(node.op) not in _OPERATORS:
            what = "** on a run-time value" if isinstance(node.op, ast.Pow) else "the @ operator"
            return self._refuse(node, what, "multiply, or shift", unless_constant=True)
        if (isinstance(left, tuple) or isinstance(right, tuple)) and len(self.objections) == first:
            return self._refuse(node, "arithmetic on a list", "write out its members")
        return folded(_OPERATORS[type(node.op)], left, right)

    def _logic(self, node: ast.BoolOp) -> Any:
        decisive = isinstance(node.op, ast.Or)
        result = self._value(node.values[0])
        for operand in node.values[1:]:
            if result is HIDDEN or (is_number(result) and bool(result) is decisive):
                return HIDDEN if result is HIDDEN else decisive
            result = folded(lambda _, second: bool(second), result, self._value(operand))
        return result

    def _comparison(self, node: ast.Compare) -> Any:
        if len(node.ops) > 1:
            return self._refuse(node, "a chained comparison", "write `a < b and b < c`")
        op, other = node.ops[0], node.comparators[0]
        if isinstance(op, ast.Is | ast.IsNot):
            return self._identity(node, other)
        left = self._value(node.left)
        if isinstance(other, ast.Call) and isinstance(other.func, ast.Attribute) and other.func.attr == "range":
            self._range(other)
            return SCALAR
        right = self._value(other)
        if is_enum(left) and is_enum(right) and not isinstance(op, ast.Eq | ast.NotEq):
            return self._refuse(node, "an order among dtypes or enums", "use == or !=")
        return folded(_OPERATORS[type(op)], left, right)

    def _identity(self, node: ast.Compare, other: ast.expr) -> Any:
        if not (isinstance(other, ast.Constant) and other.value is None):
            return self._refuse(node, "`is` with anything but None", "use ==", unless_constant=True)
        if not isinstance(node.left, ast.Name):
            return self._refuse(node, "`is None` after anything but a name", "assign the value to a name first")
        if kind_of(self._value(node.left)) in ("pointer", "any"):
            return folded(bool, self._look_up(node.left.id))
        fix = "declare the argument as a pl.Ptr, or test a flag"
        return self._refuse(node, "`is None` on anything but a pointer or an outer name", fix, unless_constant=True)

    def _range(self, call: ast.Call) -> None:
        for argument in call.args:
            self._value(argument)

    def _choice(self, node: ast.IfExp) -> Any:
        condition = self._condition(node.test)
        if condition is HIDDEN:
            return HIDDEN
        first = len(self.objections)
        if is_decided(condition):
            value = self._value(node.body if condition else node.orelse)
            if not (is_enum(value) or is_expression(value)) and len(self.objections) == first:
                self._refuse(node, f"a conditional expression that gives a {kind_of(value)}", "use an `if` statement")
            return value
        values = self._value(node.body), self._value(node.orelse)
        self._check_merge(node, "a choice between", values)
        return varying(*values)
