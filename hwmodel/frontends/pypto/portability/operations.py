"""Reviews a call of one of the language's operations."""

import ast
import inspect
import re
from contextlib import suppress
from functools import cache
from typing import Any

from hwmodel.frontends.pypto.portability.expressions import MAKE_CONSTANT, Expressions, folded
from hwmodel.frontends.pypto.portability.forms import (
    ALWAYS_CONSTANT,
    ASSIGNED,
    CONSTANTS,
    ENUMS,
    FORMS,
    IGNORE_KEYWORDS,
    INSTEAD,
    Form,
    is_later,
)
from hwmodel.frontends.pypto.portability.syntax import free_names, quoted
from hwmodel.frontends.pypto.portability.values import (
    ANY,
    HIDDEN,
    NONE,
    REFUSED,
    SCALAR,
    NotConstant,
    Variable,
    is_number,
    is_variable,
    kind_of,
    varying,
)

_RECORDS = ("pl.make_tuple", "pl.struct", "pl.struct_array")
_READ_BY_PYTHON = ("mutex_ids", "depth", "fwd_ids", "bwd_ids")  # of pl.make_tile_group
_NEED_A_DTYPE = ("vf.astype", "vf.muls_cast", "vf.bit_cast", "vf.pack", "vf.unpack")
_GIVE_MASKS = re.compile(r"vf\.(eq|ne|lt|le|gt|ge|(create|update|get)_mask.*|mask_gen.*)")
_KEEP_MASKS = re.compile(r"vf\.(move|and_|or_|xor|not_|select|(un)?pack|(de_)?interleave)")
TOUCH_NO_DATA = ("pl.set_validshape", "pl.set_stride", "pl.dump_data", "pl.reinterpret", *_RECORDS)


class TileType:
    """Stands for any."""


class Operations(Expressions):
    def _operation(self, node: ast.Call, op: str, ours: Any, is_assigned: bool = False) -> Any:
        """`ours` is the function that runs here, if there is one."""
        self._operations += 1
        if op == "pl.constexpr":
            self._refuse(node, "pl.constexpr anywhere but around a whole condition", "leave it out")
        elif op == "pl.range":
            self._refuse(node, "pl.range anywhere but directly after `in`", "write it in the `for` statement")
        elif self._inside("simt") and not (op.startswith("pl.simt.") or is_later(op)):
            self._refuse(node, f"{op} in a SIMT function", "use Python's operators, min and max")
        elif op in ASSIGNED and not is_assigned and op != "vf.bit_cast":
            self._refuse(node, f"{op} unless its result is assigned to a name", f"write `r = {op}(...)` on its own")
        elif op not in FORMS and op not in _RECORDS and not is_later(op):
            self._refuse(node, f"{op}: it has no such operation", INSTEAD.get(op, ""))
        operands = [self._value(argument) for argument in node.args]
        options = {keyword.arg or "": self._option(op, keyword) for keyword in node.keywords}
        if not self._is_unpacked(node):
            self._check_literals(node, op)
            if op in FORMS:
                parameters = _parameters(ours) if callable(ours) else {}
                self._check_form(node, op, FORMS[op], parameters)
                misplaced = dict(list(zip(parameters, operands, strict=False))[len(FORMS[op].operands) :])
                self._check_values(node, op, operands, options if FORMS[op].open_ended else misplaced | options)
        self._touched(node, op, [*operands, *options.values()])
        if op == "pl.make_tile_group":
            locks = _locks(options.get("mutex_ids")) if self._auto_mutex else 0
            return Variable("group", locks=locks, crosses="fwd_ids" in options or "bwd_ids" in options)
        return _result(op, operands, options)

    def _touched(self, node: ast.Call, op: str, arguments: list[Any]) -> None:
        raise NotImplementedError

    def _option(self, op: str, keyword: ast.keyword) -> Any:
        if op == "pl.make_tile_group" and keyword.arg in _READ_BY_PYTHON:
            with suppress(NotConstant):
                return self._constant(keyword.value)
            used = tuple(map(self._look_up, free_names(keyword.value)))
            if keyword.arg in CONSTANTS[op] and isinstance(keyword.value, ast.Name) and used[0] is NONE:
                return NONE
            return SCALAR if is_variable(used) else ANY
        return self._value(keyword.value) if keyword.arg else REFUSED

    def _is_unpacked(self, node: ast.Call) -> bool:
        if any(keyword.arg is None for keyword in node.keywords):
            return bool(self._refuse(node, "unpacking with **", "write out the arguments"))
        return any(isinstance(argument, ast.Starred) for argument in node.args)

    def _check_form(self, node: ast.Call, op: str, form: Form, required: dict[str, bool]) -> None:
        parameters = list(required)
        keywords = [keyword.arg or "" for keyword in node.keywords]
        unknown = [keyword for keyword in keywords if keyword not in form.keywords]
        surplus = [] if form.open_ended else node.args[len(form.operands) :]
        names = parameters[len(form.operands) : len(node.args)]
        if surplus and len(names) == len(surplus) and form.options.issuperset(names):
            self._refuse(node, f"positional options of {op}", f"write {', '.join(name + '=' for name in names)}")
        elif surplus:
            self._refuse(node, f"{len(node.args)} positional arguments of {op}, which takes {len(form.operands)}")
        for keyword in unknown:
            does = "silently drops" if op in IGNORE_KEYWORDS else "refuses"
            is_operand = keyword in parameters[: len(form.operands)]
            fix = "pass it by position" if is_operand else f"its options are {_listed(form.options)}"
            self._object(node, f"{does} {keyword}= in {op}", fix, "differs" if op in IGNORE_KEYWORDS else "refused")
        if not unknown and not set(keywords).issuperset(form.operands[len(node.args) : form.required]):
            self._refuse(node, f"{op} with fewer than {form.required} operands")
        for name in parameters[len(node.args) :]:
            if required[name] and name in form.options and name not in keywords and not unknown:
                self._refuse(node, f"{op} without {name}=")

    def _check_values(self, node: ast.Call, op: str, operands: list[Any], options: dict[str, Any]) -> None:
        if any(value is NONE for value in [*operands, *options.values()]):
            self._refuse(node, f"None as an argument of {op}", "leave the argument out")
        for name in sorted(options.keys() & FORMS[op].keywords):
            value = options[name]
            if is_number(value) and name in ENUMS:
                self._refuse(node, f"a number for {name}= in {op}", "leave it out, or give a member of its enum")
            elif is_number(value) and name in ("rhs", "mask_high", "mask_low") and op != "pl.select":
                self._refuse(node, f"a constant for {name}= in {op}", "pass it by position")
            elif is_variable(value) and name in (*ALWAYS_CONSTANT, *CONSTANTS.get(op, ())):
                is_extent = op == "pl.TileType" and name.endswith("shape")
                fix = "declare the largest shape, and use pl.set_validshape" if is_extent else MAKE_CONSTANT
                self._refuse(node, f"a run-time value for {name}= in {op}", fix)
            elif getattr(value, "locks", 0) and name in FORMS[op].operands and op not in TOUCH_NO_DATA:
                what = f"locks only positional tiles, so the tile in {name}= of {op} can race on the chip"
                self._differs(node, what, "pass it by position")
        lacks_dtype = op in _NEED_A_DTYPE and "dtype" not in options and len(node.args) <= len(FORMS[op].operands)
        if lacks_dtype and operands and (not _KEEP_MASKS.fullmatch(op) or kind_of(operands[0]) == "register"):
            self._refuse(node, f"{op} of a register without dtype=", "name the type of the result")

    def _check_literals(self, node: ast.Call, op: str) -> None:
        count = {"pl.const": 1, "pl.struct": 1, "pl.struct_array": 2}.get(op, 0)
        for argument in node.args[:count]:
            is_negated = isinstance(argument, ast.UnaryOp) and isinstance(argument.op, ast.USub)
            if not isinstance(getattr(argument, "operand", None) if is_negated else argument, ast.Constant):
                self._refuse(argument, f"{quoted(argument)} in {op}, which needs a literal there", "write the value")


@cache
def _parameters(function: Any) -> dict[str, bool]:
    """Each with whether it is required."""
    return {name: each.default is each.empty for name, each in inspect.signature(function).parameters.items()}


def _listed(options: frozenset[str]) -> str:
    return ", ".join(sorted(options)) or "none"


def _locks(mutex_ids: Any) -> int:
    if isinstance(mutex_ids, list | tuple) and mutex_ids and isinstance(mutex_ids[0], list | tuple):
        return len(mutex_ids[0])
    return 0 if mutex_ids is None or (isinstance(mutex_ids, list | tuple) and not mutex_ids) else 1


def _result(op: str, operands: list[Any], options: dict[str, Any]) -> Any:
    first = operands[0] if operands else ANY
    match op.removeprefix("pl."):
        case "min" | "max":
            return folded(min if op == "pl.min" else max, *operands)
        case "const" | "constexpr":
            return first
        case "TileType":
            return TileType()
        case "make_tile":
            return Variable("tile")
        case "reinterpret":
            return first
        case "make_tensor":
            shape = options.get("shape", [*operands[1:], HIDDEN][0])
            return Variable("tensor", {"shape": shape})
        case "make_ptr" | "addptr":
            return Variable("pointer")
        case "make_tuple":
            return Variable("record", options)
        case "struct":
            return Variable("record", {name: varying(value) for name, value in options.items()})
        case "struct_array":
            return Variable("record")
        case "getval" | "astype" | "simt.linear_thread_idx" | "simt.warp_size":
            return SCALAR
    if _GIVE_MASKS.fullmatch(op) or (_KEEP_MASKS.fullmatch(op) and kind_of(first) == "mask"):
        return Variable("mask")
    if op in ASSIGNED:
        return Variable("any" if _KEEP_MASKS.fullmatch(op) and kind_of(first) != "register" else "register")
    return SCALAR if op.startswith("pl.get_") else ANY
