"""Which chip a launch runs on, and who is told about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hwmodel.chip import load_chip
from hwmodel.launch import Launch
from hwmodel.machine.settings import MachineSettings as Settings
from hwmodel.trace.record import Record

Listener = Callable[[Launch], None]

listeners: list[Listener] = []  # told of every launch when it has ended, also of one that failed
_stack: list[Settings] = []


def is_open() -> bool:
    return bool(_stack)


def current() -> Settings:
    """Outside every run, a launch has the defaults and finds L2 empty."""
    return _stack[-1] if _stack else Settings(load_chip())


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    _stack.append(settings)
    try:
        yield
    finally:
        _stack.pop()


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
