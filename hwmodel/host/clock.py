"""The device's clock. Launches follow each other without a gap, and nothing else takes time."""

from hwmodel.host.listeners import listeners
from hwmodel.report.launch import Launch


class DeviceClock:
    def __init__(self) -> None:
        self.now_us = 0.0

    def advance(self, launch: Launch) -> None:
        self.now_us += launch.time_us


CLOCK = DeviceClock()
listeners.insert(0, CLOCK.advance)  # so that the others find it at the launch's end
