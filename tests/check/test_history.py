"""What is remembered of earlier accesses, against a list of them all."""

import random

import numpy as np
import oracle
import pytest

from hwmodel.base.dtypes import UINT8
from hwmodel.check import accesses, history, ledger
from hwmodel.check.accesses import GmAccesses, OnChipAccesses, Use
from hwmodel.check.ledger import Ledger
from hwmodel.check.shapes import Shapes
from hwmodel.isa.memory import Buffer, Extent, Region, Space
from hwmodel.isa.patterns import strided

LOWEST = -500  # a copy may start before its tensor
TENSOR = Buffer(Space.GM, np.empty(0, np.uint8), "x")


def random_spans(rng):
    pitch, first = rng.choice([16, 48, 96, 400]), rng.randrange(3)
    rows = sorted(rng.sample(range(6), rng.randint(1, 3)))
    return np.array(rows)[:, None] * pitch + [first, first + rng.randint(1, 14)]


def random_accesses(seed, most_patterns):
    """Extents with their bytes as bits, and a use, an agent, a row and a line."""
    rng = random.Random(seed)
    patterns = [random_spans(rng) for _ in range(rng.randint(1, most_patterns))]
    places = [
        Region(TENSOR, address, UINT8, strided((2, 9), (48, 1), 8))
        if rng.random() < 0.2 + seed % 3 * 0.4
        else Extent(TENSOR, address, rng.choice(patterns))
        for address in rng.choices(range(LOWEST, 1000), k=rng.choice([10, 200]))
    ]
    for row in range(200):
        extent, use = rng.choice(places), Use.READ if row < seed else rng.choice(list(Use))
        yield extent, bits(extent.address + extent.spans), use, rng.randrange(3), row, rng.choice("abc")


def bits(spans):
    return oracle.bits((spans - LOWEST).tolist())


def conflict(one, other):
    return one is Use.WRITE or one is not other


@pytest.mark.parametrize("kind", [GmAccesses, OnChipAccesses])
def test_conflicts_are_exactly_the_latest_accesses_that_share_a_byte(kind, monkeypatch):
    monkeypatch.setattr(history, "_MOST_IN_A_CHUNK", 4)
    monkeypatch.setattr(accesses, "_ARCHIVING", 50_000)
    compared = 0
    for seed in range(30):
        kept, latest = kind(Shapes()), {}
        for extent, mine, use, agent, row, line in random_accesses(seed, 4):
            expected = [(*key, *when) for key, when in latest.items() if mine & key[1] and conflict(use, key[0])]
            first_row = latest.get((use, mine, agent), (row,))[0]
            latest[use, mine, agent] = first_row, row, line

            access = kept.of(extent, use, agent, row, line)
            found = [
                (each.use, bits(each.spans), each.agent, each.first_row, each.row, each.line)
                for each in (access.conflicts if access else ())
                if each.row != row
            ]
            assert sorted(found) == sorted(expected), f"seed {seed}, row {row}"
            if access:
                assert access.first_row == first_row
                access.row, access.line = row, line
            compared += len(found)
    assert compared > 10_000


@pytest.mark.parametrize("kind", [GmAccesses, OnChipAccesses])
def test_the_archive_keeps_each_agents_first_and_latest_conflict(kind, monkeypatch):
    for name, value in {"_MOST_ON_CHIP": 1400, "_MOST_SHAPES": 2, "_MOST_LISTED": 5}.items():
        monkeypatch.setattr(accesses, name, value)
    monkeypatch.setattr(ledger, "_SMALL", 0)
    monkeypatch.setattr(ledger, "_FEW", 1)
    archived = 0
    for seed in range(15):
        kept, all_so_far = kind(Shapes()), []
        for extent, mine, use, agent, row, line in random_accesses(seed, 40):
            conflicting = [each for each in all_so_far if mine & each[0] and conflict(use, each[1])]
            all_so_far.append((mine, use, agent, row, line))
            access = kept.of(extent, use, agent, row, line)
            found = [each for each in (access.conflicts if access else ()) if each.row != row]
            for each in found:  # it did happen, on bytes that it shares
                theirs, *rest = all_so_far[each.row]
                assert rest == [each.use, each.agent, each.row, each.line], f"seed {seed}, row {row}"
                assert bits(each.spans) & mine and not bits(each.spans) & ~theirs and conflict(use, each.use)
                archived += bits(each.spans) != theirs
            for who in {each[1:3] for each in conflicting}:
                rows, theirs = [each[3] for each in conflicting if each[1:3] == who], []
                theirs += [(each.first_row, each.row) for each in found if (each.use, each.agent) == who]
                assert (np.min(theirs), np.max(theirs)) == (rows[0], rows[-1]), f"seed {seed}, row {row}"
            if access:
                access.row, access.line = row, line
    assert archived > 1000


def test_a_ledger_grows_with_the_bytes_and_not_with_the_accesses():
    rng, kept, size, owners = np.random.default_rng(0), Ledger(), 1000, 2
    for batch in range(200):
        starts, rows = rng.integers(0, size - 8, 100), 100 * batch + np.arange(100)
        kept.add(np.stack([starts, starts + rng.integers(1, 9, 100), rng.integers(0, owners, 100), rows, rows]))
        assert len(kept) <= 2 * size * owners
