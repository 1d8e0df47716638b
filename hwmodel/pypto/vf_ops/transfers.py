"""Aligned loads and stores, and the barrier that orders them."""

from enum import Enum, auto

from hwmodel.dtypes import DType
from hwmodel.findings import Fault
from hwmodel.isa.vector import transfers
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.context import expect
from hwmodel.pypto.registers import destination, mask_register, recorder, target, ub_pointer, vector_register
from hwmodel.pypto.registry import PL, VF
from hwmodel.pypto.tiles import Pointer, Tile


@PL.export
class StoreDist(Enum):
    """The value is the bytes of a lane; 0 leaves that to the register's type."""

    NORM = 0
    NORM_B8 = 1
    NORM_B16 = 2
    NORM_B32 = 4


@PL.export
class MemBarMode(Enum):
    VST_VLD = auto()
    VLD_VST = auto()
    VST_VST = auto()


@VF.instruction("VECTOR", "vlds, plds")
def load_align(src: Tile | Pointer, offset: int = 0, dtype: DType | None = None) -> Register:
    """Load 256 B from `offset` elements on. Assigned to a name that holds a mask, it loads a mask."""
    recording, source = recorder("vf.load_align"), ub_pointer("the source of load_align", src) + offset
    if (held := target()) and held.is_mask:
        transfers.load_mask(recording, held, source.address)
        return held
    result = destination(dtype or source.dtype)
    transfers.load(recording, result, source.address)
    return result


@VF.instruction("VECTOR", "vsts, psts")
def store_align(
    dst: Tile | Pointer,
    src: Register,
    mask: Register | None = None,
    offset: int = 0,
    *,
    dist: StoreDist = StoreDist.NORM,
) -> None:
    """Store a register's active lanes, or a mask's 256 bits."""
    recording, place = recorder("vf.store_align"), ub_pointer("the destination of store_align", dst) + offset
    if isinstance(src, Register) and src.is_mask:
        if mask is not None or dist is not StoreDist.NORM:
            raise Fault("a mask is stored whole: store_align takes no further mask and no dist for it")
        transfers.store_mask(recording, place.address, src)
        return
    source, active = vector_register("the source of store_align", src), mask_register("the mask of store_align", mask)
    transfers.store(
        recording, place.address, source, active, expect("dist", dist, StoreDist).value or source.dtype.size
    )


@VF.instruction("VECTOR", "mem_bar")
def mem_bar(mode: MemBarMode = MemBarMode.VST_VLD) -> None:
    """Make later UB accesses of the second kind wait for earlier ones of the first."""
    transfers.barrier(recorder("vf.mem_bar"), expect("mode", mode, MemBarMode).name.lower())
