"""Turns return addresses into the user's `path:line`."""

import os
import re
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from hwmodel.frontends.ascendc.building.compiler import INCLUDE

_PLACE = re.compile(r"(/.*):([1-9]\d*)")
_NOT_THE_USERS = (f"{INCLUDE}{os.sep}", "/usr/")


class Lines:
    """addr2line comes with the compiler's linker. It stays open, since sites keep turning up."""

    def __init__(self, executable: Path) -> None:
        command = ["addr2line", "--addresses", "--inlines", "-e", str(executable)]
        self._reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._of_address = cache(self._look_up)

    def of(self, frames: Iterable[int]) -> str:
        """The innermost that is in none of our headers."""
        return next(filter(None, map(self._of_address, frames)), "")

    def close(self) -> None:
        self._reader.communicate()

    def _look_up(self, address: int) -> str:
        """The answer's length is not known, so a second question marks its end."""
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
        return next((line for line in found if not line.startswith(_NOT_THE_USERS)), "")
