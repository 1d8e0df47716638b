"""The types that a kernel's parameters are annotated with."""

import operator
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import ArgumentError, Fault
from hwmodel.base.layout import Format

_LAYOUTS = (Format.ND, Format.DN, Format.NZ)


class Dimension(Enum):
    DYNAMIC = auto()
    STATIC = auto()


class Direction(Enum):
    Input = auto()
    Output = auto()


class TensorType:
    """`pl.Tensor[[rows, pl.DYNAMIC], pl.DT_FP16]`, optionally followed by a layout, and by pl.Input or pl.Output.

    A trailing `...` in the shape stands for any further dimensions, which are STATIC.
    """

    def __class_getitem__(cls, parts: Any) -> "TensorType":
        if not isinstance(parts, tuple) or len(parts) < 2:
            raise ArgumentError("a tensor is annotated as pl.Tensor[[dimensions], dtype]")
        directions = [part for part in parts[2:] if isinstance(part, Direction)]
        layouts = [part for part in parts[2:] if not isinstance(part, Direction)]
        if len(directions) > 1 or len(layouts) > 1:
            raise ArgumentError("after its dtype, pl.Tensor[...] takes one layout and one direction at most")
        annotation = cls(*parts[:2], layout=layouts[0] if layouts else None)
        annotation.direction = directions[0] if directions else None
        return annotation

    def __init__(self, shape: Sequence[Any], dtype: DType, *, layout: Format | None = None) -> None:
        if not isinstance(shape, list | tuple):
            raise ArgumentError(f"a tensor's shape must be a list, but is {shape!r}")
        self.open_ended = bool(shape) and shape[-1] is ...
        self.shape = tuple(map(_dimension, shape[:-1] if self.open_ended else shape))
        self.dtype = _dtype("a tensor", dtype)
        if layout is not None and not (isinstance(layout, Format) and layout in _LAYOUTS):
            raise Fault(f"a tensor's layout must be pl.ND, pl.DN or pl.NZ, but is {layout}")
        self.layout = layout or Format.ND
        self.direction: Direction | None = None

    def spelt_shape(self) -> str:
        return f"[{', '.join([str(getattr(size, 'name', size)) for size in self.shape] + ['...'] * self.open_ended)}]"

    def admits(self, shape: tuple[int, ...]) -> bool:
        ranks_agree = len(shape) >= len(self.shape) if self.open_ended else len(shape) == len(self.shape)
        return ranks_agree and all(
            isinstance(wanted, Dimension) or wanted == size for wanted, size in zip(self.shape, shape, strict=False)
        )

    def constant_shape(self, shape: Sequence[int]) -> tuple[int | None, ...]:
        """An argument's `shape`, with None for each size that is known only at run time."""
        dynamic = [axis for axis, size in enumerate(self.shape) if size is Dimension.DYNAMIC]
        return tuple(None if axis in dynamic else size for axis, size in enumerate(shape))


class PointerType:
    """`pl.Ptr[pl.DT_FP16]`: the address of any tensor, or None."""

    def __class_getitem__(cls, dtype: DType) -> "PointerType":
        return cls(dtype)

    def __init__(self, dtype: DType) -> None:
        self.dtype = _dtype("a pointer", dtype)


def _dtype(what: str, dtype: object) -> DType:
    if not isinstance(dtype, DType):
        raise ArgumentError(f"the dtype of {what} must be one of pl.DT_*, but is {dtype!r}")
    return dtype


def _dimension(size: Any) -> int | Dimension:
    if isinstance(size, Dimension):
        return size
    if isinstance(size, bool) or not hasattr(size, "__index__") or size < 1:
        raise ArgumentError(
            f"a tensor's dimension must be a positive integer, pl.DYNAMIC, pl.STATIC or a final ..., but is {size!r}"
        )
    return operator.index(size)


def is_device_annotation(annotation: object) -> bool:
    return isinstance(annotation, TensorType | PointerType | DType) or annotation in (TensorType, PointerType)
