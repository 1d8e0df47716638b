"""Runs one `vf` operation on NumPy arrays: a row of an array is a register, and a row of 256 bools is a mask."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from harness import DTYPES, on_tiles

from hwmodel import pl, vf
from hwmodel.base.dtypes import DType, unsigned

ROWS = 3


class Coded(NamedTuple):
    """Codes of a type that NumPy does not have."""

    codes: np.ndarray
    dtype: DType


def lanes(dtype):
    return 256 // np.dtype(dtype).itemsize


def random_mask(rng, dtype, rows=ROWS):
    """The mask's bits, and the lanes that they enable. The bits that no lane heeds are random too."""
    bits = rng.random((rows, 256)) < 0.7
    return bits, bits[:, :: np.dtype(dtype).itemsize]


def every_lane():
    return np.ones((1, 256), bool)


def same_bits(actual, expected):
    assert actual.dtype == expected.dtype
    code = f"u{actual.itemsize}"
    np.testing.assert_array_equal(actual.view(code), np.broadcast_to(expected, actual.shape).view(code))


def _image(operand):
    """What UB holds for it, and its register's type (None for a mask)."""
    if isinstance(operand, Coded):
        return operand.codes.copy(), operand.dtype
    if operand.dtype == bool:
        return np.packbits(operand, axis=1, bitorder="little"), None
    return np.ascontiguousarray(operand).view(f"u{operand.itemsize}").copy(), DTYPES[operand.dtype]


@pl.vector_function
def _fetch(registers, tile, row, dtype):
    if dtype is None:
        register = vf.create_mask()
        register = vf.load_align(tile + row * 32, 0)
    else:
        register = vf.load_align(tile, row * tile.shape[1], dtype=dtype)
    registers.append(register)


@pl.vector_function
def _put(tile, row, register):
    if register.is_mask:
        vf.store_align(tile + row * 32, register)
    else:
        everything = vf.create_mask(dtype=pl.DT_UINT8)
        vf.store_align(
            tile + row * tile.shape[1], vf.bit_cast(register, dtype=unsigned(8 * register.dtype.size)), everything
        )


def run(name, *operands, gives, into=(), **options):
    """`gives` is the NumPy type of the result (bool for a mask), or a tuple of two. `into` is what its name holds.

    An operand of one row is loaded once, and shared by all passes of the loop.
    """
    types = [np.dtype(each) for each in (gives if isinstance(gives, tuple) else [gives])]
    arguments = [*into, *operands]
    places = [place for place, each in enumerate(arguments) if isinstance(each, np.ndarray | Coded)]
    images = [_image(arguments[place]) for place in places]
    rows = max([1, *(len(image) for image, _ in images)])
    outputs = [np.ones((rows, 32 if each.kind == "b" else lanes(each)), f"u{each.itemsize}") for each in types]
    Vf = SimpleNamespace(under_test=getattr(vf, name))  # an assignment from `Vf.` writes into its name's register

    @pl.vector_function
    def body(*tiles):
        values = list(arguments)
        for row in pl.range(rows):
            for index in range(len(places)):
                if row < len(images[index][0]):
                    fetched = []
                    _fetch(fetched, tiles[index], row, images[index][1])
                    values[places[index]] = fetched[0]
            first, second = [*values[: len(into)], None, None][:2]
            if len(types) == 1:
                first = Vf.under_test(*values[len(into) :], **options)
            else:
                first, second = Vf.under_test(*values[len(into) :], **options)
                _put(tiles[-1], row, second)
            _put(tiles[len(places)], row, first)

    on_tiles(body, *(image for image, _ in images), *outputs)
    results = tuple(
        np.unpackbits(output, axis=1, bitorder="little").view(bool) if each.kind == "b" else output.view(each)
        for output, each in zip(outputs, types, strict=True)
    )
    return results if isinstance(gives, tuple) else results[0]
