"""The kernels that a preprocessed source defines, and the lines that let Python launch them."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.includes import INCLUDE
from hwmodel.frontends.ascendc.building.tokens import Tokens

HEADER = INCLUDE / "hwmodel" / "exports.h"
_TYPES = {"int", "long", "short", "char", "float", "double", "bool", "unsigned", "const", "__restrict", "__restrict__"}


class Definition(NamedTuple):
    name: str  # with its namespaces
    is_template: bool
    parameters: list[str]  # empty for one that has no name
    used: set[str]  # those of them that its body mentions
    head: range  # the places of its tokens
    body: range


def kernels_in(source: str) -> Iterator[Definition]:
    return definitions(Tokens(source, f"{INCLUDE}{os.sep}"))


def definitions(tokens: Tokens) -> Iterator[Definition]:
    return _in_scope(tokens, 0, "")


def exporting(names: Sequence[str]) -> str:
    """To follow the source. hwmodel/exports.h learns each kernel's types from its address."""
    lines = [f'static hw::Export hw_export_{at}(R"({name})", &::{name});' for at, name in enumerate(names)]
    return "\n".join(["", '# 1 "<exports>"', *lines, ""])


def _in_scope(tokens: Tokens, start: int, scope: str) -> Iterator[Definition]:
    head: list[int] = []
    for at in tokens.outermost(start):
        if tokens.text(at) not in (";", "{"):
            head.append(at)
            continue
        words = [tokens.text(each) for each in head]
        if tokens.text(at) == "{" and "namespace" in words:
            name = "".join(words[words.index("namespace") + 1 :])
            yield from _in_scope(tokens, at + 1, scope + f"{name}::" * bool(name))
        elif tokens.text(at) == "{" and words[:1] == ["extern"] and len(words) == 2:
            yield from _in_scope(tokens, at + 1, scope)
        elif tokens.text(at) == "{" and "__global__" in words and words[:3] != ["template", "<", ">"]:
            named = (each for each in reversed(head) if tokens.text(each) == "(" and tokens.text(each - 1)[:2] != "__")
            if opening := next(named, None):
                first = opening - 1
                while tokens.text(first - 1) == "::":
                    first -= 2
                name = "".join(map(tokens.text, range(first, opening)))
                parameters, body = _parameters(tokens, opening), range(at, tokens.partner(at))
                used = set(parameters).intersection(map(tokens.text, body))
                yield Definition(scope + name, "template" in words, parameters, used, range(head[0], at), body)
        head = []


def _parameters(tokens: Tokens, opening: int) -> list[str]:
    parameters: list[list[str]] = [[]]
    for word in map(tokens.text, tokens.outermost(opening + 1)):
        words = parameters[-1]
        if word == "," and ("=" in words or words.count("<") <= words.count(">")):
            parameters.append([])
        elif not word.startswith("__") and word != "const":
            words.append(word)
    return [_name(words[: words.index("=")] if "=" in words else words) for words in parameters]


def _name(words: list[str]) -> str:
    is_named = len(words) > 1 and words[-1].isidentifier() and words[-1] not in _TYPES and words[-2] != "::"
    return words[-1] if is_named else ""
