"""Launches the Ascend C GELU of gelu.asc from Python, beside its PyPTO twin of gelu.py."""

from pathlib import Path

import numpy as np
from gelu import build

import hwmodel


def run(n=1 << 20, tile=8192, buffers=2, cores=16):
    assert n % tile == 0, "a tile must divide the input"
    kernels = hwmodel.compile(Path(__file__).with_name("gelu.asc"))
    x = np.random.default_rng(0).standard_normal((1, n), np.float32)
    y, expected = np.zeros_like(x), np.zeros_like(x)
    with hwmodel.simulate(l2="cold"):
        launch = kernels[f"gelu<{tile}, {buffers}>"][None, cores](x, y, n)
        twin = build(tile, buffers)[None, cores](x, expected)
    np.testing.assert_array_equal(y, expected)
    return launch, twin


if __name__ == "__main__":
    launch, twin = run()
    print(f"The same values, in {launch.cycles:,} cycles from Ascend C and {twin.cycles:,} from PyPTO.")
