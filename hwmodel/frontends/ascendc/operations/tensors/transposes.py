"""Transpose and TransDataTo5HD."""

from hwmodel.base.dtypes import UINT8, UINT16, DType
from hwmodel.frontends.ascendc.operations.tensors.operands import row, rows
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.memory import Region, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile import transposes
from hwmodel.isa.tile.transposes import SIDE


class _Blocks(list[tuple[Pointer, Pointer]]):
    """The targets and sources of the next TransDataTo5HD."""


@ON_CORE
def transpose_square(core: Core, target: Pointer, source: Pointer) -> None:
    if not core.stream.is_cube:
        result = row("the destination of Transpose", target, UINT16, SIDE * SIDE)
        given = row("the source of Transpose", source, UINT16, SIDE * SIDE)
        core.issue(transposes.matrices("Transpose", result, given, SIDE))


@ON_CORE
def transpose_images(
    core: Core,
    dtype: DType,
    target: Pointer,
    source: Pointer,
    scratch: Pointer,
    images: int,
    channels: int,
    pixels: int,
    to_channels_last: bool,
) -> None:
    if not (size := channels * pixels) or not images or core.stream.is_cube:
        return
    result = rows("the destination of Transpose", target, dtype, images, size, size)
    given = rows("the source of Transpose", source, dtype, images, size, size)
    tiles, blocks = channels + 2 if to_channels_last else 2 * channels + 1, 2 * SIDE if dtype.size == 1 else SIDE
    work = row("the sharedTmpBuffer of Transpose", scratch, UINT8, tiles * blocks * BLOCK_BYTES)
    core.issue(transposes.matrices("Transpose", result, given, channels if to_channels_last else pixels, work))


@ON_CORE
def add_block_pair(core: Core, target: Pointer, source: Pointer) -> None:
    core.own(_Blocks).append((target, source))


@ON_CORE
def transpose_blocks(
    core: Core, dtype: DType, repeats: int, target_stride: int, source_stride: int, to_upper: bool, from_upper: bool
) -> None:
    targets, sources = zip(*core.own(_Blocks), strict=True)
    core.own(_Blocks).clear()

    def blocks(what: str, start: Pointer, stride: int, upper: bool) -> Region:
        """Bytes move in half blocks. A single repeat takes its stride before it starts."""
        check_aligned(what := f"an address in the {what} of TransDataTo5HD", start.address, BLOCK_BYTES)
        skipped = (repeats == 1) * stride * BLOCK_BYTES + (upper and dtype.size == 1) * SIDE
        length, pitch = min(BLOCK_BYTES // dtype.size, SIDE), stride * BLOCK_BYTES // dtype.size
        return rows(what, Pointer(start.buffer, start.address + skipped), dtype, repeats, length, pitch, SIDE)

    if repeats and not core.stream.is_cube:
        results = [blocks("dstList", start, target_stride, to_upper) for start in targets]
        given = [blocks("srcList", start, source_stride, from_upper) for start in sources]
        core.issue(transposes.blocks("TransDataTo5HD", results, given))
