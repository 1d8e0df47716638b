"""Tensors and pointers in GM, as a kernel sees them."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import WRITE, Fault, SyntaxFault, TypeFault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.running.context import integer, integers, not_portable, warn
from hwmodel.frontends.pypto.types.elements import read_scalar, write_scalar
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import FAR, Pattern, strided

Axes = tuple[int, int] | None  # that the rows and the columns of a copy follow, by default the last two
NULL = Buffer(Space.GM, np.empty(0, np.uint8), "null")


class Argument(NamedTuple):
    """The bytes of `buffer` that the host passed. Every view of them is checked against these bounds."""

    description: str
    start: int
    stop: int
    is_input: bool = False

    def holds(self, address: int, size: int) -> bool:
        return self.start <= address <= self.stop - size


class GmPointer:
    """`pointer + n` counts elements. `address` counts bytes from the start of `buffer`."""

    def __init__(self, name: str, buffer: Buffer, address: int, dtype: DType, argument: Argument) -> None:
        self.name = name
        self.buffer = buffer
        self.address = address
        self.dtype = dtype
        self.argument = argument

    def __repr__(self) -> str:
        return f"a {self.dtype} pointer into {self.name} (pl.make_tensor makes a tensor of it)"

    def __add__(self, elements: int) -> "GmPointer":
        if self.dtype.bits < 8:
            raise TypeFault(f"a {self.dtype} pointer cannot be offset: make it a DT_UINT8 one with pl.make_ptr")
        address = self.address + integer("an offset of a pointer", elements) * self.dtype.size
        return GmPointer(self.name, self.buffer, address, self.dtype, self.argument)


class Tensor:
    """`strides` turn offsets into an address. With a 4-bit type they count bytes there, as the host's shape does."""

    def __init__(
        self,
        name: str,
        buffer: Buffer,
        address: int,
        dtype: DType,
        shape: tuple[int, ...],
        layout: Format = Format.ND,
        strides: tuple[int, ...] | None = None,
        argument: Argument | None = None,
    ) -> None:
        self.name = name
        self.buffer = buffer
        self.address = address
        self.dtype = dtype
        self.shape = shape
        self.layout = layout
        self.strides = strides or dense_strides(shape)
        self.steps: tuple[int, int] | None = None  # from set_stride: between the rows and the columns of a copy
        self.first_order: Axes = None  # of its copies so far
        self.region_type = Region  # asc.SetL2CacheHint changes it
        self.size = math.prod(shape) * dtype.size
        self.argument = argument or Argument(repr(self), address, address + self.size)

    def __repr__(self) -> str:
        return f"the {list(self.shape)} {self.dtype} tensor {self.name}"

    def region(self, offsets: object, axes: Axes, shape: tuple[int, int], writing: bool) -> Region:
        """A matrix of `shape` from `offsets` on, whose rows and columns follow `axes`.

        As on the chip, nothing is clipped to the tensor, and set_stride changes the steps but not the start.
        """
        start = integers(f"the offsets into {self.name}", offsets, len(self.shape))
        first = sum(map(operator.mul, start, self.strides)) * self.dtype.size
        region = self.place(first, self.pattern(axes, shape), start, writing)
        self.check_axes(region, start, self.extents(axes, shape), writing)
        return region

    def steps_of(self, axes: Axes, shape: tuple[int, int]) -> tuple[int, int]:
        """The elements between the rows, and between the columns, of a copy."""
        down, across = axes or (-2, -1)
        strides = self.strides if len(self.shape) > 1 else (shape[1] * self.strides[0], self.strides[0])
        return self.steps or (strides[down], strides[across])

    def pattern(self, axes: Axes, shape: tuple[int, int]) -> Pattern:
        return strided(shape, self.steps_of(axes, shape), self.dtype.bits)

    def extents(self, axes: Axes, shape: tuple[int, int]) -> list[int]:
        """How far a copy runs along each axis. Only its start is known if its steps are not the axes' own."""
        extents = [1] * len(self.shape)
        if self.steps is None and self.dtype.bits >= 8:
            for axis, length in zip(axes or (-2, -1), shape, strict=True):
                extents[axis % len(extents)] *= length
        return extents

    def check_axes(self, region: Region, start: Sequence[int], extents: Sequence[int], writing: bool) -> None:
        """Warn of an access that leaves an axis but not the tensor. Walking several whole axes as one is deliberate."""
        if not region.pattern.size or not self.argument.holds(region.address, region.pattern.reach):
            return
        for axis, (size, first, length) in enumerate(zip(self.shape, start, extents, strict=True)):
            flattens = first == 0 and (size == 1 or (1 in region.shape and length % max(size, 1) == 0))
            if not 0 <= first < size:
                fault = f"starts outside axis {axis} of {self}, and so reaches other elements"
                fix = f"keep that offset from 0 to {size - 1}, or merge the axes with pl.make_tensor"
            elif first + length > size and not flattens:
                fault = f"runs {first + length - size} past the end of axis {axis} of {self}"
                fault += ", and so into the elements that follow"
                fix = f"pl.set_validshape on the tile before this copy, with {size - first} in place of {length}"
            else:
                continue
            access = f"{'writing' if writing else 'reading'} {list(region.shape)} elements at {list(start)}"
            warn("out-of-bounds", f"{access} {fault}.\n  Fix: {fix}.", WRITE * writing)
            return

    def place(self, first: int, pattern: Pattern, offsets: Sequence[int], writing: bool) -> Region:
        """`pattern`, `first` bytes into the tensor. The kernel's `offsets` are for messages."""
        argument, address = self.argument, self.address + first
        if self.buffer is NULL:
            raise Fault(f"{self.name} is {'written' if writing else 'read'}, but the launch passed None for it")
        if writing and not self.buffer.data.flags.writeable:
            raise Fault(f"{self.name} is written, but the array passed for it is read-only")
        if writing and argument.is_input:
            warn("invalid-argument", f"{self.name} is written, but is annotated with pl.Input", "input")
        before, past = argument.start - address, address + pattern.reach - argument.stop
        if pattern.size and (before > 0 or past > 0):
            distance = f"starts {before} B before" if before > 0 else f"ends {past} B past"
            fate = "are dropped" if writing else "read as poison"
            access = f"{'writing' if writing else 'reading'} {list(pattern.shape)} elements at {list(offsets)}"
            if abs(address) >= FAR:
                raise Fault(f"{access} {distance} {argument.description}, beyond any memory", "out-of-bounds")
            message = f"{access} {distance} {argument.description}; bytes outside its allocation {fate}"
            tail = ".\n  Fix: for a tail, pl.set_validshape on the tile before this copy."
            message += tail * (0 < past < pattern.reach and pattern.shape != (1, 1))
            warn("out-of-bounds", message, WRITE * writing)
        return self.region_type(self.buffer, address, self.dtype, pattern)

    def __getitem__(self, index: Any) -> int | float:
        return read_scalar("getval", self._element(index, writing=False))

    def __setitem__(self, index: Any, value: int | float) -> None:
        write_scalar("setval", self._element(index, writing=True), value)

    def _element(self, index: Any, writing: bool) -> Region:
        indices = index if isinstance(index, tuple) else (index,)
        if any(isinstance(part, slice) for part in indices):
            raise SyntaxFault(f"{self} cannot be sliced: give pl.load or pl.store an offset")
        start, dense = integers(f"the subscript of {self.name}", indices, len(self.shape)), dense_strides(self.shape)
        offset = sum(map(operator.mul, start, self.strides))
        if self.strides != dense and offset != sum(map(operator.mul, start, dense)):
            not_portable(
                f"in a subscript, the vendor's compiler follows the shape of {self} and ignores its strides.\n"
                "  Fix: give pl.getval or pl.setval the offset in elements.",
                "strides",
            )
        element = self.place(offset * self.dtype.size, strided((1, 1), (1, 1), self.dtype.bits), start, writing)
        if min(start) < 0 or any(map(operator.ge, start, self.shape)):
            self.check_axes(element, start, [1] * len(start), writing)
        return element


class Window:
    """The regions of one shape in a tensor, for a copy that is repeated at other offsets."""

    __slots__ = ("_start", "_axes", "_addresses")

    def __init__(self, tensor: Tensor, axes: Axes, shape: tuple[int, int]) -> None:
        self._start = tensor.address
        sides = zip(tensor.shape, tensor.extents(axes, shape), tensor.strides, strict=True)
        self._axes = [(size - extent, stride * tensor.dtype.size) for size, extent, stride in sides]
        self._addresses = range(tensor.argument.start, tensor.argument.stop - tensor.pattern(axes, shape).reach + 1)

    def well_inside(self, offsets: Any) -> int | None:
        """The address of what `Tensor.region` gives, or None if that may have something to say about these offsets."""
        if type(offsets) not in (list, tuple) or len(offsets) != len(self._axes):
            return None
        address = self._start
        for offset, (last, step) in zip(offsets, self._axes):  # noqa: B905
            if type(offset) is not int or not 0 <= offset <= last:
                return None
            address += offset * step
        return address if address in self._addresses else None


def listed(offsets: Any, rank: int) -> Any:
    """A bare integer is an offset along the last axis."""
    if not isinstance(offsets, int | np.integer):
        return offsets
    if rank > 1:
        not_portable(
            f"the vendor's compiler takes a bare integer as an offset only in its later versions, and does not say what"
            f" it means for {rank} axes.\n  Fix: write {[0] * (rank - 1) + [int(offsets)]}.",
            "bare",
        )
    return [0] * (rank - 1) + [offsets]


def dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])
