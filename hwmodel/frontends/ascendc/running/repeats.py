"""Commands whose instruction is built once, however often a loop repeats them."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.isa.instruction import Instruction

_MOST_KEPT = 512


class _Built(dict[Hashable, Instruction]):
    pass


def built_once(build: Callable[..., Instruction]) -> Callable[..., None]:
    """Make a command that issues what `build` returns, which may depend on nothing but its arguments."""

    @wraps(build)
    def command(core: Core, *arguments: Any) -> None:
        known, key = core.own(_Built), (build, core.line, arguments)
        if (instruction := known.get(key)) is None:
            if len(known) == _MOST_KEPT:
                known.clear()
            instruction = known[key] = build(core, *arguments)
        core.issue(instruction)

    return command
