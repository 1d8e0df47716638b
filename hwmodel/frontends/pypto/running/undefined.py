"""Scalars read from undefined memory. They compute like any other, and speak up once they decide something."""

import operator
from collections.abc import Callable
from typing import Any

Report = Callable[[str], None]
_BINARY = "add sub mul floordiv truediv mod and or xor lshift rshift"
_OTHERS = "lt le gt ge eq ne neg pos abs invert"


class Undefined:
    report: Report

    def __bool__(self) -> bool:
        self.report("decides a branch")
        return bool(plain(self))

    def __int__(self) -> int:
        self.report("is used as an operand")
        return int(plain(self))

    def __float__(self) -> float:
        self.report("is used as an operand")
        return float(plain(self))

    def __hash__(self) -> int:
        return hash(plain(self))


class _Int(Undefined, int):
    pass


class _Float(Undefined, float):
    pass


def undefined(value: int | float, report: Report) -> Any:
    result = _Float(value) if isinstance(value, float) else _Int(value)
    result.report = report
    return result


def plain(value: Any) -> Any:
    if isinstance(value, _Int):
        return int.__int__(value)
    return float.__float__(value) if isinstance(value, _Float) else value


def spread(operation: Callable[..., Any], *operands: Any) -> Any:
    """The operation's result, as undefined as one of the operands is."""
    report = next(operand.report for operand in operands if isinstance(operand, Undefined))
    return undefined(operation(*map(plain, operands)), report)


def _spreading(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: Undefined, *other: Any) -> Any:
        if not all(isinstance(each, int | float) for each in other):
            return NotImplemented
        return spread(operation, *other, self) if reflected else spread(operation, self, *other)

    return method


for _name in f"{_BINARY} {_OTHERS}".split():
    setattr(Undefined, f"__{_name}__", _spreading(getattr(operator, f"__{_name}__")))
for _name in _BINARY.split():
    setattr(Undefined, f"__r{_name}__", _spreading(getattr(operator, f"__{_name}__"), reflected=True))
