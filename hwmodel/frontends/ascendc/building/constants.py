"""Gives names other values: as macros, or in place of the constants that a source defines at top level."""

import re
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import NamedTuple

from hwmodel.base.yamlfile import ConfigError

_COMMENT = r"//(?:\\\n|.)*|/\*(?s:.*?)\*/"
_LITERAL = r"""R"(?P<fence>[^(\s]*)\((?s:.*?)\)(?P=fence)"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'"""
_NOT_CODE = re.compile(f"(?P<comment>{_COMMENT})|{_LITERAL}")
_TOKEN = re.compile(r"(?P<directive>^[ \t]*#(?:\\\r?\n|.)*)|\w+|\S", re.MULTILINE)
_NUMBER = re.compile(r"-?[\d.]+(e[-+]\d+)?")
_DEFINE = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)\b(?!\()")


class _Constant(NamedTuple):
    name: str
    start: int  # of what follows the name
    stop: int
    end: int = 0  # of its declaration; a macro has none


def spelled(name: str, value: object) -> str:
    """As C++. A string is its own text, such as the name of a type."""
    if getattr(value, "ndim", None) == 0:
        value = value.item()  # type: ignore[attr-defined]
    if not isinstance(value, Real | str):
        raise ConfigError(f"{name} must be a number, a bool or a string of C++, but is {value!r}")
    return str(value).lower() if isinstance(value, bool) else str(value).replace("\n", " ")


def macro(name: str, value: object) -> str:
    """None defines it with no value, as `-DNAME` does."""
    return f"-D{name}" if value is None else f"-D{name}={spelled(name, value)}"


def mentioned_names(text: str) -> set[str]:
    return set(re.findall(r"\b[A-Za-z_]\w*", _code(text)))


def constant_names(text: str) -> list[str]:
    return [constant.name for constant in _constants(_code(text))]


def with_constants(text: str, values: Mapping[str, str]) -> str:
    """Lines stay as they are. A number that an integer constant cannot hold fails an assertion."""
    changes = []
    for name, start, stop, end in _constants(_code(text)):
        if (value := values.get(name)) is not None:
            changes.append((start, stop, f" {'= ' * bool(end)}{value}" + "\n" * text.count("\n", start, stop)))
            if end and _NUMBER.fullmatch(value):
                holds = f"!::std::is_integral_v<decltype({name})> || (long double){name} == {value}"
                changes.append((end, end, f' static_assert({holds}, "{name} cannot hold {value}");'))
    for start, stop, replacement in sorted(changes, reverse=True):
        text = text[:start] + replacement + text[stop:]
    return text


def _code(text: str) -> str:
    """Comments are blanked and literals filled, and every place stays where it is."""
    return _NOT_CODE.sub(lambda found: re.sub(r".", " " if found["comment"] else '"', found[0]), text)


def _constants(code: str) -> Iterator[_Constant]:
    statement: list[re.Match[str]] = []  # its tokens outside all brackets but those of namespaces
    depth = 0
    for token in _TOKEN.finditer(code):
        word = token[0]
        if token["directive"]:
            if found := _DEFINE.match(word):
                yield _Constant(found[1], token.start() + found.end(), token.start() + len(word.rstrip()))
        elif depth:
            depth += (word in "([{") - (word in ")]}")
            words = [each[0] for each in statement]
            if not depth and word == "}" and "(" in words and "=" not in words:
                statement = []  # a function has ended
        elif word == "}" or (word == "{" and _opens_a_scope([each[0] for each in statement])):
            statement = []
        else:
            statement.append(token)
            depth += word in "([{"
            if word == ";":
                yield from _declared(statement)
                statement = []


def _opens_a_scope(words: list[str]) -> bool:
    return "namespace" in words or (words[:1] == ["extern"] and words[-1] == '"')


def _declared(statement: list[re.Match[str]]) -> Iterator[_Constant]:
    """A comma ends a value only before another name and its `=`, since a template's arguments have commas too."""
    words = [token[0] for token in statement]
    first = next((at for at, word in enumerate(words) if word in "={(["), 0)
    kind = words[:first]
    if not first or words[first] in "([" or "template" in kind or "using" in kind:
        return
    if "constexpr" in kind or "const" in kind:
        names = [first - 1]
        names += [at + 1 for at in range(first, len(words) - 3) if words[at] == "," and _is_given(words, at + 1)]
        for at, end in zip(names, [*(each - 1 for each in names[1:]), len(words) - 1], strict=True):
            yield _Constant(words[at], statement[at].end(), statement[end].start(), statement[-1].end())


def _is_given(words: list[str], at: int) -> bool:
    return words[at].isidentifier() and words[at + 1] in "={" and words[at + 2] != "="
