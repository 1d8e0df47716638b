"""Lane-wise operations on register pairs, as the same operations on two registers of 64-bit lanes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np

from hwmodel.frontends.ascendc.running.commands import Handler
from hwmodel.frontends.ascendc.running.function import Function, Pair, Reg
from hwmodel.isa.vector.rearranging import shuffle
from hwmodel.isa.vector.recorder import UNDEFINED, Recorder

_WORD = 4


def also_on_pairs(handler: Handler) -> Handler:
    """A pair takes the time of one 64-bit instruction, which is already that of one for each word."""

    @wraps(handler)
    def command(function: Function, *arguments: Any) -> None:
        if function.has_pair:
            _by_halves(function, handler, arguments)
        else:
            handler(function, *arguments)

    return cast(Handler, command)


def _by_halves(function: Function, handler: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    recorder, code = function.recorder, function.recorder.code
    before = {each: _widened(recorder, each) for each in arguments if isinstance(each, Reg)}
    halves = [
        {each: Reg(each.name, each.dtype, each.is_mask, values[half]) for each, values in before.items()}
        for half in (0, 1)
    ]
    start = len(code)
    for half in halves:
        del code[start:]
        handler(function, *(half[each] if isinstance(each, Reg) else each for each in arguments))
    for each, values in before.items():
        if (after := (halves[0][each].value, halves[1][each].value)) != values:
            words = recorder.compute(shuffle(_WORD, undo=True), *after)
            for part, value in zip(_parts(each), words, strict=False):
                part.value = value
    names = {each.name: [part.name for part in _parts(each)] for each in before}
    for at in {start, len(code) - 1}:  # inside a sequence, each instruction works on one word
        op = code[at]
        results, sources = (tuple(name for each in given for name in names[each]) for given in (op.results, op.sources))
        code[at] = op._replace(results=results, sources=sources)


def _parts(register: Reg) -> tuple[Reg, ...]:
    return register.parts if isinstance(register, Pair) else (register,)


def _widened(recorder: Recorder, register: Reg) -> tuple[int, ...]:
    """The first 32 lanes and the last. A mask, or a register of 32-bit lanes, has zeros for high words."""
    values = [part.value for part in _parts(register)]
    if set(values) == {UNDEFINED}:
        return UNDEFINED, UNDEFINED
    low, high, *_ = *values, recorder.constant(np.zeros(1, np.uint8))
    return recorder.compute(shuffle(_WORD, undo=False), low, high)
