"""The kinds of `workload` that a silicon case may have, and the kernel that each stands for."""

from typing import Annotated, Literal, NoReturn, Self

from pydantic import Field, model_validator

from accuracy.silicon import kernels, short_kernels
from accuracy.silicon.compute import Compute, compiled
from accuracy.silicon.fields import Bytes, Count, Fields, Name, Size, Slots, by_kind
from accuracy.silicon.kernels import Place
from accuracy.silicon.splits import Areas, Order, Split, tiles
from hwmodel import pl

_DTYPES = {
    "float16": pl.DT_FP16,
    "bfloat16": pl.DT_BF16,
    "float32": pl.DT_FP32,
    "fp8_e5m2": pl.DT_FP8E5M2,
    "fp4_e2m1": pl.DT_FP4E2M1,
    "fp4_e1m2": pl.DT_FP4E1M2,
}
Float = Literal["float16", "bfloat16", "float32"]
OneOrTwoSlots = Annotated[Slots, Field(max_length=2)]


def _areas(split: Split, shape: Size, tile: Size, cores: int) -> Areas:
    areas = split.areas(Place(0, 0, *shape), tile, cores)
    if not all(mine and mine[0].rows for mine in areas):
        raise ValueError(f"the split leaves some of the {cores} cores without work")
    return areas


class Loads(Fields):
    """Loads follow each other with no flag, all to address 0, and a barrier ends the kernel.

    A tile is one instruction with a burst for each row. It is packed in UB, and converted from ND to NZ in L1.
    """

    kind: Literal["loads"]
    into: Literal["ub", "l1"]  # by vector cores or by cube cores
    dtype: Float
    tensor: Size
    cores: Count
    split: Split
    tile: Size
    column_parts: Count = 1  # a core finishes all passes over one part of its columns before it starts on the next
    passes: Count = 1
    barrier_after_part: bool = False
    rotated: bool = False  # core c starts at its row of tiles c, and wraps around
    bypass_l2: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        areas = _areas(self.split, self.tensor, self.tile, self.cores)
        if any(area.cols % self.column_parts for mine in areas for area in mine):
            raise ValueError("column_parts must divide the columns that a core takes")
        if self.barrier_after_part and len({sum(area.rows * area.cols for area in mine) for mine in areas}) > 1:
            raise ValueError("barrier_after_part needs a split that gives all cores as much")
        return self

    def kernel(self) -> kernels.Loads:
        work = []
        for core, areas in enumerate(_areas(self.split, self.tensor, self.tile, self.cores)):
            parts = [part for area in areas for part in tiles(area, (area.rows, area.cols // self.column_parts))]
            places = [place for part in parts for place in tiles(part, self.tile) * self.passes]
            first = core * -(-parts[0].cols // self.tile[1]) % len(places) if self.rotated else 0
            work.append(places[first:] + places[:first])
        return kernels.Loads(
            work=work,
            shape=self.tensor,
            dtype=_DTYPES[self.dtype],
            tile=self.tile,
            to_l1=self.into == "l1",
            bypass=self.bypass_l2,
            between_barriers=len(work[0]) // len(parts) if self.barrier_after_part else None,
        )


class Streaming(Fields):
    """Vector cores load each tile of the inputs in order, compute, and store the output's, with a burst for each row.

    With `split_flags`, a slot's input is loaded again once it has been read, and its output written once it has been
    stored. With `prefetch`, besides, the next tile's load is issued before this one's computation. With `ring`, a slot
    is loaded again only once its output has been stored.
    """

    kind: Literal["streaming"]
    dtype: Float
    tensor: Size
    cores: Count
    split: Split
    tile: Size
    inputs: dict[Name, Slots] = Field(min_length=1, max_length=2)  # in UB
    output: dict[Name, Slots] = Field(min_length=1, max_length=1)
    scratch: dict[Name, Slots] = {}  # each has a block of 32 B for a row of the tile
    nz_pitch: Count | None = None  # the output is NZ, with this many bytes between its columns of fractals in UB
    schedule: Literal["split_flags", "prefetch", "ring"]
    bypass_l2: set[Literal["loads", "stores"]] = set()
    compute: Compute

    @property
    def _buffers(self) -> dict[str, list[int]]:
        return self.inputs | self.output | self.scratch

    @model_validator(mode="after")
    def _check(self) -> Self:
        _areas(self.split, self.tensor, self.tile, self.cores)
        if len(self._buffers) < len(self.inputs) + len(self.output) + len(self.scratch):
            raise ValueError("two buffers have one name")
        slots = {len(addresses) for addresses in (self.inputs | self.output).values()}
        if len(slots) > 1:
            raise ValueError("the inputs and the output must have the same number of slots")
        if self.schedule == "prefetch" and slots == {1}:
            raise ValueError("the schedule prefetch needs at least two slots")
        if self.nz_pitch and self.nz_pitch % 32:
            raise ValueError("nz_pitch must be a multiple of 32 B")
        self._source()
        return self

    def _source(self) -> str:
        return self.compute.source(list(self._buffers), self.tile, _DTYPES[self.dtype])

    def kernel(self) -> kernels.Streaming:
        dtype, areas = _DTYPES[self.dtype], _areas(self.split, self.tensor, self.tile, self.cores)
        return kernels.Streaming(
            work=[[place for area in mine for place in tiles(area, self.tile)] for mine in areas],
            shape=self.tensor,
            dtype=dtype,
            tile=self.tile,
            addresses=list(self._buffers.values()),
            inputs=len(self.inputs),
            compute=compiled(self._source(), dtype),
            ring=self.schedule == "ring",
            prefetch=self.schedule == "prefetch",
            bypass_loads="loads" in self.bypass_l2,
            bypass_stores="stores" in self.bypass_l2,
            fractal_pitch=self.nz_pitch and self.nz_pitch // dtype.size,
        )


class Operands(Fields):
    a: OneOrTwoSlots
    b: OneOrTwoSlots


class Scales(Operands):
    """One e8m0 scale for 32 elements of K, with its slots in L1. Every move to L0 also brings its scales."""

    chunk_k: Count


class VectorSide(Fields):
    """Each of a block's two vector cores waits for a cross-core flag, computes y from x, and stores y over its half
    of the rows of the tile of C. The cube core never waits for them.
    """

    via: Literal["gm", "ub"]  # Fixpipe stores the tile and they load x, or one instruction writes x in both UBs
    x: Bytes
    y: Bytes
    one_mutex: bool = False  # for both buffers, rather than one each
    compute: Compute


class Matmul(Fields):
    """C = A B on cube cores, summed in float32 at address 0 of L0C. A is [M, K] and C is [M, N], both ND.

    With `in_order`, each chunk of A and B is loaded into L1 just before its first step. With `prefetch`, the next chunk
    is requested after a tile's first step, and after each chunk's last. `library` is the vendor's Matmul library, taken
    to be `in_order`.
    """

    kind: Literal["matmul"]
    mkn: tuple[Count, Count, Count]
    dtype: Literal[Float, "fp8_e5m2", "fp4_e2m1", "fp4_e1m2"]
    result_dtype: Float
    b_layout: Literal["nk", "kn", "kn_nz"]  # in GM: [N, K] or [K, N] as ND, or [K, N] as NZ
    cores: Count
    split: Split  # of C
    tile_order: Order = "columns_outer"  # within a core's block
    base_mkn: tuple[Count, Count, Count]  # of one instruction
    chunk_k: Count  # in L1
    l1: Operands
    l0: Operands
    scales: Scales | None = None
    unit_flag: bool = False
    schedule: Literal["in_order", "prefetch", "library"]
    vector_side: VectorSide | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        (m, k, n), (base_m, base_k, base_n) = self.mkn, self.base_mkn
        _areas(self.split, (m, n), (base_m, base_n), self.cores)
        chunks = [self.chunk_k, *([self.scales.chunk_k] if self.scales else [])]
        if any(chunk % base_k or outer % chunk for chunk, outer in zip(chunks, [*chunks[1:], k], strict=True)):
            raise ValueError("each must divide the next: the K of base_mkn, chunk_k, any scales.chunk_k, and K")
        if (m % base_m or n % base_n) and (self.scales or self.vector_side):
            raise ValueError("with scales or a vector side, the tiles must divide C")
        if self.scales and len(self.scales.a) != len(self.scales.b):
            raise ValueError("the scales of A and of B must have the same number of slots")
        if self.schedule == "prefetch" and min(len(self.l1.a), len(self.l1.b)) < 2:
            raise ValueError("the schedule prefetch needs two slots in L1")
        self._vector_side()
        return self

    def _vector_side(self) -> kernels.VectorSide | None:
        if not (side := self.vector_side):
            return None
        source = side.compute.source(["x", "y"], (self.base_mkn[0] // 2, self.base_mkn[2]), pl.DT_FP32)
        return kernels.VectorSide([side.x, side.y], compiled(source, pl.DT_FP32), side.via == "gm", side.one_mutex)

    def kernel(self) -> kernels.Matmul:
        tile, scales = self.base_mkn[::2], self.scales
        areas = _areas(self.split, self.mkn[::2], tile, self.cores)
        return kernels.Matmul(
            work=[[place for area in mine for place in tiles(area, tile, self.tile_order)] for mine in areas],
            mkn=self.mkn,
            dtype=_DTYPES[self.dtype],
            result_dtype=_DTYPES[self.result_dtype],
            b_transposed=self.b_layout == "nk",
            b_layout=pl.NZ if self.b_layout == "kn_nz" else pl.ND,
            base=self.base_mkn,
            chunk=self.chunk_k,
            scale_chunk=scales.chunk_k if scales else None,
            l1=dict(self.l1) | ({"a_scales": scales.a, "b_scales": scales.b} if scales else {}),
            l0=dict(self.l0),
            unit_flag=self.unit_flag,
            prefetch=self.schedule == "prefetch",
            vector_side=self._vector_side(),
        )


class Empty(Fields):
    """Each block of a vector kernel calls an empty SIMT function."""

    kind: Literal["empty"]
    blocks: Count
    calls: Count
    threads: Count

    def kernel(self) -> short_kernels.Empty:
        return short_kernels.Empty(self.blocks, self.calls, self.threads)


class TileOperations(Fields):
    """A PyPTO kernel in float32 whose tiles have run-time valid shapes. Block b takes the strips b, b + blocks and so
    on. The launch is a repeated one.
    """

    kind: Literal["tile_operations"]
    formula: Literal["affine", "silu", "softmax", "rotary"]
    rows: Count
    tile: Size
    blocks: Count

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.rows % self.tile[0] or self.rows < self.tile[0] * self.blocks:
            raise ValueError("the rows must be whole strips, and at least one for each block")
        return self

    def kernel(self) -> short_kernels.TileOperations:
        height, width = self.tile
        strips = [Place(row, 0, height, width) for row in range(0, self.rows, height)]
        shapes, loads, stores = [(self.rows, width)] * 4, [(0, 0)], [(1, 0)]
        if self.formula == "rotary":  # the input and the output are two tiles wide
            shapes[:2] = [(self.rows, 2 * width)] * 2
            loads, stores = [(0, 0), (0, width), (2, 0), (3, 0)], [(1, 0), (1, width)]
        work, compute = (
            [strips[block :: self.blocks] for block in range(self.blocks)],
            getattr(short_kernels, self.formula),
        )
        return short_kernels.TileOperations(work, self.tile, shapes, loads, stores, compute)


class NoKernel(Exception):
    """The case cannot be predicted, for the reason given."""


class Other(Fields):
    """None of the kernels can stand for it."""

    kind: Literal["no_kernel"]
    reason: str

    def kernel(self) -> NoReturn:
        raise NoKernel(self.reason)


Workload = by_kind(Loads | Streaming | Matmul | Empty | TileOperations | Other)
