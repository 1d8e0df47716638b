from collections import Counter
from functools import cache

import gelu
import matmul
import numpy as np
import pytest
from explained_kernels import mixed, random_launch
from handmade import CUBE0, VEC0, VEC1, record, row, small_add

import hwmodel
from hwmodel.base.findings import Finding
from hwmodel.chip import load_chip, preset_names
from hwmodel.report.launch import Launch
from hwmodel.trace.occupancy import BACK_TO_BACK_ALLOWANCE
from hwmodel.trace.record import SyncAdvice

PIPES = load_chip("ascend950pr").pipes


@pytest.fixture(scope="module", params=range(30))
def launch(request, tmp_path_factory):
    """On two AI cores, so that most launches run in waves."""
    chip = tmp_path_factory.mktemp("chip") / "small.yaml"
    chip.write_text("extends: ascend950pr\nai_cores: 2\n")
    return random_launch(request.param, str(chip))


def cycles_in(events, span):
    taken = np.zeros(span, bool)
    for start, end in zip(events["start"], events["end"], strict=True):
        taken[start:end] = True
    return taken


def test_the_critical_path_is_as_long_as_the_span_and_made_of_real_work(launch):
    path, span = launch.critical_path, launch._record.span
    assert path["cycles"].sum() == span
    assert [0, *path["end"]] == [*path["start"], span]
    events, is_sync = launch.events.iloc[path["event"]].reset_index(), path["pipe"] == "SYNC"
    is_start = path["pipe"] == "START"  # which takes in the waits for dispatch and for code
    assert ((events["start"] <= path["start"]) & (path["end"] <= events["end"]))[~is_sync & ~is_start].all()
    assert (events["op"][is_start] == "start").all() and (path["end"] <= events["end"])[is_start].all()
    # A broken chain would show as a hand-over of some other length.
    assert set(path["cycles"][is_sync]) <= {PIPES.sync_latency, PIPES.sync_latency + PIPES.cross_core_latency}
    assert sum(launch.critical_path_shares.values()) == pytest.approx(1 if span else 0)


def test_busy_and_idle_time_add_up_to_the_span(launch):
    span, events, idle = launch._record.span, launch.events, launch.idle
    for core, pipe, busy, waiting in launch.utilization[["core", "pipe", "busy_cycles", "wait_cycles"]].values:
        rows, causes = (table[(table["core"] == core) & (table["pipe"] == pipe)] for table in (events, idle))
        assert busy + causes["cycles"].sum() == span
        working, stalls = cycles_in(rows, span), Counter()
        for start, waited, cause in rows[["start", "waited", "waited_for"]].values:
            stalls[cause] += (~working[start - waited : start]).sum()
        found = causes.groupby("cause")["cycles"].sum()
        assert stalls.total() == waiting and all(found[cause] >= count for cause, count in (+stalls).items())
        running = sum(run.end - run.start for run in launch._record.blocks if run.core == core)
        assert found.get("no block", 0) == span - running


def test_lines_agree_with_the_events(launch):
    span, events, lines = launch._record.span, launch.events, launch.lines
    assert lines["critical_cycles"].sum() == span and lines["calls"].sum() == len(events)
    assert lines["wait_cycles"].sum() == events["waited"].sum()
    for cost in lines[lines["op"] != "issue"].to_dict("records"):
        rows = events[np.all([events[key] == cost[key] for key in ("line", "pipe", "op")], 0)]
        assert cost["busy_cycles"] == sum(cycles_in(on, span).sum() for _, on in rows.groupby("core", observed=True))
    assert all(limit.least_cycles <= launch.cycles for limit in launch.limits)
    # Of advice, the summary has only the gist.
    assert launch.explain().startswith(launch.summary().partition("\n  advice [")[0])
    assert all(str(finding) in launch.explain() for finding in launch.findings)


def test_the_path_of_a_small_kernel():
    assert small_add().critical_path[["pipe", "line", "start", "end"]].values.tolist() == [
        ["SCALAR", "k.py:1", 0, 10],
        ["MTE2", "k.py:3", 10, 50],
        ["MTE2", "k.py:4", 50, 610],
        ["VECTOR", "k.py:7", 610, 700],
        ["MTE3", "k.py:8", 700, 1000],
    ]
    assert small_add().critical_path_shares == {"MTE2": 0.6, "MTE3": 0.3, "VECTOR": 0.09, "SCALAR": 0.01}


def test_the_path_goes_back_through_the_block_that_freed_the_core():
    rows = [
        row("CUBE", "matmul", 0, 30, core=CUBE0),
        row("VECTOR", "add", 0, 50, core=VEC1),
        row("CUBE", "matmul", 50, 90, core=CUBE0, block=2),
    ]
    blocks = [(CUBE0, 0, 0, 30), (VEC1, 0, 0, 50), (CUBE0, 1, 50, 50), (CUBE0, 2, 50, 90)]
    assert list(Launch(record(rows, blocks, kind="mixed")).critical_path["event"]) == [1, 2]


def test_the_path_crosses_from_the_cube_to_a_vector_core():
    path = mixed().critical_path
    assert [name[6:9] for name in dict.fromkeys(path["core"])] == ["cub", "vec"]
    assert list(path["op"]).count("cross-core flag 0") == 1


def test_an_empty_pipe_takes_its_cause_from_the_stalled_scalar_unit():
    rows = [
        row("SCALAR", "issue", 0, 10),
        row("SCALAR", "issue", 60, 70, waited=50, waited_for="queue VECTOR", line="k.py:9"),
        row("MTE2", "load", 70, 80, issue=70),
    ]
    idle = Launch(record(rows, [(VEC0, 0, 0, 95), (VEC1, 1, 0, 100)])).idle
    assert idle[(idle["core"] == VEC0) & (idle["pipe"] == "MTE2")].values[:, 2:].tolist() == [
        *(["queue VECTOR", "k.py:9", 50], ["not issued", "", 20], ["no work", "", 15], ["no block", "", 5])
    ]


def test_advice_is_given_only_where_the_path_stalls():
    advice = [
        SyncAdvice("k.py:8", "mutex 3", "Yes."),
        SyncAdvice("k.py:8", "mutex 4", "No."),
        SyncAdvice("k.py:7", "mutex 3", "No."),
    ]
    launch = small_add(advice=advice)
    assert "k.py:8: the path stalls for 680 cycles; Yes." in launch.explain() and "No." not in launch.explain()
    assert not launch.findings and "Yes." not in launch.summary()
    stalled = row("MTE3", "store", 50, 60, waited=50, waited_for="mutex 3", line="k.py:8")
    assert "Yes." not in Launch(record([row("VECTOR", "add", 0, 99), stalled], advice=advice)).explain()


def test_buffers_and_the_roofline_of_a_matmul():
    launch = matmul.run(m=256, n=256, k=256, cores=4)
    roofs, buffers = launch.roofline.set_index("resource"), launch.buffers.set_index("buffer")
    assert roofs["amount"].to_dict() == {"GM": 2 * 256 * 256 * 2 + 256 * 4, "CUBE": 256**3}  # C stays in L2
    assert roofs.loc["CUBE", "ratio"] == 256**3 / (32 * 4096) / launch.cycles
    assert list(buffers.loc["L0C"]) == [128 * 128 * 4, 256 * 1024, 0.25]


@cache
def gelu_launch(n, tile, buffers, cores):
    with hwmodel.simulate(timing_only=True):
        return gelu.build(tile, buffers)[cores](*np.zeros((2, 1, n), np.float32))


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ((1 << 22, 8192, 2, 64), ["gm-bandwidth"]),
        ((1 << 24, 8192, 2, 64), ["gm-bandwidth"]),  # although MTE2 is nearly always held
        ((1 << 20, 8192, 2, 1), ["cores", "pipe"]),
        ((1 << 18, 8192, 1, 1), ["cores", "overlap"]),
        ((1 << 17, 128, 1, 64), ["latency"]),
        ((1 << 18, 128, 2, 64), ["latency"]),  # although MTE2 is nearly always busy
        ((1 << 12, 64, 2, 64), ["launch-overhead"]),
    ],
    ids=str,
)
def test_limits_are_told_apart(options, kinds):
    launch = gelu_launch(*options)
    assert [limit.kind for limit in launch.limits][: len(kinds)] == kinds
    assert " ".join(limit.message for limit in launch.limits) in " ".join(launch.summary().split())


def test_a_last_wave_of_one_block_is_uneven_work():
    cores = [f"core{number // 2}.veccore{number % 2}" for number in range(64)]
    blocks = [*((core, block, 0, 9000) for block, core in enumerate(cores)), (VEC0, 64, 9000, 18000)]
    rows = [row("SCALAR", "issue", start, end, core=core, block=block) for core, block, start, end in blocks]
    kind, least, message = Launch(record(rows, blocks)).limits[0]
    assert (kind, least) == ("cores", 1000 + 9000 * 65 // 64)
    assert "idle for 49% of the time" in message and "at most 1.88x" in message


@pytest.mark.parametrize("tile", [128, 1024, 4096])
def test_no_buffering_or_split_beats_a_bound(tile):
    launches = {
        (depth, cores): gelu_launch(128 * tile, tile, depth, cores) for depth in (1, 2, 7) for cores in (1, 8, 64)
    }
    checked = 0
    for (_, cores), launch in launches.items():
        for limit in launch.limits:
            if limit.kind not in ("launch-overhead", "dependency"):  # test_advice.py has the bounds on stalls
                rivals = [other for key, other in launches.items() if limit.kind == "cores" or key[1] == cores]
                assert limit.least_cycles <= min(other.cycles for other in rivals)
                checked += 1
    assert checked >= 6


def test_the_bound_on_overlap_is_close():
    single, deep = (gelu_launch(1 << 19, 4096, depth, 1) for depth in (1, 7))
    assert 0.9 * deep.cycles < single.limits[1].least_cycles <= deep.cycles


@pytest.mark.parametrize("name", preset_names())
def test_the_allowance_for_calls_back_to_back_covers_every_preset(name):
    assert load_chip(name).vector.call.overlap <= BACK_TO_BACK_ALLOWANCE


@pytest.mark.parametrize("launch", [Launch(record([])), small_add(findings=[Finding("deadlock", "error", "stuck")])])
def test_an_empty_or_failed_launch_has_tables_but_no_limits(launch):
    assert launch.limits == [] and "Roofline" not in launch.explain()
    assert launch.critical_path["cycles"].sum() == launch.lines["critical_cycles"].sum() == launch._record.span
    assert "cause" in launch.idle and "ratio" in launch.roofline and "ratio" in launch.buffers
