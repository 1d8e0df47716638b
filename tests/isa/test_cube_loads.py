"""The loads into L1 and L0, against plain loops over their elements."""

import itertools

import numpy as np
import pytest

from hwmodel.base.dtypes import UINT8, UINT16, unsigned
from hwmodel.base.findings import Fault
from hwmodel.isa.bursts import Side
from hwmodel.isa.fractal_loads import Columns, Squares
from hwmodel.isa.images import ImageLoad, Part, Slide
from hwmodel.isa.l1_loads import ToFractals, load_channels
from hwmodel.isa.matrices import Matrix
from hwmodel.isa.memory import Buffer, Space

GM, L1, L0A, L0B = Space.GM, Space.L1, Space.L0A, Space.L0B
SIZE = 1 << 16


def at(space, bits=16, address=0):
    data = np.random.default_rng(list(Space).index(space)).integers(0, 256, SIZE, np.uint8)
    return Matrix(Buffer(space, data, space), address, unsigned(bits))


def elements(matrix):
    """A copy of its whole buffer."""
    data = matrix.buffer.data
    return (
        np.stack([data & 15, data >> 4], 1).ravel() if matrix.dtype.bits == 4 else data.view(matrix.dtype.code).copy()
    )


def check(instruction, target, expected):
    instruction.execute()
    np.testing.assert_array_equal(elements(target), expected)


def in_nz(expected, matrix, c0, stride, start=0):
    for row, col in np.ndindex(matrix.shape):
        expected[(start + col // c0 * stride) * 16 * c0 + row * c0 + col % c0] = matrix[row, col]


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize(("bits", "length"), [(8, 70), (16, 23), (16, 32), (32, 5)])
def test_lines_are_cut_into_blocks_and_filled_up_with_zeros(by_columns, bits, length):
    target, source, c0, size = at(L1, bits, 64), at(GM, bits), 256 // bits, bits // 8
    expected, values = elements(target), elements(source)
    for matrix, line, place in np.ndindex(2, 7, -(-length // c0) * c0):
        read = 3 + matrix * 999 + (place * 75 + line if by_columns else line * 75 + place)
        block = 2 + matrix * 17 + line * 2 + place // c0 * 37
        expected[block * c0 + place % c0] = values[read] if place < length else 0
    load = ToFractals(by_columns, 2, 7, length, 75 * size, 999 * size, 2, 37, 17)
    check(load.instruction("op", target, source.buffer, 3 * size, False), target, expected)


@pytest.mark.parametrize("length", [3, 4])
def test_small_lines_are_packed_in_fours(length):
    target, source = at(L1), at(GM)
    expected, values = elements(target), elements(source)
    for matrix in range(2):
        expected[matrix * 48 :][:32] = 0
        expected[matrix * 48 :][:20].reshape(5, 4)[:, :length] = values[matrix * 50 :][:35].reshape(5, 7)[:, :length]
    load = ToFractals(False, 2, 5, length, 14, 100, 0, 0, 3, is_small=True)
    check(load.instruction("op", target, source.buffer, 0, False), target, expected)


def sides(target, source, dtype):
    return Side(target.buffer, 0, dtype, (3, 1, 1), (128, 0, 0)), Side(source.buffer, 0, dtype, (3, 1, 1), (96, 0, 0))


@pytest.mark.parametrize(("mode", "width"), [(1, 1), (2, 2), (3, 4), (4, 8), (5, 16)])
def test_a_few_bytes_are_padded_to_a_block(mode, width):
    target, source = at(L1, 8), at(GM, 8)
    blocks = (expected := elements(target))[:384].reshape(3, 128)
    blocks[:, :32], blocks[:, :width] = 7, elements(source)[: 3 * width].reshape(3, width)
    check(load_channels("op", *sides(target, source, UINT8), 1, mode, 7), target, expected)


@pytest.mark.parametrize(("mode", "width"), [(6, 4), (7, 8), (8, 16)])
def test_a_few_bytes_are_kept_of_each_block(mode, width):
    target, source = at(L1, 8), at(GM, 8)
    expected = elements(target)
    expected[: 6 * width] = elements(source)[:288].reshape(3, 3, 32)[:, :2, :width].ravel()
    check(load_channels("op", *sides(target, source, UINT16), 2, mode, 0), target, expected)


@pytest.mark.parametrize("stride", [7, -7, 0])
@pytest.mark.parametrize("transposes", [False, True])
@pytest.mark.parametrize("bits", [4, 8, 16, 32])
def test_columns_of_fractals_move_or_are_transposed(bits, transposes, stride):
    target, source, c0 = at(L0B, bits), at(L1, bits), 256 // bits
    expected, fractals = elements(target), elements(source).reshape(-1, 16, c0)
    starts = [2 * abs(stride) + 1 + column * stride for column in range(2)]
    matrix = np.hstack([np.vstack(fractals[start : start + 4]) for start in starts])
    in_nz(expected, matrix.T if transposes else matrix, c0, 9)
    columns = Columns(1, 2, 4, 2, stride, 9)
    check((columns.load_transposed if transposes else columns.load)("op", target, source), target, expected)


@pytest.mark.parametrize(("bits", "parts"), [(4, 4), (8, 2), (16, 1), (32, 2)])
def test_squares_are_put_together_transposed_and_cut_up(bits, parts):
    target, source, c0 = at(L0B, bits), at(L1, bits), 256 // bits
    expected, fractals, axis = elements(target), elements(source).reshape(-1, 16, c0), int(bits == 32)
    for repeat in range(3):
        square = np.concatenate(fractals[1 + 9 * repeat :: 2][:parts], axis)
        expected.reshape(-1, 16, c0)[repeat::3][:parts] = np.split(square.T, parts, axis)
    check(Squares(1, 3, 9, 1, 2, 3).load("op", target, source), target, expected)


def windows(image, down, across, channels, c0, pad):
    """The whole matrix, with a rim of padding below and to its right."""
    area, parts = down.size * across.size, []
    for first in range(0, channels, c0):
        width = min(c0, channels - first)
        plane = image[first * area :][: area * width].reshape(down.size, across.size, width)
        plane = np.pad(plane, [(down.before, down.after), (across.before, across.after), (0, 0)], constant_values=pad)
        spans = [(slide.taps - 1) * slide.dilation + 1 for slide in (down, across)]
        seen = np.lib.stride_tricks.sliding_window_view(plane, spans, (0, 1))
        seen = seen[:: down.stride, :: across.stride, :, :: down.dilation, :: across.dilation]
        parts.append(np.moveaxis(seen, 2, 4).reshape(seen.shape[0] * seen.shape[1], -1))
    return np.pad(np.hstack(parts), (0, 256), constant_values=pad)


SLIDES = {
    "a matrix": (Slide(1, 0, 0, 1, 1, 1), Slide(80, 0, 0, 1, 1, 1)),
    "3 x 3": (Slide(7, 1, 1, 3, 1, 1), Slide(10, 1, 1, 3, 1, 1)),
    "strided": (Slide(13, 2, 0, 2, 2, 3), Slide(20, 0, 3, 3, 3, 2)),
}


@pytest.mark.parametrize(("space", "transposes"), [(L0A, False), (L0A, True), (L0B, False)])
@pytest.mark.parametrize(("bits", "channels"), [(8, 96), (16, 52), (16, 4), (32, 24)])
@pytest.mark.parametrize("slides", SLIDES)
def test_each_place_of_a_window_becomes_a_row(slides, bits, channels, space, transposes):
    target, source, c0 = at(space, bits), at(L1, bits), 256 // bits
    expected, first = elements(target), c0 * (channels > c0)
    matrix = windows(elements(source), *SLIDES[slides], channels, c0, 5)[3:67, first : first + 2 * c0]
    in_nz(expected, matrix.T if transposes or space is L0B else matrix, c0, 5, start=1)
    load = ImageLoad(*SLIDES[slides], channels, Part(3, 60), Part(first, 2 * c0 - 1), transposes, 5, 1, 5)
    check(load.instruction("op", target, source), target, expected)


@pytest.mark.parametrize(("along_k", "slides"), list(itertools.product([False, True], ["a matrix", "3 x 3"])))
def test_repeats_of_a_3d_load_make_one_matrix(along_k, slides):
    target, source = at(L0A), at(L1)
    expected, whole = elements(target), windows(elements(source), *SLIDES[slides], 80, 16, 0)
    once, thrice = Part(0, 16), Part(0, 16, 3, 32)
    picked = np.r_[0:16, 32:48, 64:80]
    in_nz(expected, whole[:16, picked] if along_k else whole[picked, :16], 16, 3)
    load = ImageLoad(*SLIDES[slides], 80, *((once, thrice) if along_k else (thrice, once)), False, 3, 0, 0)
    check(load.instruction("op", target, source), target, expected)


def test_a_3d_load_reads_only_the_planes_and_lines_that_it_needs():
    load = ImageLoad(*SLIDES["3 x 3"], 48, Part(32, 16), Part(144, 144), False, 1, 0, 0)
    (read,) = load.instruction("op", at(L0A), at(L1)).reads
    assert (read.address + read.spans).tolist() == [[(70 + 21) * 32, (70 + 59) * 32]]


def image(down=SLIDES["3 x 3"][0], channels=16, start=0, length=16):
    load = ImageLoad(down, SLIDES["3 x 3"][1], channels, Part(0, length), Part(start, length), False, 1, 0, 0)
    return load.instruction("op", at(L0A), at(L1))


def to_fractals(target, pitch=32):
    return ToFractals(False, 1, 4, 16, pitch, 0, 1, 16, 0).instruction("op", target, at(GM).buffer, 0, False)


ONE = Columns(0, 0, 1, 1, 1, 1)
REFUSED = {
    "in L0A, but must be in L1": lambda: to_fractals(at(L0A)),
    "aligned to 32 B": lambda: to_fractals(at(L1, address=16)),
    "stride of 33 B": lambda: to_fractals(at(L1), 33),
    "these have 8 B": lambda: to_fractals(at(L1, 64)),
    "must have 1 in padding mode 2": lambda: load_channels("op", *sides(at(L1), at(GM), UINT16), 2, 2, 0),
    "must be 0 to 8": lambda: load_channels("op", *sides(at(L1), at(GM), UINT16), 1, 9, 0),
    "go through L1": lambda: ONE.load("op", at(L0A), at(GM)),
    "aligned to 512 B": lambda: ONE.load("op", at(L0A, address=256), at(L1)),
    "outside L0A": lambda: ONE._replace(height=2).load("op", at(L0A, address=SIZE - 512), at(L1)),
    "bytes -512 to": lambda: Columns(0, 0, 1, 2, -1, 1).load("op", at(L0A), at(L1)),
    "along m, but transposes 8-bit data by multiples of 2": lambda: ONE.load_transposed("op", at(L0A, 8), at(L1, 8)),
    "along k, but transposes 32-bit data": lambda: ONE.load_transposed("op", at(L0A, 32), at(L1, 32)),
    "in L0A, but must be in L0B": lambda: Squares(0, 1, 1, 1, 1, 1).load("op", at(L0A), at(L1)),
    "must be 0 or 4 or 8": lambda: image(channels=19),
    "multiple of 16": lambda: image(start=8),
    "padded height is only 2": lambda: image(Slide(2, 0, 0, 3, 1, 1)),
    "along the height is 0": lambda: image(Slide(7, 0, 0, 3, 0, 1)),
    "cannot hold": lambda: image(length=65535),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_the_chip_cannot_do_is_refused(message):
    with pytest.raises(Fault, match=message):
        REFUSED[message]()
