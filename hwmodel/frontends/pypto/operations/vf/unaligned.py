"""Loads and stores at any address."""

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.cursors import Operand, Place, has_no_effect
from hwmodel.frontends.pypto.operations.vf.vendor_limits import (
    LOAD_ALIGNMENT,
    STORE_ALIGNMENT,
    declare,
    differs,
    refused,
)
from hwmodel.frontends.pypto.running.context import integer
from hwmodel.frontends.pypto.running.registry import VF
from hwmodel.frontends.pypto.types.registers import destination, recorder, vector_register
from hwmodel.frontends.pypto.types.tiles import Pointer, Tile
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector import special, unaligned
from hwmodel.isa.vector.alignment import LoadAlignment, StoreAlignment, Tail
from hwmodel.isa.vector.recorder import Register
from hwmodel.isa.vector.transfers import MASK_BYTES


@VF.export
def load_unalign_init() -> LoadAlignment:
    declare("vf.load_unalign_init", LOAD_ALIGNMENT)
    return LoadAlignment(recorder("vf.load_unalign_init"))


@VF.instruction("VECTOR", "vldas")
def load_unalign_pre(align_reg: LoadAlignment, tile: Tile | Pointer) -> None:
    """Prime an alignment register for loads that start at `tile`."""
    code, source = recorder("vf.load_unalign_pre"), Operand("the source of load_unalign_pre", tile)
    _for_loads(align_reg).next_address = source.address
    unaligned.prime(code, source.dtype, source.address)


@VF.instruction("VECTOR", "vldus")
def load_unalign(
    align_reg: LoadAlignment,
    tile: Tile | Pointer,
    stride: int | None = None,
    post_update: bool = False,
    dtype: DType | None = None,
) -> Register:
    """Load 256 B. With a `stride`, the tile's cursor then moves by that many elements."""
    code, alignment = recorder("vf.load_unalign"), _for_loads(align_reg)
    source = Operand("the source of load_unalign", tile)
    address, pointer = (
        Place(source.address) if stride is None else source.advance(_step("load_unalign", source, stride))
    )
    alignment.pass_over(address, source.cursor().address - address if pointer else REGISTER_BYTES)
    result = destination(dtype or source.dtype)
    unaligned.load(code, result, address, pointer)
    return result


@VF.instruction("VECTOR", "vldas, vldus", NUMBERS)
def load(
    tile: Tile | Pointer,
    stride: int | None = None,
    post_update: bool = False,
    repeat_stride: int | None = None,
    count: int | None = None,
    dtype: DType | None = None,
) -> Register:
    """load_unalign_pre and load_unalign in one. With `post_update`, the tile's cursor moves by `stride` elements."""
    code, source = recorder("vf.load"), Operand("the source of vf.load", tile)
    if repeat_stride:
        has_no_effect("repeat_stride", "on vf.load")
    if count is not None:
        has_no_effect("count", "on vf.load, which always reads 256 B")
    declare("vf.load", LOAD_ALIGNMENT)
    step = None if stride is None else _step("vf.load", source, stride)
    address, pointer = Place(source.address) if step is None else _place("vf.load", source, step, post_update)
    result = destination(dtype or source.dtype)
    unaligned.prime(code, source.dtype, address)
    unaligned.load(code, result, address, pointer)
    return result


@VF.export
def unalign_reg_for_store() -> StoreAlignment:
    declare("vf.unalign_reg_for_store", STORE_ALIGNMENT)
    return StoreAlignment(recorder("vf.unalign_reg_for_store"))


@VF.instruction("VECTOR", "vstus, vstur, pstu")
def store_unalign(
    tile: Tile | Pointer, src: Register, align_reg: StoreAlignment, stride: int | None = None, post_update: bool = False
) -> None:
    """Store `stride` elements at the tile's cursor, or without it what the last squeeze kept, AR bytes further on.

    Of a mask it stores one bit for each lane. That form always moves the cursor, and the squeezed one always AR.
    """
    code, place = recorder("vf.store_unalign"), Operand("the destination of store_unalign", tile)
    alignment, start = _for_stores(align_reg), place.cursor().address
    if isinstance(src, Register) and src.is_mask:
        if stride is not None:
            raise Fault("an unaligned store of a mask takes no stride")
        check_dtype("the destination of a mask", place.dtype, [each for each in NUMBERS if each.size in (2, 4)])
        width = 2 if src.dtype.size <= 2 else 4
        unaligned.store_mask(code, start, src, width, place.advance(MASK_BYTES // width).pointer)
        alignment.pass_over(Tail(start), Tail(place.cursor().address))
        return
    source = vector_register("the source of store_unalign", src)
    if source.dtype.bits == 4:
        refused(f"vf.store_unalign of {source.dtype}", "load the pairs of elements as pl.DT_UINT8")
    if stride is None:
        special.store_squeezed(code, start, source)
        alignment.pass_over(Tail(start, plus_ar=True), Tail(start, plus_ar=True))
        return
    size = _size("the stride of store_unalign", source, stride)
    unaligned.store(code, start, source, size, place.advance(size).pointer if post_update else "")
    alignment.pass_over(Tail(start), Tail(start + size))


@VF.instruction("VECTOR", "vstas, vstar")
def store_unalign_post(
    tile: Tile | Pointer, align_reg: StoreAlignment, stride: int | None = None, post_update: bool = False
) -> None:
    """Flush where the stores ended: `stride` elements past the cursor, or with `post_update` at it, and move it."""
    code, place = recorder("vf.store_unalign_post"), Operand("the destination of store_unalign_post", tile)
    alignment, start = _for_stores(align_reg), place.cursor().address
    size = 0 if stride is None else integer("the stride of store_unalign_post", stride) * place.dtype.size
    address, pointer = place.advance(size) if post_update else Place(start + size)
    alignment.pass_over(Tail(address, plus_ar=stride is None and alignment.follows_ar), None)
    unaligned.flush(code, "vstar" if stride is None else "vstas", place.dtype, address, pointer)


@VF.instruction("VECTOR", "vstus, vstas", NUMBERS)
def store(
    tile: Tile | Pointer, src: Register, count: int | None = None, post_update: bool = False, repeat_stride: int = 0
) -> None:
    """store_unalign and store_unalign_post in one. With `post_update`, the tile's cursor moves past the data."""
    code, place = recorder("vf.store"), Operand("the destination of vf.store", tile)
    source = vector_register("the source of vf.store", src)
    if repeat_stride:
        has_no_effect("repeat_stride", "on vf.store")
    size = REGISTER_BYTES if count is None else _size("the count of vf.store", source, count)
    declare("vf.store", STORE_ALIGNMENT)
    address, pointer = _place("vf.store", place, size, post_update)
    unaligned.store(code, address, source, size, pointer)
    unaligned.flush(code, "vstas", source.dtype, address + size, pointer)


def _step(op: str, source: Operand, stride: int) -> int:
    return integer(f"the stride of {op}", stride) * source.dtype.size


def _place(op: str, operand: Operand, size: int, post_update: bool) -> Place:
    """The vendor's compiler post-updates these forms whatever they ask for, although its manual says otherwise."""
    cursor = operand.cursor()
    theirs = cursor.address + cursor.drift
    place = operand.advance(size) if post_update else Place(operand.address)
    cursor.drift += 0 if post_update else size
    if theirs != place.address:
        deed = (
            f"post-updates {op} even without post_update=True, so this access is {theirs - place.address} B further on"
        )
        differs(deed, "pass post_update=True to move on, or use the aligned form to stay", "post_update")
    return place


def _size(what: str, source: Register, count: int) -> int:
    return integer(what, count, 0, REGISTER_BYTES // source.dtype.size) * source.dtype.size


def _for_loads(value: object) -> LoadAlignment:
    if not isinstance(value, LoadAlignment):
        raise Fault(f"the first argument must come from vf.load_unalign_init(), but is {value!r}")
    return value


def _for_stores(value: object) -> StoreAlignment:
    if not isinstance(value, StoreAlignment):
        raise Fault(f"align_reg must come from vf.unalign_reg_for_store(), but is {value!r}")
    return value
