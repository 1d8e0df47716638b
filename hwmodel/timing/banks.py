"""UB bank conflicts: which banks an access touches, and how long its own parts keep each other waiting."""

from collections import Counter, defaultdict
from collections.abc import Sequence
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


def free_footprint(banks: Banks, address: int, size: int, block_stride: int, writes: bool) -> Footprint:
    """That of an access which meets no other, and whose blocks lie side by side."""
    return Footprint(0, footprint(banks, 0, size, 1, writes).cycles)


def indexed_cycles(indexed: Indexed, accesses: Sequence[LaneAddresses]) -> list[int]:
    """How long each gather or scatter holds its unit. Those of one shape are counted together, for speed."""
    shapes = defaultdict(list)
    for position, lanes in enumerate(accesses):
        shapes[len(lanes.addresses), lanes.width, lanes.writes].append(position)
    cycles = np.zeros(len(accesses), int)
    for (_, width, writes), positions in shapes.items():
        addresses = np.array([accesses[position].addresses for position in positions], np.int64)
        active = np.array([accesses[position].active for position in positions], bool)
        cycles[positions] = _batch_cycles(indexed, addresses, active, width, writes)
    return cycles.tolist()


def _batch_cycles(indexed: Indexed, addresses: np.ndarray, active: np.ndarray, width: int, writes: bool) -> np.ndarray:
    """Each group of lanes takes as long as its busiest column of words, and an idle group one cycle."""
    count, lanes = addresses.shape
    groups = np.arange(count)[:, None] * indexed.lane_groups + np.arange(lanes) * indexed.lane_groups // lanes
    piece = min(width, indexed.word)
    pieces = addresses[active][:, None] + np.arange(0, width, piece)
    words_per_group = int(pieces.max(initial=0)) // indexed.word + 1
    pieces += groups[active][:, None] * words_per_group * indexed.word  # keeps the groups apart
    distinct, _ = np.unique(pieces, return_counts=True)  # it sorts when asked to count, which is faster here
    words, filled = np.unique(distinct // indexed.word, return_counts=True)
    costs = np.where(writes & (filled * piece < indexed.word), indexed.partial_write, 1)
    group, word = np.divmod(words, words_per_group)
    columns = np.bincount(
        group * indexed.columns + word % indexed.columns, costs, count * indexed.lane_groups * indexed.columns
    )
    return columns.reshape(count, indexed.lane_groups, indexed.columns).max(axis=2, initial=1).sum(axis=1)
