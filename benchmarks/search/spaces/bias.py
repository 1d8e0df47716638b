"""Launches bias.asc, which takes its tiling at run time, and so is built once."""

from pathlib import Path

import numpy as np

import hwmodel


def run(rows, columns, tile_rows, tile_columns, buffers, cores):
    rng = np.random.default_rng(0)
    x, bias = rng.random((rows, columns), np.float32), rng.random(columns, np.float32)
    y = np.zeros_like(x)
    kernels = hwmodel.compile(Path(__file__).with_suffix(".asc"))
    kernels.addBias[None, cores](x, bias, y, rows, columns, tile_rows, tile_columns, buffers)
    np.testing.assert_array_equal(y, x + bias)
