import random

import numpy as np
import oracle
import pytest
from twins import findings

from hwmodel.check import history
from hwmodel.check.accesses import GmAccesses, OnChipAccesses, Use
from hwmodel.check.shapes import Shapes
from hwmodel.isa.memory import Extent

LOWEST = -500  # a copy may start before its tensor


def random_spans(rng):
    pitch, first = rng.choice([16, 48, 96, 400]), rng.randrange(3)
    rows = sorted(rng.sample(range(6), rng.randint(1, 3)))
    return np.array(rows)[:, None] * pitch + [first, first + rng.randint(1, 14)]


@pytest.mark.parametrize("kind", [GmAccesses, OnChipAccesses])
def test_conflicts_are_exactly_the_latest_accesses_that_share_a_byte(kind, monkeypatch):
    monkeypatch.setattr(history, "_MOST_IN_A_CHUNK", 4)
    compared = 0
    for seed in range(30):
        rng, accesses, latest = random.Random(seed), kind(Shapes()), {}
        patterns = [random_spans(rng) for _ in range(rng.randint(1, 4))]
        places = [(rng.randrange(LOWEST, 1000), rng.choice(patterns)) for _ in range(rng.choice([10, 200]))]
        for row in range(200):
            (address, spans), agent, line = rng.choice(places), rng.randrange(3), rng.choice("abc")
            use = Use.READ if row < seed else rng.choice(list(Use))
            mine = oracle.bits((address - LOWEST + spans).tolist())
            expected = [
                (other_use, theirs, other_agent, *when)
                for (other_use, theirs, other_agent), when in latest.items()
                if mine & theirs and (use is Use.WRITE or use is not other_use)
            ]
            first_row = latest.get((use, mine, agent), (row,))[0]
            latest[use, mine, agent] = first_row, row, line

            access = accesses.of(Extent(None, address, spans), use, agent, row, line)
            found = [
                (each.use, oracle.bits((each.spans - LOWEST).tolist()), each.agent, each.first_row, each.row, each.line)
                for each in (access.conflicts if access else ())
                if each.row != row
            ]
            assert sorted(found) == sorted(expected), f"seed {seed}, row {row}"
            if access:
                assert access.first_row == first_row
                access.row, access.line = row, line
            compared += len(found)
    assert compared > 10_000


def test_a_race_is_found_after_more_shapes_than_are_remembered():
    text = """
        data = locked(0, 0, (32, 128))
        for shape in pl.range(300):
            pl.expands(data[0 : 2 + shape // 15, 0 : 8 + shape % 15], 1.0)
        pl.expands(data[0:2, 0:8], 2.0)
        pl.load(tile(0, (1, 8)), x, [0, 0])
    """
    found = findings(text)
    assert {finding.kind for finding in found} == {"race"} and len(found) == 2
