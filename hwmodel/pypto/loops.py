"""Counted loops: on the scalar unit in a kernel, and in hardware inside a vector function."""

import math
from collections.abc import Iterator

from hwmodel.findings import Fault
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.machine.core import Core, endless
from hwmodel.pypto.context import CURRENT, current, integer, kernel_line, warn

_MAX_HARDWARE_PASSES = 65535
# Only a `while` can be truly endless, and a vector function is held in memory, so these get a tenth of the steps.
_SUSPECT_SHARE = 10


class _WhilePasses:
    number = 0


def counts(start: int, stop: float | None = None, step: int = 1, /) -> range:
    first, last = (0, start) if stop is None else (start, stop)
    if integer("the step of pl.range", step) == 0:
        raise Fault("the step of pl.range must not be zero")
    if isinstance(last, float) and math.isfinite(last):  # the manual writes `rows / TILE`, and the chip just compares
        last = math.ceil(last) if step > 0 else math.floor(last)
    return range(integer("a bound of pl.range", first), integer("a bound of pl.range", last), step)


def loop(start: int, stop: float | None = None, step: int = 1, /) -> Iterator[int]:
    passes = counts(start, stop, step)
    if step < 0:
        warn("invalid-argument", f"pl.range has step {step}, but the chip's counter is unsigned and only counts up")
    context = current()
    if context.recording is None:
        return _scalar_loop(passes, context.core, kernel_line())
    if len(passes) > _MAX_HARDWARE_PASSES:
        raise Fault(
            f"this loop has {len(passes)} passes, but a vector function's counter stops at {_MAX_HARDWARE_PASSES}"
        )
    return _hardware_loop(passes, context.recording.recorder, context.core.shared.max_steps)


def while_pass() -> None:
    """A pass of a `while` loop costs the scalar unit what one of a counted loop does."""
    context = CURRENT.get(None)
    if context is None:
        return
    counter, shared = context.launch.parts.of(_WhilePasses), context.core.shared
    counter.number += 1
    if counter.number > shared.max_steps // _SUSPECT_SHARE:
        raise endless(f"the launch has made {counter.number - 1:,} passes of `while` loops")
    if context.recording is None:
        context.core.spend(shared.chip.scalar.loop_pass, kernel_line())
    else:
        _check_length(context.recording.recorder, shared.max_steps)


def _scalar_loop(passes: range, core: Core, line: str) -> Iterator[int]:
    cycles = core.shared.chip.scalar.loop_pass
    for count in passes:
        core.spend(cycles, line)
        yield count


def _hardware_loop(passes: range, recorder: Recorder, max_steps: int) -> Iterator[int]:
    recorder.code.append(LOOP)
    try:
        for count in passes:
            _check_length(recorder, max_steps)
            recorder.code.append(PASS)
            yield count
    finally:
        recorder.code.append(END_LOOP)


def _check_length(recorder: Recorder, max_steps: int) -> None:
    if len(recorder.code) > max_steps // _SUSPECT_SHARE:
        raise endless(f"this vector function has run over {max_steps // _SUSPECT_SHARE:,} instructions and loop passes")
