"""Counted loops: on the scalar unit in a kernel, and in hardware inside a vector function."""

from collections.abc import Iterator

from hwmodel.findings import Fault
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.machine.core import Core
from hwmodel.pypto.context import current, integer, kernel_line, warn

_MAX_HARDWARE_PASSES = 65535


def loop(start: int, stop: int | None = None, step: int = 1) -> Iterator[int]:
    first, last = (integer("a bound of pl.range", bound) for bound in ((0, start) if stop is None else (start, stop)))
    if integer("the step of pl.range", step) == 0:
        raise Fault("the step of pl.range must not be zero")
    if step < 0:
        warn("invalid-argument", f"pl.range has step {step}, but the chip's counter is unsigned and only counts up")
    counts = range(first, last, step)
    context = current()
    if context.recording is None:
        return _scalar_loop(counts, context.core, kernel_line())
    if len(counts) > _MAX_HARDWARE_PASSES:
        raise Fault(
            f"this loop has {len(counts)} passes, but a vector function's counter stops at {_MAX_HARDWARE_PASSES}"
        )
    return _hardware_loop(counts, context.recording.recorder)


def _scalar_loop(counts: range, core: Core, line: str) -> Iterator[int]:
    cycles = core.shared.chip.scalar.loop_pass
    for count in counts:
        core.spend(cycles, line)
        yield count


def _hardware_loop(counts: range, recorder: Recorder) -> Iterator[int]:
    recorder.code.append(LOOP)
    try:
        for count in counts:
            recorder.code.append(PASS)
            yield count
    finally:
        recorder.code.append(END_LOOP)
