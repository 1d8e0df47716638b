import numpy as np
import oracle
from twins import findings

from hwmodel.check.history import Access, History, Use
from hwmodel.check.shapes import Shapes


def test_lookups_find_exactly_the_accesses_that_share_a_byte():
    rng = np.random.default_rng(0)
    for _ in range(20):
        shapes, history, added = Shapes(), History(), []
        kinds = []
        for pitch in rng.choice([16, 48, 96], 4):
            rows = np.sort(rng.choice(6, rng.integers(1, 4), replace=False))[:, None] * pitch
            kinds.append(rows + [0, rng.integers(1, 15)])
        for row in range(100):
            first, shape, _ = shapes.of(spans := kinds[rng.integers(4)])
            address = int(rng.integers(1500))
            mine = oracle.bits((address + spans).tolist())
            found = history.overlapping(address + first - 500, shape)
            assert sorted(access.row for access in found) == [row for row, theirs in enumerate(added) if mine & theirs]
            history.add(Access(Use.WRITE, address + first - 500, shape, row, row, row, ""))
            added.append(mine)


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
