"""The kernels that show what a launch and a tile operation cost by themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from accuracy.silicon.kernels import Work, blank, matrix
from hwmodel import Launch, pl


@pl.simt.function(max_threads=2048)
def nothing():
    pass


@dataclass(frozen=True)
class Empty:
    """Each block calls an empty SIMT function."""

    blocks: int
    calls: int
    threads: int

    def launch(self) -> Launch:
        threads = self.threads

        @pl.jit
        def empty(calls: pl.DT_INT32):
            with pl.section_vector():
                for _ in pl.range(calls):
                    pl.simt.launch(nothing, threads=threads, args=())

        return empty[self.blocks](self.calls)


def affine(x, y, t, u, r):
    pl.muls(y, x, 2.0)
    pl.adds(y, y, 1.0)


def silu(x, y, t, u, r):
    pl.muls(t, x, -1.0)
    pl.exp(t, t)
    pl.adds(t, t, 1.0)
    pl.recip(t, t)
    pl.mul(y, x, t)


def softmax(x, y, t, u, r):
    pl.row_max(r, x, t)
    pl.row_expand_sub(y, x, r)
    pl.exp(y, y)
    pl.row_sum(r, y, t)
    pl.row_expand_div(y, y, r)


def rotary(first, second, cos, sin, turned_first, turned_second, t, u, r):
    pl.mul(t, first, cos)
    pl.mul(u, second, sin)
    pl.sub(turned_first, t, u)
    pl.mul(t, second, cos)
    pl.mul(u, first, sin)
    pl.add(turned_second, t, u)


@dataclass(frozen=True)
class TileOperations:
    """Loads tiles, computes with two scratch tiles and a column, and stores, all double-buffered by mutexes."""

    work: Work
    tile: tuple[int, int]
    shapes: Sequence[tuple[int, int]]  # of four tensors
    loads: Sequence[tuple[int, int]]  # a tensor's place in those, and a column
    stores: Sequence[tuple[int, int]]
    compute: Callable[..., None]

    def launch(self, *arrays: np.ndarray) -> Launch:
        """It runs twice, and gives the second."""
        work, tile, loads, stores, compute = self.work, self.tile, self.loads, self.stores, self.compute
        size, count, floats = 4 * tile[0] * tile[1], len(loads) + len(stores), matrix(pl.DT_FP32)

        @pl.jit
        def tile_operations(a: floats, b: floats, c: floats, d: floats):
            with pl.section_vector():
                kind, tensors = pl.TileType(tile, pl.DT_FP32, valid_shape=[-1, -1]), (a, b, c, d)
                groups = [
                    pl.make_tile_group(type=kind, addrs=2 * at * size, mutex_ids=[2 * at, 2 * at + 1])
                    for at in range(count)
                ]
                scratch = [pl.make_tile(kind, addr=(2 * count + at) * size) for at in range(2)]
                column = pl.make_tile(pl.TileType([tile[0], 1], pl.DT_FP32, layout=pl.DN), addr=(2 * count + 2) * size)
                places = work[pl.get_block_idx()]
                for index in pl.range(len(places)):
                    row, tiles = places[index].row, [group.next() for group in groups]
                    for each, (tensor, col) in zip(tiles, loads, strict=False):
                        pl.load(each, tensors[tensor], [row, col])
                    compute(*tiles, *scratch, column)
                    for each, (tensor, col) in zip(tiles[len(loads) :], stores, strict=True):
                        pl.store(tensors[tensor], each, [row, col])

        arrays = arrays or tuple(blank(shape, pl.DT_FP32) for shape in self.shapes)
        tile_operations[len(work)](*arrays)
        return tile_operations[len(work)](*arrays)
