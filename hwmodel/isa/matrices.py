"""Operands as instructions name them: an address, and the strides of what lies there."""

from typing import NamedTuple

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import FRACTAL_ROWS, Format, Layout, ceil_div, matrix_layout, round_up
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import pattern, strided

Shape = tuple[int, int]
CORNER = (0, 0)
# What each buffer can hold. The first is the default.
FORMATS = {
    Space.GM: (Format.ND, Format.DN, Format.NZ),
    Space.UB: (Format.ND, Format.DN, Format.NZ, Format.ZN),
    Space.L1: (Format.NZ, Format.ZN, Format.ND, Format.ZZ, Format.NN),
    Space.L0A: (Format.NZ,),
    Space.L0B: (Format.ZN,),
    Space.L0C: (Format.NZ,),
    Space.BIAS_TABLE: (Format.ND,),
    Space.FIXPIPE: (Format.ND,),
    Space.L0A_MX: (Format.ZZ,),
    Space.L0B_MX: (Format.NN,),
}
PLAIN_FORMATS = (Format.ND, Format.DN)
SCALE_FORMATS = (Format.ZZ, Format.NN)
_BY_COLUMNS = (Format.DN, Format.ZN, Format.NN)


def bursts(buffer: Buffer, address: int, dtype: DType, count: int, length: int, stride: int) -> Region:
    """`count` runs of `length` elements, whose starts are `stride` elements apart."""
    return Region(buffer, address, dtype, strided((count, length), (stride, 1), dtype.bits))


def fractal_bytes(space: Space, format: Format) -> int:
    return 32 if format in SCALE_FORMATS else 1024 if space is Space.L0C else 512


class Form(NamedTuple):
    """A format, with the size of its fractals."""

    format: Format
    line_axis: int  # along which elements are adjacent
    c0: int  # the elements in a line of a fractal
    pitch_step: int  # the lines in a column of fractals are rounded up to a multiple of this

    @classmethod
    def of(cls, space: Space, format: Format, dtype: DType, fractal: int | None = None) -> "Form":
        """`fractal` is in bytes."""
        line_bits = (fractal or fractal_bytes(space, format)) * 8 // FRACTAL_ROWS
        c0 = FRACTAL_ROWS if space is Space.L0C else line_bits // dtype.bits
        return cls(format, int(format not in _BY_COLUMNS), c0, 1 if space is Space.UB else FRACTAL_ROWS)

    @property
    def fractal_shape(self) -> Shape:
        return (FRACTAL_ROWS, self.c0) if self.line_axis else (self.c0, FRACTAL_ROWS)

    def whole_fractals(self, shape: Shape) -> Shape:
        down, across = self.fractal_shape
        return round_up(shape[0], down), round_up(shape[1], across)

    def layout_of(self, span: Shape) -> Layout:
        return matrix_layout(self.format, *span, self.c0, self.pitch_step)

    def mirrors(self, other: "Form") -> bool:
        """Whether the bytes of a matrix in one are those of its transpose in the other."""
        return {self.format, other.format} == {Format.NZ, Format.ZN}

    def misread_axis(self, written: Shape, read: Shape, shape: Shape) -> int | None:
        """The axis of the pitch, if `shape` elements lie elsewhere when packed to `read` than to `written`."""
        # ZZ and NN put the fractals of a line side by side, and so have their pitch along the other axis.
        axis = self.line_axis if self.format in SCALE_FORMATS else 1 - self.line_axis
        step, other_step = self.fractal_shape[axis], self.fractal_shape[1 - axis]
        differs = ceil_div(written[axis], step) != ceil_div(read[axis], step)
        return axis if differs and shape[1 - axis] > other_step else None


class Matrix:
    """An operand of which the instruction says how much it takes. A subclass can check each window that is taken."""

    def __init__(
        self, buffer: Buffer, address: int, dtype: DType, pitch: int | None = None, format: Format | None = None
    ) -> None:
        """`pitch` counts the elements from line to line, or in NZ and ZN the lines in a column of fractals.

        Without one, it is packed to what is taken of it, on the chip in whole blocks. The format is by default the
        buffer's usual one.
        """
        formats = FORMATS.get(buffer.space, (Format.ND,))
        if format is not None and format not in formats:
            raise Fault(f"a matrix in {buffer.space} is {format}, but must be {' or '.join(formats)}")
        self.buffer = buffer
        self.address = address
        self.dtype = dtype
        self.form = Form.of(buffer.space, format or formats[0], dtype)
        if pitch is not None and buffer.space in (Space.GM, Space.L1) and self.form.format not in SCALE_FORMATS:
            self.form = self.form._replace(pitch_step=1)
        self._pitch = pitch

    def __repr__(self) -> str:
        return f"a {self.dtype} matrix at {self.address:#x} in {self.buffer.space}"

    def span_for(self, shape: Shape, origin: Shape = CORNER) -> Shape:
        """The shape that it is laid out as, when this window is taken."""
        if self._pitch is not None:
            return self._pitch, self._pitch
        rows, cols, step = origin[0] + shape[0], origin[1] + shape[1], self.form.c0 if self.buffer.on_chip else 1
        return (rows, round_up(cols, step)) if self.form.line_axis else (round_up(rows, step), cols)

    def region(self, shape: Shape, origin: Shape = CORNER, span: Shape | None = None) -> Region:
        """A window of it. `span` overrides its own pitch."""
        return self.region_as(self.form.layout_of(span or self.span_for(shape, origin)), shape, origin)

    def region_as(self, layout: Layout, shape: Shape, origin: Shape = CORNER, dtype: DType | None = None) -> Region:
        """A window of its bytes, taken as another matrix."""
        dtype = dtype or self.dtype
        return Region(self.buffer, self.address, dtype, pattern(layout, origin, shape, dtype.bits))

    def packed(self, op: str, shape: Shape) -> Region:
        """What `op` reads if it takes no pitch, and derives one from `shape`."""
        return self.region(shape, span=shape)


def check_corner(op: str, corner: Shape, steps: Shape) -> None:
    if corner[0] % steps[0] or corner[1] % steps[1]:
        raise Fault(f"the offset of {op} is {list(corner)}, but must be multiples of {list(steps)} here", "misaligned")


def check_space(what: str, operand: Matrix | Region, *spaces: Space) -> None:
    if operand.buffer.space not in spaces:
        raise Fault(f"{what} is in {operand.buffer.space}, but must be in {' or '.join(spaces)}")
