"""A loop issues the same few instructions again and again, so each is checked and built only once on a core.

An operation checks its operands and calls `issue`, whose result an `Operation` returns. It must depend on nothing but
its arguments. A call that warns, or that changes a tile, is never remembered.
"""

import struct
from collections.abc import Callable, Hashable
from enum import Enum
from functools import wraps
from typing import Any, ParamSpec

from hwmodel.base.dtypes import DType
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.running.context import Context, Issued, current, kernel_line
from hwmodel.frontends.pypto.types.tensors import Axes, Tensor, Window
from hwmodel.frontends.pypto.types.tiles import Tile

Operation = Callable[..., Issued | None]
Operands = ParamSpec("Operands")
_KEPT = 512


def remembered(operation: Callable[Operands, None]) -> Callable[Operands, None]:
    """For arithmetic on tiles, which may call `issue` any number of times, but does nothing else."""

    @wraps(operation)
    def issuing(*arguments: Operands.args, **options: Operands.kwargs) -> None:
        context, operands = current(), _fingerprint((*arguments, *options.values()))
        key: tuple[Any, ...] = operation, operands, *options
        known = context.issued.get(key)
        if known and not context.recording:
            line = kernel_line()
            for instruction, mutex_ids in known:
                context.stream.work(instruction, line, mutex_ids)
            return
        warnings, context.listed = context.stream.warnings, []
        try:
            operation(*arguments, **options)
            if operands and context.stream.warnings == warnings:
                _remember(context, key, tuple(context.listed))
        finally:
            context.listed = None

    return issuing


def on_tiles(operation: Operation, tiles: tuple[Tile, ...], *arguments: Hashable) -> None:
    """Do what `operation(*arguments)` does. `tiles` are those whose state it reads or changes."""
    context, state = current(), _state(tiles)
    known = context.issued.get(key := (operation, state, arguments))
    if known and not context.recording:
        context.stream.work(known[0], kernel_line(ours=2), known[1])
    elif (issued := _unless_it_warns(context, operation, *arguments)) and _state(tiles) == state:
        _remember(context, key, issued)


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
    issued = _unless_it_warns(context, operation, tile, tensor, offsets, axes, *options)
    if issued and not known and tensor.layout is not Format.NZ:  # there the offsets change the pattern
        _remember(context, key, (*issued, Window(tensor, axes, tile.valid_shape)))


def _fingerprint(operands: tuple[Any, ...]) -> tuple[Hashable, ...] | None:
    """None if an operand is of a kind whose equal values may differ, as an undefined scalar's do."""
    parts: list[Any] = []
    for value in operands:
        kind = type(value)
        if kind is Tile:
            parts += value, value.valid_shape
        elif kind is float:
            parts.append(struct.pack("d", value))  # tells 0.0 from -0.0 and from 0
        elif kind is int or value is None or isinstance(value, Enum | DType):
            parts += kind, value
        else:
            return None
    return tuple(parts)


def _state(tiles: tuple[Tile, ...]) -> tuple[Hashable, ...]:
    state: tuple[Hashable, ...] = ()
    for tile in tiles:
        state += tile.valid_shape, tile.written_span
    return state


def _unless_it_warns(context: Context, operation: Operation, *arguments: Any) -> Issued | None:
    warnings, issued = context.stream.warnings, operation(*arguments)
    return issued if context.stream.warnings == warnings else None


def _remember(context: Context, key: Hashable, known: tuple[Any, ...]) -> None:
    if len(context.issued) == _KEPT:
        context.issued.clear()
    context.issued[key] = known
