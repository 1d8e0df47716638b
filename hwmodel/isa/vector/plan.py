"""Lays a recording out for replay: its batches, and a table with a row for each value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.batching import batches, chains
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Step

Rows = slice | np.ndarray


class Batch(NamedTuple):
    step: Step
    nodes: list[Node]
    inputs: list[Rows]  # of the table
    results: list[slice]
    addresses: Rows

    def bases(self) -> np.ndarray:
        """The nodes' addresses, as a column."""
        addresses = self.addresses
        if isinstance(addresses, slice):
            addresses = np.arange(addresses.start, addresses.stop, addresses.step)
        return addresses[:, None]


class Chain(NamedTuple):
    """Batches of one step, in which each takes the results of the one before as its operand number `carried`.

    Or else scatters that follow each other.
    """

    links: list[Batch]
    carried: int


class Plan:
    """The results of a batch are adjacent in the table. It keeps the values of the latest replay."""

    def __init__(
        self, nodes: Sequence[Node], constants: Mapping[int, np.ndarray], value_count: int, confined: bool
    ) -> None:
        self.confined = confined  # it holds only while every scatter stays inside its tile
        self.table = np.zeros((value_count, REGISTER_BYTES), np.uint8)
        self.table[: len(constants)] = np.concatenate(list(constants.values()))
        self.row_of = {value: row for row, value in enumerate(constants)}
        ordered = chains(batches(nodes, confined))
        self.chains = [Chain([*map(self.batch, links)], carried) for links, carried in ordered]
        self.batches = [batch for chain in self.chains for batch in chain.links]

    def batch(self, nodes: list[Node]) -> Batch:
        """Their results get the next free rows."""
        row_of, results = self.row_of, []
        inputs = [self.rows(values) for values in zip(*[node.inputs for node in nodes], strict=True)]
        for values in zip(*[node.results for node in nodes], strict=True):
            first = len(row_of)
            results.append(slice(first, first + len(values)))
            row_of.update(zip(values, range(first, first + len(values)), strict=True))
        addresses = [node.address for node in nodes]
        return Batch(nodes[0].step, nodes, inputs, results, _index(addresses))

    def rows(self, values: Sequence[int]) -> Rows:
        """A single row if they are all the same, since it broadcasts."""
        shared = values.count(values[0]) == len(values)
        return _index([self.row_of[value] for value in (values[:1] if shared else values)])


def _index(numbers: list[int]) -> Rows:
    """A slice if they rise evenly."""
    first, stop = numbers[0], numbers[-1] + 1
    step = numbers[1] - first if len(numbers) > 1 else 1
    return slice(first, stop, step) if step > 0 and numbers == [*range(first, stop, step)] else np.array(numbers)
