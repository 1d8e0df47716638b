"""Loops, inlined functions, and which sides a kernel gets."""

import numpy as np
import pytest
from harness import in_section, refused

import hwmodel
from hwmodel import pl


def collatz_steps(n, limit=1000):
    steps = 0
    while True:
        if n == 1 or steps == limit:
            return steps, n
        steps += 1
        if n % 2:
            n = 3 * n + 1
            continue
        n //= 2


def test_an_inlined_function_with_a_while_loop():
    @pl.jit
    def count(start: pl.Tensor[[3], pl.DT_INT32], out: pl.Tensor[[3, 2], pl.DT_INT32]):
        with pl.section_vector():
            for i in pl.range(3):
                if start[i] < 1:
                    return
                out[i, 0], out[i, 1] = collatz_steps(start[i])

    out = np.zeros((3, 2), np.int32)
    count(np.array([27, 6, 0], np.int32), out)
    assert out.tolist() == [[111, 1], [8, 1], [0, 0]]


def test_a_while_loop_costs_what_a_counted_one_does():
    def counted():
        for _ in pl.range(500):
            pass

    def conditional():
        passes = 0
        while passes < 500:
            passes += 1

    def membership():
        assert 498 in pl.range(0, 500, 2) and 499 not in pl.range(0, 500, 2)

    cycles = [in_section("vector", body).cycles for body in (counted, conditional, membership)]
    assert cycles[0] == cycles[1] >= cycles[2] + 500


def test_get_cycle_follows_the_scalar_unit():
    readings = []

    def body():
        for _ in pl.range(3):
            readings.append(pl.get_cycle())

    in_section("vector", body)
    assert readings[2] - readings[1] == readings[1] - readings[0] > 0


def test_a_fractional_bound_is_compared_with():
    passes = []

    def body(rows=10):
        passes.extend(pl.range(0, rows / 4))

    in_section("vector", body)
    assert passes == [0, 1, 2]


def test_a_kernel_returns_no_value():
    @pl.jit
    def returning(n: pl.DT_INT32):
        return n

    with refused("invalid-argument", "returning returns 3", at="@pl.jit"):
        returning(3)


def on_cube():
    with pl.section_cube():
        pass


@pytest.mark.parametrize(
    "rows, cols, cores",
    [(4, 1, {"veccore0"}), (4, 99, {"veccore0"}), (99, 1, {"cubecore0", "veccore0", "veccore1"})],
)
def test_a_static_dimension_decides_which_sections_count(rows, cols, cores):
    @pl.jit
    def either(x: pl.Tensor[[pl.STATIC, pl.DYNAMIC], pl.DT_FP32]):
        if pl.constexpr(x.shape[-2] > 16):
            on_cube()
        pl.printf("")
        with pl.section_vector():
            pass

    assert {core.removeprefix("core0.") for core in either(np.ones((rows, cols), np.float32)).events.core} == cores


def test_a_section_under_a_dynamic_dimension_always_counts():
    sub_blocks = set()

    @pl.jit
    def either(x: pl.Tensor[[pl.DYNAMIC], pl.DT_FP32]):
        if x.shape[0] == 16:
            on_cube()
        with pl.section_vector():
            sub_blocks.add(pl.get_subblock_idx())

    either(np.ones(4, np.float32))
    assert sub_blocks == {0, 1}


def test_a_kernel_cannot_launch_another():
    @pl.jit
    def inner(n: pl.DT_INT32):
        pass

    def body():
        inner(1)

    with pytest.raises(hwmodel.KernelError, match="cannot launch inner"):
        in_section("vector", body)
