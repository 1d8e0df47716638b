import numpy as np
import oracle

from hwmodel.check.history import History, Use
from hwmodel.check.shapes import Shapes


def test_lookups_find_exactly_the_accesses_that_share_a_byte():
    rng = np.random.default_rng(0)
    for _ in range(20):
        shapes, history, added = Shapes(), History(Use.WRITE, None), []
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
            history.add(address + first - 500, shape, row, row, "")
            added.append(mine)
