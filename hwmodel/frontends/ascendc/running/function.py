"""The body of a vector function, as its commands are recorded."""

from hwmodel.base import dtypes
from hwmodel.base.findings import Fault, located
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.wire import Command, RegisterName
from hwmodel.isa.memory import Space
from hwmodel.isa.vector.recorder import Recorder, Register


class Reg(Register):
    """One use of a register, in the type that the use gives it."""

    __slots__ = ()

    @classmethod
    def from_wire(cls, function: "Function", name: RegisterName) -> "Reg":
        held = function.register(name.is_mask, name.number)
        use = cls(held.name, getattr(dtypes, name.dtype), held.is_mask, held.value)
        function.uses.append((held, use, held.value))
        return use


class Address(int):
    """A pointer into UB, as its offset."""

    @classmethod
    def from_wire(cls, function: "Function", address: int) -> int:
        space, offset, _ = function.core.memory.target(address)
        if space is not Space.UB:
            raise Fault(f"a vector function reaches only UB, but this pointer is into {space}")
        return offset


class Function:
    def __init__(self, core: Core, recorder: Recorder) -> None:
        self.core = core
        self.recorder = recorder
        self.uses: list[tuple[Register, Reg, int]] = []  # by the present command, each with its value before
        self._registers: dict[tuple[bool, int], Register] = {}

    def register(self, is_mask: bool, number: int) -> Register:
        if (is_mask, number) not in self._registers:
            self._registers[is_mask, number] = self.recorder.register(dtypes.UINT8, is_mask)
        return self._registers[is_mask, number]

    def record(self, commands: list[Command]) -> bool:
        recorder, child = self.recorder, self.core.child
        try:
            for site, words in commands:
                recorder.line = site.line or self.core.line
                IN_FUNCTION.run(self, child, site, words)
                for held, use, before in self.uses:
                    if use.value != before:
                        held.value = use.value
                self.uses.clear()
        except Fault as fault:
            raise located(fault, recorder.line) from None
        return True
