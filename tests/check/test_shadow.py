import random

import numpy as np

from hwmodel.check.shadow import UNDEFINED, Shadow
from hwmodel.isa.memory import Buffer, Extent, Space

SIZE = 256


def test_the_shadow_agrees_with_a_set_of_bytes():
    answers = []
    for seed in range(100):
        rng, buffer = random.Random(seed), Buffer(Space.UB, np.empty(SIZE, np.uint8), "UB")
        shadow, defined = Shadow(buffer), set()
        runs = [np.array([[first, first + size]]) for first in (0, 8) for size in (7, 8, 9, 64)]
        patterns = [*runs, np.array([[0, 8], [16, 24]])]
        address = 0
        for _ in range(rng.choice([4, 60])):
            spans, address = rng.choice(patterns), rng.choice([address, address, 8 * rng.randrange(24)])
            touched = {address + byte for start, stop in spans.tolist() for byte in range(start, stop)}
            step = rng.random()
            if step < 0.5:
                shadow.define(address, spans)
                defined |= touched
            elif step < 0.55:
                shadow.undefine(Extent(buffer, address, spans), 1)
                defined -= touched
            else:
                answers.append(touched <= defined)
                assert shadow.is_defined(address, spans) == answers[-1], f"seed {seed}"
        assert shadow.bytes.tolist() == [0 if byte in defined else UNDEFINED for byte in range(SIZE)], f"seed {seed}"
    assert 0.2 < np.mean(answers) < 0.8
