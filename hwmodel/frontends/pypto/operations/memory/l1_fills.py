"""`expands` and `fillpad` on Mat tiles, which the vendor's tile library does on MTE2 (hw-native-sys/pto-isa, a5)."""

from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format, round_up
from hwmodel.frontends.pypto.operations.tile.operands import flat, rims_of
from hwmodel.frontends.pypto.running.context import current, issue, not_portable
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, TilePad, tile_in
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.copies import copy, fill_l1
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.tile.formulas import UP_TO_32_BITS


def is_mat(value: object) -> bool:
    return isinstance(value, Tile) and value.type.target_memory is MemorySpace.Mat


def fill_mat(out: Tile, scalar: object) -> None:
    """All of the tile, whatever its valid shape is."""
    check_dtype("the result of expands in Mat", out.dtype, UP_TO_32_BITS)
    _check_locks("expands", out)
    issue(fill_l1("expands", flat(out), scalar_codes(scalar, out.dtype)), [out])


def pad_mat(out: Tile, src: object) -> None:
    """Zero what lies outside the valid shape, but for the rest of each row's last block, which the load has padded."""
    source = tile_in("the source of fillpad into Mat", src, MemorySpace.Mat)
    if out.type.layout is not Format.NZ or out.type.pad is not TilePad.zero:
        raise Fault(
            f"fillpad in Mat needs the layout NZ and pad=pl.TilePad.zero,"
            f" but {out} has {out.type.layout} and TilePad.{out.type.pad.name}"
        )
    if (out.shape, out.dtype, out.valid_shape) != (source.shape, source.dtype, source.valid_shape):
        raise Fault(
            f"fillpad in Mat needs one shape, type and valid shape,"
            f" but goes from {list(source.valid_shape)} of {source} to {list(out.valid_shape)} of {out}"
        )
    _check_locks("fillpad", out)
    rows, cols = out.valid_shape
    loaded = min(rows, out.shape[0]), min(round_up(cols, out.form.c0), out.shape[1])
    if out.address != source.address:
        fix = "Fix: pad in place, as in pl.fillpad(t, t)."
        not_portable(f"in Mat, the vendor's compiler pads the result of fillpad but copies nothing.\n  {fix}", "copy")
        issue(copy("fillpad", out.region(loaded), source.region(loaded)), [out, source])
    for rim in rims_of(out, loaded, out.shape):
        if rim.pattern.size:
            issue(fill_l1("fillpad", rim, out.type.pad_codes()), [out, source])


def _check_locks(op: str, out: Tile) -> None:
    if current().launch.auto_mutex and tuple(out.mutex_ids):
        not_portable(
            f"the vendor's auto_mutex locks {op} for the vector pipe, but in Mat it runs on MTE2, and so races.\n"
            "  Fix: fill a tile from pl.make_tile at the same address, between flags to and from MTE2.",
            "pipe",
        )
