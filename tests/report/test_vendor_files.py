import csv
import json
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from handmade import CHIP, CUBE0, VEC0, VEC1, random_record, record, row, small_add

from hwmodel import KernelError, Launch, load, pl, simulate
from hwmodel.report.files import chrome
from hwmodel.report.files.pipe_csv import write_pipe_csv
from hwmodel.trace.usage import pipe_usage

# metric_csv_header.h of Ascend/msopprof
VENDOR_HEADER = (
    "block_id,sub_block_id,aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,aic_scalar_time(us),"
    "aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,aic_mte1_active_bw(GB/s),aic_mte2_time(us),aic_mte2_ratio,"
    "aic_mte2_active_bw(GB/s),aic_mte3_time(us),aic_mte3_ratio,aic_mte3_active_bw(GB/s),aic_fixpipe_time(us),"
    "aic_fixpipe_ratio,aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aiv_time(us),aiv_total_cycles,"
    "aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,"
    "aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate"
)


@pytest.fixture
def trace_of(tmp_path):
    def trace_of(launch):
        chrome.write_chrome_trace(launch._record, tmp_path / "trace.json")
        return json.loads((tmp_path / "trace.json").read_text())

    return trace_of


def nanoseconds(microseconds):
    return round(microseconds * 1000)


def slices(trace, nested=False):
    """(start, end, name) by track, read as a viewer does: in file order, with times rounded to nanoseconds."""
    tracks, begun = defaultdict(list), {}
    for event in (event for event in trace["traceEvents"] if nested or event["name"] != "RELEASED"):
        track, time = (event["pid"], event.get("tid")), nanoseconds(event.get("ts", 0))
        if event["ph"] == "X":
            tracks[track].append((time, time + nanoseconds(event["dur"]), event["name"]))
        elif event["ph"] == "B":
            assert begun.setdefault(track, time) == time
        elif event["ph"] == "E":
            tracks[track].append((begun.pop(track), time, event["name"]))
    assert not begun
    return tracks


def arrows(trace):
    """The track and the name of the slice at each end of each flow."""
    tracks, ends = slices(trace), defaultdict(list)
    for event in trace["traceEvents"]:
        if event["name"] == "flow":
            ends[event["id"]].append(event)
    for tail, head in ends.values():
        assert (tail["ph"], head["ph"], tail["cat"]) == ("s", "t", head["cat"]) and tail["ts"] <= head["ts"]
        inside = [
            name
            for end in (tail, head)
            for start, stop, name in tracks[end["pid"], end["tid"]]
            if start <= nanoseconds(end["ts"]) < stop
        ]
        yield tail["cat"], *inside


@pytest.mark.parametrize("seed", range(5))
def test_no_arrow_ends_in_a_slice_that_begins_before_the_one_it_leaves(trace_of, seed):
    """Perfetto would draw it backwards. Each end binds to the innermost slice."""
    trace = trace_of(Launch(random_record(seed)) if seed else small_add())
    tracks, begins = slices(trace, nested=True), defaultdict(list)
    for end in (event for event in trace["traceEvents"] if event["name"] == "flow"):
        track = tracks[end["pid"], end["tid"]]
        begins[end["id"]].append(max(start for start, stop, _ in track if start <= nanoseconds(end["ts"]) < stop))
    assert begins and all(tail <= head for tail, head in begins.values())


def test_insight_finds_the_profiling_type_before_the_first_bracket(trace_of, tmp_path):
    trace = trace_of(small_add(kernel="add[0]"))
    assert list(trace.items())[:3] == [("displayTimeUnit", "ns"), ("profilingType", "op"), ("schemaVersion", 2)]
    assert '"profilingType"' in (tmp_path / "trace.json").read_text().partition("[")[0]


def test_slices_and_arrows_of_a_small_kernel(trace_of):
    trace = trace_of(small_add())
    assert {tid: found for (_, tid), found in slices(trace).items()} == {
        "SCALAR": [(0, 20, "issue")],
        "MTE2": [(10, 510, "load")],
        "MTE2 #2": [(50, 610, "load")],
        "MTE2 sync": [(610, 611, "SET_FLAG")],
        "VECTOR": [(610, 700, "add")],
        "VECTOR sync": [(16, 611, "WAIT_FLAG")],
        "MTE3": [(700, 1000, "store")],
        "MTE3 sync": [(20, 700, "WAIT")],
    }
    assert list(arrows(trace)) == [("MTE2ToVECTOR", "SET_FLAG", "WAIT_FLAG"), ("VECTORToMTE3", "add", "store")]


@pytest.mark.parametrize("seed", range(20))
def test_slices_of_a_track_never_overlap_and_every_wait_has_its_arrow(trace_of, seed):
    launch = Launch(replace(random_record(seed), chip=replace(CHIP, clock_mhz=1650.0)))
    trace, ops = trace_of(launch), list(launch.events["op"])
    tracks = slices(trace).values()
    assert all(start < end for track in tracks for start, end, _ in track)
    assert all(earlier[1] <= later[0] for track in tracks for earlier, later in pairwise(track))
    assert sum(name == "load" for track in tracks for *_, name in track) == ops.count("load")
    assert [arrow[1:] for arrow in arrows(trace)] == [("SET_FLAG", "WAIT_FLAG")] * ops.count("wait_flag")


@pl.jit(auto_mutex=True)
def copy_rows(x: pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP32]):
    """It waits for one flag per row of y, and sets one per row of x."""
    row_type = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)
    tiles = pl.make_tile_group(type=row_type, addrs=0, mutex_ids=[0, 1])
    with pl.section_vector():
        for i in pl.range(y.shape[0]):
            tile = tiles.next()
            if i < x.shape[0]:
                pl.load(tile, x, [i, 0])
                pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE3, event_id=i % 2)
            pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE3, event_id=i % 2)
            pl.store(y, tile, [i, 0])


def test_a_real_kernel_with_flags_mutexes_and_full_queues(trace_of):
    launch = copy_rows(np.ones((200, 64), np.float32), np.zeros((200, 64), np.float32))
    trace = trace_of(launch)
    assert launch.events["waited_for"].str.startswith("queue").any()
    assert all(earlier[1] <= later[0] for track in slices(trace).values() for earlier, later in pairwise(track))
    found = list(arrows(trace))
    assert found.count(("MTE2ToMTE3", "SET_FLAG", "WAIT_FLAG")) == 200
    assert set(found) == {("MTE2ToMTE3", "SET_FLAG", "WAIT_FLAG"), ("MTE3ToMTE2", "store", "load")}


def test_a_deadlocked_kernel_is_saved_up_to_its_error(tmp_path):
    with simulate() as run, pytest.raises(KernelError):
        copy_rows(np.ones((3, 64), np.float32), np.zeros((4, 64), np.float32))
    run.launches[-1].save(tmp_path)
    assert "FAILED" in load(tmp_path).summary() and "[deadlock]" in load(tmp_path).summary()
    assert [arrow[1] for arrow in arrows(json.loads((tmp_path / "trace.json").read_text()))].count("SET_FLAG") == 3


def test_cores_and_tracks_are_in_the_vendors_order(trace_of):
    rows = [row(pipe, "op", 0, 9, core="core1.cubecore0") for pipe in ("MTE2", "FIXP", "CUBE", "MTE1", "SCALAR")]
    events = trace_of(Launch(record([*rows, row("MTE3", "op", 0, 9, core="core1.veccore1")])))["traceEvents"]
    cores = {e["pid"]: e["args"]["sort_index"] for e in events if e["name"] == "process_sort_index"}
    tracks = sorted((e["args"]["sort_index"], e["tid"]) for e in events if e["name"] == "thread_sort_index")
    assert cores == {"core1.cubecore0": 4, "core1.veccore1": 6}
    assert [name for _, name in tracks] == ["SCALAR", "MTE1", "CUBE", "FIXP", "MTE2", "MTE3"]


def test_throughput_adds_up_to_the_bytes_moved(trace_of):
    samples = defaultdict(list)
    for event in trace_of(small_add())["traceEvents"]:
        if event["ph"] == "C":
            samples[event["name"]].append((event["ts"] / 1e6, event["args"]["throughput(MB/s)"] * 2**20))
    moved = {name: sum((b - a) * rate for (a, rate), (b, _) in pairwise(found)) for name, found in samples.items()}
    assert moved == pytest.approx({"GM_TO_UB": 8192, "GM_TO_TOTAL": 8192, "UB_TO_GM": 4096, "TOTAL_TO_GM": 4096}, 1e-3)


def test_users_text_survives(trace_of):
    line = 'C:\\核\\"a".py:3'
    (event,) = (e for e in trace_of(Launch(record([row("VECTOR", '"', 0, 9, line=line)])))["traceEvents"] if "dur" in e)
    assert (event["name"], event["args"]["code"]) == ('"', line)


def test_a_trace_too_long_for_viewers_is_cut_and_says_so(trace_of, monkeypatch):
    monkeypatch.setattr(chrome, "MAX_EVENTS", 5)
    trace = trace_of(small_add())
    assert trace["otherData"]["events_left_out"] == 2
    assert list(arrows(trace)) == [("MTE2ToVECTOR", "SET_FLAG", "WAIT_FLAG")]


def test_pipe_utilization_csv(tmp_path):
    rows = [row("MTE2", "load", 0, 500, bytes=2**20, core=VEC1), row("FIXP", "store", 0, 100, core=CUBE0)]
    usage = pipe_usage(record(rows, [(VEC1, 0, 0, 2000), (VEC0, 0, 0, 0), (CUBE0, 0, 0, 400)]))
    write_pipe_csv(usage, 1000.0, tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text().splitlines()
    cube, idle, vector = csv.DictReader(lines)
    assert lines[0] == VENDOR_HEADER
    assert [core["sub_block_id"] for core in (cube, idle, vector)] == ["cube0", "vector0", "vector1"]
    assert (cube["aic_total_cycles"], cube["aic_fixpipe_ratio"], cube["aiv_time(us)"]) == ("400", "0.250000", "NA")
    assert (vector["aiv_time(us)"], vector["aiv_mte2_time(us)"], vector["aic_mte2_ratio"]) == (
        "2.000000",
        "0.500000",
        "NA",
    )
    assert float(vector["aiv_mte2_active_bw(GB/s)"]) == 1953.125  # 2^-10 GB in half a microsecond
    assert float(idle["aiv_vec_ratio"]) == 0
