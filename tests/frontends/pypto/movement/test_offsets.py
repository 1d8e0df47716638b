"""Offsets: outside their axis, into one axis, and as a bare integer."""

import numpy as np
import pytest
from harness import junk, refused
from numpy.testing import assert_array_equal
from tile_rig import launch, tile

from hwmodel import pl

CUBE = np.arange(3 * 4 * 64, dtype=np.float32).reshape(3, 4, 64)
ACCESSES = {
    "load": lambda x, row, at: pl.load(row, x, at),
    "store": lambda x, row, at: pl.store(x, row, at),
    "read": lambda x, row, at: x[tuple(at)],
    "write": lambda x, row, at: x.__setitem__(tuple(at), 1.0),
}


@pytest.mark.parametrize("access", ACCESSES)
@pytest.mark.parametrize(
    "at, axis", [([1, 1, 64], 2), ([1, 1, -8], 2), ([0, 0, 64], 2), ([1, 4, 0], 1), ([1, -1, 0], 1)]
)
def test_an_offset_outside_its_axis_is_found_after_one_inside(access, at, axis):
    def vector(x):
        row = tile([1, 16], x.dtype)
        pl.expands(row, 0)
        for place in ([2, 0, 0], at):
            ACCESSES[access](x, row, place)
            pl.system.bar_all()

    (finding,) = launch(CUBE.copy(), vector=vector, findings=["out-of-bounds"]).findings
    assert f"starts outside axis {axis}" in finding.message and finding.count == 1


def test_an_axis_that_the_tile_does_not_follow_is_checked_too():
    def vector(x):
        part = tile([2, 16], x.dtype)
        for middle in (3, 4):
            pl.load(part, x, [0, middle, 0], order=[0, 2])
            pl.system.bar_all()

    assert "outside axis 1" in launch(CUBE, vector=vector, findings=["out-of-bounds"]).findings[0].message


@pytest.mark.parametrize("offset, findings", [(16, []), (24, ["out-of-bounds"]), (32, ["out-of-bounds"])])
def test_a_view_with_one_axis_has_its_own_end(offset, findings):
    def vector(x):
        pl.load(tile([1, 16], x.dtype), pl.make_tensor(x, [32]), [offset], order=[0])

    launch(CUBE, vector=vector, findings=findings)


def test_a_tile_subscript_outside_its_row():
    def vector():
        tile([2, 8], pl.DT_FP32)[0, 8] = 1.0

    assert "[0, 8] lies outside" in launch(vector=vector, findings=["out-of-bounds"]).findings[0].message


def test_an_empty_tail_may_start_at_the_end_and_gets_only_advice():
    def vector(x):
        part = tile([2, 64], x.dtype)
        pl.set_validshape(part, [0, 64])
        pl.load(part, x, [0, 4, 0])

    assert launch(CUBE, vector=vector, findings=["invalid-argument"]).findings[0].severity == "advice"


@pytest.mark.parametrize("shape", [[1, 16], [16, 1]])
@pytest.mark.parametrize(
    "offset, order, findings", [([8], [0], []), (8, [0], []), (8, None, []), ([8], None, ["not-portable"] * 2)]
)
def test_a_tensor_with_one_axis(shape, offset, order, findings):
    x, y = CUBE.ravel()[:32], np.zeros(32, np.float32)

    def vector(x, y):
        part = tile(shape, x.dtype)
        pl.load(part, x, offset, order=order)
        pl.store(y, part, offset, order=order)

    launch(x, y, vector=vector, findings=findings)
    assert_array_equal(y, np.pad(x[8:24], 8))


@pytest.mark.parametrize("order, start, findings", [(None, 32, []), ([0], 2, ["invalid-argument"])])
def test_load_tile_along_one_axis(order, start, findings):
    y = junk((1, 16), np.float32)

    def vector(x, y):
        row = tile([1, 16], x.dtype)
        pl.load_tile(row, x, 2, order=order)
        pl.store(y, row, [0, 0])

    launch(CUBE.ravel(), y, vector=vector, findings=findings)
    assert y[0, 0] == start


def test_a_bare_integer_runs_along_the_last_of_several_axes():
    y = junk((1, 16), np.float32)

    def vector(x, y):
        row = tile([1, 16], x.dtype)
        pl.load(row, x, 24)
        pl.store(y, row, [0, 0])

    assert "write [0, 0, 24]" in launch(CUBE, y, vector=vector, findings=["not-portable"]).findings[0].message
    assert_array_equal(y[0], CUBE[0, 0, 24:40])


@pytest.mark.parametrize("order", [[1], [0, 1], [1, 0]])
def test_one_axis_has_one_order(order):
    with refused("invalid-argument", r"takes order=\[0\]", at="pl.load"):
        launch(CUBE.ravel(), vector=lambda x: pl.load(tile([1, 16], x.dtype), x, [0], order=order))
