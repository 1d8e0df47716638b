"""What a vector function does under a mask or an index that depends on data is judged in every call."""

from unittest.mock import patch

import pytest
from twins import findings, launch, program

from hwmodel.check.vector import calls as vector_calls
from hwmodel.check.vector import flow as vector_flow

CALLS = """
    @pl.vector_function
    def work(keys, wide, narrow):
        every, one = vf.create_mask(dtype=pl.DT_FP32), vf.full(1.0, dtype=pl.DT_FP32)
        some = vf.lt(vf.load_align(keys, 0), 64.0 + 16.0, every)
        {}
    ---
    keys, wide, narrow = locked(0, 0), locked(256, 1, (2, 64)), locked(1024, 2, (1, 16))
    pl.expands(locked(0, 0, (8, 64)), 1.0)
    for row in {}:
        pl.load(keys, x, [row, 0])
        work(keys, wide, narrow)
"""
# The mask has all lanes for row 0, the first 16 for row 1, and none after that.
FAULTS = {
    "a store past its tile": ("out-of-bounds", "vf.store_align(narrow, one, some)"),
    "a load past its tile, stored under the mask": (
        "out-of-bounds",
        "vf.store_align(wide, vf.load_align(narrow, 0), some)",
    ),
    "a load past its tile, selected by the mask": (
        "out-of-bounds",
        "vf.store_align(wide, vf.select(vf.load_align(narrow, 0), one, some), every)",
    ),
    "a load past its tile, summed under the mask": (
        "out-of-bounds",
        "vf.store_align(wide, vf.reduce_sum(vf.load_align(narrow, 0), some), every)",
    ),
    "two stores": ("race", "vf.store_align(wide, one, some); vf.store_align(wide + 16, one, every)"),
    "a masked store and a load": (
        "race",
        "vf.store_align(wide, one, some); vf.store_align(narrow, vf.load_align(wide, 16), vf.update_mask(8))",
    ),
    "a store and a load whose lanes the mask picks": (
        "race",
        "vf.store_align(wide + 16, one, every); vf.store_align(keys, vf.load_align(wide, 0), some)",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("rows", [(1, 2), (0, 1, 2), (1, 2, 0), (1, 0, 1, 0)])
def test_only_the_calls_at_fault_are_reported(name, rows):
    kind, body = FAULTS[name]
    found = findings(CALLS.format(body, rows))
    assert [(finding.kind, finding.count) for finding in found] == [(kind, rows.count(0))] * (0 in rows)


@pytest.mark.parametrize("name", FAULTS)
def test_a_timing_only_launch_says_that_it_cannot_tell(name):
    run = launch(program(CALLS.format(FAULTS[name][1], (0, 1))), timing_only=True)
    assert run.findings == [] and "under a mask or an index that depends on data" in " ".join(run.summary().split())


def test_a_function_is_searched_once_if_data_steers_nothing_in_doubt():
    body = "vf.store_align(wide, vf.load_align(narrow, 0), vf.update_mask(16)); vf.store_align(wide + 64, one, some)"
    effects = vector_flow.Effects
    with (
        patch.object(effects, "reach_memory", autospec=True, side_effect=effects.reach_memory) as followed,
        patch.object(vector_calls, "suspects", wraps=vector_calls.suspects) as scanned,
    ):
        assert findings(CALLS.format(body, (0, 1, 2, 3))) == []
    assert (followed.call_count, scanned.call_count) == (1, 0)


def test_lanes_that_steer_themselves_are_followed_once_and_reported_in_every_call():
    body = "a = vf.load_align(narrow, 0); vf.store_align(wide, vf.select(a, one, vf.gt(a, one, every)), every)"
    effects = vector_flow.Effects
    with patch.object(effects, "reach_memory", autospec=True, side_effect=effects.reach_memory) as followed:
        found = findings(CALLS.format(body, (0, 1, 2, 3)))
    assert ([(finding.kind, finding.count) for finding in found], followed.call_count) == ([("out-of-bounds", 4)], 1)


def test_the_smallest_of_lanes_past_a_tile_counts_whatever_they_hold_now():
    body = "vf.store_align(wide, vf.reduce_min(vf.load_align(narrow, 0), every), every)"
    text = CALLS.format(body, (0,)).replace("    for row", "    pl.expands(narrow, -5.0)\n    for row")
    assert [finding.kind for finding in findings(text)] == ["out-of-bounds"]
