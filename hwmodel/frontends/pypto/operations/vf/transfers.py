"""Aligned loads and stores, and the barrier that orders them."""

from enum import Enum
from typing import Any

from hwmodel.base.dtypes import FP32, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.cursors import AddressRegister, Operand, Place, has_no_effect
from hwmodel.frontends.pypto.operations.vf.vendor_limits import (
    ADDRESS,
    ByteGathers,
    check_address_indices,
    declare,
    differs,
    refused,
)
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.running.registry import PL, VF
from hwmodel.frontends.pypto.types.registers import (
    destination,
    mask_register,
    recorder,
    recording,
    target,
    vector_register,
)
from hwmodel.frontends.pypto.types.tiles import Pointer, Tile
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.vector import transfers
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.transfers import LOAD_LANES, STORE_LANES

Offset = int | list[int] | tuple[int, int] | AddressRegister | None
_MAX_STRIDE = 65535  # both strides share one 32-bit operand


class Distribution(Enum):
    """A machine instruction's mode, and the lane sizes in bytes that it comes in."""

    def __init__(self, mode: str, *sizes: int) -> None:
        self.mode = mode
        self.sizes = sizes

    def __repr__(self) -> str:
        return str(self)

    def lane_bytes(self, dtype: DType) -> int:
        """That of the register's type if there is such a form, and otherwise the last."""
        return dtype.size if dtype.size in self.sizes else self.sizes[-1]


@PL.export
class LoadDist(Distribution):
    NORM = "", 1
    BRC = "brc", *LOAD_LANES["brc"]
    BRC_B8 = "brc", 1
    BRC_B16 = "brc", 2
    BRC_B32 = "brc", 4
    US = "us", *LOAD_LANES["us"]
    US_B8 = "us", 1
    US_B16 = "us", 2
    DS = "ds", *LOAD_LANES["ds"]
    DS_B8 = "ds", 1
    DS_B16 = "ds", 2
    UNPK = "unpk", *LOAD_LANES["unpk"]
    UNPK_B8 = "unpk", 1
    UNPK_B16 = "unpk", 2
    UNPK_B32 = "unpk", 4
    UNPK4 = "unpk4", 1
    BLK = "blk", 1
    E2B = "e2b", *LOAD_LANES["e2b"]
    E2B_B16 = "e2b", 2
    E2B_B32 = "e2b", 4
    DINTLV_B8 = "dintlv", 1
    DINTLV_B16 = "dintlv", 2
    DINTLV_B32 = "dintlv", 4


@PL.export
class StoreDist(Distribution):
    NORM = "", 1, 2, 4, 8
    NORM_B8 = "", 1
    NORM_B16 = "", 2
    NORM_B32 = "", 4
    FIRST_ELEMENT = "onept", *STORE_LANES["onept"]
    PACK = "pk", *STORE_LANES["pk"]
    PACK4 = "pk4", 4
    INTLV = "intlv", *STORE_LANES["intlv"]
    INTLV_B32 = "intlv", 4


@PL.export
class DataCopyMode(Enum):
    NORM = 0
    DATA_BLOCK_LOAD = 1
    DATA_BLOCK_COPY = 2


@PL.export
class MemBarMode(Enum):
    """What is awaited, then what is held: vector or scalar loads and stores, or ALL of one unit's."""

    VST_VLD = 0
    VLD_VST = 1
    VST_VST = 2
    VST_LD = 3
    VST_ST = 4
    VLD_ST = 5
    ST_VLD = 6
    ST_VST = 7
    LD_VST = 8
    VV_ALL = 9
    VS_ALL = 10
    SV_ALL = 11


@VF.instruction("VECTOR", "vlds, vsldb, plds")
def load_align(
    tile: Tile | Pointer,
    offset: Offset | Register = None,
    dist: LoadDist | None = None,
    dtype: DType | None = None,
    post_update: bool = False,
    block_stride: int | None = None,
    repeat_stride: int | None = None,
    data_copy_mode: DataCopyMode | None = None,
) -> Register | tuple[Register, Register]:
    """Load a register; two, if assigned to two names; or a mask, if assigned to a name that holds one.

    `offset` counts the tile's elements, but bytes for a mask. A copy by blocks takes a mask in its place.
    """
    code, source = recorder("vf.load_align"), Operand("the source of load_align", tile)
    how = LoadDist.NORM if dist is None else expect("dist", dist, LoadDist)
    blocks = {"data_copy_mode": data_copy_mode, "block_stride": block_stride, "repeat_stride": repeat_stride}
    names = len(recording("vf.load_align").targets)
    if names > 1 or how.mode == "dintlv":
        if names not in (0, 2) or (dist and how.mode != "dintlv"):
            raise Fault(f"load_align with {how} gives {'two registers' if how.mode == 'dintlv' else 'one register'}")
        _refuse("a load of two registers", **blocks)
        even, odd = (destination(dtype or source.dtype, index=index) for index in (0, 1))
        address, pointer = source.place(offset, post_update)
        if pointer:
            source.moves_its_base()
        if offset is None:
            refused("a load of two registers without an offset", "pass 0")
        width = how.sizes[0] if dist else min(even.dtype.size, 4)
        transfers.load_pair(code, even, odd, address, width, pointer)
        return even, odd
    if (held := target()) and held.is_mask:
        _refuse("a load of a mask", **blocks)
        _check_dist("a load of a mask", how, LoadDist.NORM, LoadDist.US, LoadDist.DS)
        address, pointer = source.place(offset, post_update, unit=1)
        result = destination(dtype or held.dtype, is_mask=True)
        transfers.load_mask(code, result, address, how.mode, pointer)
        return result
    result = destination(dtype or source.dtype)
    if _by_blocks(data_copy_mode, block_stride, repeat_stride):
        active = mask_register("the second argument of a load by blocks", offset)
        (address, pointer), stride = _block_place(source, result, how, block_stride, repeat_stride, post_update)
        transfers.load_blocks(code, result, address, active, stride, pointer)
    else:
        address, pointer = source.place(offset, post_update)
        transfers.load(code, result, address, how.mode, how.lane_bytes(result.dtype), pointer)
        _check_portable_load(result, offset, how, blocks)
        _check_offset(result, offset, post_update)
    return result


def _check_portable_load(result: Register, offset: object, how: LoadDist, blocks: dict[str, Any]) -> None:
    if offset is None:
        if how is not LoadDist.NORM:
            refused(f"dist={how} on a load without an offset", "pass 0")
        for name in [name for name, value in blocks.items() if value is not None]:
            refused(f"{name} on a load without an offset", "leave it out")
    if how is LoadDist.BRC and result.dtype.bits == 64:
        differs(f"broadcasts only the low 32 bits of a {result.dtype}")
    elif isinstance(offset, AddressRegister) and (len(how.sizes) > 1 or how is LoadDist.UNPK4):
        fix = "use an integer offset" if how is LoadDist.UNPK4 else f"write {how}_B{8 * how.lane_bytes(result.dtype)}"
        differs(f"leaves {how} without a lane width beside an address register, which names no mode of the chip", fix)


def _check_offset(register: Register, offset: object, post_update: bool) -> None:
    if post_update or isinstance(offset, AddressRegister) or offset in (None, 0):
        return
    if register.dtype.bits == 64:
        differs(f"counts the offset of a {register.dtype} access in 32-bit words", "write `tile + offset`")


@VF.instruction("VECTOR", "vsts, vsstb, psts")
def store_align(
    tile: Tile | Pointer,
    src: Register,
    *args: Any,
    dist: StoreDist | None = None,
    data_copy_mode: DataCopyMode | None = None,
    block_stride: int | None = None,
    repeat_stride: int | None = None,
    post_update: bool | None = None,
) -> None:
    """After a register come `preg[, offset]`; with INTLV `src_odd, preg`; by blocks `preg[, both strides]`.

    After a mask comes at most an offset: an address register, or with `post_update` a step in bytes.
    """
    code, place = recorder("vf.store_align"), Operand("the destination of store_align", tile)
    how = StoreDist.NORM if dist is None else expect("dist", dist, StoreDist)
    blocks = {"data_copy_mode": data_copy_mode, "block_stride": block_stride, "repeat_stride": repeat_stride}
    updates = bool(post_update)
    if how in (StoreDist.NORM_B8, StoreDist.NORM_B32):
        differs(f"has no {how}", "leave dist out, and the register's type sets the width")
    if isinstance(src, Register) and src.is_mask:
        _refuse("a store of a mask", **blocks)
        _store_mask(code, place, src, how, updates, *_arguments("a store of a mask", args, "offset"))
        return
    source = vector_register("the source of store_align", src)
    if source.dtype.size == 8:
        _check_dist(f"a store of {source.dtype}", how, StoreDist.NORM, StoreDist.PACK)
    if how.mode == "intlv":
        _refuse("a store of two registers", **blocks, post_update=post_update or None)
        if post_update is not None:
            refused("post_update on a store of two registers, even if it is False", "leave it out")
        second, preg = _arguments("a store of two registers", args, "src_odd", "preg")
        odd = vector_register("the second source of an interleaving store", second)
        check_dtype("the second source of an interleaving store", odd.dtype, [source.dtype])
        transfers.store_pair(code, place.address, source, odd, _store_mask_of(preg), how.lane_bytes(source.dtype))
    elif _by_blocks(data_copy_mode, block_stride, repeat_stride):
        preg, first, second = _arguments("a store by blocks", args, "preg", "block_stride", "repeat_stride")
        strides = _once("block_stride", first, block_stride), _once("repeat_stride", second, repeat_stride)
        (address, pointer), stride = _block_place(place, source, how, *strides, updates)
        if source.dtype.bits == 4:
            refused(f"a store by blocks of {source.dtype}", "load the pairs of elements as pl.DT_UINT8")
        if transfers.splits_a_block(code, active := _store_mask_of(preg), source.dtype.size):
            deed = "emits a store that Ascend C masks by element, though PyPTO's manual has each block written whole"
            differs(deed, "use a mask that covers whole blocks of 32 B")
        transfers.store_blocks(code, address, source, active, stride, pointer)
    else:
        preg, offset = _arguments("store_align", args, "preg", "offset")
        active, (address, pointer) = _store_mask_of(preg), place.place(offset, updates)
        if isinstance(offset, AddressRegister) and how is not StoreDist.NORM:
            _check_dropped_dist(source, how)
        elif updates and isinstance(offset, list | tuple):
            refused("a step by row and column with post_update", "pass the number of elements")
        if dist is None and source.name in recording("vf.store_align").parts.get(ByteGathers, ()):
            deed = "takes the result of a gather of bytes for 8-bit lanes, and heeds the mask byte by byte"
            differs(deed, "pass dist=pl.StoreDist.NORM_B16, with an integer offset")
        _check_offset(source, offset, updates)
        transfers.store(code, address, source, active, how.lane_bytes(source.dtype), how.mode, pointer)


def _check_dropped_dist(source: Register, how: StoreDist) -> None:
    if how.mode or how.lane_bytes(source.dtype) != source.dtype.size:
        differs(f"drops dist={how} beside an address register, and stores whole lanes", "use an integer offset")


@VF.instruction("VECTOR", "none of its own: it is part of the accesses that use it", NUMBERS)
def create_addr_reg(
    index0: int,
    stride0: int,
    index1: int | None = None,
    stride1: int | None = None,
    index2: int | None = None,
    stride2: int | None = None,
    index3: int | None = None,
    stride3: int | None = None,
    dtype: DType | None = None,
) -> AddressRegister:
    """An offset of the sum of index * stride elements of `dtype`."""
    declare("vf.create_addr_reg", ADDRESS)
    element = expect("dtype", dtype or FP32, DType)
    check_dtype("the dtype of an address register", element, NUMBERS)
    axes = enumerate([(index0, stride0), (index1, stride1), (index2, stride2), (index3, stride3)])
    terms = [
        (integer(f"index{axis}", index), integer(f"stride{axis}", stride))
        for axis, (index, stride) in axes
        if axis == 0 or (index, stride) != (None, None)
    ]
    check_address_indices([index for index, stride in terms if stride])
    return AddressRegister(sum(index * stride for index, stride in terms) * element.size)


@VF.instruction("VECTOR", "mem_bar")
def mem_bar(mode: MemBarMode | None = None) -> None:
    """Make later UB accesses of the second kind wait for earlier ones of the first."""
    kind = MemBarMode.VST_VLD if mode is None else expect("mode", mode, MemBarMode)
    transfers.barrier(recorder("vf.mem_bar"), kind.name.lower())


def by_blocks(mode: object) -> bool:
    """Its two names for blocks mean the same."""
    return mode is not None and expect("data_copy_mode", mode, DataCopyMode) is not DataCopyMode.NORM


def _by_blocks(mode: object, block_stride: object, repeat_stride: object) -> bool:
    if by_blocks(mode):
        return True
    for name, stride in (("block_stride", block_stride), ("repeat_stride", repeat_stride)):
        if stride is not None:
            has_no_effect(name, "without data_copy_mode=DATA_BLOCK_COPY")
    return False


def _block_place(
    operand: Operand, register: Register, how: Distribution, block_stride: Any, repeat_stride: Any, post_update: bool
) -> tuple[Place, int]:
    """Where a copy by blocks starts, and how many blocks apart they are."""
    if register.dtype.size == 8:
        raise Fault(f"a copy by blocks takes elements of up to 32 bits, but this is {register}")
    if how.mode:
        has_no_effect(f"dist={how}", "on a copy by blocks")
    step = integer("repeat_stride", repeat_stride or 0, 0, _MAX_STRIDE)
    if step and not post_update:
        has_no_effect("repeat_stride", "without post_update=True")
    place = operand.advance(step * BLOCK_BYTES) if post_update else Place(operand.address)
    return place, integer("block_stride", block_stride or 0, 0, _MAX_STRIDE)


def _store_mask(code: Recorder, place: Operand, mask: Register, how: StoreDist, post_update: bool, offset: Any) -> None:
    _check_dist("a store of a mask", how, StoreDist.NORM, StoreDist.PACK)
    if isinstance(offset, Register) and offset.is_mask and not post_update:
        has_no_effect("a further mask", "on a store of a mask, which is stored whole")
        offset = None
    if not (offset is None or post_update or isinstance(offset, AddressRegister)):
        raise Fault("a store of a mask takes an integer offset only with post_update=True: write `tile + offset`")
    address, pointer = place.place(offset, post_update, unit=1)
    transfers.store_mask(code, address, mask, how.mode, pointer)


def _store_mask_of(preg: object) -> Register:
    return mask_register("the mask of store_align", preg)


def _arguments(form: str, given: tuple[Any, ...], *names: str) -> tuple[Any, ...]:
    """One for each name, with None for those left out."""
    if len(given) > len(names):
        raise Fault(f"after its source {form} takes {', '.join(names)}, but is given {len(given)} arguments")
    return given + (None,) * (len(names) - len(given))


def _once(name: str, by_position: object, by_keyword: object) -> object:
    if by_position is not None and by_keyword is not None:
        raise Fault(f"{name} is given both by position and by keyword")
    return by_keyword if by_position is None else by_position


def _refuse(form: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise Fault(f"{form} takes no {name}")


def _check_dist(form: str, how: Distribution, *allowed: Distribution) -> None:
    if how not in allowed:
        raise Fault(f"the dist of {form} is {how.name}, but must be {' or '.join(each.name for each in allowed)}")
