"""Races inside random vector functions, against every pair of accesses and every chain between them."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import oracle

from hwmodel.check.vector.races import suspects
from hwmodel.isa.control import AT_ENTRY
from hwmodel.isa.instruction import Flow
from hwmodel.isa.memory import Buffer, Space
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.steps import Barrier, Compute, Window, raw_lanes

XOR = Compute(np.bitwise_xor, Flow.LANEWISE, (raw_lanes(1),) * 2, (raw_lanes(1),))
KINDS = {"vst_vld": (True, False), "vld_vst": (False, True), "vst_vst": (True, True)}


def random_function(seed):
    """With its accesses by line: their bytes, whether they write, and the accesses that are done before they start."""
    rng, recorder = (
        random.Random(seed),
        Recorder(Buffer(Space.UB, np.zeros(2048, np.uint8), "UB"), AT_ENTRY, 10**6, print),
    )
    loads_of, accesses, fenced = {recorder.constant(np.zeros(1, np.uint8)): set()}, {}, {False: set(), True: set()}
    for step in range(rng.randint(3, 14)):
        recorder.line, action = f"{step:02}", rng.choice(["load", "load", "store", "store", "xor", "bar", "bar"])
        address, size, one, other = 32 * rng.randrange(24), rng.choice([32, 256]), *rng.choices(list(loads_of), k=2)
        if action == "xor":
            loads_of[recorder.add(XOR, (one, other), 1)[0]] = loads_of[one] | loads_of[other]
        elif action == "bar":
            recorder.add(Barrier(kind := rng.choice([*KINDS, "vv_all"])), (), 0)
            for wrote, writes in [KINDS[kind]] if kind in KINDS else KINDS.values():
                fenced[writes] |= {line for line, (_, its_writes, _) in accesses.items() if its_writes == wrote}
        else:
            writes = action == "store"
            if writes:
                recorder.store(address, Window(size), one)
            else:
                loads_of[recorder.load(address, Window(size))] = {recorder.line}
            before = fenced[writes] | (loads_of[one] if writes else set())
            before = before.union(*(accesses[line][2] for line in before))
            accesses[recorder.line] = oracle.bits([(address, address + size)]), writes, before
    return Program(recorder), accesses


def test_the_scan_agrees_with_all_pairs():
    seen = Counter()
    for seed in range(3000):
        program, accesses = random_function(seed)
        conflicts = [
            (first, second)
            for (first, one), (second, other) in combinations(accesses.items(), 2)
            if one[0] & other[0] and (one[1] or other[1])
        ]
        expected = {(first, second) for first, second in conflicts if first not in accesses[second][2]}
        found = {(each.hazard.earlier.line, each.hazard.later.line) for each in suspects(program, {})}
        assert found <= expected, f"seed {seed}"
        for first, second in (
            expected - found
        ):  # only if stores in between have covered the bytes, and one of them races
            between = [line for line in accesses if first < line < second and accesses[line][1]]
            shared = accesses[first][0] & accesses[second][0]
            for line in between:
                shared &= ~accesses[line][0]
            assert not shared and any(set(pair) & set(between) for pair in found), f"seed {seed}"
        seen[bool(conflicts), bool(expected)] += 1
    assert min(seen.values()) > 100 and len(seen) == 3
