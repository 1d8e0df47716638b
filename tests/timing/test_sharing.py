"""Shared bandwidth, against a reference that keeps every transfer's bytes apart in exact fractions."""

import math
import random
from fractions import Fraction
from functools import partial

import pytest

from hwmodel.machine.clock import Clock
from hwmodel.timing.sharing import Link

RATE = 64


def exact_ends(transfers, favour):
    left, ends, now = {}, {}, Fraction(0)
    while len(ends) < len(transfers):
        left |= {number: size for number, (start, size) in enumerate(transfers) if start == now}
        nearest = min(left, key=left.get, default=None)
        rates = {number: RATE * ((1 - favour) / len(left) + favour * (number == nearest)) for number in left}
        steps = [left[number] / rate for number, rate in rates.items() if rate]
        step = min(steps + [start - now for start, _ in transfers if start > now])
        now += step
        left = {number: size - step * rates[number] for number, size in left.items()}
        ends |= {number: now for number, size in left.items() if not size}
        left = {number: size for number, size in left.items() if size}
    return ends


@pytest.mark.parametrize("favour", [Fraction(0), Fraction(1, 10), Fraction(1)])
@pytest.mark.parametrize("seed", range(10))
def test_a_waiter_goes_on_in_the_cycle_in_which_its_transfer_ends(seed, favour):
    rng, clock, ends = random.Random(seed), Clock(), {}
    transfers = [(rng.randrange(3000), rng.choice([100, 20000]) + rng.randrange(1000)) for _ in range(20)]
    awaited = set(rng.sample(range(20), 12))
    link = Link(RATE, float(favour), clock)

    def begin(number, size):
        transfer = link.start(size)
        if number in awaited:
            assert link.on_end(transfer, lambda: ends.update({number: clock.now}))

    for number, (start, size) in enumerate(transfers):
        clock.at(start, partial(begin, number, size))
    clock.env.run()
    assert ends == {
        number: math.ceil(end) for number, end in exact_ends(transfers, favour).items() if number in awaited
    }
