"""The body of a vector function, as its commands are recorded."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from hwmodel.base import dtypes
from hwmodel.base.findings import Fault, located
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.extents import Extents
from hwmodel.frontends.ascendc.running.wire import Command, RegisterName
from hwmodel.isa.memory import Space
from hwmodel.isa.vector.recorder import Recorder, Register

State = TypeVar("State")
_NUMBER_BITS = 12  # as in hw::Register
_STAYS = -(2**63)  # hw::reg::stays


class Variable(Register):
    """A C++ register. A copy of one goes by the original's name until it is written, so copying costs nothing."""

    __slots__ = ("own_name",)
    own_name: str


class Reg(Register):
    """One use of a register, in the type that the use gives it."""

    __slots__ = ()

    @classmethod
    def from_wire(cls, function: "Function", name: RegisterName) -> "Reg":
        high, low = divmod(name.number, 1 << _NUMBER_BITS)
        dtype = getattr(dtypes, name.dtype)
        if not high:
            return function.use(name.is_mask, low, dtype)
        parts = function.use(False, low, dtypes.UINT32), function.use(False, high - 1, dtypes.UINT32)
        pair = Pair(parts[0].name, dtype, False)
        pair.parts, function.has_pair = parts, True
        return pair


class Pair(Reg):
    """64-bit elements, with their low words in one register and their high words in another."""

    __slots__ = ("parts",)
    parts: tuple[Reg, Reg]


class Address(int):
    """A pointer into UB, as its offset. Its access is held to the tensor that it points into."""

    @classmethod
    def from_wire(cls, function: "Function", address: int) -> int:
        space, offset, _ = function.core.memory.target(address)
        if space is not Space.UB:
            raise Fault(f"a vector function reaches only UB, but this pointer is into {space}")
        function.recorder.tile = function.extents.around(offset) or range(function.recorder.ub.size)
        return offset


class Function:
    def __init__(self, core: Core, recorder: Recorder) -> None:
        self.core = core
        self.recorder = recorder
        self.extents = core.own(Extents)
        self.has_pair = False  # among the operands of the present command
        self._uses: list[tuple[Variable, Reg, int]] = []  # by the present command, each with its value before
        self._variables: dict[tuple[bool, int], Variable] = {}
        self._pointers: defaultdict[tuple[int, bool], list[str]] = defaultdict(list)
        self._pointer_count = 0
        self._state: dict[tuple[object, str], Any] = {}

    def variable(self, is_mask: bool, number: int) -> Variable:
        if (is_mask, number) not in self._variables:
            name = self.recorder.register(dtypes.UINT8, is_mask).name
            self._variables[is_mask, number] = variable = Variable(name, dtypes.UINT8, is_mask)
            variable.own_name = name
        return self._variables[is_mask, number]

    def use(self, is_mask: bool, number: int, dtype: dtypes.DType) -> Reg:
        held = self.variable(is_mask, number)
        use = Reg(held.name, dtype, is_mask, held.value)
        self._uses.append((held, use, held.value))
        return use

    def own(self, kind: Callable[[Recorder], State], name: str) -> State:
        """State that goes with the register of that name, or with none, made when it is first asked for."""
        if (kind, name) not in self._state:
            self._state[kind, name] = kind(self.recorder)
        return self._state[kind, name]

    def pointer(self, address: int, step: int, writes: bool) -> str:
        """A name for the pointer that an access post-increments, if any. It is known by where it was left."""
        if step == _STAYS:
            return ""
        if left_here := self._pointers[address, writes]:
            name = left_here.pop(0)
        else:
            name, self._pointer_count = f"cursor{self._pointer_count}", self._pointer_count + 1
        self._pointers[address + step, writes].append(name)
        return name

    def redirect(self, name: str, to: str) -> bool:
        """If the latest instruction writes one register, make it write another, as the compiler would."""
        code = self.recorder.code
        if not code or name not in code[-1].results:
            return False
        code[-1] = code[-1]._replace(results=tuple(to if each == name else each for each in code[-1].results))
        return True

    def record(self, commands: list[Command]) -> bool:
        recorder, child, uses = self.recorder, self.core.child, self._uses
        try:
            for site, words in commands:
                recorder.line = site.line or self.core.line
                IN_FUNCTION.run(self, child, site, words)
                for held, use, before in uses:
                    if use.value != before:
                        held.value = use.value
                        if held.name is not held.own_name:
                            self.redirect(held.name, held.own_name)
                            held.name = held.own_name
                uses.clear()
                self.has_pair = False
        except Fault as fault:
            raise located(fault, recorder.line) from None
        return True
