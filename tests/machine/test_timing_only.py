"""A timing-only program is never steered by a value that it did not compute."""

import numpy as np
import pytest
from harness import refused

import hwmodel
from hwmodel import pl

Counts = pl.Tensor[[2, 8], pl.DT_INT32]


@pl.jit
def route(counts: Counts):
    with pl.section_vector():
        tile = pl.make_tile_group(type=pl.TileType([1, 8], pl.DT_INT32), addrs=0, mutex_ids=[0]).current()
        pl.expands(tile, 512)
        pl.store(counts, tile, [0, 0])


@pl.jit
def expert(counts: Counts, row: pl.DT_INT32, column: pl.DT_INT32):
    with pl.section_vector():
        for _ in pl.range(0, counts[row, column]):
            pl.system.bar_all()


@pytest.fixture
def counts():
    with hwmodel.simulate(timing_only=True):
        route(counts := np.zeros((2, 8), np.int32))
        yield counts


def test_reading_what_an_earlier_launch_skipped_is_an_error(counts):
    with refused("invalid-argument", "run with values", at="counts[row, column]"):
        expert(counts, 0, 0)
    with hwmodel.simulate(), refused("invalid-argument", "run with values", at="counts[row, column]"):
        expert(counts, 0, 0)


def test_what_no_launch_wrote_and_what_the_host_wrote_since_can_be_read(counts):
    counts[0, 0] = 256
    assert expert(counts, 0, 0).cycles > expert(counts, 1, 0).cycles
    with refused("invalid-argument", "run with values", at="counts[row, column]"):
        expert(counts, 0, 1)
    route(counts)
    with refused("invalid-argument", "run with values", at="counts[row, column]"):
        expert(counts, 0, 0)


def test_another_program_starts_afresh():
    counts = np.zeros((2, 8), np.int32)
    for _ in range(2):
        with hwmodel.simulate(timing_only=True):
            assert expert(counts, 0, 0).findings == []
            route(counts)
