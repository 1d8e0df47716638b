"""Follows undefined data through an instruction on regions, from its flow alone."""

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.check.origins import FAMILY, one_of_each_family
from hwmodel.check.shadow import PROBES
from hwmodel.isa.instruction import Flow, Instruction
from hwmodel.isa.memory import Region


def undefined_results(instruction: Instruction, marks: list[np.ndarray]) -> list[np.ndarray]:
    """`marks` has, for each read, codes whose undefined bits are set. The result is the same for each write.

    It must be called before the instruction is executed.
    """
    flow, writes = instruction.flow, instruction.writes
    if flow is Flow.MOVES or (flow is Flow.SELECTS and not marks[0].any()):
        steering = [instruction.reads[0].read()] if flow is Flow.SELECTS else []
        data = marks[len(steering) :]
        moved = instruction.results([*steering, *data])
        constants = instruction.results([*steering, *map(np.zeros_like, data)])
        return [(one ^ other).astype(out.dtype.code) for one, other, out in zip(moved, constants, writes, strict=True)]
    undefined = [mark != 0 for mark in marks]
    found = [each for region in writes if (each := _by_shape(flow, undefined, region.shape)) is not None]
    if len(found) < len(writes):
        found = _by_probing(instruction, marks)
    return list(map(as_marks, found, writes))


def blamed_results(instruction: Instruction, marks: list[np.ndarray], origins: list[np.ndarray]) -> list[np.ndarray]:
    """For each write, the origin of each undefined element. `origins` has those of each read's marked elements.

    The families of origins are let in in turn, and an element is put down to the one with which it turns undefined.
    """
    *others, last = sorted(one_of_each_family(np.concatenate(origins)).values())
    if not others:
        return [np.array(last)] * len(instruction.writes)
    blamed = [np.full(region.shape, last, np.uint32) for region in instruction.writes]
    for number in others:
        admitted = [each.copy() for each in marks]
        for each, theirs in zip(admitted, origins, strict=True):
            each[each != 0] *= theirs // FAMILY <= number // FAMILY
        for each, result in zip(blamed, undefined_results(instruction, admitted), strict=True):
            each[(result != 0) & (each == last)] = number
    return blamed


def as_marks(undefined: np.ndarray, region: Region) -> np.ndarray:
    return undefined * np.array((1 << region.dtype.bits) - 1, region.dtype.code)


def _by_shape(flow: Flow, undefined: list[np.ndarray], shape: tuple[int, int]) -> np.ndarray | None:
    if flow is Flow.CONTRACTS:
        undefined = [_along(undefined[0], 1), _along(undefined[1], 0), *undefined[2:]]
    elif flow is Flow.REDUCES:
        undefined = [_along(each, *(axis for axis in (0, 1) if shape[axis] == 1)) for each in undefined]
    elif flow is not Flow.LANEWISE:
        return None
    result = np.zeros(shape, np.bool_)
    for each in undefined:
        if each.any():
            if any(size not in (1, whole) for size, whole in zip(each.shape, shape, strict=True)):
                return None
            result |= each
    return result


def _along(undefined: np.ndarray, *axes: int) -> np.ndarray:
    return np.asarray(undefined.any(axes, keepdims=True))


def _by_probing(instruction: Instruction, marks: list[np.ndarray]) -> list[np.ndarray]:
    actual = [region.read() for region in instruction.reads]
    changed = [np.zeros(region.shape, np.bool_) for region in instruction.writes]
    try:
        expected = instruction.results(actual)
        for probe in PROBES:
            inputs = [codes & ~mark | _filled(probe, mark) & mark for codes, mark in zip(actual, marks, strict=True)]
            for each, one, other in zip(changed, expected, instruction.results(inputs), strict=True):
                each |= one != other
    except Fault:  # an undefined index led outside the buffer
        return [~np.zeros_like(each) for each in changed]
    return changed


def _filled(byte: int, like: np.ndarray) -> np.ndarray:
    return np.full(like.itemsize, byte, np.uint8).view(like.dtype)
