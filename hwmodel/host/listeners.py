"""Who is told of each launch when it has ended, also of one that failed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hwmodel.report.launch import Launch
from hwmodel.trace.record import Record

Listener = Callable[[Launch], None]

listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)


def announce(record: Record) -> Launch:
    launch = Launch(record)
    for listener in listeners:
        listener(launch)
    return launch
