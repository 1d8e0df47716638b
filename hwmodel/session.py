"""Which chip a launch runs on, and who is told about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from hwmodel.chip import load_chip
from hwmodel.launch import Launch
from hwmodel.machine.settings import MachineSettings


@dataclass
class Run:
    """What `simulate` yields: `launches` holds every launch made inside it, in order."""

    launches: list[Launch] = field(default_factory=list)


@dataclass(frozen=True)
class Settings(MachineSettings):
    listeners: tuple[Callable[[Launch], None], ...] = ()


_stack: list[Settings] = []


def current() -> Settings:
    return _stack[-1] if _stack else Settings(load_chip())


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    _stack.append(settings)
    try:
        yield
    finally:
        _stack.pop()
