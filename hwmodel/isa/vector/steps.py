"""The kinds of step that a recorded vector function is made of.

A step runs on a batch: every register is a (batch, 256) array of bytes, or (1, 256) if the batch shares it.
A mask has the same form, with one byte, 0 or 1, for each of its bits.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType, unsigned
from hwmodel.isa.instruction import Flow
from hwmodel.isa.microcode import REGISTER_BYTES

Action = Callable[[], object]


class Form(Enum):
    CODES = auto()
    VALUES = auto()
    SCALAR = auto()  # the value of the first lane
    MASK = auto()  # whether each lane is active


class View(NamedTuple):
    """How a step's function sees a register: as an array of (batch, lanes)."""

    dtype: DType
    form: Form = Form.VALUES

    def read(self, rows: np.ndarray) -> np.ndarray:
        if self.form is Form.MASK:
            return rows[:, :: self.dtype.size].view(np.bool_)
        codes = rows.view(self.dtype.code)
        if self.form is Form.CODES:
            return codes
        return self.dtype.decode(codes if self.form is Form.VALUES else codes[:, :1])

    def write(self, lanes: np.ndarray) -> np.ndarray:
        codes = self.dtype.encode(lanes) if self.form is Form.VALUES else lanes
        return np.ascontiguousarray(codes, self.dtype.code).view(np.uint8)

    @property
    def is_direct(self) -> bool:
        """Whether `read` gives a view of the register's own bytes."""
        return self.form in (Form.CODES, Form.MASK) or (
            self.dtype.numpy == self.dtype.arithmetic and self.dtype.bits > 4
        )


@cache
def raw_lanes(size: int) -> View:
    """The bits of lanes of `size` bytes."""
    return View(unsigned(8 * size), Form.CODES)


def active_lanes(mask: np.ndarray, width: int) -> np.ndarray:
    """A lane follows the mask's bit for its first byte."""
    return mask[:, ::width].view(np.bool_)


@dataclass(frozen=True)
class Compute:
    """function(*inputs, *options) gives one array per result.

    With a `mask_width`, a mask follows the inputs and lanes of that many bytes are zeroed where it is off.
    If `merging`, the old result follows the mask and those lanes keep it.
    """

    function: Callable[..., Any]
    flow: Flow
    takes: tuple[View, ...]
    gives: tuple[View, ...]
    options: tuple[Hashable, ...] = ()
    mask_width: int = 0
    merging: bool = False

    def run(self, inputs: list[np.ndarray]) -> list[np.ndarray]:
        results = self.function(*map(View.read, self.takes, inputs), *self.options)
        rows = list(map(View.write, self.gives, results if type(results) is tuple else (results,)))
        return self.apply_mask(rows, inputs[len(self.takes) :]) if self.mask_width else rows

    def __hash__(self) -> int:
        return hash(self.function)  # enough to tell most steps apart, and far quicker than all fields

    @cached_property
    def unmasked(self) -> "Compute":
        return replace(self, mask_width=0, merging=False)

    @cached_property
    def is_direct(self) -> bool:
        """Whether it works on views of the registers' own bytes, with no decoding and no mask."""
        return not self.mask_width and all(view.is_direct for view in self.takes + self.gives)

    def bound(self, inputs: list[np.ndarray], results: list[np.ndarray]) -> Action:
        """`run` from and into rows that stay where they are."""
        function, gives = self.function, self.gives
        if self.is_direct:
            operands: tuple[Any, ...] = (*map(View.read, self.takes, inputs), *self.options)
            outs = [
                view.read(rows) if view.form is Form.VALUES else rows.view(view.dtype.code)
                for view, rows in zip(gives, results, strict=True)
            ]
            alike = gives[0].form is not Form.MASK and all(view.dtype is gives[0].dtype for view in self.takes)
            if isinstance(function, np.ufunc) and alike:
                # NumPy is quicker with a scalar than with an axis of one to broadcast.
                return partial(function, *(each.reshape(()) if each.size == 1 else each for each in operands), *outs)
            # A float that becomes an integer needs that type's own rounding.
            if all(view.dtype.is_float or view.form is not Form.VALUES for view in gives):
                return partial(_assign, outs, function, operands)
        return partial(_assign, results, lambda: tuple(self.run(inputs)), ())

    def apply_mask(self, rows: list[np.ndarray], extra: list[np.ndarray]) -> list[np.ndarray]:
        lane = unsigned(8 * self.mask_width).code
        active, otherwise = active_lanes(extra[0], self.mask_width), extra[1].view(lane) if self.merging else 0
        return [np.where(active, row.view(lane), otherwise).view(np.uint8) for row in rows]


def _assign(outs: list[np.ndarray], function: Callable[..., Any], operands: tuple[Any, ...]) -> None:
    results = function(*operands)
    if type(results) is not tuple:
        outs[0][...] = results
        return
    for out, result in zip(outs, results, strict=True):
        out[...] = result


class Window(NamedTuple):
    """The UB bytes of one access: `pieces` of `size` bytes, `pitch` apart. They map to a register's start."""

    size: int = REGISTER_BYTES
    pieces: int = 1
    pitch: int = 0

    @property
    def reach(self) -> int:
        return (self.pieces - 1) * self.pitch + self.size

    def offsets(self) -> np.ndarray:
        return (np.arange(self.pieces)[:, None] * self.pitch + np.arange(self.size)).ravel()

    def at_every_address(self, ub: np.ndarray) -> np.ndarray:
        return np.ndarray((len(ub) - self.reach + 1, self.pieces, self.size), np.uint8, ub, 0, (1, self.pitch, 1))

    def pieces_of(self, registers: np.ndarray) -> np.ndarray:
        """A view of the bytes that it maps to."""
        return registers[:, : self.size * self.pieces].reshape(-1, self.pieces, self.size)


@dataclass(frozen=True)
class Load:
    """Takes no input. The rest of the register is zero."""

    window: Window


@dataclass(frozen=True)
class Store:
    """Takes the data and, with a `mask_width`, a mask whose inactive lanes leave UB untouched."""

    window: Window
    mask_width: int = 0

    def active_bytes(self, mask: np.ndarray) -> np.ndarray:
        return active_lanes(mask, self.mask_width).repeat(self.mask_width, 1)[
            :, : self.window.size * self.window.pieces
        ]


@dataclass(frozen=True)
class Indexed:
    """A gather or scatter: locate(*inputs, *options) gives each lane's byte offset and whether it takes part.

    A lane moves `width` bytes, at the low end of its share of the register. A scatter's data follows the inputs.
    """

    locate: Callable[..., tuple[np.ndarray, np.ndarray]]
    takes: tuple[View, ...]
    width: int
    options: tuple[Hashable, ...] = ()
    alignment: int = 1
    writes: bool = False

    def moved(self, data: np.ndarray, count: int, lanes: int) -> np.ndarray:
        """The bytes that each lane of `count` scatters would write."""
        shares = data.reshape(len(data), lanes, -1)[..., : self.width]
        return shares if len(data) == count else shares.repeat(count, 0)


@dataclass(frozen=True)
class Barrier:
    """A mem_bar. Replay keeps program order anyway, so it matters to timing and ordering alone."""

    kind: str


Step = Compute | Load | Store | Indexed | Barrier


def widen(array: np.ndarray, length: int) -> np.ndarray:
    """Extend the last axis with zeros."""
    if array.shape[-1] == length:
        return array
    wide = np.zeros((*array.shape[:-1], length), array.dtype)
    wide[..., : array.shape[-1]] = array
    return wide
