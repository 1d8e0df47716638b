"""Ways to run a few operations without writing a whole kernel."""

import linecache
from contextlib import contextmanager

import ml_dtypes
import numpy as np
import pytest

import hwmodel
from hwmodel import pl

DTYPES = {
    np.dtype(numpy): dtype
    for numpy, dtype in [
        (np.bool_, pl.DT_BOOL),
        (np.int8, pl.DT_INT8),
        (np.int16, pl.DT_INT16),
        (np.int32, pl.DT_INT32),
        (np.int64, pl.DT_INT64),
        (np.uint8, pl.DT_UINT8),
        (np.uint16, pl.DT_UINT16),
        (np.uint32, pl.DT_UINT32),
        (np.uint64, pl.DT_UINT64),
        (np.float16, pl.DT_FP16),
        (np.float32, pl.DT_FP32),
        (ml_dtypes.bfloat16, pl.DT_BF16),
        (ml_dtypes.float8_e4m3fn, pl.DT_FP8E4M3FN),
        (ml_dtypes.float8_e5m2, pl.DT_FP8E5M2),
    ]
}


def on_tiles(tested, *arrays):
    """Call `tested`, a plain or a vector function, with a Vec tile for each 1-D or 2-D array.

    Afterwards each array holds what its tile does. Returns the launch.
    """
    starts = np.cumsum([0, *(-(-array.nbytes // 256) * 256 for array in arrays)]).tolist()
    places = [(np.atleast_2d(a).shape, DTYPES[a.dtype], start) for a, start in zip(arrays, starts, strict=False)]
    image = np.zeros((1, starts[-1]), np.uint8)
    for array, start in zip(arrays, starts, strict=False):
        image[0, start : start + array.nbytes] = np.frombuffer(array.tobytes(), np.uint8)

    @pl.jit
    def through_ub(memory: pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT8]):
        with pl.section_vector():
            whole = pl.make_tile(pl.TileType(memory.shape, pl.DT_UINT8), addr=0)
            pl.load(whole, memory, [0, 0])
            pl.system.bar_all()
            # Their rows need not be whole blocks, so hwmodel is told to let that pass.
            tiles = [pl.make_tile(pl.TileType(s, t), addr=a) for s, t, a in places]  # hwmodel: ignore[not-portable]
            tested(*tiles)
            pl.system.bar_all()
            pl.store(memory, whole, [0, 0])  # scratch tiles too, so hwmodel: ignore[uninitialized]

    launch = through_ub(image)
    for array, start in zip(arrays, starts, strict=False):
        array[...] = image[0, start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    return launch


def in_section(side, tested, blocks=1):
    """Launch a kernel that calls `tested()` on the "vector" or the "cube" side."""

    @pl.jit
    def one_sided(unused: pl.DT_INT32):
        if side == "cube":
            with pl.section_cube():
                tested()
        else:
            with pl.section_vector():
                tested()

    return one_sided[blocks](0)


def random_array(rng, shape, dtype):
    """Integers over their whole range, and floats around zero."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    return rng.random(shape) < 0.5 if dtype.kind == "b" else rng.standard_normal(shape).astype(dtype)


def junk(shape, dtype):
    """An output whose every byte is non-zero, so that a zero in it was written."""
    return np.full(np.prod(shape) * np.dtype(dtype).itemsize, 0x01, np.uint8).view(dtype).reshape(shape)


def source_of(line):
    """The statement at a finding's `path:line`."""
    path, number = line.rsplit(":", 1)
    return linecache.getline(path, int(number)).strip()


@contextmanager
def refused(kind, message, at):
    """Expect a KernelError of `kind` that matches `message`, and whose first line holds the text `at`."""
    with pytest.raises(hwmodel.KernelError, match=message) as caught:
        yield
    (finding,) = caught.value.findings
    assert (finding.kind, finding.severity) == (kind, "error")
    assert at in source_of(finding.lines[0])
