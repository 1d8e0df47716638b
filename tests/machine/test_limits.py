import numpy as np
import pandas as pd
import pytest
from harness import in_section, on_tiles, refused, source_of
from reference_traces import run

import hwmodel
from hwmodel import pl, vf
from hwmodel.commands.cli import main


@pytest.mark.parametrize("name", ["attention", "matmul", "masked_and"])
@pytest.mark.parametrize("kept", [1, 17, 26])
def test_a_cut_trace_keeps_exact_totals_and_says_so(name, kept):
    whole = run(name, cores=2)
    with hwmodel.simulate(max_events=kept):
        cut = run(name, cores=2)
    assert (cut.cycles, cut.findings) == (whole.cycles, [])
    pd.testing.assert_frame_equal(cut.utilization, whole.utilization)
    pd.testing.assert_frame_equal(cut.roofline, whole.roofline)
    assert cut.events.op[:kept].tolist() == whole.events.op[:kept].tolist()
    assert set(cut.events.op[kept:]) == {"cut"}
    assert f"The trace is cut after {kept} of {len(whole.events)} events" in cut.explain()
    assert cut.critical_path.empty and cut.critical_path_shares == {} and "" not in set(cut.idle.cause)


@pytest.mark.parametrize("kept", [100, 200, 300])
def test_totals_stay_exact_if_copies_are_still_sharing_gm_at_the_cut(kept):
    @pl.jit
    def kernel(x: pl.Tensor[[256, 8192], pl.DT_INT32]):
        with pl.section_vector():
            for slot in pl.range(4):
                tile = pl.make_tile(pl.TileType([1, 8192], pl.DT_INT32), addr=32768 * slot)
                pl.load(tile, x, [4 * pl.get_block_idx() + slot, 0])

    x = np.zeros((256, 8192), np.int32)
    with hwmodel.simulate(max_events=kept):
        cut = kernel[64](x)
    pd.testing.assert_frame_equal(cut.utilization, kernel[64](x).utilization)


def test_a_cut_trace_can_be_saved_and_a_race_past_the_cut_names_its_lines(tmp_path):
    @pl.jit
    def kernel(x: pl.Tensor[[1, 8], pl.DT_INT32]):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType([1, 8], pl.DT_INT32), addr=0)
            pl.load(tile, x, [0, 0])
            pl.add(tile, tile, 1)

    with hwmodel.simulate(max_events=np.int64(1)):
        kernel(np.zeros((1, 8), np.int32)).save(tmp_path)
    (race,) = hwmodel.load(tmp_path).findings
    assert list(map(source_of, race.lines)) == ["pl.load(tile, x, [0, 0])", "pl.add(tile, tile, 1)"]


def test_a_while_loop_stops_at_a_tenth_of_the_steps():
    def body():
        i = 0
        while i * i != 2:
            i += 1

    with hwmodel.simulate(max_steps=1000), refused("deadlock", "made 100 passes .* --max-steps", at="while"):
        in_section("vector", body, blocks=2)


def test_a_forgotten_counter_is_reported_at_once():
    @pl.jit
    def kernel(x: pl.Tensor[[pl.DYNAMIC], pl.DT_INT32], step: pl.DT_INT32):
        done = 0
        while done + step <= x.shape[0]:
            x[done] = 1

    kernel(np.zeros(1, np.int32), 2)  # the loop is not entered
    with refused("deadlock", r"nothing in it changes done \(which is 0\) or step \(which is 2\)", at="while"):
        kernel(np.zeros(4, np.int32), 2)


def test_a_loop_that_can_end_is_left_to_run():
    def body():
        count, pending, state = 0, [1, 2], pl.struct("State", left=2)

        def advance():
            nonlocal count
            count += 1

        while count < 2:
            advance()
        others(pending, state, 0)

    def others(pending, state, zero):
        while pending:
            pending.pop()
        while state.left > 0:
            state.left -= 1
        while zero < 1:
            break
        while zero < 1:
            return

    assert in_section("vector", body).findings == []


def test_the_steps_of_all_cores_count_together():
    def body():
        for _ in pl.range(600):
            pass

    with hwmodel.simulate(max_steps=1000):
        in_section("vector", body)
        with refused("deadlock", "taken 1,000 instructions and loop passes", at="pl.range(600)"):
            in_section("vector", body, blocks=2)


def test_a_huge_vector_function_is_stopped_while_it_is_recorded():
    @pl.vector_function
    def body(_):
        for _outer in pl.range(60000):
            for _inner in pl.range(60000):
                vf.create_mask()

    with hwmodel.simulate(max_steps=1000), refused("deadlock", "run over 100 instructions", at="_inner"):
        on_tiles(body, np.zeros(8, np.int32))


@pytest.mark.parametrize("value", ["0", "1e12"])
def test_a_limit_out_of_range_is_refused(value, capsys):
    assert main(["run", __file__, "--max-steps", value]) == 2
    assert "max_steps" in capsys.readouterr().err
