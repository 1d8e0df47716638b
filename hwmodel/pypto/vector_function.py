"""Vector functions: recorded once for each distinct call, and issued as one instruction."""

from collections.abc import Hashable, Iterator
from functools import update_wrapper
from types import FunctionType
from typing import Any

from hwmodel.findings import Fault
from hwmodel.isa.memory import Space
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.pypto.context import Context, Recording, current, issue
from hwmodel.pypto.loops import loop
from hwmodel.pypto.source import Source
from hwmodel.pypto.tiles import Pointer, Tile, TileGroup

_KEPT_PROGRAMS = 512


class VectorFunction:
    def __init__(self, function: FunctionType, hardware_range: bool = False) -> None:
        if not isinstance(function, FunctionType):
            raise Fault(f"a vector function must be a plain function, but is {function!r}")
        update_wrapper(self, function)
        self._source = Source(function, {"range": loop} if hardware_range else {})

    def __call__(self, /, *arguments: Any, **keywords: Any) -> None:
        context = current()
        body = context.launch.linker.link(self._source)
        if context.recording:
            body(*arguments, **keywords)
            return
        operands = (*arguments, *keywords.values())
        key = (self, tuple(keywords), _fingerprint(operands))
        programs = context.launch.programs
        program = programs.get(key)
        if program is None:
            program, reusable = _record(context, body, arguments, keywords)
            if reusable:
                programs[key] = program
                if len(programs) > _KEPT_PROGRAMS:
                    programs.popitem(last=False)
        else:
            programs.move_to_end(key)
        shared = context.core.shared
        if program.has_indexed and shared.skipped:
            shared.notes["Values were not computed, so gathers and scatters are timed as free of bank conflicts."] = (
                None
            )
        issue(VectorCall(body.__name__, program, context.core.buffer(Space.UB)), _leaves(operands))


def _record(context: Context, body: FunctionType, arguments: Any, keywords: Any) -> tuple[Program, bool]:
    context.recording = recording = Recording(Recorder(context.core.buffer(Space.UB)))
    try:
        if body(*arguments, **keywords) is not None:
            raise Fault(f"the vector function {body.__name__} returns a value, but results can only be stored to UB")
    finally:
        context.recording = None
    return Program(recording.recorder), recording.reusable


def _leaves(values: tuple[Any, ...] | list[Any]) -> Iterator[object]:
    for value in values:
        if type(value) in (tuple, list):
            yield from _leaves(value)
        else:
            yield value


def _fingerprint(value: Any) -> Hashable:
    """Equal for arguments that the body cannot tell apart, on whichever core."""
    if isinstance(value, Tile):
        return value.address, value.dtype, value.shape, value.valid_shape, value.type.layout, value.space
    if isinstance(value, Pointer):
        return Pointer, _fingerprint(value.tile), value.elements
    if isinstance(value, TileGroup):
        raise Fault(f"a vector function takes tiles, but is given {value}")
    if isinstance(value, tuple | list):
        return tuple(map(_fingerprint, value))
    if isinstance(value, float):
        return value.hex()  # tells 0.0 from -0.0 and from 0, and NaN equals itself
    if isinstance(value, Hashable):
        return value
    raise Fault(f"a vector function takes tiles and scalars, but is given {value!r}")
