"""Recognises the launches of a loop that went exactly as an earlier one did."""

from dataclasses import fields

import numpy as np

from hwmodel.trace.record import Record

_HEADER = [field.name for field in fields(Record) if field.name != "events"]


class Repeats:
    def __init__(self) -> None:
        self._distinct: dict[tuple[str, int, int], list[tuple[int, Record]]] = {}
        self._count = 0

    def first_like(self, record: Record) -> int:
        """Give it each record in turn. It returns the number of the first that is equal, which may be this one's."""
        alike = self._distinct.setdefault((record.kernel, record.cycles, len(record.events)), [])
        own, self._count = self._count, self._count + 1
        for number, earlier in alike:
            if _equal(earlier, record):
                return number
        alike.append((own, record))
        return own


def _equal(a: Record, b: Record) -> bool:
    if any(getattr(a, name) != getattr(b, name) for name in _HEADER):
        return False
    return a.events is b.events or np.array_equal(a.events, b.events)
