"""Ways to send arrays through the cube's buffers without writing a whole kernel."""

import ml_dtypes
import numpy as np
from harness import DTYPES

from hwmodel import pl

Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight = (
    pl.MemorySpace[name]
    for name in ["Vec", "Mat", "Left", "Right", "Acc", "Bias", "Scaling", "ScaleLeft", "ScaleRight"]
)
_DTYPES = DTYPES | {np.dtype(ml_dtypes.float8_e8m0fnu): pl.DT_FP8E8M0}
_MOST_ARRAYS = 6


def tile(shape, dtype, memory=Vec, address=0, **options):
    """A tile that auto_mutex locks."""
    kind = pl.TileType(shape, dtype, memory, **options)
    return pl.make_tile_group(type=kind, addrs=address, mutex_ids="auto", depth=1).current()


def launch(*arrays, cube=None, vector=None, blocks=1, annotations=(), findings=()):
    """Call `cube` and `vector` on their sides with a tensor for each array, and expect findings of the kinds given."""

    count = len(arrays)
    arrays = [*arrays, *[np.zeros(1, np.uint8)] * (_MOST_ARRAYS - count)]
    kinds = [dict(annotations).get(i) or pl.Tensor[list(a.shape), _DTYPES[a.dtype]] for i, a in enumerate(arrays)]

    @pl.jit
    def on_cube(a: kinds[0], b: kinds[1], c: kinds[2], d: kinds[3], e: kinds[4], f: kinds[5]):
        with pl.section_cube():
            cube(*(a, b, c, d, e, f)[:count])

    @pl.jit
    def on_vector(a: kinds[0], b: kinds[1], c: kinds[2], d: kinds[3], e: kinds[4], f: kinds[5]):
        with pl.section_vector():
            vector(*(a, b, c, d, e, f)[:count])

    @pl.jit
    def on_both(a: kinds[0], b: kinds[1], c: kinds[2], d: kinds[3], e: kinds[4], f: kinds[5]):
        with pl.section_cube():
            cube(*(a, b, c, d, e, f)[:count])
        with pl.section_vector():
            vector(*(a, b, c, d, e, f)[:count])

    done = (on_both if cube and vector else on_cube if cube else on_vector)[blocks](*arrays)
    assert [finding.kind for finding in done.findings] == list(findings), done.findings
    return done


def staged(tensor, memory, dtype=None):
    """All of a matrix in Left or Right."""
    dtype = dtype or tensor.dtype
    in_l1, in_l0 = tile(tensor.shape, dtype, Mat, 0x10000 if memory is Right else 0), tile(tensor.shape, dtype, memory)
    pl.load(in_l1, tensor, [0, 0])
    pl.move(in_l0, in_l1)
    return in_l0


def product(a, b, phase=None):
    """An Acc tile that holds a @ b."""
    total = tile([a.shape[0], b.shape[1]], pl.DT_INT32 if a.dtype is pl.DT_INT8 else pl.DT_FP32, Acc)
    pl.matmul(total, staged(a, Left), staged(b, Right), phase=phase)
    return total


def whole_numbers(shape, dtype, seed=0, most=4):
    """Small enough for every type to hold them, and for their products to sum exactly."""
    return np.random.default_rng([seed, *shape]).integers(-most, most + 1, shape).astype(dtype)


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def in_nz_order(matrix):
    rows, cols = matrix.shape
    return matrix.reshape(rows, -1, 32 // matrix.itemsize).swapaxes(0, 1).reshape(rows, cols).copy()


def rows_of(done, op):
    return done.events[done.events.op == op]
