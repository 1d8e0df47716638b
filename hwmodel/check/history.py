"""Finds the accesses that touch the same bytes. A launch can make millions, so they are kept in arrays."""

from array import array
from bisect import bisect_left, bisect_right

from hwmodel.check.shapes import Shape

_MOST_IN_A_CHUNK = 1024


class _Sorted:
    """Numbers in the order of their keys. They lie in chunks, so that an insertion moves few of them."""

    __slots__ = ("_chunks", "_borders")

    def __init__(self) -> None:
        self._chunks = [(array("q"), array("I"))]
        self._borders: list[int] = []  # the first key of every chunk but the first

    def add(self, key: int, number: int) -> None:
        keys, numbers = self._chunks[index := bisect_right(self._borders, key)]
        keys.insert(place := bisect_right(keys, key), key)
        numbers.insert(place, number)
        if len(keys) > _MOST_IN_A_CHUNK:
            half = len(keys) // 2
            self._chunks[index : index + 1] = (keys[:half], numbers[:half]), (keys[half:], numbers[half:])
            self._borders.insert(index, keys[half])

    def between(self, low: int, high: int) -> list[int]:
        """Both ends are included."""
        found: list[int] = []
        for keys, numbers in self._chunks[bisect_left(self._borders, low) : bisect_right(self._borders, high) + 1]:
            found += numbers[bisect_left(keys, low) : bisect_right(keys, high)]
        return found


class History:
    """Numbers the accesses of one shape, and sorts them into cells as large as that shape.

    The cells are bands of addresses, cut into lanes along the pitch. So a lookup costs the same however many tiles of a
    tensor lie above, below or beside the one in question.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.starts, self.agents = array("q"), array("I")
        self.looked_at = 0  # how many cells and accesses the latest search took
        self._lanes = shape.pitch // shape.width + 1
        self._cells = _Sorted()

    def add(self, start: int, agent: int) -> int:
        self._cells.add(self._cell(start), number := len(self.starts))
        self.starts.append(start)
        self.agents.append(agent)
        return number

    def find(self, start: int, agent: int) -> int | None:
        near = self._cells.between(cell := self._cell(start), cell)
        self.looked_at = len(near)
        for number in near:
            if self.agents[number] == agent and self.starts[number] == start:
                return number
        return None

    def _cell(self, start: int) -> int:
        shape = self.shape
        return start // shape.length * self._lanes + (start % shape.pitch // shape.width if shape.pitch else 0)

    def overlapping(self, start: int, other: Shape) -> list[int]:
        """The numbers of those that share a byte with `other` at `start`, the oldest first."""
        shape, lanes, found = self.shape, self._lanes, []
        first, last = (start + 1) // shape.length - 1, (start + other.length - 1) // shape.length
        ranges = [(first * lanes, last * lanes + lanes - 1)]
        if shape.pitch and other.pitch % shape.pitch == 0 and last - first < len(self.starts):
            low = (start - shape.width + 1) % shape.pitch
            if (high := low + shape.width + other.width - 2) < shape.pitch:
                low, high = low // shape.width, high // shape.width
                ranges = [(band * lanes + low, band * lanes + high) for band in range(first, last + 1)]
        self.looked_at = len(ranges)
        for low, high in ranges:
            near = self._cells.between(low, high)
            self.looked_at += len(near)
            for number in near:
                if other.meets(shape, self.starts[number] - start):
                    found.append(number)
        return sorted(found)
