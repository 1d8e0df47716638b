"""Kernels whose timing is of interest, and whose values are not."""

import random

import numpy as np

import hwmodel
from hwmodel import pl

P, Space = pl.PipeType, pl.MemorySpace
Matrix = pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16]


def group(shape, dtype, memory, address, ids):
    kind = pl.TileType(shape=shape, dtype=dtype, target_memory=memory)
    return pl.make_tile_group(type=kind, addrs=address, mutex_ids=list(ids))


def cube_tiles(size, depth):
    places = [(pl.DT_FP16, Space.Mat), (pl.DT_FP16, Space.Left), (pl.DT_FP16, Space.Right), (pl.DT_FP32, Space.Acc)]
    return [group([size, size], *place, 0, range(4 * n, 4 * n + depth)) for n, place in enumerate(places)]


def mixed(blocks=1, steps=6):
    """The cube squares matrices, and the vector cores each work on half of every product."""

    @pl.jit
    def square_and_scale(x: Matrix, middle: Matrix, y: Matrix):
        first = pl.get_block_idx()
        with pl.section_cube():
            l1, left, right, total = cube_tiles(128, 2)
            for step in pl.range(steps):
                pl.load(l1.next(), x, [128 * step, 0])
                pl.move(left.next(), l1.current())
                pl.move(right.next(), l1.current())
                pl.matmul(total.next(), left.current(), right.current())
                pl.store(middle, total.current(), [128 * step, 128 * first])
                pl.system.set_cross_core(P.FIX, 0)
        with pl.section_vector():
            halves = group([64, 128], pl.DT_FP16, Space.Vec, 0, range(2))
            for step in pl.range(steps):
                half, place = halves.next(), [128 * step + 64 * (first % 2), 128 * (first // 2)]
                pl.system.wait_cross_core(P.MTE2, 0)
                pl.load(half, middle, place)
                pl.add(half, half, half)
                pl.store(y, half, place)

    middle = np.zeros((128 * steps, 128 * blocks), np.float16)
    with hwmodel.simulate(timing_only=True):
        return square_and_scale[blocks](np.zeros((128 * steps, 128), np.float16), middle, middle.copy())


def random_launch(seed, chip="ascend950pr"):
    """Work under mutexes, flags, barriers and cross-core flags in random order, in blocks of uneven length."""
    rng = random.Random(seed)
    kind = ("vector", "cube", "mixed")[seed % 3]
    depth, size, meetings = rng.randint(1, 3), rng.choice([16, 64]), rng.randrange(3) * (kind == "mixed")

    def synchronise(choice, pipes):
        source, target = choice.sample(pipes, 2)
        pl.system.sync_src(source, target, 0)
        pl.system.sync_dst(source, target, 0)

    def perform(side, steps, pipes, meet):
        choice = random.Random(f"{seed} {side} {int(pl.get_block_idx())}")
        steps = [*steps, *steps, pl.system.bar_all, pl.system.bar_mte2, lambda: synchronise(choice, [P.S, *pipes])]
        for phase in range(meetings + 1):
            for _ in range(choice.choice([0, 2, 8])):
                step = choice.choice(steps)
                for _ in range(choice.choice([1, 1, 1, 2, 2, 40])):  # a long burst fills a queue
                    step()
            if phase < meetings:
                meet(choice.choice(pipes), phase)

    def on_vector(x):
        tiles = group([size, 64], pl.DT_FP16, Space.Vec, 0, range(depth))
        steps = [
            lambda: pl.load(tiles.next(), x, [0, 0]),
            lambda: pl.add(tiles.current(), tiles.current(), tiles.current()),
            lambda: pl.store(x, tiles.current(), [64, 0]),
        ]
        perform("vector", steps, [P.MTE2, P.V, P.MTE3], pl.system.wait_cross_core)

    def on_cube(x):
        l1, left, right, total = cube_tiles(size, depth)
        steps = [
            lambda: pl.load(l1.next(), x, [0, 0]),
            lambda: pl.move(left.next(), l1.current()),
            lambda: pl.matmul(total.next(), left.current(), right.current()),
            lambda: pl.store(x, total.current(), [64, 0]),
        ]
        perform("cube", steps, [P.MTE2, P.MTE1, P.M, P.FIX], pl.system.set_cross_core)

    @pl.jit
    def vector(x: Matrix):
        with pl.section_vector():
            on_vector(x)

    @pl.jit
    def cube(x: Matrix):
        with pl.section_cube():
            on_cube(x)

    @pl.jit
    def both(x: Matrix):
        with pl.section_cube():
            on_cube(x)
        with pl.section_vector():
            on_vector(x)

    with hwmodel.simulate(chip=chip, timing_only=True):
        return {"vector": vector, "cube": cube, "mixed": both}[kind][rng.randint(1, 7)](np.zeros((128, 64), np.float16))
