"""Where a core's tensors lie in UB, so that an access through a pointer can be held to the tensor that it starts in."""

from bisect import bisect_right


class Extents:
    """Tensors that overlap count as one, since a pointer does not tell which of them it came from."""

    def __init__(self) -> None:
        self.borders: tuple[int, ...] = ()  # the start and the stop of each, in order

    def add(self, start: int, stop: int) -> None:
        if start >= stop:
            return
        apart = []
        for first, last in zip(self.borders[::2], self.borders[1::2], strict=True):
            if first < stop and start < last:
                start, stop = min(start, first), max(stop, last)
            else:
                apart += [first, last]
        self.borders = tuple(sorted([*apart, start, stop]))

    def around(self, address: int) -> range | None:
        at = bisect_right(self.borders, address)
        return range(self.borders[at - 1], self.borders[at]) if at % 2 else None
