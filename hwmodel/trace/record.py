"""The record of one launch. Every table, plot and file derives from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from hwmodel.base.findings import Finding
from hwmodel.trace.vector_functions import VectorFunction

CUBE_PIPES = ("SCALAR", "MTE1", "CUBE", "FIXP", "MTE2")
VECTOR_PIPES = ("SCALAR", "MTE2", "VECTOR", "MTE3")

# The notes by which a timing-only launch says that values might change its time or its findings.
# Saved runs hold them, so a new wording would have to be converted on reading.
UNTIMED_CONFLICTS = "Values were not computed, so gathers and scatters are timed as free of bank conflicts."
UNKNOWN_LANES = (
    "Without values, the checker could not judge what a vector function does under a mask or an index that depends on"
    " data. Against other pipes, such a store counted as writing all its lanes."
)

# One row per instruction. [start, end) is busy time, and [start - waited, start) the stall before it.
# Flags, locks and barriers have start == end: the cycle at which they pass.
START_OP, CODE = "start", "code"  # the op of the scalar unit's rows at a block's start, and what one of them awaits
# The scalar unit's work between two stalls is one row, with the op "issue".
COLUMNS = {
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
    "tensor": "H",  # that it reads or writes in GM, or else the tile that it writes, if that has a name
    "gm_read": "I",  # the bytes of a load that L2 lacked
    "gm_written": "I",  # by a store that bypasses L2, or to make room there for this copy
}
NAMED_COLUMNS = ("core", "pipe", "op", "line", "detail", "waited_for", "tensor")  # these index Record.names
EVENT = np.dtype([(name, "<" + code) for name, code in COLUMNS.items()])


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
    name: str = ""  # of the variable that holds it, if any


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


@dataclass(frozen=True)
class Trust:
    """Of the published kernels `like` a launch, nine in ten were within `error` when the fit had not seen them."""

    like: str
    cases: int
    error: float | None  # as a share of the chip's time; None if there are no cases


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
    cut_events: int = 0  # how many rows past the limit are in `events` only as totals
    shapes: list[list[int]] = field(default_factory=list)  # of the tensor arguments, in order
    l2_inherited: int = 0  # the bytes that its loads found in L2 because earlier launches had left them there
    trust: Trust | None = None
    l2_unwritten: int = 0  # the bytes that it used and left in L2, and that GM still lacks
    start_per_ai_core: int = 0  # the cycles by which each further AI core would lengthen its start
    start_per_block: int = 0  # and each further block of the first wave
    vector_functions: Sequence[VectorFunction] = field(default_factory=list)
    sources: dict[str, list[str]] = field(default_factory=dict)  # the lines of the kernel's files as they ran, by path
