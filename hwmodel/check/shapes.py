"""Sets of bytes, apart from where they lie."""

from functools import lru_cache

import numpy as np

_KEPT = 1024


def first_overlap(first: np.ndarray, second: np.ndarray) -> tuple[int, int] | None:
    """The first run of bytes that two sets of spans share."""
    following = np.searchsorted(second[:, 1], first[:, 0], side="right")
    inside = following < len(second)
    hits = np.flatnonzero(second[following[inside], 0] < first[inside, 1])
    if not len(hits):
        return None
    ours, theirs = first[hits[0]], second[following[hits[0]]]
    return int(max(ours[0], theirs[0])), int(min(ours[1], theirs[1]))


class Shape:
    """Spans that begin at byte 0. Each starts at a multiple of `pitch`, and none is longer than `width`."""

    __slots__ = ("spans", "length", "pitch", "width")

    def __init__(self, spans: bytes) -> None:
        self.spans = np.frombuffer(spans, np.int64).reshape(-1, 2)
        self.length: int = self.spans.item(-1)
        self.pitch, self.width = 0, self.length
        if len(self.spans) > 1:
            self.pitch = int(np.gcd.reduce(self.spans[:, 0]))
            self.width = int((self.spans[:, 1] - self.spans[:, 0]).max())

    def meets(self, other: "Shape", distance: int) -> bool:
        """Whether it shares a byte with `other`, which starts `distance` bytes later."""
        if not -other.length < distance < self.length:
            return False
        if (distance >= 0 and not self.pitch) or (distance <= 0 and not other.pitch):
            return True  # the first byte of one lies within the other, which has no gaps
        return _interlock(self, other, distance)


@lru_cache(16 * _KEPT)
def _interlock(one: Shape, other: Shape, distance: int) -> bool:
    return first_overlap(one.spans, other.spans + distance) is not None


@lru_cache(_KEPT)
def solid(length: int) -> Shape:
    return Shape(np.array([0, length], np.int64).tobytes())


class Shapes:
    """Gives equal spans one Shape, wherever they start."""

    def __init__(self) -> None:
        self._shape = lru_cache(_KEPT)(Shape)
        self._known: dict[int, tuple[int, Shape, np.ndarray]] = {}  # holding the spans keeps their id from being reused

    def of(self, spans: np.ndarray) -> tuple[int, Shape, np.ndarray]:
        """Their first byte, and their shape."""
        known = self._known.get(id(spans))
        if known is None:
            if len(self._known) == _KEPT:
                self._known.clear()
            first = spans.item(0)
            shape = self._shape((spans - first).astype(np.int64, copy=False).tobytes())
            known = self._known[id(spans)] = first, shape, spans
        return known
