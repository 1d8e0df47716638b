"""The model's end of the wire. library/wire.cpp writes what this reads.

The program runs only between a `resume` and the frame that answers it. A frame is 64-bit words: the lengths of its
three parts; definitions of strings, sites and the bodies of vector functions; commands, each a site and its arguments;
and bytes for a copy to the device.
"""

import os
import socket
import struct
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from hwmodel.frontends.ascendc.running.lines import Lines
from hwmodel.frontends.ascendc.running.output import Output

HOST = -1  # in place of a core's number
_STRING, _SITE, _BODY = range(3)
_WORD, _DOUBLE, _REPLY = struct.Struct("q"), struct.Struct("d"), struct.Struct("qq")


class Ended(Exception):
    """The program has left, with this status. A negative one is a signal."""

    def __init__(self, status: int) -> None:
        self.status = status


class RegisterName(NamedTuple):
    number: int
    is_mask: bool
    dtype: str


class Site:
    """A command at one place in the program."""

    def __init__(self, name: str, kinds: str, line: str) -> None:
        self.name = name
        self.kinds = kinds
        self.line = line
        self.plan: Any = None  # for whoever carries it out


Command = tuple[Site, list[int]]


class Child:
    def __init__(self, executable: Path, arguments: Sequence[str], name: str) -> None:
        self.executable = executable
        self.bodies: list[list[Command]] = []
        self.data = b""  # the bytes of the latest frame
        self._strings: list[str] = []
        self._sites: list[Site] = []
        self._outputs = Output("stdout"), Output("stderr")
        self._socket, theirs = socket.socketpair()
        self._frames = self._socket.makefile("rb")
        with theirs:
            self._process = subprocess.Popen(
                [name, *arguments],
                executable=executable,
                env=os.environ.copy() | {"HWMODEL_SOCKET": str(theirs.fileno())},
                pass_fds=[theirs.fileno()],
                stdout=self._outputs[0].file,
                stderr=self._outputs[1].file,
            )
        self._lines = Lines(self._process.pid)

    @property
    def has_ended(self) -> bool:
        return self._process.returncode is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for each in (self._frames, self._socket, self._lines, *self._outputs):
            each.close()

    def resume(self, core: int, answer: bytes = b"") -> list[Command]:
        with suppress(ConnectionError):  # it has been killed, which reading will tell
            self._socket.sendall(_REPLY.pack(core, len(answer)) + answer)
        return self.receive()

    def receive(self) -> list[Command]:
        definitions, commands, size = self._words(3)
        for output in self._outputs:
            output.pass_on()
        self._define(self._words(definitions))
        words, self.data = self._words(commands), self._read(size)
        return self._commands(words)

    def reader(self, kind: str) -> Callable[[int], Any] | None:
        """What turns a word of that kind into its value. An integer needs nothing."""
        readers: dict[str, Callable[[int], Any]] = {"s": self._strings.__getitem__, "f": _double, "r": self._register}
        return readers.get(kind)

    def _register(self, word: int) -> RegisterName:
        return RegisterName((word & 0xFFFFFFFF) >> 1, bool(word & 1), self._strings[word >> 32])

    def _read(self, size: int) -> bytes:
        try:
            if len(content := self._frames.read(size)) == size:
                return content
        except ConnectionError:
            pass
        raise Ended(self._process.wait())

    def _words(self, count: int) -> list[int]:
        return memoryview(self._read(count * _WORD.size)).cast("q").tolist()

    def _define(self, words: list[int]) -> None:
        at = 0
        while at < len(words):
            if words[at] == _SITE:
                name, kinds, depth = words[at + 1 : at + 4]
                frames, at = words[at + 4 : at + 4 + depth], at + 4 + depth
                self._sites.append(Site(self._strings[name], self._strings[kinds], self._lines.of(frames)))
                continue
            kind, size = words[at : at + 2]
            length = size if kind == _BODY else -(-size // _WORD.size)
            content, at = words[at + 2 : at + 2 + length], at + 2 + length
            if kind == _BODY:
                self.bodies.append(self._commands(content))
            else:
                self._strings.append(os.fsdecode(b"".join(map(_WORD.pack, content))[:size]))

    def _commands(self, words: list[int]) -> list[Command]:
        commands, sites, at, end = [], self._sites, 0, len(words)
        while at < end:
            site = sites[words[at]]
            commands.append((site, words[at + 1 : (at := at + 1 + len(site.kinds))]))
        return commands


def _double(word: int) -> float:
    return _DOUBLE.unpack(_WORD.pack(word))[0]
