"""Gathers and scatters."""

from hwmodel.findings import Fault
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.vector.gather import gather_blocks, gather_elements, gather_lanes, gathered_dtype, scatter_elements
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.registers import destination, mask_register, recorder, ub_pointer, vector_register
from hwmodel.pypto.registry import VF
from hwmodel.pypto.tiles import Pointer, Tile
from hwmodel.pypto.vf_ops.transfers import DataCopyMode, by_blocks


@VF.instruction("VECTOR", "vgather2, vgatherb, vselr", NUMBERS)
def gather(
    src: Tile | Pointer | Register,
    index: Register,
    preg: Register | None = None,
    data_copy_mode: DataCopyMode | None = None,
) -> Register:
    """From a tile, elements by index or 32 B blocks by byte offset. From a register, lanes by wrapping index."""
    recording, indices = recorder("vf.gather"), vector_register("the index of gather", index)
    if isinstance(src, Register):
        if preg is not None or data_copy_mode is not None:
            raise Fault("a gather between registers takes no mask and no data_copy_mode")
        result = destination(vector_register("the source of gather", src).dtype)
        gather_lanes(recording, result, src, indices)
        return result
    base, mask = (
        ub_pointer("the source of gather", src),
        None if preg is None else mask_register("the mask of gather", preg),
    )
    by_block = by_blocks(data_copy_mode)
    result = destination(base.dtype if by_block else gathered_dtype(base.dtype))
    (gather_blocks if by_block else gather_elements)(recording, result, base.address, base.dtype, indices, mask)
    return result


@VF.instruction("VECTOR", "vscatter", NUMBERS)
def scatter(tile: Tile | Pointer, src: Register, index: Register, preg: Register) -> None:
    """Store each active lane `index` elements from the tile's start."""
    recording, base = recorder("vf.scatter"), ub_pointer("the destination of scatter", tile)
    source, indices = vector_register("the source of scatter", src), vector_register("the index of scatter", index)
    scatter_elements(recording, base.address, source, indices, mask_register("the mask of scatter", preg))
