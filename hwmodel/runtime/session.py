"""The options in force: which chip a launch runs on, and how."""

from collections.abc import Iterator
from contextlib import contextmanager

from hwmodel.chip import Chip, load_chip
from hwmodel.machine.settings import MachineSettings as Settings

_stack: list[Settings] = []


def is_open() -> bool:
    return bool(_stack)


def current() -> Settings:
    """Outside every run, a launch has the defaults and finds L2 empty."""
    return _stack[-1] if _stack else Settings(load_chip())


def chip_in_force() -> Chip:
    return current().chip


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    _stack.append(settings)
    try:
        yield
    finally:
        _stack.pop()
