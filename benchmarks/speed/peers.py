"""The peers' side of the benchmark, run by the Python of an environment that holds requirements.txt.

Each function starts its peer up on a one-tile kernel, as our side does, and returns the kernels to time.
"""

import sys

import jax
import jax.numpy as jnp
import numpy as np
import triton
import triton.language as tl
from jax.experimental import pallas as pl
from jax.experimental.pallas import tpu as pltpu

from speed.work import Kernel, answer

SIDE = 128  # of a matmul tile
ADD_TILE = (32, 128)


class HostTensor:
    """As much of a torch tensor as Triton's interpreter uses. It is on the host already, so nothing is copied."""

    def __init__(self, array):
        self.array, self.dtype = array, array.dtype.name

    def data_ptr(self):
        return self.array.ctypes.data

    def _itself(self, *args, **options):
        return self

    untyped_storage = cpu = new_empty = set_ = copy_ = storage_offset = size = stride = _itself


def triton_kernels() -> dict[str, Kernel]:
    @triton.jit
    def double(x, y, TILE: tl.constexpr):
        at = tl.arange(0, TILE)
        tl.store(y + at, tl.load(x + at) * 2)

    @triton.jit
    def add_tile(a, b, c, TILE: tl.constexpr):
        at = tl.program_id(0) * TILE + tl.arange(0, TILE)
        tl.store(c + at, tl.load(a + at) + tl.load(b + at))

    @triton.jit
    def matmul_tile(a, b, bias, c, N: tl.constexpr, K: tl.constexpr, SIDE: tl.constexpr):
        steps = tl.arange(0, SIDE)
        rows, cols = (tl.program_id(0) * SIDE + steps)[:, None], (tl.program_id(1) * SIDE + steps)[None, :]
        left, right = a + rows * K + steps[None, :], b + steps[:, None] * N + cols
        total = tl.zeros((SIDE, SIDE), tl.float32) + tl.load(bias + cols)
        for _ in range(0, K, SIDE):
            total = tl.dot(tl.load(left), tl.load(right), total)
            left += SIDE
            right += SIDE * N
        tl.store(c + rows * N + cols, total.to(tl.float16))

    def matmul(a, b, bias, c):
        (m, k), n = a.shape, b.shape[1]
        matmul_tile[m // SIDE, n // SIDE](*map(HostTensor, (a, b, bias, c)), n, k, SIDE)

    def add(a, b, c):
        add_tile[(a.size // tile,)](*map(HostTensor, (a, b, c)), tile)

    tile = ADD_TILE[0] * ADD_TILE[1]
    double[(1,)](*map(HostTensor, np.ones((2, tile), np.float32)), tile)
    return {"matmul": matmul, "add": add}


def pallas_kernels() -> dict[str, Kernel]:
    def call(body, *inputs, output, **options):
        kind = jax.ShapeDtypeStruct(output.shape, output.dtype)
        output[...] = pl.pallas_call(body, kind, interpret=pltpu.InterpretParams(detect_races=True), **options)(*inputs)

    def double(x, y):
        y[...] = x[...] * 2

    def add_tile(a, b, c):
        c[...] = a[...] + b[...]

    def matmul_tile(a, b, bias, c, total):
        @pl.when(pl.program_id(2) == 0)
        def start():
            total[...] = jnp.broadcast_to(bias[...], total.shape)

        total[...] += jnp.dot(a[...], b[...], preferred_element_type=jnp.float32)

        @pl.when(pl.program_id(2) == pl.num_programs(2) - 1)
        def finish():
            c[...] = total[...].astype(c.dtype)

    def matmul(a, b, bias, c):
        square = (SIDE, SIDE)
        call(
            matmul_tile,
            *(a, b, bias),
            output=c,
            grid=(c.shape[0] // SIDE, c.shape[1] // SIDE, a.shape[1] // SIDE),
            in_specs=[
                pl.BlockSpec(square, lambda row, col, step: (row, step)),
                pl.BlockSpec(square, lambda row, col, step: (step, col)),
                pl.BlockSpec((1, SIDE), lambda row, col, step: (0, col)),
            ],
            out_specs=pl.BlockSpec(square, lambda row, col, step: (row, col)),
            scratch_shapes=[pltpu.VMEM(square, jnp.float32)],
        )

    def add(a, b, c):
        tile = pl.BlockSpec(ADD_TILE, lambda row, col: (row, col))
        grid = (c.shape[0] // ADD_TILE[0], c.shape[1] // ADD_TILE[1])
        call(add_tile, a, b, output=c, grid=grid, in_specs=[tile, tile], out_specs=tile)

    call(double, np.ones(ADD_TILE, np.float32), output=np.empty(ADD_TILE, np.float32))
    return {"matmul": matmul, "add": add}


if __name__ == "__main__":
    answer({"triton": triton_kernels, "pallas": pallas_kernels}[sys.argv[1]]())
