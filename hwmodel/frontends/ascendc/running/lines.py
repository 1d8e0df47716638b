"""Turns return addresses into the user's `path:line`."""

import os
import re
import subprocess
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from hwmodel.frontends.ascendc.building.includes import is_the_users

_PLACE = re.compile(r"(/.*):([1-9]\d*)")


@lru_cache(maxsize=64)
def _known_lines(executable: Path) -> dict[int, str]:
    """By address. A build's name changes with its content, so they hold for every run of it."""
    return {}


class Lines:
    """addr2line comes with the compiler's linker. It stays open, since sites keep turning up."""

    def __init__(self, executable: Path) -> None:
        self._command = ["addr2line", "--addresses", "--inlines", "-e", str(executable)]
        self._reader: subprocess.Popen[bytes] | None = None
        self._known = _known_lines(executable)

    def of(self, frames: Iterable[int]) -> str:
        """The innermost that is in none of our headers."""
        for address in frames:
            if address not in self._known:
                self._known[address] = self._look_up(address)
            if line := self._known[address]:
                return line
        return ""

    def close(self) -> None:
        if self._reader:
            self._reader.kill()
            self._reader.communicate()

    def _look_up(self, address: int) -> str:
        """The answer's length is not known, so a second question marks its end."""
        self._reader = self._reader or subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        questions, answers = self._reader.stdin, self._reader.stdout
        assert questions and answers
        questions.write(b"%#x\n0\n" % max(address - 1, 1))
        questions.flush()
        answers.readline()
        places = []
        while (answer := answers.readline()) and not answer.startswith(b"0x"):
            places.append(_PLACE.match(os.fsdecode(answer)))
        answers.readline()
        found = (f"{os.path.normpath(place[1])}:{place[2]}" for place in places if place)
        return next(filter(is_the_users, found), "")
