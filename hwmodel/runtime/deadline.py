"""Stops a program once its launches have taken so much simulated time."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_SLACK = 1 + 1e-12  # sums of equal times may round differently


class OutOfTime(BaseException):
    """It is no Exception, so that a program's own handlers let it through."""


@dataclass
class Deadline:
    limit_us: float = math.inf
    spent_us: float = 0
    has_passed: bool = False


_deadlines: list[Deadline] = []


@contextmanager
def stopping_after(limit_us: float) -> Iterator[Deadline]:
    _deadlines.append(deadline := Deadline(limit_us))
    try:
        yield deadline
    finally:
        _deadlines.pop()


def check(time_us: float) -> None:
    """The present launch will take at least so long."""
    for deadline in _deadlines:
        if deadline.has_passed or deadline.spent_us + time_us > deadline.limit_us * _SLACK:
            deadline.has_passed = True
            raise OutOfTime


def spend(time_us: float) -> None:
    """A launch has ended. The next is stopped if it is too late, but a program that ends here keeps its figures."""
    for deadline in _deadlines:
        deadline.spent_us += time_us
