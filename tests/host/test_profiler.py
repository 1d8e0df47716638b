import csv
import json

import numpy as np
import pytest
import torch
from harness import in_section, on_tiles

import hwmodel
from hwmodel import pl


@pytest.fixture
def profiler():
    with hwmodel.simulate():
        from torch_npu import profiler

        yield profiler


def add(elements):
    return on_tiles(lambda x: pl.add(x, x, x), np.ones(elements, np.float32))


def tables(folder):
    paths = sorted(folder.glob("*_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv"))
    return [list(csv.DictReader(path.read_text().splitlines())) for path in paths]


@pytest.mark.parametrize(
    ("options", "rounds"),
    [
        ({"wait": 1, "warmup": 1, "active": 2, "repeat": 2, "skip_first": 1}, [[3, 4], [7, 8]]),
        ({"wait": 0, "active": 4}, [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]),
        ({"wait": 4, "active": 1, "skip_first": 2, "skip_first_wait": 1}, [[2], [7]]),
        (None, [list(range(10))]),
    ],
)
def test_each_round_of_a_schedule_gets_a_table_of_its_launches(profiler, tmp_path, options, rounds):
    launches, schedule = [], options and profiler.schedule(**options)
    with profiler.profile(schedule=schedule, on_trace_ready=profiler.tensorboard_trace_handler(tmp_path)) as profile:
        for step in range(10):
            launches.append(add(512 * (step + 1)))
            profile.step()
    add(64)
    assert [[int(row["Step Id"]) for row in table] for table in tables(tmp_path)] == rounds
    for row in (row for table in tables(tmp_path) for row in table):
        assert float(row["Duration(us)"]) == pytest.approx(launches[int(row["Step Id"])].time_us, abs=1e-3)


def test_columns_and_trace_agree_with_the_launches(profiler, tmp_path):
    profile = profiler.profile(on_trace_ready=profiler.tensorboard_trace_handler(tmp_path))
    profile.start()
    with hwmodel.simulate():
        vector = add(4096)
    cube = in_section("cube", pl.system.bar_all, blocks=8)
    profile.stop()
    ((first, second),) = tables(tmp_path)
    assert (first["Name"], first["Accelerator Core"], first["Block Dim"]) == (vector.kernel, "AI_VECTOR_CORE", "1")
    pipes = vector.utilization.set_index("pipe")
    for pipe, column in {"VECTOR": "aiv_vec_ratio", "MTE2": "aiv_mte2_ratio", "MTE3": "aiv_mte3_ratio"}.items():
        assert float(first[column]) == pytest.approx(pipes.ratio[pipe], abs=1e-3)
    assert (first["aiv_total_cycles"], first["aicore_time(us)"]) == (str(pipes.core_cycles["SCALAR"]), "0.0")
    core_cycles = cube.utilization.core_cycles[0]
    assert float(second["cube_utilization(%)"]) == pytest.approx(100 * 8 / 32 * core_cycles / cube.cycles, abs=1e-3)

    profile.export_chrome_trace(tmp_path / "again.json")
    (path,) = tmp_path.rglob("trace_view.json")
    assert path.read_text() == (tmp_path / "again.json").read_text()
    one, two = (event for event in json.loads(path.read_text()) if event["ph"] == "X")
    assert two["ts"] - one["ts"] == pytest.approx(vector.time_us, abs=2e-3)


def test_what_is_not_modelled_is_named(profiler):
    with pytest.warns(UserWarning, match="missing from the profile: profile_memory$"):
        profiler.profile(profile_memory=True, with_stack=False)
    with pytest.warns(UserWarning, match="AiCMetrics.Memory, l2_cache"):
        profiler._ExperimentalConfig(aic_metrics=profiler.AiCMetrics.Memory, l2_cache=True)
    for message, call in {
        "ExportType.Db": lambda: profiler._ExperimentalConfig(export_type=profiler.ExportType.Db),
        "analyse_flag": lambda: profiler.tensorboard_trace_handler(analyse_flag=False),
        "active must be an integer of at least 1": lambda: profiler.schedule(wait=0, active=0),
        "key_averages": lambda: profiler.profile().key_averages(),
        "without ProfilerActivity.NPU": lambda: profiler.profile(activities=[profiler.ProfilerActivity.CPU]),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


def test_events_time_the_launches_between_them(profiler):
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    add(64)
    start.record()
    with pytest.raises(RuntimeError, match="recorded"):
        start.elapsed_time(end)
    with hwmodel.simulate():
        total_us = add(64).time_us + add(4096).time_us
    torch.npu.current_stream().record_event(end)
    assert start.elapsed_time(end) == pytest.approx(total_us / 1000)
    with pytest.raises(RuntimeError, match="enable_timing"):
        start.elapsed_time(torch.npu.Event())
