"""Counted loops: on the scalar unit in a kernel, and in hardware inside a vector function."""

import math
from collections.abc import Iterator

from hwmodel.findings import Fault
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.machine.core import Core, endless
from hwmodel.pypto.context import current, integer, kernel_line, not_portable
from hwmodel.pypto.operators import THREADS_LAUNCH

_MAX_HARDWARE_PASSES = 65535
# Only a `while` can be truly endless, and a vector function is held in memory, so these get a tenth of the steps.
SUSPECT_SHARE = 10


def counts(start: int, stop: float | None = None, step: int = 1, /) -> range:
    first, last = (0, start) if stop is None else (start, stop)
    if integer("the step of pl.range", step) == 0:
        raise Fault("the step of pl.range must not be zero")
    if isinstance(last, float) and math.isfinite(last):  # the manual writes `rows / TILE`, and the chip just compares
        last = math.ceil(last) if step > 0 else math.floor(last)
    passes = range(integer("a bound of pl.range", first), integer("a bound of pl.range", last), step)
    if (shared := THREADS_LAUNCH.get(None)) and passes[shared.max_steps :]:
        raise endless(f"this thread's loop has over {shared.max_steps:,} passes")
    return passes


def loop(start: int, stop: float | None = None, step: int = 1, /) -> Iterator[int]:
    passes = counts(start, stop, step)
    if step < 0 or passes.start < 0 or (passes.stop < 0 and not isinstance(stop if stop is not None else start, float)):
        _warn_of_sign(passes)
    context = current()
    if context.recording is None:
        return _scalar_loop(passes, context.core, kernel_line())
    if passes[_MAX_HARDWARE_PASSES:]:
        raise Fault(
            f"this loop has {len(passes)} passes, but a vector function's counter stops at {_MAX_HARDWARE_PASSES}"
        )
    return _hardware_loop(passes, context.recording.recorder, context.core.shared.max_steps)


def _warn_of_sign(passes: range) -> None:
    if passes.step < 0:
        what, fate, fix = f"has step {passes.step}", "only counts up", "count up, and subtract the counter"
    elif passes.start < 0:
        what, fate, fix = f"starts at {passes.start}", "starts at a huge number", "count from 0, and add the start"
    else:
        what, fate, fix = f"stops at {passes.stop}", "runs up to a huge number", "give it pl.max(stop, 0)"
    not_portable(f"pl.range {what}, but the vendor's counter is unsigned and {fate}.\n  Fix: {fix}.", "range")


def _scalar_loop(passes: range, core: Core, line: str) -> Iterator[int]:
    cycles = core.shared.chip.scalar.loop_pass
    for count in passes:
        core.spend(cycles, line)
        yield count


def _hardware_loop(passes: range, recorder: Recorder, max_steps: int) -> Iterator[int]:
    recorder.code.append(LOOP)
    try:
        for count in passes:
            check_length(recorder, max_steps)
            recorder.code.append(PASS)
            yield count
    finally:
        recorder.code.append(END_LOOP)


def check_length(recorder: Recorder, max_steps: int) -> None:
    if len(recorder.code) > max_steps // SUSPECT_SHARE:
        raise endless(f"this vector function has run over {max_steps // SUSPECT_SHARE:,} instructions and loop passes")
