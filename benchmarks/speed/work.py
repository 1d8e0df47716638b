"""The work that is timed: its tensors, its expected result and its plain NumPy form. Needs NumPy alone."""

import json
import math
import resource
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

Shape = tuple[int, ...]
Tensors = list[np.ndarray]  # the inputs, then the output
Kernel = Callable[..., Any]  # takes the tensors and fills the output

HEAD = 128
LONGEST_ROW = 4096
QUERY_BLOCK = 512  # spares NumPy the page faults of a whole matrix of scores
CUBIC, ROOT = 0.044715, math.sqrt(2 / math.pi)


class Work(NamedTuple):
    tensors: Callable[..., Tensors]
    expected: Callable[..., np.ndarray]
    rtol: float = 0
    atol: float = 0


def _normal(dtype: type, *shapes: Shape) -> Tensors:
    rng = np.random.default_rng(0)
    return [rng.standard_normal(shape, np.float32).astype(dtype, copy=False) for shape in shapes]


def _output(dtype: type, shape: Shape) -> np.ndarray:
    """NaN, so that an element left out fails the check and no page is first touched on the clock."""
    return np.full(shape, np.nan, dtype)


def _matmul_tensors(m: int, n: int, k: int) -> Tensors:
    return [*_normal(np.float16, (m, k), (k, n)), *_normal(np.float32, (1, n)), _output(np.float16, (m, n))]


def _add_tensors(*shape: int) -> Tensors:
    return [*_normal(np.float32, shape, shape), _output(np.float32, shape)]


def _ragged_tensors(rows: int) -> Tensors:
    return [*_normal(np.float32, (rows, LONGEST_ROW)), np.tril(_output(np.float32, (rows, LONGEST_ROW)))]


def _gelu_tensors(n: int) -> Tensors:
    return [*_normal(np.float32, (1, n)), _output(np.float32, (1, n))]


def _attention_tensors(queries: int, keys: int) -> Tensors:
    return [*_normal(np.float16, (queries, HEAD), (keys, HEAD), (keys, HEAD)), _output(np.float16, (queries, HEAD))]


def _expected_attention(q: np.ndarray, k: np.ndarray, v: np.ndarray) -> np.ndarray:
    weights = np.exp(q.astype(np.float64) @ k.T.astype(np.float64) / math.sqrt(HEAD))
    return weights @ v.astype(np.float64) / weights.sum(1, keepdims=True)


WORKS = {
    "matmul": Work(_matmul_tensors, lambda a, b, bias: a.astype(np.float64) @ b.astype(np.float64) + bias, 2e-3, 2e-3),
    "add": Work(_add_tensors, np.add),
    "ragged": Work(_ragged_tensors, np.tril),
    "gelu": Work(_gelu_tensors, lambda x: 0.5 * x * (1 + np.tanh(ROOT * (x + CUBIC * x * x * x))), 1e-5, 1e-6),
    "attention": Work(_attention_tensors, _expected_attention, 2e-3, 1e-3),
}


def numpy_gelu(x: np.ndarray, y: np.ndarray) -> None:
    """The seven operations of examples/gelu.py, with no temporary."""
    np.multiply(x, x, out=y)
    y *= -2 * ROOT * CUBIC
    y += -2 * ROOT
    y *= x
    np.exp(y, out=y)
    y += 1
    np.divide(x, y, out=y)


def numpy_gelu_expression(x: np.ndarray, y: np.ndarray) -> None:
    """The same operations as one would write them, with temporaries."""
    y[...] = x / (1 + np.exp((x * x * (-2 * ROOT * CUBIC) - 2 * ROOT) * x))


def numpy_attention(q: np.ndarray, k: np.ndarray, v: np.ndarray, out: np.ndarray) -> None:
    q, k, v = (tensor.astype(np.float32) for tensor in (q, k, v))
    q *= 1 / math.sqrt(HEAD)
    for first in range(0, len(q), QUERY_BLOCK):
        rows = slice(first, first + QUERY_BLOCK)
        weights = q[rows] @ k.T
        weights -= weights.max(1, keepdims=True)
        np.exp(weights, out=weights)
        out[rows] = weights @ v / weights.sum(1, keepdims=True)


NUMPY_KERNELS = {
    "in place": {"gelu": numpy_gelu, "attention": numpy_attention},
    "as one expression": {"gelu": numpy_gelu_expression},
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(kernel: Kernel, tensors: Tensors) -> dict[str, float]:
    """With those of the processes that it starts, in which Ascend C runs."""
    start = time.process_time() + children_seconds()
    kernel(*tensors)
    return {"seconds": time.process_time() + children_seconds() - start}


def peak_memory(kernel: Kernel, tensors: Tensors) -> dict[str, float]:
    """Of one of our own launches. The tensors exist before tracing starts, so they are not counted."""
    tracemalloc.start()
    launch = kernel(*tensors)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"bytes": peak, "events": len(launch.events)}


METERS = {"time": cpu_seconds, "memory": peak_memory}


def measure(kernel: Kernel, name: str, shape: Shape, meter: str, has_values: bool = True) -> dict[str, float]:
    """Run the kernel once, and raise AssertionError if its result is wrong."""
    work = WORKS[name]
    *inputs, output = tensors = work.tensors(*shape)
    figures = METERS[meter](kernel, tensors)
    if has_values:
        np.testing.assert_allclose(output, work.expected(*inputs), work.rtol, work.atol, equal_nan=False)
    return figures


def answer(kernels: Mapping[str, Kernel], has_values: bool = True) -> None:
    """Take the one measurement that the benchmark asks for on the command line, and print it."""
    name, shape, meter = json.loads(sys.argv[-1])
    print(json.dumps(measure(kernels[name], name, shape, meter, has_values)))


if __name__ == "__main__":
    answer(NUMPY_KERNELS[sys.argv[1]])
