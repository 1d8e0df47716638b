"""Turns return addresses into the user's `path:line`."""

import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.cache import is_kept
from hwmodel.frontends.ascendc.building.includes import is_the_users

_PLACE = re.compile(r"(/.*):([1-9]\d*)")
_MAPPING = re.compile(r"^(\w+)-(\w+) \S+ (\w+) \S+ \d+ +(/.*)$", re.MULTILINE)
_TYPE_AT, _FIXED = 16, b"\2"  # in an ELF header: an executable whose addresses are those in its file


class _Mapping(NamedTuple):
    addresses: range
    path: str
    base: int  # where the file starts


class Lines:
    """Of a running process, whose code may lie in shared libraries too."""

    def __init__(self, process: int) -> None:
        self._maps = Path(f"/proc/{process}/maps")
        self._mappings: list[_Mapping] = []
        self._files: dict[str, _File] = {}
        self._known: dict[int, str] = {}

    def of(self, frames: Iterable[int]) -> str:
        """The innermost that is in none of our headers."""
        for address in frames:
            if address not in self._known:
                self._known[address] = self._look_up(address)
            if line := self._known[address]:
                return line
        return ""

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def _look_up(self, address: int) -> str:
        with suppress(OSError):  # the process has been killed, or the file deleted
            if address and not self._mapping_of(address):
                self._read_mappings()
            if (mapping := self._mapping_of(address)) and is_the_users(mapping.path):
                if mapping.path not in self._files:
                    self._files[mapping.path] = _File(mapping.path, mapping.base)
                return self._files[mapping.path].line(address)
        return ""

    def _mapping_of(self, address: int) -> _Mapping | None:
        return next((each for each in self._mappings if address in each.addresses), None)

    def _read_mappings(self) -> None:
        bases: dict[str, int] = {}
        self._mappings = []
        for *numbers, path in _MAPPING.findall(os.fsdecode(self._maps.read_bytes())):
            start, stop, offset = (int(each, 16) for each in numbers)
            self._mappings.append(_Mapping(range(start, stop), path, bases.setdefault(path, start - offset)))


@lru_cache(maxsize=64)
def _known_lines(path: str, version: object) -> dict[int, str]:
    """By address in the file. They hold for every run of it."""
    return {}


class _File:
    """addr2line comes with the compiler's linker. It stays open, since sites keep turning up."""

    def __init__(self, path: str, base: int) -> None:
        with open(path, "rb") as file:
            self._base = 0 if file.read(_TYPE_AT + 1).endswith(_FIXED) else base
            status = os.fstat(file.fileno())
        self._known = _known_lines(path, None if is_kept(path) else (status.st_ino, status.st_mtime_ns))
        self._command = ["addr2line", "--addresses", "--inlines", "-e", path]
        self._reader: subprocess.Popen[bytes] | None = None

    def line(self, address: int) -> str:
        if (address := address - self._base) not in self._known:
            self._known[address] = self._look_up(address)
        return self._known[address]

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
