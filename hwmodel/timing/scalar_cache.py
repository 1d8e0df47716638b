"""Which lines of GM a scalar unit's data cache holds. The least recently used leave first."""

from hwmodel.chip.schema import Scalar


class ScalarCache:
    def __init__(self, figures: Scalar) -> None:
        self._line_bytes, self._capacity = figures.cache_line, figures.cache // figures.cache_line
        self._lines: dict[int, None] = {}  # the latest last

    def misses(self, address: int) -> bool:
        """Its line is held afterwards."""
        line = address // self._line_bytes
        is_missing = self._lines.pop(line, True) is not None
        self._lines[line] = None
        if len(self._lines) > self._capacity:
            del self._lines[next(iter(self._lines))]
        return is_missing

    def drop(self, addresses: range) -> None:
        first, last = addresses.start // self._line_bytes, (addresses.stop - 1) // self._line_bytes
        if first == last:
            self._lines.pop(first, None)
        else:
            self._lines = {line: None for line in self._lines if not first <= line <= last}
