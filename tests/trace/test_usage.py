import io
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest
from handmade import CUBE0, VEC0, VEC1, random_record, record, row, small_add

from hwmodel.base.findings import Finding
from hwmodel.report.launch import Launch
from hwmodel.trace.intervals import spread


def test_time_and_bottleneck():
    launch = small_add()
    assert (launch.kernel, launch.cycles, launch.time_us, launch.bottleneck) == ("add", 2000, 2.0, "MTE2")


def test_overlapping_copies_are_busy_once_and_waiting_is_not_busy():
    assert small_add().utilization.to_dict("list") == {
        "core": [VEC0] * 4,
        "pipe": ["SCALAR", "MTE2", "VECTOR", "MTE3"],
        "busy_cycles": [20, 600, 90, 300],
        "ratio": [0.02, 0.6, 0.09, 0.3],
        "wait_cycles": [0, 0, 594, 680],
        "core_cycles": [1000] * 4,
        "bytes": [0, 8192, 0, 4096],
    }


@pytest.mark.parametrize("rows_at_once", [1, 30, 1000])
@pytest.mark.parametrize("seed", range(20))
def test_utilization_agrees_with_counting_cycles(seed, rows_at_once, monkeypatch):
    monkeypatch.setattr("hwmodel.trace.usage._ROWS_AT_ONCE", rows_at_once)
    launch = Launch(random_record(seed))
    for usage in launch.utilization.itertuples():
        events = [e for e in launch.events.itertuples() if (e.core, e.pipe) == (usage.core, usage.pipe)]
        busy = {cycle for e in events for cycle in range(e.start, e.end)}
        waiting = {cycle for e in events for cycle in range(e.start - e.waited, e.start)}
        assert (usage.busy_cycles, usage.wait_cycles) == (len(busy), len(waiting - busy))
        assert usage.bytes == sum(e.bytes for e in events)


def test_spread_agrees_with_adding_up_cycles():
    rng = np.random.default_rng(0)
    starts, lengths, amounts = rng.integers(0, 150, 40), rng.integers(1, 50, 40), rng.integers(0, 999, 40)
    per_cycle = np.zeros(200)
    for start, length, amount in zip(starts, lengths, amounts, strict=True):
        per_cycle[start : start + length] += amount / length
    found = spread(starts, starts + lengths, amounts, np.arange(0, 201, 10))
    np.testing.assert_allclose(found, per_cycle.reshape(20, 10).sum(1), atol=1e-6)


def test_every_pipe_of_every_core_has_a_row_in_the_vendors_order():
    blocks = [("core10.veccore0", 2, 0, 0), ("core2.veccore1", 1, 0, 0), (VEC0, 0, 0, 50), (CUBE0, 0, 0, 9)]
    table = Launch(record([row("VECTOR", "add", 0, 50)], blocks)).utilization
    assert list(table.groupby("core", sort=False).size().items()) == [
        (CUBE0, 5),
        (VEC0, 4),
        ("core2.veccore1", 4),
        ("core10.veccore0", 4),
    ]
    assert table["ratio"].sum() == 1


def test_a_ratio_is_of_the_time_that_the_core_had_blocks():
    rows = [row("VECTOR", "add", 0, 50), row("VECTOR", "add", 120, 170, block=2)]
    table = Launch(record(rows, [(VEC0, 0, 0, 100), (VEC1, 1, 0, 900), (VEC0, 2, 110, 210)])).utilization
    assert table.set_index(["core", "pipe"]).loc[(VEC0, "VECTOR"), "ratio"] == 0.5


def test_the_bottleneck_is_not_a_pipe_that_is_always_busy_on_a_core_that_soon_ends():
    rows = [row("VECTOR", "add", 0, 100), row("CUBE", "matmul", 0, 800, core=CUBE0)]
    assert Launch(record(rows, [(VEC0, 0, 0, 100), (CUBE0, 0, 0, 1000)])).bottleneck == "CUBE"


def test_events_have_readable_columns_and_signed_numbers():
    events = small_add().events
    assert list(events.columns[:8]) == ["core", "pipe", "op", "line", "issue", "start", "end", "bytes"]
    assert list(events.iloc[1, :8]) == [VEC0, "MTE2", "load", "k.py:3", 10, 10, 510, 4096]
    assert events.groupby("pipe", observed=False).size().to_dict() == {"SCALAR": 1, "MTE2": 3, "VECTOR": 2, "MTE3": 1}
    assert events.loc[events.loc[4, "signal"], "op"] == "set_flag"
    assert (events["bytes"] - 4096).min() == -4096


def test_a_launch_that_does_nothing():
    launch = Launch(record([], [(VEC0, 0, 0, 0)]))
    assert launch.bottleneck is None and launch.events.empty
    assert list(launch.utilization["ratio"]) == [0] * 4
    assert "bottleneck" not in launch.summary()


def test_summary():
    launch = small_add(notes=["values were not computed"], findings=[Finding("race", "warning", "a clash", ["k.py:7"])])
    assert launch.summary().splitlines() == [
        "add on toy, 1 block: 2,000 cycles, 2.00 us",
        "  the cores run for 1,000 cycles; starting and ending the launch takes the rest",
        "  bottleneck: MTE2, busy for 600 cycles on core0.veccore0",
        "  rates: 6.14 GB/s to and from GM; 0% of loads hit L2",
        "  busy time on 1 vector core:",
        "    SCALAR #.......................................   2.0%",
        "    MTE2   ########################................  60.0%",
        "    VECTOR ####....................................   9.0%",
        "    MTE3   ############............................  30.0%",
        "  Launch overhead is 50% of the time: fused into another kernel, this work would be at most 2.0x",
        "    faster.",
        "  Too few cores have work, 1 of 64 vector cores: spread over about 11, it would be at most 1.98x",
        "    faster.",
        "  note: values were not computed",
        "warning [race]: a clash",
        "  k.py:7",
    ]


def test_summary_keeps_cube_and_vector_cores_apart():
    rows = [row("MTE2", "load", 0, 100, core=CUBE0), row("MTE2", "load", 0, 40), row("MTE2", "load", 0, 20, core=VEC1)]
    cube, vector = Launch(record(rows)).summary().split("busy time on 1 cube core:")[1].split("2 vector cores:")
    assert "100.0%" in cube and "FIXP" in cube
    assert " 30.0%" in vector and "FIXP" not in vector


def test_a_failed_launch_is_marked_and_gives_no_estimate():
    text = small_add(findings=[Finding("deadlock", "error", "stuck")]).summary()
    assert text.startswith("add on toy, 1 block: FAILED at cycle 1,000\n")
    assert "error [deadlock]: stuck" in text and " us" not in text and "bottleneck" not in text


@pytest.mark.parametrize(("encoding", "shown"), [("ascii", r"\u52a0"), ("cp1252", r"\u52a0"), ("gbk", "加")])
def test_summary_prints_in_any_encoding(encoding, shown):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding)
    with redirect_stdout(terminal):
        print(small_add(kernel="加", notes=["a stray byte in a path: \udcff"]).summary())
    terminal.seek(0)
    assert terminal.read().startswith(f"{shown} on toy")


def test_summary_loads_neither_pandas_nor_matplotlib():
    program = "import handmade, sys; handmade.small_add().summary(); print({'pandas', 'matplotlib'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[1] / "support").strip()
        == b"set()"
    )
