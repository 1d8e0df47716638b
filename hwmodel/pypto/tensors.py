"""Tensors in GM: the annotation of a kernel's parameter, and the value that the kernel gets."""

import math
import operator
from enum import Enum, auto
from typing import Any, NamedTuple

from hwmodel.dtypes import DType
from hwmodel.findings import Fault
from hwmodel.isa.memory import Buffer, Region, strided
from hwmodel.layout import Format, ceil_div
from hwmodel.pypto.context import integers, warn
from hwmodel.pypto.elements import read_scalar, write_scalar


class Dimension(Enum):
    DYNAMIC = auto()
    STATIC = auto()


class TensorType(NamedTuple):
    """A trailing `...` in `shape` stands for any further dimensions."""

    shape: tuple[Any, ...]
    dtype: DType


class Tensor:
    """`pl.Tensor[[rows, pl.DYNAMIC], pl.DT_FP16]` annotates a parameter. Inside the kernel, `t[i, j]` is one scalar."""

    def __class_getitem__(cls, parts: Any) -> TensorType:
        match parts:
            case (list() | tuple() as shape, DType() as dtype):
                return TensorType(tuple(shape), dtype)
        raise Fault(f"pl.Tensor[{parts!r}] is not modelled: write pl.Tensor[[dimensions], dtype]")

    def __init__(
        self, name: str, buffer: Buffer, address: int, dtype: DType, shape: tuple[int, ...], layout: Format = Format.ND
    ) -> None:
        self.name = name
        self.buffer = buffer
        self.address = address
        self.dtype = dtype
        self.shape = shape
        self.layout = layout
        self.strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        self.size = ceil_div(math.prod(shape) * dtype.bits, 8)

    def __repr__(self) -> str:
        return f"the {list(self.shape)} {self.dtype} tensor {self.name}"

    def region(self, offsets: object, axes: tuple[int, int] | None, shape: tuple[int, int], writing: bool) -> Region:
        """A matrix of `shape` from `offsets` on, whose rows and columns follow `axes` (by default the last two).

        As on the chip, nothing is clipped to the tensor.
        """
        start = integers(f"the offsets into {self.name}", offsets, len(self.shape))
        down, across = axes or (-2, -1)
        steps = (self.strides[down], self.strides[across]) if len(self.shape) > 1 else (shape[1], 1)
        pattern = strided(shape, steps, self.dtype.bits)
        first = sum(map(operator.mul, start, self.strides)) * self.dtype.bits // 8
        if writing and not self.buffer.data.flags.writeable:
            raise Fault(f"{self.name} is written, but the array passed for it is read-only")
        if pattern.size and (first < 0 or first + pattern.reach > self.size):
            distance = f"starts {-first} B before" if first < 0 else f"ends {first + pattern.reach - self.size} B past"
            fate = "are dropped" if writing else "read as poison"
            access = f"{'writing' if writing else 'reading'} {list(shape)} elements at {list(start)}"
            warn("out-of-bounds", f"{access} {distance} {self}; bytes outside its allocation {fate}")
        return Region(self.buffer, self.address + first, self.dtype, pattern)

    def __getitem__(self, index: Any) -> int | float:
        return read_scalar("getval", self._element(index, writing=False))

    def __setitem__(self, index: Any, value: int | float) -> None:
        write_scalar("setval", self._element(index, writing=True), value)

    def _element(self, index: Any, writing: bool) -> Region:
        return self.region(index if isinstance(index, tuple) else (index,), None, (1, 1), writing)
