"""Where the vendor's compiler needs a certain type, loses digits or mixes up names. Each rule gives its messages."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from types import FunctionType

from hwmodel.base.dtypes import BOOL, FP32, DType
from hwmodel.frontends.pypto.compiling.folding.known import INDEX, Clash, Constant, Known, as_scalar, parts, spelt
from hwmodel.frontends.pypto.compiling.folding.promotion import is_signed

_FORMAT_AT = {"pl.printf": 0, "pl.pto_assert": 1}
_PRINT_NOTHING = ("pl.const", "pl.constexpr", "pl.make_tuple", "pl.min", "pl.max", "pl.TileType")
_CONVERSION = re.compile(r"%[-+ #0-9.]*(.)")
_TOLERANCE = 1e-3


def of_call(name: str, arguments: Sequence[Known], given: Mapping[str, Known]) -> Iterator[str]:
    for parameter, value in given.items():
        if name not in _PRINT_NOTHING and parameter != "scale":  # a scale is passed as its bits
            yield from of_printed(value)
    if name in _FORMAT_AT:
        yield from _of_format(arguments[_FORMAT_AT[name] :])


def of_printed(known: Known) -> Iterator[str]:
    """For a value that becomes part of the C++, where std::to_string gives a float six decimals."""
    for part in parts(known):
        if isinstance(part, Constant) and type(value := part.value) is float:
            if not math.isfinite(value):
                yield (
                    f"the vendor's compiler prints the constant {value} as `{value}f`, which is no C++.\n"
                    "  Fix: use a finite number such as 3.4e38, or pass it as a pl.DT_FP32 argument."
                )
            elif abs(round(value, 6) - value) > abs(value) * _TOLERANCE:
                yield (
                    f"the vendor's compiler prints a float constant with six decimals, so {value:.7g} becomes"
                    f" {value:f} on the chip.\n  Fix: pass it as a pl.DT_FP32 argument or in the tiling data."
                )


def _of_format(arguments: Sequence[Known]) -> Iterator[str]:
    if not arguments or not isinstance(text := getattr(arguments[0], "value", None), str):
        return
    for letter, value in zip(_CONVERSION.findall(text), arguments[1:], strict=False):
        if (scalar := as_scalar(value)) is None or (dtype := scalar.dtype) in (INDEX, BOOL):
            continue
        if dtype.is_float:
            fix = "multiply it by 1.0" if letter == "f" and dtype is not FP32 else ""
        elif is_signed(dtype):
            fix = "use %d" if letter in "ux" else ""
        else:
            fix = "use %u" if letter in "di" else ""
        if fix:
            yield f"the vendor's compiler refuses %{letter} for a scalar of type {spelt(dtype)}.\n  Fix: {fix}."


def of_float_operator(name: str) -> Iterator[str]:
    if name == "floordiv":
        yield "the vendor's compiler turns `//` on run-time floats into `/`, and does not round the quotient down"
    if name == "mod":
        yield "the vendor's compiler turns `%` on run-time floats into C++'s `%`, which takes only integers"


def of_clash(name: str, clash: Clash) -> str:
    given = f"{name} is given {clash.first} and {clash.second} on different paths"
    if clash.converts:
        return (
            f"{given}. The vendor's compiler declares it as {clash.first}, and converts the other without a word.\n"
            "  Fix: give it one type on all paths, as with 0.0 in place of 0."
        )
    return (
        f"{given}, but the vendor's compiler cannot choose between these at run time.\n"
        "  Fix: use each inside its own branch, or make the condition a constant."
    )


def of_choice(first: str, second: str) -> str:
    return (
        f"the vendor's compiler refuses a run-time choice between {first} and {second}.\n"
        "  Fix: give both one type, or make the condition a constant."
    )


def of_hiding(name: str, own: object, callers: object, caller: str) -> Iterator[str]:
    """An inlined function looks for an outer name among those of its callers first."""
    if own is callers:
        return
    if isinstance(own, FunctionType) and isinstance(callers, FunctionType):
        if (own.__code__.co_code, own.__code__.co_consts) == (callers.__code__.co_code, callers.__code__.co_consts):
            return
        here, there = (f"{each.__module__}.{each.__qualname__}" for each in (own, callers))
        values = f"{here} here, but the vendor's compiler takes {there}"
    elif _is_plain(own) and _is_plain(callers) and repr(own) != repr(callers):
        values = f"{own!r} here, but the vendor's compiler makes it {callers!r}"
    else:
        return
    yield f"{name} is {values}, since the outer names of {caller} hide a helper's own.\n  Fix: rename one of them."


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_is_plain, value))
    return isinstance(value, int | float | str | DType | Enum)
