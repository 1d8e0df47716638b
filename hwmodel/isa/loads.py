"""The copies whose granule is a block or a fractal: between GM and UB, into L1, and on into L0."""

from functools import partial

import numpy as np

from hwmodel.base.dtypes import UINT16
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format, ceil_div, matrix_layout, round_up, transposed
from hwmodel.isa.copies import copy
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.matrices import CORNER, PLAIN_FORMATS, SCALE_FORMATS, Form, Matrix, Shape, check_corner, check_space
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES

L0_SPACES = (Space.L0A, Space.L0B, Space.L0A_MX, Space.L0B_MX)


def load(
    op: str, destination: Matrix, source: Region, pad: np.ndarray | None = None, room: int | None = None
) -> Instruction:
    """Bursts from GM to UB or L1. Whole blocks are written, as far as `room` elements along a line.

    The rest of each line's last block gets the codes `pad`. Without them it is zero in L1, and undefined in UB.
    """
    if destination.buffer.space is Space.UB:
        _check_blocks(f"the destination of {op}", destination, source.shape)
    elif destination.form.format is not Format.ND:
        raise Fault(f"bursts leave their lines whole, but the destination of {op} is {destination.form.format}")
    return _padded(op, destination, source, pad, room, nd_to_nz=False)


def store(op: str, destination: Region, source: Matrix) -> Instruction:
    """Bursts from UB to GM, exact to the element."""
    check_space(f"the destination of {op}", destination, Space.GM)
    _check_blocks(f"the source of {op}", source, destination.shape)
    return copy(op, destination, source.region(destination.shape))


def load_nd_to_nz(
    op: str, destination: Matrix, source: Region, pad: np.ndarray | None = None, room: int | None = None
) -> Instruction:
    """As `load`, but the lines are cut into fractals on their way to L1."""
    check_space(f"the destination of {op}", destination, Space.L1)
    if destination.form.format not in (Format.NZ, Format.ZN):
        raise Fault(f"the destination of {op} is {destination.form.format}, but must be NZ or ZN")
    return _padded(op, destination, source, pad, room, nd_to_nz=True)


def in_pairs(form: Form, shape: Shape) -> Shape:
    """Two MX scales that follow each other along k travel as one 16-bit element."""
    return (shape[0], ceil_div(shape[1], 2)) if form.line_axis else (ceil_div(shape[0], 2), shape[1])


def load_scales(op: str, destination: Matrix, pairs: Region) -> Instruction:
    """As `load_nd_to_nz`, for MX scales that are counted `in_pairs`."""
    form, (rows, cols) = destination.form, pairs.shape
    if form.format not in SCALE_FORMATS:
        raise Fault(f"the destination of {op} is {form.format}, but MX scales must be {' or '.join(SCALE_FORMATS)}")
    span = destination.span_for((rows, 2 * cols) if form.line_axis else (2 * rows, cols))
    layout = matrix_layout(form.format, *in_pairs(form, span), 1)
    return copy(op, destination.region_as(layout, pairs.shape, dtype=UINT16), pairs, nd_to_nz=True)


def load_l0(
    op: str,
    destination: Matrix,
    source: Matrix,
    shape: Shape,
    origin: Shape = CORNER,
    span: Shape | None = None,
    room: Shape | None = None,
) -> Instruction:
    """The whole fractals that hold `shape` elements from `origin` on, from L1 into L0A, L0B or their scales.

    L0A holds NZ and L0B holds ZN. A source that has the other of the two formats is transposed on the way.
    `span` overrides the destination's pitch, and no more than `room` elements move.
    """
    check_space(f"the destination of {op}", destination, *L0_SPACES)
    wanted = destination.form.format
    formats = [wanted] if wanted in SCALE_FORMATS else [Format.NZ, Format.ZN]
    if source.form.format not in formats:
        rule = f"must be {' or '.join(formats)}"
        raise Fault(f"the source of a {op} to {destination} is {source.form.format}, but {rule}")
    check_corner(op, origin, source.form.fractal_shape)
    rows, cols = destination.form.whole_fractals(shape)
    shape = (min(rows, room[0]), min(cols, room[1])) if room else (rows, cols)
    return copy(op, destination.region(shape, span=span), source.region(shape, origin))


def ub_to_l1(
    op: str, destination: Matrix, source: Matrix, shape: Shape, origin: Shape = CORNER, place: Shape = CORNER
) -> Instruction:
    """From `origin` to `place`. Whole blocks move as they are, so the destination is taken in the source's format."""
    check_space(f"the destination of {op}", destination, Space.L1)
    form = source.form
    steps = (1, form.c0) if form.line_axis else (form.c0, 1)
    check_corner(op, place, steps)
    check_corner(op, origin, steps)
    blocks = round_up(shape[0], steps[0]), round_up(shape[1], steps[1])
    if form.mirrors(destination.form):
        layout = transposed(destination.form.layout_of(destination.span_for(blocks[::-1], place[::-1])))
    elif form.format is destination.form.format:
        layout = destination.form.layout_of(destination.span_for(blocks, place))
    else:
        layout = matrix_layout(form.format, *destination.span_for(blocks, place), form.c0)
    return copy(op, destination.region_as(layout, blocks, place), source.region(blocks, origin))


def _check_blocks(what: str, matrix: Matrix, shape: Shape) -> None:
    """In UB, every burst starts a block."""
    check_aligned(what, matrix.address, BLOCK_BYTES)
    axis = matrix.form.line_axis
    pitch = matrix.span_for(shape)[axis] * matrix.dtype.bits // 8
    if matrix.form.format in PLAIN_FORMATS and shape[1 - axis] > 1 and pitch % BLOCK_BYTES:
        raise Fault(f"{what} has a pitch of {pitch} B, but it must be a multiple of {BLOCK_BYTES} B", "misaligned")


def _padded(
    op: str, destination: Matrix, source: Region, pad: np.ndarray | None, room: int | None, nd_to_nz: bool
) -> Instruction:
    check_space(f"the source of {op}", source, Space.GM)
    axis, (rows, cols) = destination.form.line_axis, source.shape
    end = round_up(source.shape[axis], BLOCK_BYTES * 8 // destination.dtype.bits)
    rest = (end if room is None else min(end, room)) - source.shape[axis]
    if rest <= 0:
        return copy(op, destination.region(source.shape), source, nd_to_nz)
    rim = destination.region((rows, rest), (0, cols)) if axis else destination.region((rest, cols), (rows, 0))
    if pad is None and destination.buffer.space is Space.L1:
        pad = np.zeros(1, destination.dtype.code)
    instruction = copy(op, destination.region(source.shape), source, nd_to_nz)
    instruction.writes += (rim,)
    instruction.scratch = (rim,) if pad is None else ()
    instruction.compute = partial(_with_rim, pad, axis)
    return instruction


def _with_rim(pad: np.ndarray | None, axis: int, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An undefined rim repeats its line's first element."""
    return codes, (codes[:, :1] if axis else codes[:1]) if pad is None else pad
