"""The device's clock. Launches follow each other without a gap, and nothing else takes time."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace

from hwmodel import session
from hwmodel.launch import Launch


class DeviceClock:
    def __init__(self) -> None:
        self.observers: list[Callable[[Launch, float], None]] = []  # told of each launch, and when it started
        self._now_us = 0.0
        self._lasting = ExitStack()

    def running(self) -> AbstractContextManager[None]:
        """Count the launches of a `with` block."""
        settings = session.current()
        return session.using(replace(settings, listeners=tuple(dict.fromkeys([*settings.listeners, self._advance]))))

    def now_us(self) -> float:
        """Outside any run, as in a notebook, the first reading starts the clock for good."""
        if self._advance not in session.current().listeners:
            self._lasting.enter_context(self.running())
        return self._now_us

    def _advance(self, launch: Launch) -> None:
        for observer in self.observers:
            observer(launch, self._now_us)
        self._now_us += launch.time_us


CLOCK = DeviceClock()
