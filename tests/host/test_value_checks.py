import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose as imported_before

import hwmodel
from hwmodel import pl
from hwmodel.host.value_checks import fails_with_any_values

ONES, NANS = np.ones((2, 3), np.float32), np.full((2, 3), np.nan, np.float32)
testing = np.testing


@pl.jit
def idle(n: pl.DT_INT32):
    with pl.section_vector():
        pass


@pytest.fixture
def skipped():
    with hwmodel.simulate(timing_only=True) as run:
        idle(1)
        yield run.skipped_checks


@pytest.mark.parametrize(
    "check",
    [
        lambda: imported_before(NANS, ONES, rtol=1e-3),
        lambda: testing.assert_allclose(desired=ONES, actual=NANS),
        lambda: testing.assert_allclose(NANS.sum().item(), 6),
        lambda: testing.assert_array_equal(NANS, 1, err_msg="mine"),
        lambda: testing.assert_array_equal(NANS[0], (1, 2, 3)),
        lambda: testing.assert_array_equal(NANS[0], range(3)),
        lambda: testing.assert_equal({"y": [NANS, np.int8(3)]}, {"y": [ONES, 4]}),
        lambda: testing.assert_almost_equal(NANS, ONES, 3),
        lambda: testing.assert_approx_equal(2.0, 1.0),
        lambda: testing.assert_array_almost_equal(NANS, ONES),
        lambda: testing.assert_array_almost_equal_nulp(2 * ONES, ONES),
        lambda: testing.assert_array_max_ulp(2 * ONES, ONES),
        lambda: testing.assert_array_less(ONES, 1e-3),
    ],
)
def test_a_check_of_values_is_skipped_only_after_a_launch_and_only_inside(check):
    with hwmodel.simulate(timing_only=True) as run:
        with pytest.raises(AssertionError):
            check()
        idle(1)
        check()
        with hwmodel.simulate(timing_only=False), pytest.raises(AssertionError):
            check()
    assert run.skipped_checks == [f"{__file__}:{check.__code__.co_firstlineno}"]
    with pytest.raises(AssertionError) as caught:
        check()
    assert not fails_with_any_values(caught.value)


@pytest.mark.parametrize(
    "check",
    [
        lambda: imported_before(ONES, ONES.T),
        lambda: testing.assert_array_less(ONES, ONES.T),
        lambda: testing.assert_array_equal(ONES, ONES.astype(np.float16), strict=True),
        lambda: testing.assert_equal(ONES.shape, (3, 2)),
        lambda: testing.assert_equal(ONES.dtype, np.float16),
        lambda: testing.assert_equal([ONES], [ONES, ONES]),
    ],
)
def test_shapes_and_types_are_still_checked(skipped, check):
    with pytest.raises(AssertionError) as caught:
        check()
    assert fails_with_any_values(caught.value) and not skipped


def test_torch_on_the_device(skipped):
    torch = pytest.importorskip("torch")
    y = torch.zeros(4, device="npu")
    torch.testing.assert_close(y, torch.ones(4, device="npu"), msg="mine")
    torch.testing.assert_close(y.cpu().bfloat16(), torch.ones(4).bfloat16(), rtol=0, atol=0)
    for other in (torch.ones(5), torch.ones(4).half()):
        with pytest.raises(AssertionError, match="mine"):
            torch.testing.assert_close(y.cpu(), other, msg="mine")
    assert len(skipped) == 2 and not y.cpu().any()


def test_modules_that_are_first_imported_after_the_launch(tmp_path):
    pytest.importorskip("torch")
    (tmp_path / "late.py").write_text("""
import hwmodel
from hwmodel import pl

@pl.jit
def idle(n: pl.DT_INT32):
    with pl.section_vector():
        pass

with hwmodel.simulate(timing_only=True) as run:
    idle(1)
    from numpy.testing import assert_allclose
    from torch.testing import assert_close
    assert_allclose(1.0, 2.0)
    assert_close(1.0, 2.0)
print(len(run.skipped_checks))
assert_close(1.0, 3.0)
""")
    done = subprocess.run([sys.executable, tmp_path / "late.py"], capture_output=True, text=True)
    assert done.stdout == "2\n" and "Expected 3.0 but got 1.0" in done.stderr
