"""Gathers and scatters."""

from hwmodel.base.dtypes import DType, unsigned
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.transfers import DataCopyMode, by_blocks
from hwmodel.frontends.pypto.operations.vf.vendor_limits import ByteGathers, differs, refused
from hwmodel.frontends.pypto.running.registry import VF
from hwmodel.frontends.pypto.types import registers
from hwmodel.frontends.pypto.types.registers import (
    destination,
    mask_register,
    recorder,
    target,
    ub_pointer,
    vector_register,
)
from hwmodel.frontends.pypto.types.tiles import Pointer, Tile
from hwmodel.isa.arithmetic import INTEGERS, NUMBERS
from hwmodel.isa.vector.gather import gather_blocks, gather_elements, gather_lanes, gathered_dtype, scatter_elements
from hwmodel.isa.vector.lanewise import reinterpreted
from hwmodel.isa.vector.recorder import Register


@VF.instruction("VECTOR", "vgather2, vgatherb, vselr", NUMBERS)
def gather(
    src: Tile | Pointer | Register,
    index: Register,
    preg: Register | None = None,
    data_copy_mode: DataCopyMode | None = None,
    dtype: DType | None = None,
) -> Register:
    """From a tile, elements by index or 32 B blocks by byte offset. From a register, lanes by wrapping index."""
    recording, indices = recorder("vf.gather"), vector_register("the index of gather", index)
    if isinstance(src, Register):
        if preg is not None or data_copy_mode is not None:
            raise Fault("a gather between registers takes no mask and no data_copy_mode")
        result = destination(dtype or vector_register("the source of gather", src).dtype)
        if indices.dtype in INTEGERS:
            indices = reinterpreted(indices, unsigned(indices.dtype.bits))
        gather_lanes(recording, result, src, indices)
        return result
    base, mask = (
        ub_pointer("the source of gather", src),
        None if preg is None else mask_register("the mask of gather", preg),
    )
    by_block = by_blocks(data_copy_mode)
    is_declared = bool(dtype or target())
    result = destination(dtype or (base.dtype if by_block else gathered_dtype(base.dtype)))
    (gather_blocks if by_block else gather_elements)(recording, result, base.address, base.dtype, indices, mask)
    if mask is None:
        refused("a gather from a tile without a mask", "pass one from vf.create_mask")
    if data_copy_mode is DataCopyMode.DATA_BLOCK_COPY:
        refused("DATA_BLOCK_COPY in vf.gather", "write pl.DataCopyMode.DATA_BLOCK_LOAD")
    if base.dtype.bits == 8 and not by_block:
        _check_byte_gather(result, is_declared)
    return result


def _check_byte_gather(result: Register, is_declared: bool) -> None:
    gathers = registers.recording("vf.gather").parts.of(ByteGathers)
    if not is_declared:
        gathers.add(result.name)
    elif result.dtype.bits == 16 and result.name not in gathers:
        fix = "assign it to a new name without dtype=, and store it with dist=pl.StoreDist.NORM_B16"
        differs(f"reads 16-bit elements where a gather of bytes goes to {result}", fix)


@VF.instruction("VECTOR", "vscatter", NUMBERS)
def scatter(tile: Tile | Pointer, src: Register, index: Register, preg: Register) -> None:
    """Store each active lane `index` elements from the tile's start."""
    recording, base = recorder("vf.scatter"), ub_pointer("the destination of scatter", tile)
    source, indices = vector_register("the source of scatter", src), vector_register("the index of scatter", index)
    scatter_elements(recording, base.address, source, indices, mask_register("the mask of scatter", preg))
    if source.dtype.bits == 64:
        differs(
            f"reads the indices of a scatter of {source.dtype} as 16-bit ones", "scatter the halves as pl.DT_UINT32"
        )
