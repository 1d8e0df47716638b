"""Finds the names that our C++ headers declare. It reads them preprocessed, since macros declare many."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

_MARKER = re.compile(r'# \d+ "(.*)"[ \d]*')
_MACRO = re.compile(r"#(define|undef) (\w+)(.*)")
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|::|->|<<|[<>=!]=|\S""")
_REFUSAL = re.compile(r"\{ (static_assert \( (hw :: )?never <|(hw :: )?fail \([^;]*not modelled[^;]*; \}$)")
_CLASSES = ("struct", "class", "union")
_NO_NAME = ("decltype", "__attribute__", "alignas")


@dataclass
class Token:
    text: str
    header: str
    inside: list["Token"] = field(default_factory=list)  # if it is an opening bracket

    def __str__(self) -> str:
        closing = {"(": ")", "[": "]", "{": "}"}.get(self.text, "")
        return " ".join([self.text, *map(str, self.inside), closing]).strip()


@dataclass
class Declaration:
    scope: tuple[str, ...]
    name: str
    header: str
    is_function: bool = False
    bases: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)


def declarations(folder: Path, headers: Iterable[str]) -> list[Declaration]:
    """It leaves out a function that only refuses its call."""
    source = "".join(f'#include "{header}"\n' for header in headers)
    command = ["c++", "-std=c++17", "-E", "-dD", f"-I{folder}", "-x", "c++", "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    levels: list[list[Token]] = [[]]
    macros, header = {}, ""
    for line in text.splitlines():
        if marker := _MARKER.fullmatch(line):
            header = str(Path(marker[1]).relative_to(folder)) if Path(marker[1]).is_relative_to(folder) else ""
        elif header and (macro := _MACRO.fullmatch(line)):
            works = macro[1] == "define" and "not modelled" not in macro[3]
            macros[macro[2]] = Declaration((), macro[2], header) if works else None
        elif header and not line.startswith("#"):
            for word in _TOKEN.findall(line):
                if word in ")]}":
                    levels.pop()
                else:
                    levels[-1].append(token := Token(word, header))
                    levels += [token.inside] * (word in "([{")
    return [*_declared(levels[0], ()), *filter(None, macros.values())]


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each comes without the parameters and arguments of templates."""
    statement: list[Token] = []
    angles = 0
    for before, token in pairwise([Token("", ""), *tokens]):
        if token.text == "<" and before.text.isidentifier() and before.text != "operator":
            angles += 1
        elif angles and token.text != ";":
            angles -= token.text == ">"
        elif token.text == ";" or (token.text == "{" and _takes_a_body(statement)):
            yield [*statement, token]
            statement, angles = [], 0
        elif token.text not in ("template", "inline") and before.text not in _NO_NAME:
            statement.append(token)


def _takes_a_body(statement: list[Token]) -> bool:
    """If not, a brace starts a value."""
    words = {token.text for token in statement}
    return "operator" in words or ("=" not in words and bool(words & {"(", "namespace", "extern", "enum", *_CLASSES}))


def _declared(tokens: list[Token], scope: tuple[str, ...], is_public: bool = True) -> Iterator[Declaration]:
    for statement in _statements(tokens):
        while statement[0].text in ("public", "protected", "private"):
            is_public, statement = statement[0].text == "public", statement[2:]
        if is_public and statement[0].text.isidentifier():
            yield from _in_statement(statement, scope)


def _in_statement(statement: list[Token], scope: tuple[str, ...]) -> Iterator[Declaration]:
    words, last = [token.text for token in statement], statement[-1]
    names = [word for word in words[1:] if word.isidentifier() and word not in _CLASSES]
    if {"operator", "static_assert", "friend", "delete"} & set(words) or words[:2] == ["using", "namespace"]:
        return
    if last.text == "{" and (words[0] == "namespace" or words == ["extern", '"C"', "{"]):
        yield from _declared(last.inside, (*scope, *names))
    elif words[0] in (*_CLASSES, "enum"):
        if last.text == "{" and names and words[2] != "::":
            members = _declared(last.inside, (), words[0] != "class")
            methods = [each.name for each in members if each.is_function and each.name != names[0]]
            yield Declaration(scope, names[0], last.header, False, names[1:] * ("private" not in words), methods)
    elif "(" in words and "=" not in words[: (at := words.index("("))]:
        if words[at - 2] != "::" and not _REFUSAL.match(str(last)):
            yield Declaration(scope, words[at - 1], last.header, is_function=True)
    else:
        ends = ("=",) if "=" in words else (",", ";", "[", "{")
        found = [word for word, after in pairwise(words) if after in ends and word.isidentifier()]
        yield from (Declaration(scope, name, last.header) for name in found)
