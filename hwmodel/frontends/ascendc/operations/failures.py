"""Broken rules that the headers find, and crashes."""

import signal
from typing import NoReturn

from hwmodel.base.findings import Fault, Kind
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE, ON_HOST
from hwmodel.frontends.ascendc.running.core import Core


@ON_HOST
@ON_CORE
@IN_FUNCTION
def fail(place: object, kind: Kind, message: str, *values: object) -> NoReturn:
    raise Fault(message.format(*values), kind)


@ON_CORE
def warn(core: Core, kind: Kind, message: str, *values: object) -> None:
    core.warn(kind, message.format(*values), message)


@ON_CORE
def warn_of_library(core: Core, message: str, *values: object) -> None:
    warn(core, "not-portable", f"the vendor's library for this chip departs from its manual: {message}", *values)


@ON_HOST
@ON_CORE
def crashed(place: object, number: int, address: int) -> NoReturn:
    who = f"{place.stream.name}, in block {place.stream.block}," if isinstance(place, Core) else "the host"
    if number == signal.SIGVTALRM:
        raise Fault(
            f"{who} has computed for a long time with no instruction, and is stopped here as endless", "deadlock"
        )
    if number in (signal.SIGSEGV, signal.SIGBUS):
        raise Fault(f"{who} follows a wild pointer to {address % 2**64:#x}", "out-of-bounds")
    raise Fault(f"{who} crashed: {signal.strsignal(number)}")
