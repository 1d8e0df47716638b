"""The device's clock. Launches follow each other without a gap, and nothing else takes time."""

from hwmodel import session
from hwmodel.launch import Launch


class DeviceClock:
    def __init__(self) -> None:
        self.now_us = 0.0

    def advance(self, launch: Launch) -> None:
        self.now_us += launch.time_us


CLOCK = DeviceClock()
session.listeners.insert(0, CLOCK.advance)  # so that the others find it at the launch's end
