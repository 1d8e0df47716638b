"""A loop issues the same few instructions again and again, so each is checked and built only once on a core.

An operation checks its operands and calls `issue`, whose result a load or a store returns. It must depend on nothing
but its arguments. A call that warns, or that changes a tile, is never remembered.
"""

import struct
from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from functools import wraps
from types import NoneType
from typing import Any, ParamSpec

from hwmodel.base.dtypes import DType
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.running.context import Context, Issued, current, kernel_line
from hwmodel.frontends.pypto.types.tensors import Axes, Tensor, Window
from hwmodel.frontends.pypto.types.tiles import Pointer, Tile

Operation = Callable[..., Issued | None]
Operands = ParamSpec("Operands")
_KEPT = 512
_PLAIN, _SEQUENCES = (int, NoneType, bool), (list, tuple, Pointer)


class Unique:
    """An operand that never changes, and equals only itself."""


def remembered(operation: Callable[Operands, None]) -> Callable[Operands, None]:
    """For an operation on tiles, which may call `issue` any number of times."""

    @wraps(operation)
    def issuing(*arguments: Operands.args, **options: Operands.kwargs) -> None:
        context = current()
        if context.recording or context.listed is not None:
            return operation(*arguments, **options)
        operands = (*arguments, *options.values()) if options else arguments
        state = _fingerprint(operands)
        key: tuple[Any, ...] = (operation, state, *options) if options else (operation, state)
        if known := context.issued.get(key):
            line = kernel_line()
            for instruction, mutex_ids in known:
                context.stream.work(instruction, line, mutex_ids)
            return None
        warnings, context.listed = context.stream.warnings, []
        try:
            operation(*arguments, **options)
            issued = tuple(context.listed)
        finally:
            context.listed = None
        is_plain = state and context.stream.warnings == warnings and _fingerprint(operands) == state
        if is_plain and all(instruction.is_fixed for instruction, _ in issued):
            _remember(context, key, issued)

    return issuing


def on_tensor(
    operation: Operation, tile: Tile, tensor: Tensor, offsets: object, axes: Axes, *options: Hashable
) -> None:
    """Do what `operation(tile, tensor, offsets, axes, *options)` does, which is a load or a store."""
    context = current()
    key = (
        operation,
        tile,
        tile.valid_shape,
        tile.written_span,
        tensor,
        tensor.steps,
        tensor.region_type,
        axes,
        options,
    )
    known = context.issued.get(key)
    if known and not context.recording:
        instruction, mutex_ids, window = known
        if (address := window.well_inside(offsets)) is not None:
            context.stream.copy_again(instruction, address, kernel_line(ours=2), mutex_ids)
            return
    warnings, issued = context.stream.warnings, operation(tile, tensor, offsets, axes, *options)
    # In an NZ tensor the offsets change the pattern.
    if issued and not known and context.stream.warnings == warnings and tensor.layout is not Format.NZ:
        _remember(context, key, (*issued, Window(tensor, axes, tile.valid_shape)))


def _fingerprint(operands: Iterable[Any]) -> tuple[Hashable, ...] | None:
    """None if an operand is of a kind whose equal values may differ, as an undefined scalar's do."""
    parts: tuple[Any, ...] = ()
    for value in operands:
        kind = type(value)
        if kind is Tile:
            parts += value, value.valid_shape, value.written_span
        elif kind in _PLAIN:
            parts += kind, value
        elif kind is float:
            parts += (struct.pack("d", value),)  # tells 0.0 from -0.0 and from 0
        elif isinstance(value, (Enum, DType, Unique)):
            parts += kind, value
        elif kind in _SEQUENCES and (members := _fingerprint(value)) is not None:
            parts += kind, members
        else:
            return None
    return parts


def _remember(context: Context, key: Hashable, known: tuple[Any, ...]) -> None:
    if len(context.issued) == _KEPT:
        context.issued.clear()
    context.issued[key] = known
