"""Device memory that nothing wrote is poison, and is followed like on-chip memory."""

import numpy as np
import pytest
import torch
from harness import source_of

import hwmodel
from hwmodel import pl

Rows = pl.Tensor[[pl.DYNAMIC, 16], pl.DT_INT32]
ROW = pl.TileType([1, 16], pl.DT_INT32)


@pytest.fixture(autouse=True)
def device():
    with hwmodel.simulate():
        yield


@pl.jit
def copy(x: Rows, y: Rows):
    with pl.section_vector():
        tiles = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0, 1])
        for row in pl.range(0, x.shape[0]):
            tile = tiles.next()
            pl.load(tile, x, [row, 0])
            pl.store(y, tile, [row, 0])


def empty(rows=4):
    return torch.empty(rows, 16, dtype=torch.int32, device="npu")


def ones(rows=4):
    return torch.ones(rows, 16, dtype=torch.int32, device="npu")


def unwritten_rows(x):
    return sum(finding.count for finding in copy(x, empty(len(x))).findings if finding.kind == "uninitialized")


@pytest.mark.parametrize(
    "allocate",
    [
        empty,
        lambda: torch.empty_like(ones()),
        lambda: ones().new_empty(4, 16),
        lambda: torch.empty_strided((4, 16), (16, 1), dtype=torch.int32, device="npu"),
        lambda: torch.empty(4, 16, dtype=torch.int32).npu(),
        lambda: torch.empty(4, 16, dtype=torch.int32),
        lambda: empty().clone(),
        lambda: empty().view(16, 4).t().contiguous(),
        lambda: empty().unsqueeze_(0).squeeze_(0).detach_(),
    ],
)
def test_every_empty_tensor_is_poison_and_reported(allocate):
    y = ones()
    (finding,) = copy(allocate(), y).findings
    assert (y == -1).all()
    assert (finding.kind, finding.count) == ("uninitialized", 4)
    assert "reads bytes 0 to 64 of tensor x, which nothing has written" in finding.message
    assert [source_of(line) for line in finding.lines] == ["pl.store(y, tile, [row, 0])", "pl.load(tile, x, [row, 0])"]


@pytest.mark.parametrize(
    ("write", "rows_left"),
    [
        (lambda x: x.fill_(-1), 0),  # the bits of poison
        (lambda x: x[1:].fill_(-1), 1),
        (lambda x: x[:, :8].zero_(), 4),
        (lambda x: x.__setitem__(2, -1), 3),
        (lambda x: x.__setitem__(torch.tensor([0, 3]), -1), 2),
        (lambda x: x.copy_(-ones()), 0),
        (lambda x: torch.neg(ones(2), out=x[:2]), 2),
        (lambda x: x.view(torch.uint8)[0].fill_(255), 3),
        (lambda x: x.untyped_storage().fill_(0), 0),
        (lambda x: copy(-ones(3), x), 1),
        (lambda x: x.sum(), 4),
        (lambda x: x.view(torch.float32).index_copy_(0, torch.tensor([2]), torch.ones(1, 16)), 3),
        (lambda x: x.masked_fill_(ones().bool(), -1), 0),
    ],
)
def test_what_the_host_or_a_kernel_wrote_is_defined(write, rows_left):
    x = empty()
    write(x)
    assert unwritten_rows(x) == rows_left


def test_a_copy_is_as_written_as_its_source():
    x = empty()
    x[1:3] = -1
    copies = x.clone(), x[1:].clone(), x[1:3].clone(), x[::2].contiguous()
    assert list(map(unwritten_rows, copies)) == [2, 1, 0, 1]
    assert unwritten_rows(x.clone().fill_(-1)) == 0 and unwritten_rows(x) == 2


def test_a_copy_in_a_graph_is_written_by_the_replay():
    x, middle, graph = -ones(), empty(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        copy(x, middle)
        y = middle.clone()
    graph.replay()
    assert unwritten_rows(y) == 0


@pytest.mark.parametrize("options", [{"check": False}, {"timing_only": True}])
def test_a_launch_that_is_not_followed_raises_no_alarm_later(options):
    x = empty()
    with hwmodel.simulate(**options):
        copy(-ones(), x)
    assert unwritten_rows(x) == 0


def test_unwritten_bytes_that_are_loaded_but_never_stored_are_no_fault():
    @pl.jit
    def left_half(x: Rows, y: Rows):
        with pl.section_vector():
            tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            pl.load(tile, x, [0, 0])
            pl.store(y, tile[:, 0:8], [0, 0])

    x = empty()
    x[:, :8] = 5
    assert left_half(x, empty()).findings == []


def test_an_atomic_add_to_unwritten_memory_and_a_branch_on_it_are_reported():
    @pl.jit
    def accumulate(x: Rows, y: Rows):
        with pl.section_vector():
            tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            pl.load(tile, x, [0, 0])
            if y[1, 0] < 0:
                pl.store(y, tile, [0, 0], atomic=pl.AtomicType.AtomicAdd)

    findings = accumulate(ones(), empty()).findings
    assert [each.kind for each in findings] == ["uninitialized"] * 2
    assert "decides a branch" in findings[0].message and "writes undefined data to tensor y" in findings[1].message


def test_numpy_arrays_count_as_written_and_empty_tensors_stay_ordinary():
    assert unwritten_rows(np.full((4, 16), -1, np.int32)) == 0
    assert torch.empty(3).resize_(100).fill_(2).sum() == 200
    assert torch.empty(3, device="meta").shape == (3,)
    assert torch.nn.Linear(4, 4).weight.isfinite().all()
