"""UB bank conflicts: which banks an access touches, and how long its own parts keep each other waiting."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from hwmodel.chip.vector_unit import Banks, Indexed
from hwmodel.isa.microcode import BLOCK_BYTES, LaneAddresses


class Footprint(NamedTuple):
    banks: int  # one bit for each bank touched
    cycles: int


def footprint(banks: Banks, address: int, size: int, block_stride: int, writes: bool) -> Footprint:
    """The banks of `size` bytes in blocks `block_stride` apart. A bank serves one block a cycle, a group one write."""
    blocks = {address // BLOCK_BYTES + n * block_stride for n in range(-(-size // BLOCK_BYTES))}
    per_bank = Counter(block % (banks.groups * banks.per_group) for block in blocks)
    rivals = Counter(block % banks.groups for block in blocks) if writes else per_bank
    return Footprint(sum(1 << bank for bank in per_bank), max(rivals.values()))


def indexed_cycles(indexed: Indexed, lanes: LaneAddresses) -> int:
    """How long a gather or scatter holds its unit: each group of lanes takes as long as its busiest column."""
    per_group = -(-len(lanes.addresses) // indexed.lane_groups)
    piece = min(lanes.width, indexed.word)
    offsets = np.arange(0, lanes.width, piece)
    total = 0
    for group in range(indexed.lane_groups):
        part = slice(group * per_group, (group + 1) * per_group)
        starts = lanes.addresses[part][lanes.active[part]].astype(np.int64)
        words, pieces = np.unique(np.unique(starts[:, None] + offsets) // indexed.word, return_counts=True)
        costs = np.where(lanes.writes & (pieces * piece < indexed.word), indexed.partial_write, 1)
        total += int(np.bincount(words % indexed.columns, costs).max(initial=1))
    return total
