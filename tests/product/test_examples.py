import gelu_twins
import matmul
import numpy as np
import pandas as pd
import pytest
from reference_traces import ROOT, SMALL, run, trace_text

import hwmodel
from hwmodel.commands.cli import main


@pytest.mark.parametrize("name", SMALL)
def test_the_trace_is_the_stored_one(name):
    """After a deliberate change of timing, `make traces` refreshes them."""
    assert trace_text(run(name)) == (ROOT / "traces" / f"{name}.csv").read_text()


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("chip", ["ascend950pr", "ascend950pr-28", "ascend950dt"])
def test_values_are_right_and_nothing_is_found_with_other_tilings_and_chips(name, chip):
    with hwmodel.simulate(chip):
        assert run(name, buffers=1, cores=3).findings == run(name, buffers=3, cores=70).findings == []


@pytest.mark.parametrize("name", SMALL)
def test_two_runs_give_identical_records(name):
    pd.testing.assert_frame_equal(run(name, cores=5).events, run(name, cores=5).events)


@pytest.mark.parametrize("name", sorted(set(SMALL) - {"embedding"}))
def test_timing_only_gives_the_same_events_where_time_does_not_depend_on_data(name):
    with hwmodel.simulate(timing_only=True) as quick:
        run(name, cores=5)
    assert quick.skipped_checks
    pd.testing.assert_frame_equal(quick.launches[0].events, run(name, cores=5).events)


@pytest.mark.parametrize("buffers", [1, 2])
def test_the_gelu_in_ascend_c_agrees_with_its_twin(buffers):
    launch, twin = gelu_twins.run(n=1 << 16, tile=2048, buffers=buffers, cores=3)  # compares the values
    assert launch.findings == [] and launch.cycles == pytest.approx(twin.cycles, rel=0.02)


@pytest.mark.parametrize("name", ["matmul_bias", "fused_matmul"])
def test_the_matmuls_in_ascend_c_are_right_and_nothing_is_found(name, capsys):
    assert main(["run", str(ROOT / "examples" / f"{name}.asc"), "--strict"]) == 0
    assert "is right." in capsys.readouterr().out


@pytest.mark.parametrize("m, n, k, cores", [(256, 256, 512, 4), (256, 384, 384, 2)])
def test_the_matmul_in_ascend_c_agrees_with_its_twin(m, n, k, cores):
    rng = np.random.default_rng(0)
    a, b = (rng.standard_normal(shape).astype(np.float16) for shape in ((m, k), (k, n)))
    bias, (ours, theirs) = rng.standard_normal((1, n), np.float32), np.zeros((2, m, n), np.float16)
    with hwmodel.simulate():
        launch = hwmodel.compile(ROOT / "examples/matmul_bias.asc").matmul[None, cores](a, b, bias, ours, m, n, k)
    with hwmodel.simulate():
        twin = matmul.build(128, 128, 128, 2)[None, cores](a, b, bias, theirs)
    assert ours.any() and (ours == theirs).all()
    assert launch.findings == [] and launch.cycles == pytest.approx(twin.cycles, rel=0.02)
