"""The quick silicon cases, whose errors must not grow, and the values that their kernels compute."""

import ml_dtypes
import numpy as np
import pytest
from accuracy.silicon import kernels, predict
from accuracy.silicon.cases import read_cases
from accuracy.silicon.splits import Whole

from hwmodel.chip import load_chip

# Today's error in percent, rounded up to a half. Lower a figure when the model improves.
ERRORS = {
    "copy_ub_64x1024": 0.5,
    "copy_ub_unaligned": 2.0,
    "copy_ub_4pass_quarters": 3.0,
    "copy_l1_64x256": 1.0,
    "copy_l1_4pass_quarters": 7.0,
    "copy_l1_same_order": 1.5,
    "copy_l1_rotated_order": 2.5,
    "add_64core_42k": 4.5,
    "add_64core_bypass": 4.5,
    "softmax2048_even_odd": 6.0,
    "softmax2048_two_rows": 2.5,
    "softmax2048_two_rows_prefetch": 2.0,
    "softmax2048_big_tile": 2.5,
    "softmax2048_one_vf_recompute": 4.0,
    "softmax2048_one_vf": 3.5,
    "nd2nz_stride144": 7.5,
    "horner12_single_21760": 3.5,
    "horner12_double_21760": 0.5,
    "matmul_bf16_single_buffer": 9.5,
    "matmul_bf16_l1_banks": 1.5,
    "empty_1": 11.5,
    "empty_32": 9.0,
    "empty_64": 0.5,
    "empty_1024": 3.0,
    "empty_64_twice": 1.5,
}


@pytest.fixture(scope="module")
def cases():
    return {case.id: case for case in read_cases()}


@pytest.mark.parametrize("name", ERRORS)
def test_the_error_does_not_grow(cases, name):
    predicted = predict.run_case(cases[name], load_chip()).time_us
    assert 100 * abs(predicted / cases[name].duration - 1) <= ERRORS[name]


def test_the_softmaxes_have_the_chips_order_and_busiest_pipe(cases):
    runs = predict.run_cases([case for case in cases.values() if case.family == "softmax"], load_chip())
    for verdicts in predict.rankings(runs), predict.busiest_pipes(runs):
        assert len(verdicts) >= 6 and all(verdicts.values())


def test_every_scored_kernel_moves_the_bytes_that_its_case_states(cases):
    for case in cases.values():
        if case.scored and case.family != "launch" and case.id != "copy_ub_1x64":  # whose tiles are slow to list
            kernel = case.workload.kernel()
            elements = sum(place.rows * place.cols for places in kernel.work for place in places)
            if isinstance(kernel, kernels.Matmul):
                assert elements * kernel.mkn[1] == case.work.macs, case.id
                assert len({place for places in kernel.work for place in places}) == sum(map(len, kernel.work))
            else:
                assert elements * kernel.dtype.size * getattr(kernel, "inputs", 1) == case.work.bytes_read, case.id


def small(case, **changes):
    """The case's kernel, for a small problem on one core."""
    return case.workload.model_copy(update={"cores": 1, "split": Whole(kind="whole"), **changes}).kernel()


def gelu(x):
    return x / (1 + np.exp(-1.595769 * (x + 0.044715 * x**3)))


def softmax(x):
    return np.exp(x) / np.exp(x).sum(1, keepdims=True)


@pytest.mark.parametrize(
    ("name", "shape", "reference"),
    [
        ("gelu_vf_unroll6", [6, 4096], gelu),
        ("softmax2048_even_odd", [6, 2048], softmax),
        ("softmax2048_two_rows_prefetch", [6, 2048], softmax),
        ("softmax2048_one_vf", [12, 2048], softmax),
    ],
)
def test_the_vector_kernels_compute_what_their_cases_say(cases, name, shape, reference):
    x, y = np.random.default_rng(0).standard_normal(shape, np.float32), np.zeros(shape, np.float32)
    launch = small(cases[name], tensor=shape).launch(x, x, y)
    np.testing.assert_allclose(y, reference(x), rtol=1e-4, atol=1e-7)
    # The kernels take their tiles from lists of the host's, as no compiled kernel could.
    assert [finding for finding in launch.findings if finding.kind != "not-portable"] == []


@pytest.mark.parametrize(
    ("name", "reference"),
    [("pypto_affine", lambda x: 2 * x + 1), ("pypto_silu", lambda x: x / (1 + np.exp(-x))), ("pypto_softmax", softmax)],
)
def test_the_tile_kernels_compute_what_their_cases_say(cases, name, reference):
    x, y = np.random.default_rng(0).standard_normal((48, 1024), np.float32), np.zeros((48, 1024), np.float32)
    cases[name].workload.model_copy(update={"rows": 48, "blocks": 2}).kernel().launch(x, y, x, x)
    np.testing.assert_allclose(y, reference(x), rtol=1e-4, atol=1e-6)


def test_the_rotary_kernel_turns_each_pair(cases):
    rng = np.random.default_rng(0)
    x, angle = rng.standard_normal((96, 128), np.float32), rng.standard_normal((96, 64), np.float32)
    y, kernel = np.zeros_like(x), cases["pypto_rotary"].workload.model_copy(update={"rows": 96, "blocks": 2}).kernel()
    kernel.launch(x, y, np.cos(angle), np.sin(angle))
    turned = (x[:, :64] + 1j * x[:, 64:]) * np.exp(1j * angle)
    np.testing.assert_allclose(y, np.hstack([turned.real, turned.imag]), atol=1e-5)


def test_the_rotary_kernel_is_bound_by_the_vector_unit(cases):
    pipes = predict.run_case(cases["pypto_rotary"], load_chip()).pipes
    assert max(pipes, key=pipes.get) == "aiv_vec"


def test_the_conversion_makes_fractals(cases):
    x, y = np.random.default_rng(0).random((272, 256)).astype(np.float16), np.zeros((16, 272 * 16), np.float16)
    small(cases["nd2nz_stride145"], tensor=[272, 256]).launch(x, x, y)
    np.testing.assert_array_equal(y.reshape(16, 272, 16), x.reshape(272, 16, 16).swapaxes(0, 1))


@pytest.mark.parametrize("name", ["matmul_relu_via_gm", "matmul_relu_via_ub"])
def test_the_fused_product_is_right(cases, name):
    a, b = np.random.default_rng(0).integers(-2, 3, (2, 256, 768)).astype(np.float16)
    c, scales = np.zeros((256, 256), np.float32), np.zeros((1, 1, 2), np.uint8)
    kernel = small(cases[name], mkn=[256, 768, 256])
    kernel.launch(a, b, scales, scales, c)
    np.testing.assert_array_equal(c, np.maximum(a.astype(np.float32) @ b.T.astype(np.float32), 0))


def test_a_product_whose_tiles_do_not_divide_it_is_right(cases):
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-1, 2, shape).astype(ml_dtypes.bfloat16) for shape in [(64, 256), (256, 296)])
    c, scales = np.zeros((64, 296), ml_dtypes.bfloat16), np.zeros((1, 1, 2), np.uint8)
    small(cases["matmul_bf16_skinny"], mkn=[64, 256, 296]).launch(a, b, scales, scales, c)
    np.testing.assert_array_equal(c.astype(np.float32), a.astype(np.float32) @ b.astype(np.float32))
