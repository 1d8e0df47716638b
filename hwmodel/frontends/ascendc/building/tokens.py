"""The user's own part of preprocessed C++, as tokens that can be changed without moving any line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MARKER = re.compile(r'^# \d+ "(.*)"((?: \d)*)$', re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<space>(?:\s|(?<=\n)\#.*)+)
    |(?:u8|[uUL])?R"(?P<fence>[^(]*)\((?s:.*?)\)(?P=fence)"
    |"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'
    |\.?\d(?:[eEpP][+-]|[\w.'])*
    |\w+|::|<<<|->|[-+*/%&|^!=<]=|.""",
    re.VERBOSE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(slots=True)
class Token:
    text: str
    space: str  # before it: blanks, line markers and whole headers
    output: str  # what takes its place


class Tokens(list[Token]):
    def __init__(self, source: str, our_headers: str) -> None:
        space = ""
        for text, is_users in _stretches(source, our_headers):
            for match in _TOKEN.finditer(text) if is_users else ():
                if match["space"]:
                    space += match[0]
                else:
                    self.append(Token(match[0], space, match[0]))
                    space = ""
            space += "" if is_users else text
        self.append(Token("", space, ""))
        self._partners = self._pair_brackets()

    def __str__(self) -> str:
        return "".join(token.space + token.output for token in self)

    def text(self, at: int) -> str:
        return self[at].text if 0 <= at < len(self) else ""

    def partner(self, at: int) -> int:
        """The other bracket of a pair. One that has none, which the compiler will report, is its own."""
        return self._partners.get(at, at)

    def outermost(self, start: int, stop: int | None = None) -> Iterator[int]:
        """The places from `start` on that are in no further brackets, up to `stop` or the end of those around them."""
        at = start
        while at < (len(self) if stop is None else stop) and self[at].text not in _CLOSERS.values():
            yield at
            at = self.partner(at) + 1

    def erase(self, start: int, stop: int) -> None:
        for token in self[start:stop]:
            token.output = ""

    def put_before(self, at: int, text: str) -> None:
        self[at].output = f"{text} {self[at].output}"

    def put_after(self, at: int, text: str) -> None:
        self[at].output += f" {text} "

    def _pair_brackets(self) -> dict[int, int]:
        partners: dict[int, int] = {}
        opened: list[int] = []
        for at, token in enumerate(self):
            if token.text in _CLOSERS:
                opened.append(at)
            elif opened and token.text == _CLOSERS[self[opened[-1]].text]:
                partners[at], partners[opened[-1]] = opened[-1], at
                opened.pop()
        return partners


def _stretches(source: str, our_headers: str) -> Iterator[tuple[str, bool]]:
    """The text between line markers, and the markers, each with whether it is the user's."""
    libraries: set[str] = set()
    start, is_users = 0, False
    for marker in _MARKER.finditer(source):
        yield source[start : marker.start()], is_users
        yield marker[0], False
        path, flags = marker.groups()
        if {"1", "3"} <= set(flags):  # a system header begins
            libraries.add(path)
        start, is_users = marker.end(), path not in libraries and not path.startswith(our_headers)
    yield source[start:], is_users
