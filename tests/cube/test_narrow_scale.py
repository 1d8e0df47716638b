import numpy as np
from harness import refused

from hwmodel import pl


def test_a_scale_that_arrives_as_fp16_is_refused():
    @pl.jit
    def kernel(out: pl.Tensor[[32, 32], pl.DT_INT8], factor: pl.DT_FP16):
        with pl.section_cube():
            total = pl.make_tile(pl.TileType([32, 32], pl.DT_FP32, pl.MemorySpace.Acc), addr=0)
            pl.store(out, total, [0, 0], scale=factor)

    with refused("invalid-argument", "dtype fp16 is not supported: pass it as DT_FP32", at="pl.store"):
        kernel(np.zeros((32, 32), np.int8), np.array(2, np.float16))
