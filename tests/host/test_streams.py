"""Streams, the limits on their cores, and graphs."""

import warnings

import numpy as np
import pytest
import torch

import hwmodel
from hwmodel import pl
from hwmodel.base.findings import Fault


@pytest.fixture(autouse=True)
def run():
    with hwmodel.simulate() as run:
        yield run


@pl.jit
def on_vectors(count: pl.Tensor[[1], pl.DT_INT32]):
    with pl.section_vector():
        if pl.get_block_idx() == 0:
            count[0] = pl.get_block_num()


@pl.jit
def on_cubes(count: pl.Tensor[[1], pl.DT_INT32]):
    with pl.section_cube():
        if pl.get_block_idx() == 0:
            count[0] = pl.get_block_num()


@pl.jit
def on_both(count: pl.Tensor[[1], pl.DT_INT32]):
    with pl.section_cube():
        if pl.get_block_idx() == 0:
            count[0] = pl.get_block_num()
    with pl.section_vector():
        pl.system.bar_all()


@pl.jit
def add(x: pl.Tensor[[16, 16], pl.DT_FP32], y: pl.Tensor[[16, 16], pl.DT_FP32], amount: pl.DT_FP32):
    kind = pl.TileType(shape=[16, 16], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)
    group = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0])
    with pl.section_vector():
        tile = group.current()
        pl.load(tile, x, [0, 0])
        pl.add(tile, tile, amount)
        pl.store(y, tile, [0, 0])


def blocks_of(kernel, asked=12, stream=None):
    count = np.zeros(1, np.int32)
    kernel[stream, asked](count)
    return count[0]


def matrix(value=0.0):
    return torch.full((16, 16), value, device="npu")


@pytest.mark.parametrize(
    ("cube", "vector", "blocks"), [(3, 10, [10, 3, 3]), (8, 5, [5, 8, 2]), (2, -1, [12, 2, 2]), (20, 40, [12, 12, 12])]
)
def test_a_limit_caps_the_blocks_of_each_kind_of_kernel(cube, vector, blocks):
    with torch.npu.npugraph_ex.scope.limit_core_num(cube, vector):
        assert [blocks_of(kernel) for kernel in (on_vectors, on_cubes, on_both)] == blocks
    assert blocks_of(on_both) == 12


def test_a_streams_limit_overrides_the_devices_until_it_is_reset():
    stream = torch.npu.Stream()
    torch.npu.set_device_limit(0, cube_num=4, vector_num=6)
    torch.npu.set_stream_limit(stream, vector_num=9)
    assert torch.npu.get_stream_limit(stream) == {"cube_core_num": 4, "vector_core_num": 9}
    assert torch.npu.get_device_limit(0) == {"cube_core_num": 4, "vector_core_num": 6}
    assert (blocks_of(on_vectors), blocks_of(on_vectors, stream=stream)) == (6, 9)
    with torch.npu.stream(stream):
        assert blocks_of(on_vectors) == 9
        torch.npu.reset_stream_limit(stream)
        assert blocks_of(on_vectors) == 6
    with pytest.raises(RuntimeError, match="only once"):
        torch.npu.set_device_limit(0, 2)


def test_limits_end_with_the_program_that_set_them():
    with hwmodel.simulate():
        torch.npu.set_device_limit(0, cube_num=2)
        torch.npu.set_stream_limit(torch.npu.current_stream(), vector_num=2)
    assert (blocks_of(on_vectors), blocks_of(on_cubes)) == (12, 12)


def test_limits_that_cannot_be_met_are_refused():
    from torch.npu.npugraph_ex.scope import limit_core_num

    for count in (0, 1000, 2.0):
        with pytest.raises(ValueError, match="limit on vector cores"):
            torch.npu.set_stream_limit(torch.npu.current_stream(), 2, count)
    assert blocks_of(on_cubes) == 12
    with limit_core_num(1, 1), pytest.raises(hwmodel.KernelError, match="needs 2 vector cores"):
        blocks_of(on_both)


def test_a_capture_runs_nothing_and_a_replay_reads_the_present_contents(run):
    x, y, graph = matrix(1.0), matrix(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        assert torch.npu.is_current_stream_capturing()
        captured = add(x, y, 2.0)
        add(y, y, 10.0)
    assert not run.launches and not y.any() and not torch.npu.is_current_stream_capturing()
    with pytest.raises(AttributeError, match="has not run"):
        _ = captured.cycles
    for value in (5.0, -3.0):
        x.fill_(value)
        assert graph.replay() == run.launches[-2:]
        assert (y == value + 12).all()


def test_a_captured_launch_keeps_its_cores():
    count, graph = torch.zeros(1, dtype=torch.int32, device="npu"), torch.npu.NPUGraph()
    with torch.npu.graph(graph), torch.npu.npugraph_ex.scope.limit_core_num(2, 5):
        on_vectors[None, 12](count)
    with torch.npu.npugraph_ex.scope.limit_core_num(1, 2):
        graph.replay()
    assert count.item() == 5


def model(x, total):
    y = torch.empty_like(x)
    add(torch.relu(x * 2 - 1).t().contiguous(), y, 1.0)
    y[0] = 7
    largest, where = y.max(dim=1)
    total += torch.softmax(y, 1).sum() + torch.arange(16, device="npu").to("npu", torch.float32).mean()
    z = torch.zeros(16, 16, device=x.device)
    z[:, 1:3].add_(torch.cat([largest[:, None], where.unsqueeze_(1)], 1), alpha=2)
    torch.mul(z, torch.tensor(3.0), out=z)
    add(z, z, float(z.shape[0]))
    return z @ y


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_torchs_own_operations_are_replayed_with_the_launches(mode):
    x, total, expected_total = matrix(), torch.zeros((), device="npu"), torch.zeros((), device="npu")
    graph = torch.npu.NPUGraph()
    with mode(), torch.npu.graph(graph):
        result = model(x, total)
    assert total == 0 and result.isnan().all()
    for seed in range(2):
        x.copy_(torch.randn(16, 16, generator=torch.Generator().manual_seed(seed)))
        assert [launch.findings for launch in graph.replay()] == [[], []]
        assert result.is_npu and torch.equal(result, model(x, expected_total)) and total == expected_total


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("item", lambda x: x.sum().item()),
        ("tolist", lambda x: x.tolist()),
        ("nonzero", lambda x: x.nonzero()),
        ("__bool__", lambda x: bool(x[0, 0])),
        ("cpu", lambda x: x.cpu()),
        ("to", lambda x: torch.ones(2).npu()),
        ("tensor", lambda x: torch.tensor([1], device="npu")),
        ("copy_", lambda x: x.copy_(torch.ones(16, 16))),
        ("copy_", lambda x: torch.tensor(0.0).copy_(x[0, 0])),
    ],
)
def test_what_needs_the_host_is_refused_in_a_capture(name, operation):
    x, graph = matrix(), torch.npu.NPUGraph()
    with pytest.raises(Fault, match=rf"\b{name}\b.*graph"), torch.npu.graph(graph):
        operation(x)
    assert not x.any() and not torch.npu.is_current_stream_capturing()
    with pytest.raises(RuntimeError, match="needs a capture"):
        graph.replay()


def test_a_stream_joins_a_capture_by_waiting_for_it():
    x, y, graph, side = matrix(), matrix(), torch.npu.NPUGraph(), torch.npu.Stream()
    with torch.npu.graph(graph):
        add[side, 1](x, x, 1.0)
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            add(y, y, 1.0)
        torch.npu.current_stream().wait_stream(side)
    assert (x[0, 0], y[0, 0]) == (1, 0)
    graph.replay()
    with torch.npu.stream(side):
        add(y, y, 1.0)
    assert (x[0, 0], y[0, 0]) == (1, 2)


def test_a_replay_shows_fractals_to_the_kernel_after_torch_has_looked():
    import torch_npu

    x = torch_npu.npu_format_cast(torch.arange(256.0, device="npu").reshape(16, 16), 29)
    eager, replayed, graph = matrix(), matrix(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        add(x, replayed, 0.0)
    x += 1
    graph.replay()
    add(x, eager, 0.0)
    assert torch.equal(replayed, eager) and not torch.equal(eager, x)


def test_misuse_of_a_graph_is_refused():
    graph = torch.npu.NPUGraph()
    with pytest.raises(RuntimeError, match="default stream"):
        graph.capture_begin()
    with torch.npu.graph(graph), pytest.raises(RuntimeError, match="cannot wait"):
        torch.npu.synchronize()
    with pytest.raises(RuntimeError, match="already holds"), torch.npu.graph(graph):
        pass
    assert graph.replay() == []
    with pytest.raises(AttributeError, match="NPUGraph.update is not modelled"):
        graph.update([])


def test_events_in_a_graph_time_each_replay():
    x, graph = matrix(), torch.npu.NPUGraph()
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    with torch.npu.graph(graph):
        add(x, x, 1.0)
        start.record()
        add(x, x, 1.0)
        end.record()
    _, timed = graph.replay()
    assert start.elapsed_time(end) * 1000 == pytest.approx(timed.time_us)


@pytest.mark.parametrize(
    ("forks", "joins", "warning"), [(True, True, ""), (False, True, "overlap"), (True, False, "does not wait")]
)
def test_a_time_across_streams_says_when_the_chip_would_give_another(forks, joins, warning):
    x, main, side = matrix(), torch.npu.current_stream(), torch.npu.Stream()
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    start.record()
    add(x, x, 1.0)
    if forks:
        side.wait_stream(main)
    with torch.npu.stream(side):
        add(x, x, 1.0)
    if joins:
        main.wait_stream(side)
    end.record()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        start.elapsed_time(end)
    assert [warning in str(each.message) for each in caught] == [True] * bool(warning)


def test_so_does_a_time_without_launches():
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    start.record()
    matrix().exp()
    end.record()
    with pytest.warns(UserWarning, match="no launch lies between"):
        assert start.elapsed_time(end) == 0


@pytest.mark.parametrize("waits", [False, True])
def test_a_launch_that_could_overlap_another_says_that_the_two_were_not_compared(waits):
    x, side = matrix(), torch.npu.Stream()
    add(x, x, 1.0)
    if waits:
        side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert ("could overlap" in add(x, x, 1.0).summary()) != waits
