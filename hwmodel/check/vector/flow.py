"""Follows undefined data through a vector function that has just been replayed.

A register's marks are 1 for each undefined byte. Masks and indices have their real values, so lanes that are masked off
or selected away come out clean.
"""

from collections.abc import Container, Iterator, Mapping

import numpy as np

from hwmodel.check.shadow import PROBES, UNDEFINED
from hwmodel.isa.instruction import Flow
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.plan import Batch
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import UNDEFINED as UNWRITTEN
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Compute, Form, Indexed, Load, Step, Store, View, widen

Reader = tuple[str, range]  # a line, and the tile that it names
WITHHELD = 1
_NEGATIVE = 0xFB  # unlike poison, a marked lane may hold anything, and a minimum may hide both other probes


def replay_marks(program: Program, ub: np.ndarray, readers: Container[Reader] | None = None) -> Iterator[Node]:
    """Update `ub`, the shadow of UB, and yield each gather or scatter whose active lanes have an undefined index.

    With `readers`, only those find unwritten registers undefined, and the bytes of `ub` that are WITHHELD.
    """
    values = program.plan.table
    marks = np.zeros_like(values)
    marks[UNWRITTEN] = 1
    for batch in program.plan.batches:
        step = batch.step
        least: int | np.ndarray = WITHHELD  # of the marks that count, for each node
        if readers is not None:
            admitted = np.array([(node.line, node.tile) in readers for node in batch.nodes])
            least = np.where(admitted, WITHHELD, UNDEFINED)[:, None, None]
            marks[UNWRITTEN] = any(UNWRITTEN in batch.nodes[index].inputs for index in np.flatnonzero(admitted))
        inputs = [marks[rows] for rows in batch.inputs] if isinstance(step, Store) else []
        if isinstance(step, Compute):
            _follow(step, batch, values, marks)
        elif isinstance(step, Load):
            loaded = step.window.at_every_address(ub)[batch.addresses]
            step.window.pieces_of(marks[batch.results[0]])[...] = loaded >= least
        elif isinstance(step, Store) and not step.mask_width:
            step.window.at_every_address(ub)[batch.addresses] = step.window.pieces_of(inputs[0]) * UNDEFINED
        elif isinstance(step, Store):
            offsets, doubtful = step.window.offsets(), step.active_bytes(inputs[1])
            written = step.active_bytes(values[batch.inputs[1]]) | doubtful
            _scatter(ub, batch.bases() + offsets, written, inputs[0][:, : len(offsets)] | doubtful)
        elif isinstance(step, Indexed):
            steered, in_range = _indexed(step, batch, values, marks, ub, least)
            yield from steered
            if not in_range:
                return  # the replay itself stopped here


class Effects:
    """Says whether loaded lanes have an effect, in the call that has just been replayed."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.depend_on_data = False  # whether another call might have had other answers

    def reach_memory(self, loaded: Mapping[int, np.ndarray]) -> bool:
        """Whether any store depends on the bytes marked in these values, which are results of loads."""
        values = self.program.plan.table
        marks = np.zeros_like(values)
        steered = picked = reached = False
        for batch in self.program.plan.batches:
            step = batch.step
            if isinstance(step, Load):
                for row, node in enumerate(batch.nodes, batch.results[0].start):
                    if (marked := loaded.get(node.results[0])) is not None:
                        marks[row, : len(marked)] = marked
                continue
            if not any(marks[rows].any() for rows in batch.inputs):
                continue
            if is_steered(self.program, batch):
                steered, picked = True, picked or not _steer_themselves(batch, marks)
            if isinstance(step, Compute):
                _follow(step, batch, values, marks)
            elif reached := _stores_marks(batch, values, marks):
                break
        # Lanes that get through by steering themselves do so in every call.
        self.depend_on_data = self.depend_on_data or (picked if reached else steered)
        return reached


def is_steered(program: Program, batch: Batch) -> bool:
    """Whether data decides which lanes pass."""
    masks = _masks(batch.step)
    varies = any(node.inputs[number] not in program.constants for node in batch.nodes for number in masks)
    return varies or isinstance(batch.step, Indexed)


def _masks(step: Step) -> list[int]:
    """The numbers of the operands that pick lanes."""
    if not isinstance(step, Compute):
        return [1] if isinstance(step, Store) and step.mask_width else []
    masks = [number for number, view in enumerate(step.takes) if view.form is Form.MASK]
    picking = [0] * (step.flow is Flow.SELECTS) + [len(step.takes)] * bool(step.mask_width)
    return picking + masks * (step.flow not in (Flow.LANEWISE, Flow.MOVES))


def _steer_themselves(batch: Batch, marks: np.ndarray) -> bool:
    """Whether each marked lane has a marked mask too, as in select(x, y, x > 0)."""
    operands = [marks[rows] for rows in batch.inputs]
    masks = [operands[number] for number in _masks(batch.step)]
    return bool(masks) and not any((operand > mask).any() for operand in operands for mask in masks)


def _stores_marks(batch: Batch, values: np.ndarray, marks: np.ndarray) -> bool:
    step = batch.step
    if isinstance(step, Store):
        data = marks[batch.inputs[0]][:, : step.window.size * step.window.pieces]
        if step.mask_width:
            data = data & step.active_bytes(values[batch.inputs[1]]) | step.active_bytes(marks[batch.inputs[1]])
        return bool(data.any())
    if isinstance(step, Indexed):
        _, active, doubtful = _locate(step, batch, values, marks)
        moves_marks = step.writes and step.moved(marks[batch.inputs[-1]], *active.shape)[active].any()
        return bool(moves_marks or doubtful.any())
    return False


def _follow(step: Compute, batch: Batch, values: np.ndarray, marks: np.ndarray) -> None:
    inputs = [marks[rows] for rows in batch.inputs]
    if any(each.any() for each in inputs):
        results = _compute(step, [values[rows] for rows in batch.inputs], inputs)
        for rows, result in zip(batch.results, results, strict=True):
            marks[rows] = result


def _compute(step: Compute, values: list[np.ndarray], marks: list[np.ndarray]) -> list[np.ndarray]:
    count = len(step.takes)
    results = _unmasked(step.unmasked, values[:count], marks[:count])
    if not step.mask_width:
        return results
    mask_marks = marks[count][:, :: step.mask_width].repeat(step.mask_width, 1)
    return [result | mask_marks for result in step.apply_mask(results, [values[count], *marks[count + 1 :]])]


def _unmasked(step: Compute, values: list[np.ndarray], marks: list[np.ndarray]) -> list[np.ndarray]:
    if step.flow is Flow.LANEWISE:
        width = max(view.dtype.size for view in step.takes + step.gives)
        lanes = np.zeros((max(map(len, marks), default=1), REGISTER_BYTES // width), np.uint8)
        for view, mark in zip(step.takes, marks, strict=True):
            lanes |= _lanes(view, mark, width)
        return [lanes.repeat(width, 1)] * len(step.gives)
    steered = int(step.flow is Flow.SELECTS)
    if step.flow is Flow.MOVES or (steered and not _lanes(step.takes[0], marks[0], step.takes[0].dtype.size).any()):
        moved = step.run(values[:steered] + marks[steered:])
        constants = step.run(values[:steered] + [np.zeros_like(mark) for mark in marks[steered:]])
        return [(one != other).view(np.uint8) for one, other in zip(moved, constants, strict=True)]
    expected = step.run(values)
    changed = [np.zeros(each.shape, np.bool_) for each in expected]
    for probe in (*PROBES, _NEGATIVE):
        fills = [np.uint8(probe & 1 if view.form is Form.MASK else probe) for view in step.takes]
        probed = step.run([np.where(mark, fill, value) for mark, fill, value in zip(marks, fills, values, strict=True)])
        changed = [each | (one != other) for each, one, other in zip(changed, expected, probed, strict=True)]
    return [
        _lanes(view, each, view.dtype.size).repeat(view.dtype.size, 1).view(np.uint8)
        for view, each in zip(step.gives, changed, strict=True)
    ]


def _lanes(view: View, marks: np.ndarray, width: int) -> np.ndarray:
    """Whether each lane of `width` bytes has an undefined byte that counts."""
    return marks[:, ::width] != 0 if view.form is Form.MASK else np.ascontiguousarray(marks).view(f"u{width}") != 0


def _locate(step: Indexed, batch: Batch, values: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each lane's address, whether it is active, and whether marked data decides either."""
    steering = [(values[rows], marks[rows]) for rows in batch.inputs[: len(step.takes)]]
    offsets, active = step.locate(*map(View.read, step.takes, [value for value, _ in steering]), *step.options)
    places = batch.bases() + offsets
    active, doubtful = np.broadcast_to(active, places.shape), np.zeros(places.shape, np.bool_)
    if any(mark.any() for _, mark in steering):
        flipped = [value ^ mark for value, mark in steering]
        other_offsets, other_active = step.locate(*map(View.read, step.takes, flipped), *step.options)
        doubtful |= (active != other_active) | (active & (offsets != other_offsets))
    return places, active, doubtful


def _indexed(
    step: Indexed, batch: Batch, values: np.ndarray, marks: np.ndarray, ub: np.ndarray, least: int | np.ndarray
) -> tuple[list[Node], bool]:
    """The nodes that undefined data steers, and whether all lanes were inside UB."""
    places, active, doubtful = _locate(step, batch, values, marks)
    steered = [batch.nodes[index] for index in np.flatnonzero(doubtful.any(1))]
    if (active & ((places < 0) | (places > len(ub) - step.width))).any():
        return steered, False
    byte_places, (count, lanes) = places[..., None] + np.arange(step.width), places.shape
    if step.writes:
        _scatter(ub, byte_places, active[..., None], step.moved(marks[batch.inputs[-1]], *active.shape))
    else:
        found = np.zeros(byte_places.shape, np.uint8)
        found[active] = ub[byte_places[active]]
        found = (found >= least).view(np.uint8)
        marks[batch.results[0]] = widen(found, REGISTER_BYTES // lanes).reshape(count, -1)
    return steered, True


def _scatter(ub: np.ndarray, places: np.ndarray, written: np.ndarray, marks: np.ndarray) -> None:
    written = written & (places < len(ub))
    ub[places[written]] = np.broadcast_to(marks, places.shape)[written] * UNDEFINED
