"""Prints of registers, which wait until a call of the vector function has given them values."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.isa.vector.steps import Form, View


class Lanes(NamedTuple):
    """What a register held at the print."""

    value: int
    dtype: DType
    is_mask: bool

    def text(self, content: np.ndarray) -> str:
        lanes = View(self.dtype, Form.MASK if self.is_mask else Form.VALUES).read(content)[0]
        return np.array2string(lanes.astype(int) if self.is_mask else lanes, threshold=sys.maxsize, max_line_width=120)


class Print:
    """No two compare equal, so a launch that has one is never taken for a repeat, which would print nothing."""

    def __init__(self, parts: Sequence[str | Lanes], write: Callable[..., None]) -> None:
        self._parts = parts
        self._write = write
        self.values = [part.value for part in parts if isinstance(part, Lanes)]

    def show(self, content_of: Callable[[int], np.ndarray]) -> None:
        self._write(*(part.text(content_of(part.value)) if isinstance(part, Lanes) else part for part in self._parts))
