"""Vector functions: recorded once for each distinct call, and issued as one instruction."""

import struct
from collections.abc import Hashable, Iterator
from dataclasses import fields, is_dataclass
from functools import update_wrapper
from types import FunctionType
from typing import Any

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.compiling.loops import loop
from hwmodel.frontends.pypto.compiling.source import Source
from hwmodel.frontends.pypto.operations.memory.reissue import Unique, remembered
from hwmodel.frontends.pypto.running.context import Recording, current, issue
from hwmodel.frontends.pypto.types.structs import Struct, contents
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.frontends.pypto.types.tiles import Tile, TileGroup
from hwmodel.isa.vector.recorder import Recorder


class VectorFunction(Unique):
    def __init__(self, function: FunctionType, hardware_range: bool = False) -> None:
        if not isinstance(function, FunctionType):
            raise Fault(f"a vector function must be a plain function, but is {function!r}")
        update_wrapper(self, function)
        self._source = Source(function, {"range": loop} if hardware_range else {})

    def __call__(self, /, *arguments: Any, **keywords: Any) -> None:
        self._issue(current().stream.special.mask, *arguments, **keywords)

    @remembered
    def _issue(self, mask: int, /, *arguments: Any, **keywords: Any) -> None:
        """`mask` is what the body may read besides its arguments."""
        context = current()
        body = context.launch.linker.link(self._source)
        if context.recording:
            body(*arguments, **keywords)
            return
        name, operands = body.__name__, (*arguments, *keywords.values())
        given = fingerprint(operands, {})

        def record(recorder: Recorder) -> bool:
            context.recording = recording = Recording(recorder)
            try:
                if body(*arguments, **keywords) is not None:
                    raise Fault(f"the vector function {name} returns a value, but results can only be stored to UB")
            finally:
                context.recording = None
            # A body that changes an argument, such as a struct or a group's cursor, has to run every time.
            return recording.reusable and fingerprint(operands, {}) == given

        issue(context.stream.vector_call(name, (self, tuple(keywords), given), record), _leaves(operands))


def _leaves(values: tuple[Any, ...] | list[Any]) -> Iterator[object]:
    for value in values:
        if type(value) in (tuple, list):
            yield from _leaves(value)
        else:
            yield value


def fingerprint(value: Any, tiles: dict[int, int]) -> Hashable:
    """Equal for arguments that the body cannot tell apart, on whichever core.

    `tiles` numbers the tiles met so far: one tile given twice has one cursor, and two at one address have two.
    """
    if type(value) is int:
        return value
    if isinstance(value, Tile):
        number = tiles.setdefault(id(value), len(tiles))
        return number, value.address, value.dtype, value.shape, value.valid_shape, value.type.layout, value.space
    if isinstance(value, float | np.floating):
        return float, struct.pack("d", value)  # tells 0.0 from -0.0 and from 0, and NaN equals itself
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), *[fingerprint(each, tiles) for each in value]
    if isinstance(value, Struct):
        return Struct, fingerprint(contents(value), tiles)
    if isinstance(value, TileGroup):
        return TileGroup, fingerprint([*value.tiles, value.current()], tiles)
    if isinstance(value, Tensor):
        return Tensor, value.shape, value.dtype  # its elements are out of a vector function's reach
    if is_dataclass(value) and not isinstance(value, type):
        return type(value), fingerprint([getattr(value, field.name) for field in fields(value)], tiles)
    if isinstance(value, Hashable):
        return value
    raise Fault(f"a vector function takes tiles, scalars, structs, tile groups and tensors, but is given {value!r}")
