"""A preprocessed source, in which the macros that only a build can answer are still there to be read."""

import ast
import operator
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from hwmodel.base.findings import source_text
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.ascendc.building.includes import INCLUDE
from hwmodel.frontends.ascendc.building.tokens import Tokens

_MARKER = re.compile(r'^# (\d+) "(.*)"[ \d]*\n', re.MULTILINE)
_LITERAL = re.compile(r"(0[xX][\da-fA-F']+|\d[\d']*)[uUlL]*")
_ARITHMETIC: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
}


class Use(NamedTuple):
    """Of a macro."""

    at: int
    stop: int
    arguments: list[range]


class Source(Tokens):
    def __init__(self, text: str) -> None:
        super().__init__(text, f"{INCLUDE}{os.sep}")
        self._places: dict[str, list[int]] = {}
        for at, token in enumerate(self):
            self._places.setdefault(token.text, []).append(at)

    def places(self, word: str) -> list[int]:
        return self._places.get(word, [])

    def use(self, at: int) -> Use:
        closing = self.partner(at + 1)
        commas = [each for each in self.outermost(at + 2) if self.text(each) == ","]
        spans = [range(start + 1, stop) for start, stop in pairwise([at + 1, *commas, closing])]
        return Use(at, closing + 1, [span for span in spans if span])

    def taken(self, macro: str) -> list[Use]:
        """Its uses, which are erased."""
        uses = [self.use(at) for at in self.places(macro) if self.text(at + 1) == "("]
        for use in uses:
            self.erase(use.at, use.stop)
        return uses

    def uses_within(self, outer: Use) -> Iterator[Use]:
        return (self.use(at) for at in self.outermost(outer.at + 2) if self.text(at + 1) == "(")

    def code(self, start: int, stop: int) -> str:
        return "".join(" " * bool(token.space) + token.text for token in self[start:stop]).strip()

    def argument(self, use: Use, number: int) -> str:
        if number >= len(use.arguments):
            raise self.error(use.at, f"{self.text(use.at)} needs more arguments")
        return self.code(use.arguments[number].start, use.arguments[number].stop)

    def integer(self, span: range) -> int | None:
        """The value of literals, named constants and arithmetic on them. None for what only a compiler could tell."""
        words = [self._word(at) for at in span]
        try:
            return _evaluated(ast.parse("".join(words), mode="eval").body)
        except (SyntaxError, KeyError, ValueError, ZeroDivisionError):
            return None

    def error(self, at: int, message: str) -> CompileError:
        before = "".join(token.space + token.text for token in self[: at + 1])
        *_, marker = _MARKER.finditer(before)
        return error_at(f"{marker[2]}:{int(marker[1]) + before.count(chr(10), marker.end())}", message)

    def _word(self, at: int) -> str:
        text = self.text(at)
        if literal := _LITERAL.fullmatch(text):
            digits = literal[1].replace("'", "")
            return str(int(digits, 8 if re.fullmatch("0[0-7]+", digits) else 16 if "x" in digits.lower() else 10))
        if (known := ({"false": 0, "true": 1} | type_numbers()).get(text.removeprefix("C_"))) is not None:
            return str(known)
        earlier = [each for each in self.places(text) if each < at and self.text(each + 1) == "="]
        if text.isidentifier() and len(earlier) == 1:
            end = next((each for each in self.outermost(earlier[0]) if self.text(each) in (";", ",")), at)
            if end < at and (value := self.integer(range(earlier[0] + 2, end))) is not None:
                return f"({value})"
        return text


def error_at(line: str, message: str) -> CompileError:
    return CompileError(f"{line}: error: {message}\n    {source_text(line)}".rstrip())


@cache
def type_numbers() -> dict[str, int]:
    """The DT_ and FORMAT_ constants."""
    text = (INCLUDE / "basic_api" / "kernel_type.h").read_text()
    return {name: int(number) for name, number in re.findall(r"#define (\w+) (\d+)", text)}


def _evaluated(node: Any) -> int:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.BinOp):
        return _ARITHMETIC[type(node.op)](_evaluated(node.left), _evaluated(node.right))
    raise ValueError
