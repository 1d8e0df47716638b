"""Runs a plan on a core's UB. All that is the same in every call, such as the views of the table, is prepared once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.findings import Finding, KernelError, Kind
from hwmodel.isa.microcode import REGISTER_BYTES, LaneAddresses
from hwmodel.isa.patterns import FAR
from hwmodel.isa.vector.folds import FOLDS
from hwmodel.isa.vector.plan import Batch, Chain, Plan, Rows
from hwmodel.isa.vector.steps import Action, Compute, Indexed, Load, Store, View, Window, widen

_SHORTEST_FOLD = 4  # a shorter chain is as quick link by link


class Replay(NamedTuple):
    """What only running a program can tell."""

    indexed: dict[int, LaneAddresses]  # where the lanes of each Indexed node went, by its position
    masked_bytes: list[np.ndarray]  # the addresses written by stores whose masks depend on data


class LeftItsTile(Exception):
    """A scatter did, which the plan does not allow for."""


class Replayer:
    """`kept` are the values that are looked at afterwards, though no node takes them."""

    def __init__(self, plan: Plan, constants: Mapping[int, np.ndarray], kept: Sequence[int]) -> None:
        self._plan = plan
        self._constants = constants
        self._uses = Counter(value for batch in plan.batches for node in batch.nodes for value in node.inputs)
        self._uses.update(kept)
        # Operands that no slice reaches are copied here, where they stay until the next chain begins.
        self._staging = np.empty((max(map(_staged_rows, plan.chains), default=0), REGISTER_BYTES), np.uint8)
        self._staged = 0
        self._actions: list[Action] = []
        self._memory = _Memory(plan.confined)
        for chain in plan.chains:
            self._staged = 0
            work = self._chain(chain) if len(chain.links) > 1 else [self._batch(chain.links[0])]
            self._actions += work
        self._uses.clear()

    def run(self, ub: np.ndarray) -> Replay:
        self._memory.ub, self._memory.replay = ub, Replay({}, [])
        for action in self._actions:
            action()
        return self._memory.replay

    def _operand(self, rows: Rows) -> np.ndarray:
        """Where those rows are by the time of the next action."""
        table = self._plan.table
        if isinstance(rows, slice):
            return table[rows]
        copy = self._staging[self._staged : self._staged + len(rows)]
        self._staged += len(rows)
        self._actions.append(partial(table.take, rows, 0, copy, "clip"))  # in its default mode, take copies twice
        return copy

    def _batch(self, batch: Batch) -> Action:
        step, memory = batch.step, self._memory
        inputs, results = [*map(self._operand, batch.inputs)], [self._plan.table[rows] for rows in batch.results]
        if isinstance(step, Compute):
            return step.bound(inputs, results)
        if isinstance(step, Load):
            return partial(memory.load, step.window, batch.addresses, step.window.pieces_of(results[0]))
        if isinstance(step, Indexed):
            return partial(memory.run_indexed, step, batch, inputs, results)
        assert isinstance(step, Store)
        if not step.mask_width:
            return partial(memory.store, step.window, batch.addresses, step.window.pieces_of(inputs[0]))
        varies = any(node.inputs[1] not in self._constants for node in batch.nodes)
        return partial(memory.store_masked, step, batch, varies, *inputs)

    def _chain(self, chain: Chain) -> list[Action]:
        """The other operands are fetched for all links at once. Then one fold may stand in for the links."""
        (links, carried), plan = chain, self._plan
        step, width = links[0].step, len(links[0].nodes)
        if not isinstance(step, Compute):
            return [self._batch(plan.batch([node for link in links for node in link.nodes]))]
        operands = [*zip(*[node.inputs for link in links for node in link.nodes], strict=True)]
        passed_on, operands[carried] = operands[carried][width:], operands[carried][:width]
        stacks = [self._operand(plan.rows(values)) for values in operands]

        @cache
        def link_by_link() -> list[Action]:
            actions, total = [], stacks[carried]
            for number, link in enumerate(links):
                inputs = [each[number * width : (number + 1) * width] if len(each) > 1 else each for each in stacks]
                inputs[carried], total = total, plan.table[link.results[0]]
                actions.append(step.bound(inputs, [total]))
            return actions

        fold = FOLDS.get((step.function, carried)) if step.is_direct and len(links) >= _SHORTEST_FOLD else None
        if fold is None or any(self._uses[value] > 1 for value in passed_on):
            return link_by_link()
        arrays = [*map(View.read, step.takes, stacks)]
        start, total = arrays.pop(carried), step.gives[0].read(plan.table[links[-1].results[0]])
        terms = [np.broadcast_to(each, (len(links) * width, total.shape[1])) for each in arrays]
        terms = [each.reshape(len(links), *total.shape) for each in terms]
        return [partial(_fold_or_else, partial(fold, total, start, *terms), link_by_link)]


class _Memory:
    """The accesses of the call that is running."""

    ub: np.ndarray
    replay: Replay

    def __init__(self, confined: bool) -> None:
        self._confined = confined

    def load(self, window: Window, addresses: Rows, pieces: np.ndarray) -> None:
        pieces[...] = window.at_every_address(self.ub)[addresses]

    def store(self, window: Window, addresses: Rows, pieces: np.ndarray) -> None:
        window.at_every_address(self.ub)[addresses] = pieces

    def store_masked(self, step: Store, batch: Batch, varies: bool, data: np.ndarray, mask: np.ndarray) -> None:
        offsets = step.window.offsets()
        places, active = _places(batch, len(self.ub), offsets, step.active_bytes(mask), 1)
        written = places[active]
        self.ub[written] = np.broadcast_to(data[:, : len(offsets)], active.shape)[active]
        if varies:
            self.replay.masked_bytes.append(written)

    def run_indexed(self, step: Indexed, batch: Batch, inputs: list[np.ndarray], results: list[np.ndarray]) -> None:
        ub = self.ub
        offsets, active = step.locate(*map(View.read, step.takes, inputs), *step.options)
        places, active = _places(batch, len(ub), offsets, active, step.width, step.alignment)
        count, lanes = active.shape
        byte_places = places[active][:, None] + np.arange(step.width)
        if step.writes:
            if self._confined and _leaves_tile(batch, places, active, step.width):
                raise LeftItsTile
            ub[byte_places] = step.moved(inputs[-1], count, lanes)[active]
        else:
            found = np.zeros((count, lanes, step.width), np.uint8)
            found[active] = ub[byte_places]
            results[0][...] = widen(found, REGISTER_BYTES // lanes).reshape(count, -1)
        parts = 2 if step.width == 8 else 1  # 64-bit lanes move as two 32-bit instructions
        width = step.width // parts
        for part in range(parts):
            for node, addresses, used in zip(batch.nodes, places + part * width, active, strict=True):
                self.replay.indexed[node.position + part] = LaneAddresses(addresses, used, width, step.writes)


def _staged_rows(chain: Chain) -> int:
    first = chain.links[0]
    return len(chain.links) * len(first.nodes) * len(first.inputs)


def _fold_or_else(fold: Callable[[], bool], link_by_link: Callable[[], list[Action]]) -> None:
    if not fold():
        for action in link_by_link():
            action()


def _leaves_tile(batch: Batch, places: np.ndarray, active: np.ndarray, width: int) -> bool:
    tiles = np.array([(node.tile.start, node.tile.stop - width) for node in batch.nodes])
    return bool(np.count_nonzero(active & ((places < tiles[:, :1]) | (places > tiles[:, 1:]))))


def _places(
    batch: Batch, size: int, offsets: np.ndarray, lanes: np.ndarray, width: int, alignment: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Each lane's UB address and whether it is active, in new arrays with a row per node. Only an active one faults."""
    places = batch.bases() + offsets
    active = np.empty(places.shape, np.bool_)
    active[...] = lanes
    if np.count_nonzero(broken := active & ((places < 0) | (places > size - width))):
        raise _fault(batch, places, broken, width, "out-of-bounds", f"an active lane must stay inside UB's {size} B")
    if alignment > 1 and np.count_nonzero(broken := active & (places % alignment != 0)):
        raise _fault(batch, places, broken, width, "misaligned", f"it must be aligned to {alignment} B")
    return places, active


def _fault(batch: Batch, places: np.ndarray, broken: np.ndarray, width: int, kind: Kind, rule: str) -> KernelError:
    index, lane = np.argwhere(broken)[0]
    node, place, given = batch.nodes[index], places[index, lane], ""
    offset = place - node.address
    if isinstance(node.step, Store):
        lane //= node.step.mask_width
    elif isinstance(node.step, Indexed):
        given = f" (index {offset // (1 if node.step.alignment > 1 else width)})"
    message = f"lane {lane}{given} reaches byte {place}, {offset} B from its base, but {rule}"
    if offset >= FAR:  # the index was cut to this size
        message = f"lane {lane} has an index of 2^56 or more, such as a negative number read as unsigned, but {rule}"
    return KernelError(Finding(kind, "error", message, [node.line]))
