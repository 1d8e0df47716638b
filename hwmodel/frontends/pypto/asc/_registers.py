"""The operations of `asc.Reg`."""

from hwmodel.base.dtypes import BOOL, UINT16, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.types.registers import MergeMode as MaskMergeMode
from hwmodel.frontends.pypto.types.registers import mask_register, recorder, refuse_merging, ub_pointer, vector_register
from hwmodel.frontends.pypto.types.tiles import Pointer, Tile
from hwmodel.isa import arithmetic
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import gather, masks, transfers
from hwmodel.isa.vector.lanewise import lanewise
from hwmodel.isa.vector.masks import MaskPattern
from hwmodel.isa.vector.recorder import Register


def RegTensor(dtype: DType) -> Register:
    return recorder("RegTensor").register(expect("the type of a RegTensor", dtype, DType))


def MaskReg() -> Register:
    return recorder("MaskReg").register(BOOL, is_mask=True)


def CreateMask(dtype: DType, pattern: MaskPattern = MaskPattern.ALL) -> Register:
    result = MaskReg()
    masks.from_pattern(
        recorder("CreateMask"), result, expect("dtype", dtype, DType), expect("pattern", pattern, MaskPattern)
    )
    return result


def UpdateMask(dtype: DType, count: int) -> tuple[Register, int]:
    """A mask for the next register of `count` elements, and the count left over."""
    result = MaskReg()
    return result, masks.from_count(
        recorder("UpdateMask"), result, expect("dtype", dtype, DType), integer("count", count)
    )


def LoadAlign(dstReg: Register, srcAddr: Tile | Pointer) -> None:
    """Load a register or a mask."""
    recording, source = recorder("LoadAlign"), ub_pointer("the source of LoadAlign", srcAddr)
    if _is_mask(dstReg):
        transfers.load_mask(recording, dstReg, source.address)
    else:
        transfers.load(recording, _sized_like("the destination of LoadAlign", dstReg, source.dtype), source.address)


def StoreAlign(dstAddr: Tile | Pointer, srcReg: Register, mask: Register | None = None) -> None:
    """Store a register's active lanes, or a whole mask."""
    recording, place = recorder("StoreAlign"), ub_pointer("the destination of StoreAlign", dstAddr)
    if _is_mask(srcReg) and mask is None:
        transfers.store_mask(recording, place.address, srcReg)
        return
    source = _sized_like("the source of StoreAlign", srcReg, place.dtype)
    transfers.store(recording, place.address, source, mask_register("the mask of StoreAlign", mask), source.dtype.size)


def And(
    dstReg: Register,
    srcReg0: Register,
    srcReg1: Register,
    mask: Register,
    *,
    mode: MaskMergeMode = MaskMergeMode.ZEROING,
) -> None:
    """Of two registers, or of two masks."""
    recording, active = recorder("And"), mask_register("the mask of And", mask)
    refuse_merging("And", mode)
    if _is_mask(dstReg):
        first, second = (mask_register("an operand of And on masks", each) for each in (srcReg0, srcReg1))
        masks.and_masks(recording, dstReg, first, second, active)
        return
    result, *sources = (vector_register("an operand of And", each) for each in (dstReg, srcReg0, srcReg1))
    check_dtype("the destination of And", result.dtype, (BOOL, *arithmetic.INTEGERS))
    lanewise(recording, "And", arithmetic.AND, dstReg, sources, active)


def Adds(
    dstReg: Register,
    srcReg: Register,
    scalarValue: int | float,
    mask: Register,
    *,
    mode: MaskMergeMode = MaskMergeMode.ZEROING,
) -> None:
    recording, active = recorder("Adds"), mask_register("the mask of Adds", mask)
    refuse_merging("Adds", mode)
    _, source = (vector_register("an operand of Adds", each) for each in (dstReg, srcReg))
    lanewise(recording, "Adds", arithmetic.ADD, dstReg, [source], active, scalarValue)


def Gather(dstReg: Register, src: Tile | Pointer | Register, index: Register, mask: Register | None = None) -> None:
    """Gather(dstReg, baseAddr, index, mask) reads UB. Gather(dstReg, srcReg, index) picks lanes by wrapping index."""
    recording, indices = recorder("Gather"), vector_register("the index of Gather", index)
    if isinstance(src, Register):
        if mask is not None:
            raise Fault("a Gather between registers takes no mask")
        source = vector_register("the source of Gather", src)
        gather.gather_lanes(recording, _sized_like("the destination of Gather", dstReg, source.dtype), source, indices)
        return
    base, active = ub_pointer("the source of Gather", src), mask_register("the mask of Gather", mask)
    if base.dtype.bits == 16:
        check_dtype(f"the index of a Gather of {base.dtype}", indices.dtype, [UINT16])
    result = _sized_like("the destination of Gather", dstReg, gather.gathered_dtype(base.dtype))
    gather.gather_elements(recording, result, base.address, base.dtype, indices, active)


def GatherB(dstReg: Register, baseAddr: Tile | Pointer, index: Register, mask: Register) -> None:
    """Gather eight 32 B blocks by byte offset."""
    recording, base = recorder("GatherB"), ub_pointer("the source of GatherB", baseAddr)
    result, indices = _sized_like("the destination of GatherB", dstReg, base.dtype), vector_register("the index", index)
    gather.gather_blocks(
        recording, result, base.address, base.dtype, indices, mask_register("the mask of GatherB", mask)
    )


def _is_mask(value: object) -> bool:
    return isinstance(value, Register) and value.is_mask


def _sized_like(what: str, register: Register, dtype: DType) -> Register:
    """Python has no pointer casts, so a type of the same size will do."""
    if vector_register(what, register).dtype.bits != dtype.bits:
        raise Fault(f"{what} is {register}, but the data are {dtype}: the element sizes must be equal")
    return register
