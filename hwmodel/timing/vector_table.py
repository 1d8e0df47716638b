"""Finds the timing of a machine instruction in the chip's table."""

import re
from dataclasses import dataclass

from hwmodel.base.findings import Fault
from hwmodel.chip.vector_unit import Barrier, Row, VectorUnit
from hwmodel.isa.microcode import MicroOp

_TYPE = re.compile(r"[sub](?:8|16|32|64)|[su]4(?:x2)?|b?f16|f32|hif8|f8(?:e4m3|e5m2|e8m0)|f4(?:e1m2|e2m1)(?:x2)?|mask|")
_WIDE = ("s64", "u64")


@dataclass(frozen=True, slots=True, eq=False)
class Timing:
    path: str
    sub_unit: str
    latency: int
    interval: int
    gives: int
    takes: int

    @property
    def is_indexed(self) -> bool:
        """Of a load or store: whether it goes through the unit for gathers and scatters."""
        return self.sub_unit != self.path


class Forwarding(dict[Timing | None, int]):
    """The cycles from the issue of each writer (None: an earlier call) to that of one reader, resolved on first use."""

    def __init__(self, unit: VectorUnit, reader: Timing) -> None:
        super().__init__({None: 0})
        self._delays = unit.forwarding
        self._reader = reader

    def __missing__(self, writer: Timing) -> int:
        least = (
            self._delays.load_to_store if (writer.path, self._reader.path) == ("load", "store") else self._delays.least
        )
        self[writer] = max(writer.latency - min(writer.gives, self._reader.takes), least)
        return self[writer]


class InstructionTable(dict[tuple[str, str, str], Timing]):
    """Timings by (name, dtype, mode), resolved on first use."""

    def __init__(self, unit: VectorUnit) -> None:
        self._unit = unit
        self._forwarding: dict[Timing, Forwarding] = {}
        self._rows = {form: row for forms, row in unit.instructions.items() for form in forms.split()}

    def __missing__(self, key: tuple[str, str, str]) -> Timing:
        name, dtype, _ = key
        sub_unit, latency, interval = self._row(*key)
        path, gives, takes = self._unit.sub_units[sub_unit]
        if dtype in _WIDE and path in ("dual", "single") and name.startswith("v"):
            latency += interval * (self._unit.wide_steps - 1)
            interval *= self._unit.wide_steps
        self[key] = Timing(path, sub_unit, latency, interval, gives, takes)
        return self[key]

    def of(self, op: MicroOp) -> Timing:
        return self[op.name, op.dtype, op.mode]

    def forwarding(self, reader: Timing) -> Forwarding:
        return self._forwarding.setdefault(reader, Forwarding(self._unit, reader))

    def barrier(self, kind: str) -> Barrier:
        if kind not in self._unit.barriers:
            raise Fault(f"there is no timing data for mem_bar '{kind}'; the kinds are {', '.join(self._unit.barriers)}")
        return self._unit.barriers[kind]

    def _row(self, name: str, dtype: str, mode: str) -> Row:
        if all(_TYPE.fullmatch(part) for part in dtype.split(">")):
            for stem in (f"{name}/{mode}", name):
                for form in (*(f"{stem}/{kind}" for kind in _kinds(dtype)), stem):
                    if form in self._rows:
                        return self._rows[form]
        raise Fault(f"there is no timing data for the vector instruction {name}{f' on {dtype}' if dtype else ''}")


def _kinds(dtype: str) -> list[str]:
    """What the table may call a type, closest first. A conversion is known by its source after its own name."""
    source = dtype.partition(">")[0]
    bits = re.search(r"\d+", source)
    return [dtype, source.replace("bf16", "f16"), "float" if "f" in dtype else "int", f"b{bits[0] if bits else ''}"]
