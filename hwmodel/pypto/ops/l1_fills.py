"""`expands` and `fillpad` on Mat tiles, as the vendor's tile library does them (hw-native-sys/pto-isa, a5)."""

from hwmodel.findings import Fault
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.copies import fill_l1
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.tile.formulas import UP_TO_32_BITS
from hwmodel.layout import Format, round_up
from hwmodel.pypto.context import issue
from hwmodel.pypto.ops.operands import flat, rims_of
from hwmodel.pypto.tiles import MemorySpace, Tile, TilePad, tile_in


def is_mat(value: object) -> bool:
    return isinstance(value, Tile) and value.type.target_memory is MemorySpace.Mat


def fill_mat(out: Tile, scalar: object) -> None:
    """All of the tile, whatever its valid shape is."""
    check_dtype("the result of expands in Mat", out.dtype, UP_TO_32_BITS)
    issue(fill_l1("expands", flat(out), scalar_codes(scalar, out.dtype)), [out])


def pad_mat(out: Tile, src: object) -> None:
    """Zero what lies outside the valid shape, but for the rest of each row's last block, which the load has padded."""
    source = tile_in("the source of fillpad into Mat", src, MemorySpace.Mat)
    if out.type.layout is not Format.NZ or out.type.pad is not TilePad.zero:
        raise Fault(
            f"fillpad in Mat needs the layout NZ and pad=pl.TilePad.zero,"
            f" but {out} has {out.type.layout} and TilePad.{out.type.pad.name}"
        )
    if (out.address, out.shape, out.valid_shape) != (source.address, source.shape, source.valid_shape):
        raise Fault(
            f"fillpad in Mat copies nothing, so it needs one address, shape and valid shape, as in pl.fillpad(t, t),"
            f" but goes from {list(source.valid_shape)} of {source} to {list(out.valid_shape)} of {out}"
        )
    rows, cols = out.valid_shape
    loaded = min(rows, out.shape[0]), min(round_up(cols, out.type.c0), out.shape[1])
    for rim in rims_of(out, loaded, out.shape):
        if rim.pattern.size:
            issue(fill_l1("fillpad", rim, out.type.pad_codes()), [out, source])
