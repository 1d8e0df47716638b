"""The scalar unit's reads and writes of single elements."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hwmodel.base.dtypes import FP32, INT32, INT64, UINT32, UINT64
from hwmodel.isa.instruction import Flow, Instruction, Pipe, Route, ScalarWork, check_dtype
from hwmodel.isa.matrices import check_space
from hwmodel.isa.memory import Region, Space, check_aligned

_INTEGERS = (INT32, UINT32, INT64, UINT64)


def read_element(op: str, element: Region, route: Route = Route.CACHED) -> Instruction:
    """It changes nothing: the kernel takes the value once the instruction has run."""
    work = ScalarWork(element, route)
    return Instruction(op, Pipe.SCALAR, work, Flow.MOVES, lambda _: (), (element,), (), on_codes=True)


def write_element(op: str, element: Region, codes: np.ndarray, route: Route = Route.CACHED) -> Instruction:
    work = ScalarWork(element, route)
    return Instruction(op, Pipe.SCALAR, work, Flow.MOVES, lambda: codes, (), (element,), on_codes=True)


class Exchange(Instruction):
    """An atomic change of one element of GM. It keeps the codes that it `found` there."""

    __slots__ = ("found",)

    def __init__(self, op: str, element: Region, change: Callable[[np.ndarray], np.ndarray]) -> None:
        work = ScalarWork(element, Route.UNCACHED)
        super().__init__(op, Pipe.SCALAR, work, Flow.LANEWISE, change, (element,), (element,), atomic=True)
        self.found = b""

    @property
    def is_fixed(self) -> bool:
        return False

    def execute(self) -> None:
        self.found = self.reads[0].read().tobytes()
        super().execute()


_CHANGES: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": lambda value, old: old - value,
    "max": np.maximum,
    "min": np.minimum,
    "exchange": lambda value, old: value,
    "compare": lambda expected, value, old: np.where(old == expected, value, old),
}
_INTEGER_CHANGES: dict[str, Callable[..., Any]] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "inc": lambda limit, old: np.where(old >= limit, 0, old + 1),
    "dec": lambda limit, old: np.where((old == 0) | (old > limit), limit, old - 1),
}


def change_atomically(op: str, how: str, element: Region, *values: np.ndarray) -> Exchange:
    """`how` names the change. Each takes one value, but "compare" takes the expected and the new one."""
    check_space(f"the address of {op}", element, Space.GM)
    check_dtype(f"the type of {op}", element.dtype, (*_INTEGERS, FP32) if how in _CHANGES else _INTEGERS)
    check_aligned(f"the address of {op}", element.address, element.dtype.size)
    return Exchange(op, element, partial(_CHANGES.get(how) or _INTEGER_CHANGES[how], *values))
