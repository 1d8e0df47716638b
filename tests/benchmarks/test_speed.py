"""What the speed benchmark times gives right values and no finding, here at toy sizes."""

import pytest
from speed import one_tile, ours, work

import hwmodel

TOYS = {"matmul": (128, 256, 256), "add": (64, 256), "ragged": (20,), "gelu": (16384,), "attention": (128, 256)}


@pytest.mark.parametrize("name", work.WORKS)
def test_a_timed_kernel_is_right_and_clean(name):
    with hwmodel.simulate() as run:
        work.measure(ours.kernels()[name], name, TOYS[name], "time")  # compares with the formula in NumPy
    assert [launch.findings for launch in run.launches] == [[]]


def test_the_one_tile_program_is_right_and_clean():
    with hwmodel.simulate() as run:
        one_tile.run()
    assert [launch.findings for launch in run.launches] == [[]]


def test_the_twin_in_ascend_c_is_right_and_clean():
    with hwmodel.simulate() as run:
        work.measure(ours.in_ascend_c()["gelu"], "gelu", TOYS["gelu"], "time")
    assert [launch.findings for launch in run.launches] == [[]]
