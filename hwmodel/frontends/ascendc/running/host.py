"""The program outside its kernels."""

from typing import Any

from hwmodel.base.findings import Fault, Finding, located
from hwmodel.frontends.ascendc.running.commands import ON_HOST, as_bytes
from hwmodel.frontends.ascendc.running.memory import Allocation, Memory
from hwmodel.frontends.ascendc.running.wire import HOST, Child, Ended
from hwmodel.runtime import Launch


class Host:
    def __init__(self, child: Child) -> None:
        self.child = child
        self.memory = Memory()
        self.line = ""  # of the command being carried out
        self.arguments: list[Allocation] = []  # of the kernel that is about to be launched
        self.findings: list[Finding] = []  # likewise
        self.stream: object = None  # torch's, in a launch from Python
        self.launch: Launch | None = None  # the latest

    def run(self) -> int:
        """Until the program ends. It gives the exit status."""
        try:
            commands = self.child.receive()
            while True:
                answer: Any = None
                for site, words in commands:
                    self.line = site.line or self.line
                    answer = ON_HOST.run(self, self.child, site, words)
                commands = self.child.resume(HOST, as_bytes(answer))
        except Fault as fault:
            raise located(fault, self.line) from None
        except Ended as ended:
            return ended.status
