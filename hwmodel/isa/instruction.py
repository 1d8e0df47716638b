"""One instruction as a pipe sees it: operands captured at issue, an effect, and the work to be timed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault, Kind
from hwmodel.isa.memory import Buffer, Extent, Region, Space
from hwmodel.isa.microcode import LaneAddresses, Microcode


class Pipe(StrEnum):
    SCALAR = "SCALAR"
    MTE1 = "MTE1"
    MTE2 = "MTE2"
    MTE3 = "MTE3"
    CUBE = "CUBE"
    FIXP = "FIXP"
    VECTOR = "VECTOR"


class Flow(Enum):
    """How outputs depend on inputs. Undefined data can be followed from this alone."""

    MOVES = auto()  # every output byte is an input byte or a constant, wherever the data leads
    SELECTS = auto()  # as MOVES, but the first input steers
    LANEWISE = auto()  # an element depends on the elements at its place, after broadcasting
    REDUCES = auto()  # an element depends on a whole row or column, or on a register's active lanes
    CONTRACTS = auto()  # as in a matmul: a row of the first input, a column of the second, the rest lane-wise
    MIXES = auto()  # every element depends on all inputs


class Overflow(Enum):
    """Where the result of a tile operation can leave its type's range, which is where CTRL has a say."""

    NOWHERE = auto()
    IN_ONE_STEP = auto()
    IN_SEVERAL_STEPS = auto()
    IN_THE_CAST = auto()  # the operation is one conversion
    IN_AN_INNER_CAST = auto()  # to an integer, among other steps


class CopyWork(NamedTuple):
    source: Region
    destination: Region
    nd_to_nz: bool = False  # a load into L1 that cuts lines into fractals
    skips_rows: bool = False  # a copy from NZ in L0C to DN whose rows are not adjacent
    turns_squares: bool = False  # a load into L0B that transposes square by square


class WindowWork(NamedTuple):
    """A 3D load."""

    source: Buffer
    address: int
    destination: Region
    stride: int  # of the window, along the width
    lines: tuple[int, ...]  # for each row of fractals, the lines of windows that it runs over


class CubeWork(NamedTuple):
    m: int
    n: int
    k: int
    dtype: DType
    is_scaled: bool = False  # by MX scales
    is_hf32: bool = False  # fp32 operands are rounded to fewer digits


class VectorWork(NamedTuple):
    code: Microcode
    indexed: Mapping[int, LaneAddresses] = {}  # by position in the code


class Route(Enum):
    """How the scalar unit reaches an element of GM."""

    CACHED = auto()
    REFETCHED = auto()  # a read whose line the core has just dropped from its cache
    UNCACHED = auto()


class ScalarWork(NamedTuple):
    element: Region
    route: Route = Route.CACHED


class SimtWork(NamedTuple):
    warp_accesses: int


Work = CopyWork | WindowWork | CubeWork | VectorWork | ScalarWork | SimtWork


class UnitFlag(Enum):
    """The hardware's handshake on L0C: a matmul waits for empty blocks, and Fixpipe for full ones."""

    KEEP = auto()
    FLIP = auto()  # hand the blocks to the other pipe afterwards


class Breach(NamedTuple):
    """A broken rule that the chip lets pass, and that shows only in the data."""

    kind: Kind
    message: str
    line: str = ""  # unless it is the instruction's


@dataclass(slots=True, eq=False)
class Instruction:
    """`compute` maps one array per read to one array per write, and has no other effect.

    It works on values, which are rounded as they are written, or with `on_codes` on the stored bits.
    """

    op: str
    pipe: Pipe
    work: Work
    flow: Flow
    compute: Callable[..., Any]
    reads: tuple[Region, ...]
    writes: tuple[Region, ...]
    scratch: tuple[Region, ...] = ()  # clobbered, and undefined afterwards
    on_codes: bool = False
    unit_flag: UnitFlag | None = None
    atomic: bool = False  # it adds to GM: the destination is both read and written, indivisibly
    overflow: Overflow = Overflow.NOWHERE
    breaches: Sequence[Breach] = ()  # that `execute` has met

    def execute(self) -> None:
        if self.compute is unchanged and self.on_codes and len(self.reads) == 1:  # a plain copy
            self.writes[0].copy_from(self.reads[0])
            return
        for region, codes in zip(self.writes, self.results([region.read() for region in self.reads]), strict=True):
            region.write(codes)

    @property
    def is_fixed(self) -> bool:
        """Whether executing it leaves it as it was, so that it can be issued again."""
        return True

    def movable(self) -> tuple["Instruction", Region]:
        """The same load or store with a region in GM of its own, which the caller may move between executions."""
        reads, writes = self.reads, self.writes
        old = writes[0] if (stores := reads[0].buffer.on_chip) else reads[0]
        region = type(old)(old.buffer, old.address, old.dtype, old.pattern)
        if stores:
            reads, writes = (*reads[:-1], region) if self.atomic else reads, (region,)
        else:
            reads = (region,)
        assert type(self.work) is CopyWork
        work = CopyWork(reads[0], writes[0], *self.work[2:])
        rest = self.scratch, self.on_codes, self.unit_flag, self.atomic
        return Instruction(self.op, self.pipe, work, self.flow, self.compute, reads, writes, *rest), region

    def results(self, inputs: list[np.ndarray]) -> Sequence[np.ndarray]:
        """The codes that it would write, if its reads held the codes `inputs`."""
        if not self.on_codes:
            inputs = [region.dtype.decode(codes) for region, codes in zip(self.reads, inputs, strict=True)]
        results = self.compute(*inputs)
        results = results if type(results) is tuple else (results,)
        if self.on_codes:
            return results
        return [region.dtype.encode(values) for region, values in zip(self.writes, results, strict=True)]

    def bytes_read(self) -> Sequence[Extent]:
        return self.reads

    def bytes_written(self) -> Sequence[Extent]:
        return self.writes + self.scratch

    @property
    def on_cube(self) -> bool:
        """Whether it belongs to the cube core rather than to a vector core. Scalar instructions run on both."""
        if self.pipe is Pipe.MTE2:
            return self.writes[0].buffer.space is Space.L1
        return self.pipe in _CUBE_ONLY


_CUBE_ONLY = frozenset({Pipe.MTE1, Pipe.CUBE, Pipe.FIXP})


def unchanged(codes: np.ndarray) -> np.ndarray:
    return codes


def check_dtype(what: str, dtype: DType, allowed: Collection[DType]) -> None:
    if dtype not in allowed:
        raise Fault(f"{what} is {dtype}, but must be {'one of ' * (len(allowed) > 1)}{', '.join(map(repr, allowed))}")
