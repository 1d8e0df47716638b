import random

import numpy as np
import pytest

from hwmodel.trace import log
from hwmodel.trace.record import EVENT


@pytest.mark.parametrize("seed", range(10))
def test_compressed_rows_come_back_with_their_later_changes(seed, monkeypatch):
    monkeypatch.setattr(log, "_CHUNK_ROWS", 8)
    rng, events, plain = random.Random(seed), log.EventLog(limit=10**9), []
    for number in range(100):
        row = [rng.randrange(1 << 40) for _ in range(4)] + [rng.randrange(1 << 15) for _ in range(12)]
        plain.append([*row, rng.randrange(1 << 32), rng.randrange(1 << 32)])
        assert events.add(log.pack_row(*plain[-1])) == number
        if rng.random() < 0.3:
            earlier = rng.randint(0, number)
            plain[earlier][0] = rng.randrange(1 << 40)
            events.set_end(earlier, plain[earlier][0])
        if number == 12 * seed:
            assert events.kept().tolist() == list(map(tuple, plain))
    assert events.events().tobytes() == np.array(list(map(tuple, plain)), EVENT).tobytes()
