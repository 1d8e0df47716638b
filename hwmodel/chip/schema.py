"""The chip description as the model reads it: plain numbers, in the units that the presets state.

A default is the value that the model took for granted before chips had that figure. Digests leave such values out, so
that baselines from before stay comparable: never change a default, change the preset.
"""

from typing import Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from hwmodel.base.yamlfile import Node
from hwmodel.chip.section import Section
from hwmodel.chip.vector_unit import VectorUnit


class Buffer(Section):
    size: PositiveInt = Field(le=16 * 2**20)  # B; bounded because every core allocates it
    alignment: PositiveInt  # B
    reserved: NonNegativeInt  # B at the end that the compiler keeps for itself

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.reserved >= self.size:
            raise ValueError(f"size ({self.size} B) should be greater than reserved ({self.reserved} B)")
        return self


class Start(Section):
    dispatch: NonNegativeInt = 0  # the least cycles between the starts of two blocks, anywhere on the chip
    block: NonNegativeInt = 0  # cycles of the scalar unit before a block's first instruction
    code_fetch: NonNegativeInt = 0  # cycles for GM to hand one AI core a kernel's code, if L2 lacks it
    translation: NonNegativeInt = 0  # cycles to translate one AI core's addresses, for its first load that misses L2


class Scalar(Section):
    issue: PositiveInt  # cycles to hand a pipe one instruction
    sync_issue: NonNegativeInt  # cycles to hand a pipe one flag, lock, unlock or barrier
    loop_pass: NonNegativeInt  # cycles
    access: PositiveInt  # cycles to read or write one element
    cache_line: PositiveInt = Field(default=64, multiple_of=8)  # B of GM that its cache fetches and writes back as one
    cache: PositiveInt = 32 * 1024  # B
    miss: NonNegativeInt = 0  # further cycles of an access whose line must come from L2
    uncached_access: PositiveInt = 124  # cycles to reach one element of GM past that cache


class Pipes(Section):
    queue_depth: PositiveInt  # instructions
    sync_latency: NonNegativeInt  # cycles from a set or unlock to the end of the wait for it
    cross_core_latency: NonNegativeInt  # further cycles if the wait is on another core
    ub_copy_rate: PositiveInt = 256  # B/cycle at which VECTOR copies blocks within UB
    ub_copy_setup: NonNegativeInt = 27  # further cycles for each such copy


class BarrierIds(Section):
    """The cross-core ids that a barrier of all cores takes."""

    cubes: NonNegativeInt = 11
    to_cube: NonNegativeInt = 12
    to_vectors: NonNegativeInt = 13
    vectors: NonNegativeInt = 14

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if len(set(ids := [id for _, id in self])) < len(ids):
            raise ValueError(f"the ids should differ, but are {ids}")
        return self


class Sync(Section):
    flag_ids: PositiveInt = Field(default=8, le=1024)  # of each pair of pipes
    reserved_flag_ids: NonNegativeInt = 2  # the last of those, which no fix suggests
    mutex_ids: PositiveInt = Field(default=32, le=1024)  # of each core
    cross_core_ids: PositiveInt = Field(default=16, le=1024)
    counter_limit: PositiveInt = 15  # sets of a cross-core flag that may be ahead of its waits
    barrier_ids: BarrierIds = BarrierIds()

    @model_validator(mode="after")
    def _ids_exist(self) -> Self:
        if self.reserved_flag_ids >= self.flag_ids:
            raise ValueError(f"flag_ids ({self.flag_ids}) should exceed reserved_flag_ids ({self.reserved_flag_ids})")
        if (highest := max(id for _, id in self.barrier_ids)) >= self.cross_core_ids:
            raise ValueError(f"cross_core_ids ({self.cross_core_ids}) should exceed all barrier_ids (up to {highest})")
        return self


class Simt(Section):
    launch: PositiveInt  # cycles
    warp_access: PositiveInt  # cycles for one element access by all threads of a warp
    cache: NonNegativeInt = 32 * 1024  # B of UB, above the tiles, that threads need as their cache


class Memory(Section):
    bandwidth: PositiveFloat  # GB/s, for the whole chip
    latency: NonNegativeInt  # further cycles for a load that misses L2
    row_overhead: NonNegativeFloat  # B whose time is lost on each separate run of bytes
    row_interval: NonNegativeFloat  # cycles; one core gets its runs of bytes from GM no faster
    write_cost: PositiveFloat  # the time of a written byte, in that of a read one
    write_buffer: NonNegativeInt  # B of backlog past which a store waits for its write to GM
    clash_interval: NonNegativeFloat = 0  # as row_interval, while another AI core fetches the same bytes past L2
    alignment: PositiveInt = Field(default=512, multiple_of=32)  # B, of the start of an allocation


class L2(Section):
    size: NonNegativeInt  # B
    sector: PositiveInt = Field(ge=32, le=4096)  # B that are cached, and moved, as one
    bandwidth: PositiveFloat  # GB/s, for the whole chip
    contention: NonNegativeFloat  # the share of GM's time on a miss that L2 spends on it too
    write_cost: PositiveFloat = 1  # the time of a stored byte, in that of a hit
    favour: float = Field(ge=0, le=1)  # the share of L2's bandwidth, and of GM's, for the copy nearest its end


class L1(Section):
    nd_to_nz_rate: PositiveFloat  # B/cycle of a load that makes fractals
    bank: PositiveInt  # B
    conflict: float = Field(ge=1)  # the time of a read from the bank that a load is filling, in that of a free one
    transposing_rate: PositiveFloat = 128  # B/cycle of a load into L0B that transposes square by square
    slowest_window_rate: PositiveFloat = 32  # B/cycle of a 3D load at worst
    widest_window_stride: PositiveInt = 8  # a 3D load is at its worst unless its stride is a power of two up to this
    window_line: NonNegativeFloat = 1  # further cycles of a fractal for each line of windows, if it has several


class Path(Section):
    """A copy holds its pipe for at least max(issue, bytes / rate) cycles, and ends `latency` later."""

    rate: PositiveFloat  # B/cycle
    latency: NonNegativeInt  # cycles
    issue: PositiveInt  # cycles


class Cube(Section):
    macs: dict[str, PositiveInt]  # MAC/cycle, by operand type
    latency: NonNegativeInt  # cycles; hidden when instructions follow each other
    safe_fractals: NonNegativeInt = 10  # a matmul of fewer whole result fractals can be overtaken by the next
    unit_flag_block: PositiveInt = 512  # B of L0C that have one unit flag
    hf32_macs: PositiveInt = 2048  # MAC/cycle of fp32 operands that are rounded to HF32
    drained_elements: PositiveInt = 64  # the most that leave L0C in a cycle
    row_skipping: float = Field(default=4, ge=1)  # the time of NZ to DN with a stride between rows, in that without


class Chip(Section):
    name: str = Field(min_length=1)
    clock: PositiveFloat  # MHz
    ai_cores: PositiveInt = Field(le=256)  # each is one cube and two vector sub-cores
    launch_overhead: NonNegativeInt  # cycles of a task during which no core runs
    launch_per_core: NonNegativeInt  # further cycles for each block after the first, up to `ai_cores` blocks
    start: Start = Start()
    buffers: dict[str, Buffer]
    scalar: Scalar
    pipes: Pipes
    sync: Sync = Sync()
    gm: Memory
    l2: L2
    l1: L1
    paths: dict[str, Path]  # named source_to_destination
    cube: Cube
    vector: VectorUnit
    simt: Simt

    _stated: Node | None = None  # the figures as they were loaded, with their units and bases

    def overhead(self, blocks: int) -> int:
        """The cycles of a launch outside those in which its cores run."""
        return self.launch_overhead + (min(blocks, self.ai_cores) - 1) * self.launch_per_core
