"""The declarations of a source outside any class or function, and which of them lead to which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.tokens import Tokens

RATIOS = {"__vector__": "0, 1", "__cube__": "1, 0"}  # as the cubes and the vector cores of a block
WITH_ARGUMENTS = ("__mix__", "__schedmode__")
OF_FUNCTIONS = {
    "__global__",
    "__aicore__",
    "__host_aicore__",
    "__simd_vf__",
    "__simd_callee__",
    *WITH_ARGUMENTS,
    *RATIOS,
}
_NO_CALL = {"__attribute__", "alignas", "decltype", "noexcept", *WITH_ARGUMENTS}
_CLASSES = {"class", "struct", "union", "enum"}
_TYPES = {"void", "int", "long", "short", "char", "float", "double", "bool", "unsigned", "signed"}
_QUALIFIER = re.compile(r"const|volatile|struct|enum|class|typename|__restrict|__\w+__")


class Declaration(NamedTuple):
    name: str  # a member that is defined outside its class goes by that class
    head: list[str]  # the words up to its body, less what is in brackets
    words: tuple[str, ...]
    parameters: int | None  # where they open, if it defines a function

    @property
    def is_kernel(self) -> bool:
        return self.parameters is not None and "__global__" in self.head

    @property
    def is_for_the_host(self) -> bool:
        return OF_FUNCTIONS.isdisjoint(self.words) or "__host__" in self.words or "__host_aicore__" in self.words

    @property
    def is_exported(self) -> bool:
        """A device function that another source may call."""
        is_local = {"__global__", "inline", "__inline__", "__inline", "static", "constexpr"}.intersection(self.head)
        return self.parameters is not None and not is_local and not OF_FUNCTIONS.isdisjoint(self.head)


class Outline(list[Declaration]):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(_in_scope(tokens, 0))
        self.tokens = tokens

    def reached_from(self, roots: Iterable[Declaration], on_the_host: bool = False) -> list[Declaration]:
        """By name alone, so it may be too many."""
        named = defaultdict(list)
        for each in self:
            if each.is_for_the_host or not on_the_host:
                named[each.name].append(each)
        reached = list(roots)
        for each in reached:
            for before, word in pairwise(each.words):
                reached += named.pop(word, ()) if before not in (".", "->") else ()
        return reached


def parameter_names(tokens: Tokens, opening: int) -> list[str]:
    """One that has no name is empty, and a pack ends in its dots."""
    parameters: list[list[str]] = [[]]
    for word in map(tokens.text, tokens.outermost(opening + 1)):
        words = parameters[-1]
        if word == "," and ("=" in words or words.count("<") <= words.count(">")):
            parameters.append([])
        elif not _QUALIFIER.fullmatch(word) and word != "[":
            words.append(word)
    return [_parameter_name(_before("=", words)) for words in parameters if words not in ([], ["void"])]


def _parameter_name(words: Sequence[str]) -> str:
    is_named = len(words) > 1 and words[-1].isidentifier() and words[-1] not in _TYPES and words[-2] != "::"
    return words[-1] + "..." * (words[-2] == ".") if is_named else ""


def _before(word: str, words: list[str]) -> list[str]:
    return words[: words.index(word)] if word in words else words


def _in_scope(tokens: Tokens, start: int) -> Iterator[Declaration]:
    head: list[int] = []
    for at in tokens.outermost(start):
        if tokens.text(at) not in (";", "{"):
            head.append(at)
            continue
        words = [tokens.text(each) for each in head]
        if tokens.text(at) == "{" and ("namespace" in words or (words[:1] == ["extern"] and len(words) == 2)):
            yield from _in_scope(tokens, at + 1)
        elif tokens.text(at) == "{" and ":" in words and ")" != tokens.text(at - 1) != "}" and _calls(tokens, head):
            continue  # a constructor gives a member its value
        elif head:
            yield _declaration(tokens, head, at)
        head = []


def _calls(tokens: Tokens, head: Sequence[int]) -> list[int]:
    return [
        at for at in _outside_angles(tokens, head) if tokens.text(at) == "(" and tokens.text(at - 1) not in _NO_CALL
    ]


def _outside_angles(tokens: Tokens, head: Sequence[int]) -> Iterator[int]:
    depth = 0
    for at in head:
        opens = tokens.text(at) == "<" and tokens.text(at - 1) != "operator"
        if not depth and not opens:
            yield at
        depth = max(depth + opens - (tokens.text(at) == ">"), 0)


def _declaration(tokens: Tokens, head: Sequence[int], end: int) -> Declaration:
    outer = [at for at in _outside_angles(tokens, head) if tokens.text(at) not in _NO_CALL]
    calls, words = _calls(tokens, head), [tokens.text(at) for at in outer]
    is_function = bool(calls) and "=" not in words[: outer.index(calls[0])]
    named = [tokens.text(at) for at in outer if at < calls[0]] if is_function else _before(":", _before("=", words))
    named = [word for word in named if word == "::" or (word.isidentifier() and word != "final")]
    is_member = len(named) > 2 and named[-2] == "::" and _CLASSES.isdisjoint(named)
    name = named[-3] if is_member else "".join(named[-1:])
    content = tuple(token.text for token in tokens[head[0] : tokens.partner(end) + 1])
    parameters = calls[0] if is_function and tokens.text(end) == "{" else None
    return Declaration(name, [tokens.text(at) for at in head], content, parameters)
