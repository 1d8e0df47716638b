"""Synchronisation between cores, and the scalar unit's cache."""

from collections.abc import Sequence
from enum import Enum, auto

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.operations.system.local import PipeType, one_pipe
from hwmodel.frontends.pypto.running.context import current, expect, integer, integers, kernel_line, stream
from hwmodel.frontends.pypto.running.registry import PL, SYSTEM
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.memory import Space
from hwmodel.runtime import Reach


@PL.export
class CrossCoreSyncMode(Enum):
    INTER_BLOCK = Reach.ALL_BLOCKS
    INTER_SUBBLOCK = Reach.VECTOR_PAIR
    INTRA_BLOCK = Reach.OTHER_SIDE
    UNICAST_BLOCK = Reach.ONE_PARTNER


@PL.export
class SyncCoreType(Enum):
    """The value lists the buffers of the cores that take part."""

    AIV_ONLY = (Space.UB,)
    AIC_ONLY = (Space.L1,)
    MIX = (Space.UB, Space.L1)


@PL.export
class SyncAllMode(Enum):
    HARD = auto()
    SOFT = auto()


@PL.export
class CacheLine(Enum):
    SINGLE_CACHE_LINE = auto()
    ENTIRE_DATA_CACHE = auto()


@PL.export
class DcciDst(Enum):
    AUTO = auto()
    CACHELINE_OUT = auto()
    CACHELINE_UB = auto()
    CACHELINE_ALL = auto()
    CACHELINE_ATOMIC = auto()


def _flag(pipe: PipeType, event_id: int, mode: CrossCoreSyncMode) -> tuple[Pipe, int, Reach, str]:
    reach = expect("sync_mode", mode, CrossCoreSyncMode).value
    return one_pipe("pipe", pipe), integer("event_id", event_id), reach, kernel_line(ours=2)


@SYSTEM.instruction("pipe", "scalar.sync_issue")
def set_cross_core(pipe: PipeType, event_id: int, sync_mode: CrossCoreSyncMode = CrossCoreSyncMode.INTRA_BLOCK) -> None:
    """Signal the other cores once the earlier work of `pipe` is done."""
    stream("set_cross_core").set_cross_core(*_flag(pipe, event_id, sync_mode))


@SYSTEM.instruction("pipe", "pipes.cross_core_latency")
def wait_cross_core(
    pipe: PipeType, event_id: int, sync_mode: CrossCoreSyncMode = CrossCoreSyncMode.INTRA_BLOCK
) -> None:
    """Stall `pipe` until all the other cores have signalled."""
    stream("wait_cross_core").wait_cross_core(*_flag(pipe, event_id, sync_mode))


@SYSTEM.instruction("all", "pipes.cross_core_latency")
def sync_all(
    workspaces: Sequence[object] | None = None,
    *,
    core_type: SyncCoreType = SyncCoreType.MIX,
    mode: SyncAllMode = SyncAllMode.HARD,
) -> None:
    """A barrier for all launched cores of a kind. The soft form is timed as the hard one."""
    sides = expect("core_type", core_type, SyncCoreType).value
    if expect("mode", mode, SyncAllMode) is SyncAllMode.SOFT:
        _check_workspaces(workspaces or (), core_type)
    elif workspaces:
        raise Fault("sync_all takes workspaces only with mode=pl.SyncAllMode.SOFT")
    stream("sync_all").meet(Space.L1 in sides, Space.UB in sides, kernel_line())


def _check_workspaces(workspaces: Sequence[object], core_type: SyncCoreType) -> None:
    memories = [each.buffer.space for each in workspaces if isinstance(each, Tensor | Tile)]
    if sorted(memories) != sorted([Space.GM, *core_type.value]):
        raise Fault(
            f"a soft {core_type.name} sync_all needs one workspace each in GM and {' and '.join(core_type.value)}"
        )
    grid = current().stream.grid
    per_block = 1 if grid.kind != "mixed" else 2 * (Space.UB in core_type.value) + (Space.L1 in core_type.value)
    counts = [integer("used_cores", each) for each in workspaces if not isinstance(each, Tensor | Tile)]
    if len(counts) > 1:
        vendor_limits.refused("a sync_all with more than one count of cores", "give one", "counts")
    for count in counts:
        if count not in (0, per_block * grid.blocks):
            raise Fault(f"sync_all among {count} of the {per_block * grid.blocks} cores is not modelled")


@SYSTEM.instruction("SCALAR", "scalar.access")
def dcci(
    target: Tensor | Tile,
    offset: int | Sequence[int] | None = None,
    *,
    cache_line: CacheLine = CacheLine.ENTIRE_DATA_CACHE,
    dst: DcciDst = DcciDst.AUTO,
) -> None:
    """Write the scalar unit's cache back and empty it. The model's values need no such step, but the checker does."""
    queue, flushed = stream("dcci"), range(1 << 63)
    one_line = expect("cache_line", cache_line, CacheLine) is CacheLine.SINGLE_CACHE_LINE
    if not isinstance(target, Tensor):
        tile_in("the target of dcci, if not a tensor,", target, MemorySpace.Vec)
        if isinstance(offset, list | tuple):
            vendor_limits.refused("a list as the offset of dcci into a tile", "give one offset in elements", "offset")
    elif isinstance(offset, list | tuple):
        offset = sum(map(int.__mul__, integers("offset", offset, len(target.shape)), target.strides))
    if isinstance(target, Tensor) and one_line:
        address = target.buffer.base + target.address + integer("offset", offset or 0) * target.dtype.size
        flushed = range(address, address + 1)
    if expect("dst", dst, DcciDst) is DcciDst.CACHELINE_UB:
        flushed = range(0)
    queue.flush_cache(kernel_line(), flushed)
