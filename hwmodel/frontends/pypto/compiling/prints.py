"""Python's `print` in a kernel."""

import builtins
from collections.abc import Callable
from functools import partial
from typing import Any

from hwmodel.frontends.pypto.running.context import CURRENT, current
from hwmodel.isa.vector.prints import Lanes, Print
from hwmodel.isa.vector.recorder import Register

_UNPRINTED = "Values were not computed, so no register was printed."


def printer(function: Callable[..., Any]) -> Callable[..., Any]:
    """What to call for the name `print`. It waits for the machine, so as to say nothing from beyond a deadlock."""
    if not (context := CURRENT.get(None)):
        return function
    context.stream.cycle()
    return _print_with_registers if context.recording and function is builtins.print else function


def _print_with_registers(*values: object, **options: Any) -> None:
    context = current()
    if not context.recording or not any(isinstance(each, Register) for each in values):
        return print(*values, **options)
    if context.stream.grid.timing_only:
        context.stream.note(_UNPRINTED)
    parts = [Lanes(v.value, v.dtype, v.is_mask) if isinstance(v, Register) else str(v) for v in values]
    context.recording.recorder.prints.append(Print(parts, partial(print, **options)))
