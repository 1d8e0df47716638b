"""Describes the bank conflicts of a body, and finds the strides that would avoid them."""

from collections.abc import Callable, Iterator

import numpy as np

from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES, LaneAddresses
from hwmodel.timing.banks import footprint, indexed_cycles
from hwmodel.timing.profile.calls import Body
from hwmodel.trace.vector_functions import Conflict


def conflicts(body: Body) -> Iterator[Conflict]:
    """The worst of each line."""
    issues, worst = body.issues, dict[str, int]()
    for at in np.argsort(issues.conflicts, kind="stable").tolist():
        if issues.conflicts[at] or issues.clashes[at]:
            worst[body.ops[at].line] = at
    lanes = dict(zip(body.calls.positions, body.calls.lanes, strict=True))
    for line, at in worst.items():
        timing = body.timings[at]
        assert timing
        if not issues.conflicts[at]:
            yield Conflict(line, timing.sub_unit, 0)
        elif timing.is_indexed:
            yield _of_lanes(body, line, timing.sub_unit, lanes[at])
        else:
            yield _of_blocks(body, line, timing.sub_unit, body.ops[at].block_stride * BLOCK_BYTES)


def _of_blocks(body: Body, line: str, access: str, stride: int) -> Conflict:
    def cycles(stride: int) -> int:
        return footprint(body.unit.banks, 0, REGISTER_BYTES, stride // BLOCK_BYTES, access == "store").cycles

    return Conflict(line, access, cycles(stride), stride, *_best_stride(cycles, stride, BLOCK_BYTES))


def _of_lanes(body: Body, line: str, access: str, lanes: LaneAddresses) -> Conflict:
    def cycles(stride: int) -> int:
        addresses = np.arange(len(lanes.addresses)) * stride
        return indexed_cycles(body.unit.indexed, [lanes._replace(addresses=addresses)])[0]

    (taken,) = indexed_cycles(body.unit.indexed, [lanes])
    steps = np.unique(np.diff(lanes.addresses[lanes.active].astype(np.int64)))
    if len(steps) != 1:
        return Conflict(line, access, taken)
    stride = abs(int(steps[0]))
    return Conflict(line, access, taken, stride, *_best_stride(cycles, stride, lanes.width))


def _best_stride(cycles: Callable[[int], int], stride: int, step: int) -> tuple[int, int]:
    """With the least padding, and no more than a block of it."""
    best = min(range(stride, stride + BLOCK_BYTES + 1, step), key=cycles)
    return best, cycles(best)
