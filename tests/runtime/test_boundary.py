"""A tiny front end, whose kernels speak of addresses, bursts, m, n and k. It needs only `runtime`, `isa` and `base`."""

import ast
import sys
from pathlib import Path

import numpy as np
import pytest

from hwmodel.base.dtypes import FP16, FP32, INT8, UINT64
from hwmodel.base.layout import Format
from hwmodel.isa import arithmetic, fixpipe, loads
from hwmodel.isa.bias_table import BiasCopy
from hwmodel.isa.copies import copy
from hwmodel.isa.cube import mmad
from hwmodel.isa.fixpipe import QuantMode, Split
from hwmodel.isa.instruction import Pipe, UnitFlag
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Space
from hwmodel.isa.scalar import read_element, write_element
from hwmodel.isa.vector import masks, transfers
from hwmodel.isa.vector.lanewise import lanewise
from hwmodel.runtime import Reach, Tensors, host_tensor, launch

# The front end


def run(kernel, kind, *arrays, blocks=1):
    """Call `kernel` on every core, with a `Pointer` for each array."""
    tensors, hosts = Tensors(), list(map(host_tensor, arrays))
    pointers = [Pointer(tensors.place(f"argument {n}", each), each.offset, each.dtype) for n, each in enumerate(hosts)]
    return launch(kernel.__name__, kind, blocks, tensors, lambda stream: kernel(Core(stream), *pointers), check=True)


def here(depth=0):
    frame = sys._getframe(depth + 1)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


class Pointer:
    def __init__(self, buffer, address, dtype):
        self.buffer, self.address, self.dtype = buffer, address, dtype

    def bursts(self, count, length, stride=None, first=0):
        address = self.address + first * self.dtype.size
        return bursts(self.buffer, address, self.dtype, count, length, stride or length)


class Core:
    def __init__(self, stream):
        self.stream = stream

    def at(self, space, address, dtype, pitch=None, format=None):
        return Matrix(self.stream.buffer(space), address, dtype, pitch, format)

    def do(self, instruction):
        """It gives the line that it passed."""
        self.stream.work(instruction, line := here(1))
        return line

    def sync(self, source, target):
        self.stream.set_flag(source, target, 0, here(1))
        self.stream.wait_flag(source, target, 0, here(1))

    def add(self, result, first, second, count):
        """A vector function on `count` fp32 at three addresses of UB."""
        line = here(1)

        def body(code):
            a, b, mask = code.register(FP32), code.register(FP32), code.register(FP32, is_mask=True)
            code.line, left = line, count
            for offset in code.loop(range(0, count * 4, 256)):
                left = masks.from_count(code, mask, FP32, left)
                transfers.load(code, a, first + offset)
                transfers.load(code, b, second + offset)
                lanewise(code, "Add", arithmetic.ADD, a, [a, b], mask)
                transfers.store(code, result + offset, a, mask, FP32.size)
            return True

        self.stream.work(self.stream.vector_call("add", (line, result, first, second, count), body), line)
        return line


# Its kernels

M, N, K = 24, 48, 80


def numbers(shape, dtype, seed):
    """Small enough for their products to sum exactly."""
    return np.random.default_rng(seed).integers(-4, 5, shape).astype(dtype)


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def test_this_front_end_keeps_to_the_boundary():
    nodes = list(ast.walk(ast.parse(Path(__file__).read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name.partition(".")[2].partition(".")[0] for name in modules if "hwmodel" in name} == {
        "base",
        "isa",
        "runtime",
    }


def test_bursts_follow_their_strides_and_pad_their_last_blocks():
    x, y = numbers((6, 50), np.float32, 0), np.zeros((3, 16), np.float32)

    def kernel(core, x, y):
        staged = core.at(Space.UB, 0x100, FP32, pitch=24)
        core.do(loads.load("DataCopyPad", staged, x.bursts(3, 13, stride=100, first=7), FP32.encode(np.float32([9]))))
        core.sync(Pipe.MTE2, Pipe.MTE3)
        core.do(loads.store("DataCopy", y.bursts(3, 16), staged))

    done = run(kernel, "vector", x, y)
    np.testing.assert_array_equal(y, np.pad(x[::2, 7:20], [(0, 0), (0, 3)], constant_values=9))
    assert done.findings == []
    copies = done.events[done.events["bytes"] > 0]
    assert copies[["op", "pipe", "bytes"]].values.tolist() == [["DataCopyPad", "MTE2", 156], ["DataCopy", "MTE3", 192]]


def add_rows(waits):
    """Each block adds a row. It gives the launch, and the lines of the second load and of the sum."""
    x, y, z = (numbers((2, 200), np.float32, seed) for seed in range(3))
    lines = []

    def kernel(core, *pointers):
        of_x, of_y, of_z = (each.bursts(1, 200, first=200 * core.stream.block_index) for each in pointers)
        core.do(loads.load("DataCopy", core.at(Space.UB, 0, FP32), of_x))
        core.sync(Pipe.MTE2, Pipe.VECTOR)
        load = core.do(loads.load("DataCopy", core.at(Space.UB, 0x400, FP32), of_y))
        if waits:
            core.sync(Pipe.MTE2, Pipe.VECTOR)
        lines[:] = load, core.add(0x800, 0, 0x400, 200)
        core.sync(Pipe.VECTOR, Pipe.MTE3)
        core.do(loads.store("DataCopy", of_z, core.at(Space.UB, 0x800, FP32)))

    return run(kernel, "vector", x, y, z, blocks=2), lines, np.array_equal(z, x + y)


def test_registers_add_at_raw_addresses():
    done, _, is_right = add_rows(waits=True)
    assert is_right
    assert done.findings == []


def test_a_missing_flag_is_a_race_at_the_lines_that_were_passed():
    done, lines, _ = add_rows(waits=False)
    (race,) = [finding for finding in done.findings if finding.kind == "race"]
    assert sorted(set(race.lines)) == sorted(lines)
    assert "pl." not in race.message


def test_the_scalar_unit_steers_by_what_it_reads():
    table, picked = np.float32([5, 10, 11, 12, 13, 14, 15]), np.zeros(1, np.float32)

    def kernel(core, table, picked):
        def read(element):
            core.do(read_element("GetValue", element))
            return core.stream.read(element, here())[0]

        index = int(FP32.decode(read(table.bursts(1, 1))).item())
        core.do(write_element("SetValue", picked.bursts(1, 1), read(table.bursts(1, 1, first=index)).copy()))
        core.stream.flush_cache(here())

    assert run(kernel, "vector", table, picked).findings == []
    assert picked == 14


def stage(core, a, b, b_by_columns=False):
    """A in L0A and B in L0B. In L1, the NZ of B's columns is B in ZN, which needs no transposition."""
    a_in_l1, b_in_l1 = core.at(Space.L1, 0, FP16, pitch=32), core.at(Space.L1, 0x4000, FP16, pitch=96)
    left, right = core.at(Space.L0A, 0, FP16), core.at(Space.L0B, 0, FP16)
    core.do(loads.load_nd_to_nz("DataCopy", a_in_l1, a.bursts(M, K)))
    core.do(loads.load_nd_to_nz("DataCopy", b_in_l1, b.bursts(N, K) if b_by_columns else b.bursts(K, N)))
    if b_by_columns:
        b_in_l1 = core.at(Space.L1, 0x4000, FP16, pitch=96, format=Format.ZN)
    core.sync(Pipe.MTE2, Pipe.MTE1)
    core.do(loads.load_l0("LoadData", left, a_in_l1, (M, K)))
    core.do(loads.load_l0("LoadData", right, b_in_l1, (K, N)))
    core.sync(Pipe.MTE1, Pipe.CUBE)
    return left, right


def multiply(core, a, b, b_by_columns=False):
    total = core.at(Space.L0C, 0, FP32)
    core.do(mmad("Mmad", total, *stage(core, a, b, b_by_columns), M, N, K))
    core.sync(Pipe.CUBE, Pipe.FIXP)
    return total.region((M, N))


@pytest.fixture
def operands():
    return numbers((M, K), np.float16, 1), numbers((K, N), np.float16, 2)


@pytest.mark.parametrize("b_by_columns", [False, True])
def test_a_matmul_from_m_n_and_k(operands, b_by_columns):
    (a, b), c = operands, np.zeros((M, N), np.float16)

    def kernel(core, a, b, c):
        core.do(fixpipe.drain("Fixpipe", c.bursts(M, N), multiply(core, a, b, b_by_columns), QuantMode.F322F16))

    done = run(kernel, "cube", a, b.T.copy() if b_by_columns else b, c)
    np.testing.assert_array_equal(c, exact(a, b))
    assert done.findings == []


def test_a_bias_an_accumulation_and_the_unit_flag(operands):
    bias, c = numbers(N, np.float32, 3), np.zeros((M, N), np.float32)

    def kernel(core, a, b, bias, c):
        row, table = core.at(Space.L1, 0x8000, FP32, format=Format.ND), core.at(Space.BIAS_TABLE, 64, FP32)
        core.do(loads.load("DataCopy", row, bias.bursts(1, N)))
        core.sync(Pipe.MTE2, Pipe.MTE1)
        core.do(BiasCopy(table.address, row, convert=0, number=1, length=N // 8).instruction("DataCopy", table.buffer))
        total, (left, right) = core.at(Space.L0C, 0, FP32), stage(core, a, b)
        core.do(mmad("Mmad", total, left, right, M, N, K, start=table, unit_flag=UnitFlag.KEEP))
        core.stream.barrier(Pipe.CUBE, here())
        core.do(mmad("Mmad", total, left, right, M, N, K, start=total, unit_flag=UnitFlag.FLIP))
        core.do(fixpipe.drain("Fixpipe", c.bursts(M, N), total.region((M, N)), relu=True, unit_flag=UnitFlag.FLIP))

    done = run(kernel, "cube", *operands, bias, c)
    np.testing.assert_array_equal(c, np.maximum(2 * exact(*operands) + bias, 0))
    assert done.findings == []


def test_fixpipe_quantises_each_column_by_its_word(operands):
    scales, c = np.linspace(0.25, 2, 8, dtype=np.float32).repeat(N // 8), np.zeros((M, N), np.int8)

    def kernel(core, a, b, words, c):
        row, table = core.at(Space.L1, 0x8000, UINT64, format=Format.ND), core.at(Space.FIXPIPE, 0, UINT64)
        core.do(loads.load("DataCopy", row, words.bursts(1, N)))
        core.sync(Pipe.MTE2, Pipe.FIXP)
        core.do(copy("DataCopy", table.region((1, N)), row.region((1, N))))
        core.stream.barrier(Pipe.FIXP, here())
        total = multiply(core, a, b)
        core.do(fixpipe.drain("Fixpipe", c.bursts(M, N), total, QuantMode.VQF322B8_PRE, table.region((1, N))))

    done = run(kernel, "cube", *operands, scales.view(np.uint32).astype(np.uint64) | fixpipe.SIGNED_RESULT, c)
    np.testing.assert_array_equal(c, np.clip(np.rint(exact(*operands) * scales), INT8.lowest, INT8.highest))
    assert done.findings == []


def test_fixpipe_gives_each_vector_core_a_half(operands):
    c, half = np.zeros((M, N), np.float32), (M // 2, N)

    def kernel(core, a, b, c):
        stream, landed = core.stream, core.at(Space.UB, 0, FP32)
        if stream.is_cube:
            total = multiply(core, a, b)
            core.do(fixpipe.drain_to_both("Fixpipe", landed.region(half), stream.buffer(Space.UB, 1), total, Split.M))
            stream.set_cross_core(Pipe.FIXP, 0, Reach.OTHER_SIDE, here())
        else:
            stream.wait_cross_core(Pipe.MTE3, 0, Reach.OTHER_SIDE, here())
            core.do(loads.store("DataCopy", c.bursts(*half, first=stream.sub_block * M // 2 * N), landed))

    done = run(kernel, "mixed", *operands, c)
    np.testing.assert_array_equal(c, exact(*operands))
    assert done.findings == []
