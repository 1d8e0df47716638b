"""Options of jit, the forms of a launch, specialisation, and the arguments."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, make_dataclass, replace

import cloudpickle
import ml_dtypes
import numpy as np
import pytest
from harness import refused

import hwmodel
from hwmodel import pl
from hwmodel.frontends.pypto.modules import MODULES

TilingKeyField = MODULES["pypto_pro.runtime.tilingkey"].TilingKeyField


@pl.jit
def number_blocks(out: pl.Tensor[[pl.DYNAMIC], pl.DT_INT32], first: pl.DT_INT32 = 1):
    with pl.section_vector():
        out[pl.get_block_idx() * 32] = first + pl.get_block_idx()


@pytest.mark.parametrize(
    "launch, expected", [(number_blocks, [1, 0]), (number_blocks[2], [1, 2]), (number_blocks[None, 2], [1, 2])]
)
def test_the_forms_of_a_launch(launch, expected):
    out = np.zeros(64, np.int32)
    launch(out)
    assert out[::32].tolist() == expected
    launch(first=5, out=out)
    assert out[0] == 5


@pytest.mark.parametrize(
    "brackets, message",
    [
        (0, "number of blocks is 0"),
        (True, "must be an integer"),
        ((None, 2.0), "must be an integer"),
        ((4, 8), "a stream or None"),
        ((None, 1, {"Mode": 1}), r"kernel\[stream, blocks\]"),
    ],
)
def test_bad_brackets(brackets, message):
    with pytest.raises(ValueError, match=message):
        number_blocks[brackets]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"arch": "a3"}, "arch='a3' is not modelled"),
        ({"strict_ssa": True}, "strict_ssa"),
        ({"auto_mutex": "no"}, "True or False"),
        ({"pipeline": 2}, "PipelineConfig"),
        ({"compile_timeout": "long"}, "seconds"),
        ({"tiling_key": {}}, "must be a class"),
        ({"tiling_key": type("Key", (), {})}, "no TilingKeyField"),
        ({"tiling_key": type("Key", (), {"A": TilingKeyField(bits=1, values=[0, 1, 2])})}, "3 values"),
        ({"tiling_key": type("Key", (), {"A": TilingKeyField(bits=0, values=[0])})}, "at least 1"),
        ({"tiling_key": type("Key", (), {"A": TilingKeyField(bits=2, values=[1, 1])})}, "distinct integers"),
        ({"tiling_key": type("Key", (), {"A": TilingKeyField(bits=65, values=[1])})}, "65 bits"),
        ({"tiling_key": type("Key", (), {"x": TilingKeyField(bits=1, values=[1])})}, "field x has the name"),
        ({"tiling_key": type("Key", (), {"MODULES": TilingKeyField(bits=1, values=[1])})}, "module's variable"),
        ({"datatype": {"y": "T"}}, "y, which is no parameter"),
        ({"datatype": {"x": "x"}}, "variable x has the name"),
        ({"datatype": {"x": pl.DT_FP16}}, "to variable names"),
    ],
)
def test_bad_options(options, message):
    def kernel(x: pl.Ptr[pl.DT_UINT8]):
        pass

    with refused("invalid-argument", message, at="pl.jit(**options)"):
        pl.jit(**options)(kernel)


def test_a_named_kernel_and_a_plain_function():
    def kernel(n: pl.DT_INT32):
        pass

    def host(n: int):
        return n + 1

    assert pl.kernel(arch="A5", name="renamed", compile_timeout=9)(kernel)(0).kernel == "renamed"
    assert pl.jit()(host)(1) == 2


class Key:
    Scale = TilingKeyField(bits=2, values=[1, 10, 100])
    Negate = TilingKeyField(bits=1, values=[0, 1])

    def is_valid(self, key):
        return key != (100, 1)


def factor():
    return -Scale if Negate else Scale  # noqa: F821


@pl.jit(tiling_key=Key, datatype={"x": "T", "out": "T"})
def scaled(x: pl.Ptr[pl.DT_UINT8], out: pl.Ptr[pl.DT_UINT8]):
    with pl.section_vector():
        source, target = pl.make_tensor(x, [2], dtype=T), pl.make_tensor(out, [2], dtype=T)  # noqa: F821
        target[1] = source[1] * factor()


def test_tiling_keys_and_datatypes_are_names_in_the_body_and_what_it_calls():
    kernel = pickle.loads(cloudpickle.dumps(scaled))
    for numpy, dtype in ((np.int16, pl.DT_INT16), (np.float32, pl.DT_FP32)):
        for scale, negate, expected in ((10, 1, -30), (100, 0, 300), (10, 1, -30)):
            out = np.zeros(2, numpy)
            kernel[None, 1, {"Negate": negate, "Scale": scale}, {"x": dtype, "out": dtype}](np.full(2, 3, numpy), out)
            assert out.tolist() == [0, expected]
    assert len(kernel._compiled_by_signature) == 4


GOOD_KEY, GOOD_TYPES = {"Scale": 1, "Negate": 0}, {"x": pl.DT_FP16, "out": pl.DT_FP16}


@pytest.mark.parametrize(
    "dicts, message",
    [
        ((), "tiling key, datatypes"),
        ((GOOD_KEY,), "tiling key, datatypes"),
        (({"Scale": 1}, GOOD_TYPES), "exactly Scale, Negate"),
        (({"Scale": 2, "Negate": 0}, GOOD_TYPES), r"one of \[1, 10, 100\]"),
        (({"Scale": 100, "Negate": 1}, GOOD_TYPES), "is_valid rejects"),
        ((GOOD_KEY, {"x": pl.DT_FP16}), "exactly x, out"),
        ((GOOD_KEY, {"x": pl.DT_FP16, "out": np.float16}), "pl.DT_"),
        ((GOOD_KEY, {"x": pl.DT_FP16, "out": pl.DT_FP32}), "T is given two types"),
    ],
)
def test_bad_specialisations(dicts, message):
    with refused("invalid-argument", message, at="scaled[None"):
        scaled[None, 1, *dicts]


def test_only_static_dimensions_make_variants():
    @pl.jit
    def kernel(x: pl.Tensor[[pl.DYNAMIC, pl.STATIC, ...], pl.DT_FP32]):
        pass

    counts = []
    for shape in [(1, 2), (5, 2), (5, 3), (5, 3, 4), (6, 3, 4), (6, 3, 5)]:
        kernel(np.zeros(shape, np.float32))
        counts.append(len(kernel._compiled_by_signature))
    assert counts == [1, 1, 2, 3, 3, 4]


@dataclass
class Tiling:
    rows: int
    scale: float
    enabled: bool
    starts: int[3]


TILING = Tiling(2**40, 0.1, True, [4, 5, 6])


@pl.jit
def tiled(out: pl.Tensor[[2, 32], pl.DT_FP32], tiling: Tiling):
    with pl.section_vector():
        block = pl.get_block_idx()
        tiling.starts[0] += 1
        out[block, 0], out[block, 1], out[block, 2] = tiling.rows, tiling.scale, tiling.enabled
        out[block, 3], out[block, 4] = tiling.starts[0], tiling.starts[block + 1]


def test_each_core_has_its_own_copy_of_the_tiling_data():
    out = np.zeros((2, 32), np.float32)
    tiled[2](out, TILING)
    np.testing.assert_array_equal(out[:, :5], np.float32([[2**40, 0.1, 1, 5, 5], [2**40, 0.1, 1, 5, 6]]))
    assert TILING.starts == [4, 5, 6]


@pytest.mark.parametrize(
    "tiling, message",
    [
        (replace(TILING, starts=[1]), "tiling.starts must have 3 elements, but has 1"),
        (replace(TILING, rows=1.5), "tiling.rows must be a DT_INT64 scalar"),
        ({"rows": 1}, "an instance of Tiling"),
        (make_dataclass("Other", [("rows", int)])(1), "an instance of Tiling"),
        (make_dataclass("Long", [("rows", "int[2049]")])([]), "from 1 to 2048"),
    ],
)
def test_bad_tiling_data(tiling, message):
    with refused("invalid-argument", message, at="tiled(np"):
        tiled(np.zeros((2, 32), np.float32), tiling)


def test_tiling_data_comes_last():
    def kernel(tiling: Tiling, n: pl.DT_INT32):
        pass

    with refused("invalid-argument", "must be the last parameter", at="pl.jit(kernel)"):
        pl.jit(kernel)


def taking(annotation):
    def kernel(x):
        pass

    kernel.__annotations__ = {"x": annotation}
    return pl.jit(kernel)


@pytest.mark.parametrize(
    "dtype, host, warns",
    [
        (pl.DT_UINT32, np.int32, False),
        (pl.DT_UINT32, np.int64, True),
        (pl.DT_FP8E4M3FN, np.uint8, False),
        (pl.DT_FP8E8M0, ml_dtypes.float8_e8m0fnu, False),
        (pl.DT_FP4E2M1, np.uint8, False),
        (pl.DT_INT4, np.int8, False),
        (pl.DT_HF8, np.uint8, False),
    ],
)
def test_types_that_travel_in_others(dtype, host, warns):
    assert bool(taking(pl.Tensor[[4], dtype])(np.ones(4, host)).findings) == warns


@pytest.mark.parametrize(
    "annotation, value, message",
    [
        (pl.Tensor[[4], pl.DT_FP16], np.ones(4, np.float32), "has dtype float32"),
        (pl.Tensor[[4], pl.DT_HF8], np.ones(4, np.int8), "has dtype int8"),
        (pl.Tensor[[4], pl.DT_FP4E2M1], np.ones(4, ml_dtypes.float4_e2m1fn), "two elements each"),
        (pl.Tensor([4, pl.DYNAMIC], pl.DT_FP32), np.ones((5, 1), np.float32), r"says \[4, DYNAMIC\]"),
        (pl.Tensor[[4, 1, ...], pl.DT_FP32], np.ones(4, np.float32), r"says \[4, 1, ...\]"),
        (pl.Tensor[[pl.STATIC], pl.DT_FP32], None, "STATIC"),
        (pl.Ptr[pl.DT_FP32], [1.0], "is of type list"),
        (pl.DT_INT32, 1.5, "DT_INT32 scalar"),
    ],
)
def test_bad_arguments(annotation, value, message):
    with pytest.raises(TypeError, match=message) as caught:
        taking(annotation)(value)
    assert isinstance(caught.value, hwmodel.KernelError)


def test_a_missing_argument():
    with refused("invalid-argument", "number_blocks: missing a required argument: 'out'", at="number_blocks()"):
        number_blocks()


@pytest.mark.parametrize(
    "parts, message",
    [
        (([0], pl.DT_FP32), "positive integer"),
        (([..., 4], pl.DT_FP32), "a final"),
        ((4, pl.DT_FP32), "must be a list"),
        (([4], np.float32), "pl.DT_"),
        (([4], pl.DT_FP32, pl.ZZ), "layout"),
        (([4], pl.DT_FP32, pl.Input, pl.Output), "one direction"),
    ],
)
def test_bad_annotations(parts, message):
    with pytest.raises(ValueError, match=message):
        pl.Tensor[parts]


def test_layouts_and_directions_in_annotations():
    layouts = []

    @pl.jit
    def kernel(x: pl.Tensor[[16], pl.DT_FP32, pl.Input], y: pl.Tensor[[16, 16], pl.DT_FP32, pl.NZ, pl.Output]):
        with pl.section_vector():
            layouts.extend([x.layout, y.layout])
            y[0, 0] = 1.0
            x[0] = 1.0

    (finding,) = kernel(np.zeros(16, np.float32), np.zeros((16, 16), np.float32)).findings
    assert finding.message == "x is written, but is annotated with pl.Input"
    assert layouts == [pl.ND, pl.NZ]


def test_the_platform_is_the_chip_of_the_run():
    with hwmodel.simulate("ascend950pr-28"):
        info = MODULES["pypto_pro.runtime.platform"].get_platform_info()
    assert (info.soc_version, info.core_num, info.cube_core_num, info.vector_core_num) == ("DAV_3510", 28, 28, 56)
