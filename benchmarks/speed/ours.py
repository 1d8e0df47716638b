"""Our side of the benchmark: the kernels of examples/, with values, timing and checks on by default."""

import runpy
import sys
from functools import partial
from pathlib import Path
from typing import Any

import hwmodel
from speed import one_tile, ragged
from speed.work import Kernel, answer

EXAMPLES = Path(__file__).parents[2] / "examples"


def _example(name: str) -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def _launched(kernel: Kernel, *tensors: object) -> hwmodel.Launch:
    launch = kernel(*tensors)
    assert not launch.findings, launch.summary()
    return launch


def kernels() -> dict[str, Kernel]:
    bound = {
        "matmul": _example("matmul")["build"](tile_m=128, tile_n=128, tile_k=128, buffers=2)[None, 32],
        "add": _example("ragged_add")["build"](tile_rows=32, tile_cols=128, buffers=2)[None, 64],
        "ragged": ragged.lower_triangle[None, 1],
        "gelu": _example("gelu")["build"](tile=8192, buffers=2)[None, 64],
        "attention": _example("attention")["build"](buffers=2)[None, 32],
    }
    return {name: partial(_launched, kernel) for name, kernel in bound.items()}


def in_ascend_c() -> dict[str, Kernel]:
    """The twins of those above. They are built before the clock starts."""
    gelu = hwmodel.compile(EXAMPLES / "gelu.asc")["gelu<8192, 2>"][None, 64]
    return {"gelu": lambda x, y: _launched(gelu, x, y, x.size)}


if __name__ == "__main__":
    has_values = "timing-only" not in sys.argv
    with hwmodel.simulate(timing_only=False, check=True):
        one_tile.run()
    with hwmodel.simulate(timing_only=not has_values, check="unchecked" not in sys.argv):
        answer(in_ascend_c() if "ascendc" in sys.argv else kernels(), has_values)
