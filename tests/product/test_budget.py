"""A budget of Python calls for each instruction, which guards the simulator's speed with no clock.

The calls are the difference between two lengths of one loop, so what a launch costs only once cancels.
`pytest -rP` on this file prints the present figures.
"""

import sys

import numpy as np
import pytest

import hwmodel
from hwmodel import pl, vf

# Calls for each instruction, without and with the checker. Lower a figure when the simulator improves.
BUDGETS = {
    "copies": (80, 95),
    "tile arithmetic": (60, 63),
    "matmul": (57, 68),
    "flags": (58, 63),
    "vector function": (73, 76),
}
WARM_UP, FEW, MANY = 4, 32, 96  # passes
SIDE = 64


def tiles(memory, address, first_id, dtype=pl.DT_FP16):
    kind = pl.TileType(shape=[SIDE, SIDE], dtype=dtype, target_memory=memory)
    return pl.make_tile_group(type=kind, addrs=address, mutex_ids=[first_id, first_id + 1])


@pl.jit
def copies(x: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16], y: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16]):
    with pl.section_vector():
        group = tiles(pl.MemorySpace.Vec, 0, 0)
        for row in pl.range(0, x.shape[0], SIDE):
            tile = group.next()
            pl.load(tile, x, [row, 0])
            pl.store(y, tile, [row, 0])


@pl.jit
def tile_arithmetic(x: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16], y: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16]):
    with pl.section_vector():
        group = tiles(pl.MemorySpace.Vec, 0, 0)
        a, b = group.next(), group.next()
        pl.load(a, x, [0, 0])
        for _ in pl.range(0, x.shape[0], SIDE):
            pl.add(b, a, a)
            pl.mul(b, b, a)
        pl.store(y, b, [0, 0])


@pl.jit
def matmul(x: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16], y: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16]):
    with pl.section_cube():
        staged, totals = tiles(pl.MemorySpace.Mat, 0, 0), tiles(pl.MemorySpace.Acc, 0, 2, pl.DT_FP32)
        lefts, rights = tiles(pl.MemorySpace.Left, 0, 4), tiles(pl.MemorySpace.Right, 0, 6)
        for row in pl.range(0, x.shape[0], SIDE):
            tile, left, right, total = staged.next(), lefts.next(), rights.next(), totals.next()
            pl.load(tile, x, [row, 0])
            pl.move(left, tile)
            pl.move(right, tile)
            pl.matmul(total, left, right)
            pl.store(y, total, [row, 0])


@pl.jit
def flags(x: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16], y: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16]):
    with pl.section_vector():
        for _ in pl.range(0, x.shape[0], SIDE):
            pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)
            pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)
            pl.system.sync_src(set_pipe=pl.PipeType.V, wait_pipe=pl.PipeType.MTE2, event_id=0)
            pl.system.sync_dst(set_pipe=pl.PipeType.V, wait_pipe=pl.PipeType.MTE2, event_id=0)


@pl.vector_function
def square(source, result):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP16)
    for offset in pl.range(0, SIDE * SIDE, 128):
        value = vf.load_align(source, offset)
        squared = vf.mul(value, value, every)
        vf.store_align(result + offset, squared, every)


@pl.jit
def vector_function(x: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16], y: pl.Tensor[[pl.DYNAMIC, SIDE], pl.DT_FP16]):
    with pl.section_vector():
        group = tiles(pl.MemorySpace.Vec, 0, 0)
        a, b = group.next(), group.next()
        pl.load(a, x, [0, 0])
        for _ in pl.range(0, x.shape[0], SIDE):
            square(a, b)
        pl.store(y, b, [0, 0])


# Each with the instructions in a pass of its loop. Locks count towards the instruction that they guard.
KERNELS = {
    "copies": (copies, 2),
    "tile arithmetic": (tile_arithmetic, 2),
    "matmul": (matmul, 5),
    "flags": (flags, 4),
    "vector function": (vector_function, 1),
}


def calls_of(kernel, passes, check):
    x = np.ones((passes * SIDE, SIDE), np.float16)
    y, calls, in_kernel, earlier = np.zeros_like(x), 0, False, sys.getprofile()

    def count(frame, event, argument):
        nonlocal calls, in_kernel
        if event == "call":
            calls += 1
            in_kernel |= frame.f_code.co_filename == __file__

    with hwmodel.simulate(check=check):
        sys.setprofile(count)
        try:
            launch = kernel[None, 1](x, y)
        finally:
            sys.setprofile(earlier)
    assert in_kernel, "the profiler missed the greenlet on which the kernel runs"
    assert launch.findings == []
    return calls


@pytest.mark.parametrize("check", [False, True], ids=["unchecked", "checked"])
@pytest.mark.parametrize("name", BUDGETS)
def test_an_instruction_stays_within_its_budget(name, check):
    kernel, instructions = KERNELS[name]
    _, few, many = (calls_of(kernel, passes, check) for passes in (WARM_UP, FEW, MANY))
    each = (many - few) / ((MANY - FEW) * instructions)
    print(f"{each:.1f} calls")
    assert 0 < each <= BUDGETS[name][check]
