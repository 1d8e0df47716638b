import numpy as np
import pytest
from harness import refused
from tile_rig import product

from hwmodel import pl


def test_a_scale_that_arrives_as_fp16_is_refused():
    @pl.jit
    def kernel(out: pl.Tensor[[32, 32], pl.DT_INT8], factor: pl.DT_FP16):
        with pl.section_cube():
            total = pl.make_tile(pl.TileType([32, 32], pl.DT_FP32, pl.MemorySpace.Acc), addr=0)
            pl.store(out, total, [0, 0], scale=factor)

    with refused("invalid-argument", "dtype fp16 is not supported: pass it as DT_FP32", at="pl.store"):
        kernel(np.zeros((32, 32), np.int8), np.array(2, np.float16))


TWO = int(np.float32(2).view(np.uint32))
EYE = np.eye(16, dtype=np.float16)
SQUARE, RESULT = pl.Tensor[[16, 16], pl.DT_FP16], pl.Tensor[[16, 16], pl.DT_FP32]


@pytest.mark.parametrize(
    "dtype, given, factor, findings",
    [(pl.DT_INT32, TWO, 2, []), (pl.DT_UINT32, TWO, 2, ["not-portable"]), (pl.DT_INT32, 2, 0, ["invalid-argument"])],
)
def test_a_run_time_integer_holds_the_bits(dtype, given, factor, findings):
    @pl.jit
    def kernel(a: SQUARE, out: RESULT, bits: dtype):
        with pl.section_cube():
            pl.store(out, product(a, a), [0, 0], scale=bits)

    out = np.ones((16, 16), np.float32)
    assert [finding.kind for finding in kernel(EYE, out, given).findings] == findings
    assert np.array_equal(out, EYE * factor)


def test_a_constant_integer_is_the_factor():
    @pl.jit
    def kernel(a: SQUARE, out: RESULT):
        with pl.section_cube():
            pl.store(out, product(a, a), [0, 0], scale=TWO)

    out = np.ones((16, 16), np.float32)
    kernel(EYE, out)
    assert np.array_equal(out, np.eye(16) * TWO)
