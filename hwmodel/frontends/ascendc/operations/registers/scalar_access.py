"""Scalar loads and stores through pointers inside a vector function.

A body is recorded before it runs, so these are carried out just before the function, once the VECTOR pipe has
reached it. That gives the chip's values unless the function's own earlier accesses matter, which is refused.
"""

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations import scalars
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.function import Address, Function
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.steps import Indexed, Load, Store

_SIGNAL = "a scalar access in a vector function"


class Preamble:
    """What a core has done ahead of the vector function that it is about to call."""

    has_waited = False
    has_stored = False

    def begin(self, core: Core) -> None:
        if not self.has_waited:
            _order(core, Pipe.VECTOR, Pipe.SCALAR)
            self.has_waited = True

    def end(self, core: Core) -> None:
        if self.has_stored:
            _order(core, Pipe.SCALAR, Pipe.VECTOR)
        self.has_waited = self.has_stored = False


class _Touched:
    """The bytes of UB that a function has read or written so far. A gather or a scatter counts for its whole tensor."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._seen = 0
        self._bytes = np.zeros((2, recorder.ub.size), np.bool_)

    def matters_to(self, address: int, size: int, writes: bool) -> bool:
        for node in self._recorder.nodes[self._seen :]:
            if isinstance(step := node.step, Load | Store):
                self._bytes[int(isinstance(step, Store))].put(node.address + step.window.offsets(), True, "clip")
            elif isinstance(step, Indexed):
                self._bytes[int(step.writes), node.tile.start : node.tile.stop] = True
        self._seen = len(self._recorder.nodes)
        return bool(self._bytes[0 if writes else 1 :, address : address + size].any())


@ON_CORE
def load_before_function(core: Core, source: Pointer, size: int) -> bytes:
    if core.stream.is_cube:
        return bytes(size)
    core.own(Preamble).begin(core)
    return scalars.load_scalar(core, source, size)


@ON_CORE
def store_before_function(core: Core, target: Pointer, size: int, word: int) -> None:
    if not core.stream.is_cube:
        core.own(Preamble).begin(core)
        core.own(Preamble).has_stored = True
        scalars.store_scalar(core, target, size, word)


@IN_FUNCTION
def scalar_access(function: Function, address: Address, size: int, writes: bool) -> None:
    if function.own(_Touched, "").matters_to(address, size, writes):
        access, earlier = ("store to", "loaded or stored") if writes else ("load of", "stored")
        raise Fault(
            f"a scalar {access} bytes that the same vector function has {earlier} with a register is not modelled:"
            " end the function before this line, and go on in another"
        )


def _order(core: Core, source: Pipe, target: Pipe) -> None:
    core.stream.signal(source, _SIGNAL, core.line)
    core.stream.await_signal(source, target, _SIGNAL, core.line)
