"""What the vendor's parser knows of a value. A constant is its Python value, and a list or a tuple is a tuple."""

import ast
import builtins
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Literal

from hwmodel.base.dtypes import DType
from hwmodel.frontends.pypto.portability.syntax import compiled, parts

Kind = Literal["scalar", "tensor", "pointer", "tile", "group", "register", "mask", "record", "none", "any"]


@dataclass(frozen=True, eq=False)
class Variable:
    """A value that exists only on the chip."""

    kind: Kind
    fields: Mapping[str, Any] = field(default_factory=dict)  # of a record, or a tensor's `shape`, where known
    locks: int = 0  # how many mutex ids auto_mutex takes for it, or for a tile of this group
    crosses: bool = False  # the automatic pipeline hands it from one side to the other
    is_spelt_out: bool = False  # that pipeline can read its buffer from the kernel's text


SCALAR, NONE, ANY = Variable("scalar"), Variable("none"), Variable("any")
# The parser would get this constant by calling the user's Python. The review does not, since a call may have effects.
HIDDEN = Variable("any")
# Stands for what has been refused already, so that one fault gives one finding.
REFUSED = Variable("any")

_PURE_NAMES = "len max min abs sum round int float bool list tuple range isinstance type"
_BUILTINS = {name: getattr(builtins, name) for name in _PURE_NAMES.split()}
_PURE = [*_BUILTINS.values(), math]


class NotConstant(Exception):
    pass


def kind_of(value: object) -> str:
    if isinstance(value, Variable):
        return value.kind
    return "scalar" if is_number(value) else "tuple" if isinstance(value, tuple) else type(value).__name__


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, Enum)


def is_enum(value: object) -> bool:
    return isinstance(value, Enum | DType)


def is_expression(value: object) -> bool:
    """Whether the vendor's IR can hold it. Enums, strings and tile types exist only while it parses."""
    if isinstance(value, tuple | list):
        return all(map(is_expression, value))
    return isinstance(value, Variable) or is_number(value)


def variables_in(value: object) -> list[Variable]:
    if isinstance(value, tuple):
        return [variable for part in value for variable in variables_in(part)]
    return [value] if isinstance(value, Variable) else []


def member(owner: object, name: str, default: object = None) -> Any:
    try:
        return getattr(owner, name)
    except Exception:  # a property may raise anything, which is the run's to report
        return default


def slot_of(group: Variable) -> Variable:
    return replace(group, kind="tile")


def is_variable(value: object) -> bool:
    """Whether it is certain that the parser has no constant for it."""
    return any(variable.kind == "scalar" for variable in variables_in(value))


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if type(value) in (tuple, list) and is_expression(value) else value


def varying(*values: Any) -> Any:
    """What a name holds once the run decides which of `values` it gets."""
    last = next((value for value in reversed(values) if value is not NONE), NONE)
    if any(value is REFUSED for value in values):
        return REFUSED
    if isinstance(last, tuple):
        return tuple(map(varying, last))
    if isinstance(last, Variable) and last.fields:
        return Variable(last.kind, {name: varying(value) for name, value in last.fields.items()})
    return SCALAR if is_number(last) else ANY if last is HIDDEN else last


def evaluated(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """The value that Python gives `node`, as the vendor's parser asks it to. `names` are those that `node` uses."""
    variables = variables_in(tuple(names.values()))
    if any(variable is not HIDDEN for variable in variables):
        raise NotConstant
    known = _BUILTINS | dict(names)
    callees = [part.func for part in parts(node) if isinstance(part, ast.Call)]
    roots = [getattr(callee.value if isinstance(callee, ast.Attribute) else callee, "id", None) for callee in callees]
    if any(root and root not in known and hasattr(builtins, root) for root in roots):
        raise NotConstant
    has_effects = any(isinstance(value, Iterator) for value in names.values()) or not all(
        _is_pure(known.get(root or "")) for root in roots
    )
    if variables or has_effects:
        return HIDDEN
    try:
        return eval(compiled(node), {**known, "__builtins__": {}})
    except Exception:
        raise NotConstant from None


def _is_pure(callee: object) -> bool:
    return any(callee is each for each in _PURE) or getattr(callee, "__self__", None) is math
