"""Counted loops: on the scalar unit in a kernel, and in hardware inside a vector function."""

import math
from collections.abc import Iterator

from hwmodel.base.findings import Fault, endless
from hwmodel.frontends.pypto.compiling.operators import THREADS_LAUNCH
from hwmodel.frontends.pypto.running.context import current, integer, kernel_line, not_portable


def counts(start: int, stop: float | None = None, step: int = 1, /) -> range:
    first, last = (0, start) if stop is None else (start, stop)
    if integer("the step of pl.range", step) == 0:
        raise Fault("the step of pl.range must not be zero")
    if isinstance(last, float) and math.isfinite(last):  # the manual writes `rows / TILE`, and the chip just compares
        last = math.ceil(last) if step > 0 else math.floor(last)
    passes = range(integer("a bound of pl.range", first), integer("a bound of pl.range", last), step)
    if (threads := THREADS_LAUNCH.get(None)) and passes[threads.max_steps :]:
        raise endless(f"this thread's loop has over {threads.max_steps:,} passes")
    return passes


def loop(start: int, stop: float | None = None, step: int = 1, /) -> Iterator[int]:
    passes = counts(start, stop, step)
    if step < 0 or passes.start < 0 or (passes.stop < 0 and not isinstance(stop if stop is not None else start, float)):
        _warn_of_sign(passes)
    context = current()
    if context.recording is None:
        return context.stream.loop(passes, kernel_line())
    context.recording.recorder.line = kernel_line()
    return context.recording.recorder.loop(passes)


def _warn_of_sign(passes: range) -> None:
    if passes.step < 0:
        what, fate, fix = f"has step {passes.step}", "only counts up", "count up, and subtract the counter"
    elif passes.start < 0:
        what, fate, fix = f"starts at {passes.start}", "starts at a huge number", "count from 0, and add the start"
    else:
        what, fate, fix = f"stops at {passes.stop}", "runs up to a huge number", "give it pl.max(stop, 0)"
    not_portable(f"pl.range {what}, but the vendor's counter is unsigned and {fate}.\n  Fix: {fix}.", "range")
