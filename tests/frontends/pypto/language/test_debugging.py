"""printf, pto_assert, trap and dump_data."""

import ctypes

import numpy as np
import pytest
from harness import in_section, junk, on_tiles, refused, source_of

from hwmodel import pl


def c_printf(conversion, value):
    text = ctypes.create_string_buffer(100)
    if isinstance(value, float):
        ctypes.CDLL(None).snprintf(text, 100, conversion.encode(), ctypes.c_double(np.float32(value)))
    else:
        ctypes.CDLL(None).snprintf(text, 100, f"{conversion[:-1]}ll{conversion[-1]}".encode(), ctypes.c_int64(value))
    return text.value.decode()


def test_printf_agrees_with_the_c_library(capsys):
    sizes = [flags + size for flags in ("", "-", "+", " ", "0", "+0") for size in ("", "9", "9.4")]
    cases = [(f"%{size}{letter}", n) for size in sizes for letter in "diux" for n in (0, 77, -77, 2**40)]
    cases += [(f"%{size}f", x) for size in sizes for x in (0.1, -123456.789)]
    cases += [("%#08x", 0x1234), ("%#x", 0), ("%d", True)]

    def body():
        for conversion, value in cases:
            pl.printf(f"[{conversion}]\n", value)

    in_section("vector", body)
    assert capsys.readouterr().out.splitlines() == [f"[{c_printf(*case)}]" for case in cases]


def test_printf_of_pointers_with_the_line(capsys):
    @pl.jit
    def kernel(a: pl.Ptr[pl.DT_FP32], b: pl.Ptr[pl.DT_FP32]):
        with pl.section_cube():
            pl.printf("%p %p", a + 1, b, loc=True)

    kernel(np.zeros(4), np.zeros(4))
    line, addresses = capsys.readouterr().out.split(": ")
    first, second = (int(address, 16) for address in addresses.split())
    assert source_of(line).startswith("pl.printf")
    assert second - first == 512 - 4


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("%s", "text"), "'%s' is no conversion"),
        (("100%%",), "'%%' is no conversion"),
        (("%lld", 1), "'%l' is no conversion"),
        (("%d %", 1), "'%' is no conversion"),
        (("%d %d", 1), "takes 2 values, but is given 1"),
        (("%d", 1.0), "prints an integer"),
        (("%f", 1), "prints a float"),
        (("%p", 1), "prints a pointer"),
        ((7,), "must be a string"),
    ],
)
def test_bad_formats(arguments, message):
    def printing():
        pl.printf(*arguments)

    def asserting():
        pl.pto_assert(True, *arguments)

    for body in (printing, asserting):
        with refused("invalid-argument", message, at="*arguments"):
            in_section("vector", body)


def test_a_failed_assertion_is_printed_and_the_kernel_goes_on(capsys):
    def body(tile):
        for i in pl.range(4):
            pl.pto_assert(i % 2 == 0, "i=%d", i)
            tile[0, i] = i

    values = junk(8, np.int32)
    (finding,) = on_tiles(body, values).findings
    assert capsys.readouterr().out == "Assertion failed: i % 2 == 0\ni=1\nAssertion failed: i % 2 == 0\ni=3\n"
    assert (finding.severity, finding.count, values[:4].tolist()) == ("warning", 2, [0, 1, 2, 3])


def test_an_assertion_needs_a_bool():
    def body():
        pl.pto_assert(pl.get_block_num())

    with refused("invalid-argument", "must be a bool", at="pl.pto_assert"):
        in_section("vector", body)


def test_trap_ends_the_launch():
    def body():
        if pl.get_block_idx() == 2:
            pl.trap()

    in_section("vector", body, blocks=2)
    with refused("invalid-argument", "in block 2", at="pl.trap()"):
        in_section("vector", body, blocks=3)


def test_dump_data_prints_windows(capsys):
    @pl.jit
    def kernel(x: pl.Tensor[[2, 4, 8], pl.DT_INT32]):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType([4, 8], pl.DT_INT32), addr=0)
            pl.load(tile, x, [1, 0, 0])
            pl.dump_data(tile, [2, 6], [9, 2], flag="after the load")
            pl.dump_data(x, offsets=[0, 1, 2], shapes=[2, 1, 3])

    x = np.arange(64, dtype=np.int32).reshape(2, 4, 8)
    kernel(x)
    printed = capsys.readouterr().out
    assert printed.startswith("after the load\ncore0.veccore0: ")
    assert str(x[1, 2:, 6:]) in printed
    assert printed.endswith(f"{x[:, 1:2, 2:5]}\n")


def square_and_dump(a, workspace):
    spaces = pl.MemorySpace
    mat, left, right = (
        pl.make_tile(pl.TileType([16, 16], pl.DT_FP16, s), addr=0) for s in (spaces.Mat, spaces.Left, spaces.Right)
    )
    acc = pl.make_tile(pl.TileType([16, 16], pl.DT_FP32, spaces.Acc), addr=0)
    pl.load(mat, a, [0, 0])
    pl.system.bar_all()
    pl.move(left, mat)
    pl.move(right, mat)
    pl.system.bar_all()
    pl.matmul(acc, left, right)
    pl.dump_data(acc, [4, 4], [2, 2], workspace=workspace)


@pl.jit
def dumped_square(a: pl.Tensor[[16, 16], pl.DT_FP16], workspace: pl.Tensor[[pl.DYNAMIC], pl.DT_FP32]):
    with pl.section_cube():
        square_and_dump(a, workspace)


def test_an_accumulator_goes_through_the_workspace(capsys):
    a, workspace = np.random.default_rng(0).integers(-3, 4, (16, 16)).astype(np.float16), np.zeros(256, np.float32)
    dumped_square(a, workspace)
    square = a.astype(np.float32) @ a.astype(np.float32)
    np.testing.assert_array_equal(workspace, square.ravel())
    assert str(square[4:6, 4:6]) in capsys.readouterr().out
    with refused("invalid-argument", "hold all of it", at="pl.dump_data"):
        dumped_square(a, workspace[:255])


def test_dump_data_on_the_wrong_side():
    def body():
        pl.dump_data(pl.make_tile(pl.TileType([1, 8], pl.DT_FP32), addr=0))

    with refused("invalid-argument", "only a vector core", at="pl.dump_data"):
        in_section("cube", body)


def test_nothing_is_printed_from_beyond_a_deadlock(capsys):
    def stuck():
        print("before")
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.S, event_id=0)
        print("after")

    def stuck_before_printf():
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.S, event_id=0)
        pl.printf("after")

    for body in (stuck, stuck_before_printf):
        with refused("deadlock", "no pipe can go on", at="sync_dst"):
            in_section("vector", body)
    assert capsys.readouterr().out == "before\n"
