"""The record of one launch. Every table, plot and file derives from it."""

import struct
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from hwmodel.findings import Finding

CUBE_PIPES = ("SCALAR", "MTE1", "CUBE", "FIXP", "MTE2")
VECTOR_PIPES = ("SCALAR", "MTE2", "VECTOR", "MTE3")

# One row per instruction. [start, end) is busy time, and [start - waited, start) the stall before it.
# Flags, locks and barriers have start == end: the cycle at which they pass.
# The scalar unit's work between two stalls is one row, with the op "issue".
_COLUMNS = {
    "end": "q",  # first, because the scalar unit's is filled in later
    "start": "q",
    "issue": "q",
    "waited": "q",
    "bytes": "I",  # moved by a copy or a scalar access
    "ops": "q",  # multiply-accumulates on CUBE, machine instructions on VECTOR
    "block": "I",
    "signal": "i",  # the row that raised what this one waited for, or -1
    "cause": "i",  # the row that decided this one's start, or -1
    "core": "H",
    "pipe": "H",
    "op": "H",
    "line": "H",  # path:line
    "detail": "H",  # a copy's path ("GM->UB"), a matmul's operand type, or the flag or mutex concerned
    "waited_for": "H",  # "flag MTE2->VECTOR 0", "mutex 3", "barrier", "queue MTE2", ..., or ""
    "gm_read": "I",  # the bytes of a load that L2 lacked
    "gm_written": "I",  # by a store that bypasses L2, or to make room there for this copy
}
NAMED_COLUMNS = ("core", "pipe", "op", "line", "detail", "waited_for")  # these index Record.names
EVENT = np.dtype([(name, "<" + code) for name, code in _COLUMNS.items()])
_GM_TRAFFIC = struct.Struct("<II")  # the last columns, which few rows have
_GIVEN = dict(list(_COLUMNS.items())[:-2])
_ROW = struct.Struct(f"<{''.join(_GIVEN.values())}{_GM_TRAFFIC.size}x")
_END = struct.Struct("<q")


class Names(dict[str, int]):
    """Numbers strings in order of first use."""

    def __missing__(self, name: str) -> int:
        number = self[name] = len(self)
        return number


class Event(NamedTuple):
    """The columns of one row that say who did what."""

    core: str
    pipe: str
    op: str
    line: str
    block: int
    issue: int


class EventLog:
    """Collects rows while the machine runs."""

    def __init__(self) -> None:
        self.names = Names({"": 0})
        self.count = 0
        self._rows = bytearray()
        self._spelt: list[str] = []

    def add(self, *row: int) -> int:
        """Append a row, given in the order of EVENT's fields without the GM traffic, and return its number."""
        self._rows += _ROW.pack(*row)
        self.count += 1
        return self.count - 1

    def set_end(self, row: int, end: int) -> None:
        _END.pack_into(self._rows, row * _ROW.size, end)

    def set_gm_traffic(self, row: int, read: int, written: int) -> None:
        _GM_TRAFFIC.pack_into(self._rows, (row + 1) * _ROW.size - _GM_TRAFFIC.size, read, written)

    def event(self, row: int) -> Event:
        if len(self._spelt) != len(self.names):
            self._spelt = list(self.names)
        values = dict(zip(_GIVEN, _ROW.unpack_from(self._rows, row * _ROW.size), strict=True))
        return Event._make(self._spelt[values[key]] if key in NAMED_COLUMNS else values[key] for key in Event._fields)

    def events(self) -> np.ndarray:
        return np.frombuffer(self._rows, EVENT)


class BlockRun(NamedTuple):
    """One block's stay on one sub-core."""

    core: str  # core0.cubecore0, core0.veccore1
    block: int
    start: int
    end: int


class TileUse(NamedTuple):
    """A tile that the kernel declared, on any core."""

    buffer: str
    address: int
    size: int
    line: str


class SyncAdvice(NamedTuple):
    """A barrier or a shared mutex id that, on `line`, never ordered two conflicting accesses."""

    line: str
    waited_for: str
    message: str


@dataclass
class ChipFacts:
    """As much of the chip as views need, so that a saved run does not depend on the chip schema."""

    name: str
    digest: str  # of every figure: two runs are comparable if it is equal
    clock_mhz: float
    ai_cores: int
    gm_bytes_per_cycle: float
    macs_per_cycle: dict[str, int]  # of one cube, by operand type
    buffer_sizes: dict[str, int]  # UB, L1, L0A, L0B, L0C, BiasTable
    gm_write_cost: float = 1  # the time of a written byte, in that of a read one


@dataclass
class Record:
    """Cycle 0 is when the cores start. A launch that failed has the rows up to its error, which is in `findings`."""

    kernel: str
    kind: Literal["vector", "cube", "mixed"]
    block_dim: int
    chip: ChipFacts
    timing_only: bool
    span: int  # cycles until the last core is done
    cycles: int  # the span plus the launch overhead
    events: np.ndarray
    names: list[str]
    blocks: list[BlockRun]
    tiles: list[TileUse]
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # caveats on the figures, for the summary
    advice: list[SyncAdvice] = field(default_factory=list)
