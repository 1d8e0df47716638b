"""The one reader of configuration files: YAML as plain data that remembers where each key was written."""

import difflib
import math
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from hwmodel.base.mistakes import ConfigError as ConfigError

MAX_SIZE = 256 * 1024  # of a file in bytes, and of its content in characters once aliases are expanded
MAX_DEPTH = 32
BYTE_UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}

# The bounds on digits keep conversion quick; anything longer is text.
DECIMAL = r"[-+]?(?:[0-9][0-9_]{0,39}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?"
_NUMBER = re.compile(rf"({DECIMAL})(?: ?({'|'.join(BYTE_UNITS)}))?")
_PREFIXED_INTEGER = re.compile(r"[-+]?0(?:x(?:_?[0-9a-f]){1,40}|o(?:_?[0-7]){1,40}|b(?:_?[01]){1,64})", re.IGNORECASE)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False, ".inf": math.inf, "-.inf": -math.inf}
_COMMAS = {"\uff0c": "a full-width comma", "\u3001": "an ideographic comma"}
_LOOKALIKES = {
    "\t": "a tab",
    "\xa0": "a no-break space",
    "\u3000": "a full-width space",
    "\uff1a": "a full-width colon",
    **_COMMAS,
}

# libyaml, which PyYAML's wheels include, parses ten times faster, and every run starts by reading a chip.
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Node:
    """A value with its place."""

    value: Any  # a scalar, a list of nodes, or a dict from text to nodes
    where: str  # "file:line" of its key
    text: str | None = None  # a scalar as it was typed

    @classmethod
    def of(cls, data: object, where: str) -> "Node":
        """Wrap data that came from Python rather than from a file."""
        if isinstance(data, Mapping):
            return cls({str(key): cls.of(item, where) for key, item in data.items()}, where)
        if isinstance(data, list | tuple):
            return cls([cls.of(item, where) for item in data], where)
        return cls(data, where)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def error(self, key: str, problem: str) -> ConfigError:
        return ConfigError(": ".join(part for part in (self.where, key, problem) if part))

    def wrong(self, key: str, expected: str) -> ConfigError:
        return self.error(key, f"should be {expected}, not {_shown(self.plain())}")

    def unknown(self, section: str, name: str, valid: Iterable[str]) -> ConfigError:
        return self.error(join_key(section, name), f"unknown key; {suggest(name, valid)}")


def join_key(section: str, name: str) -> str:
    return f"{section}.{name}" if section else name


def suggest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else a list of them."""
    names = {candidate.lower(): candidate for candidate in valid}
    if nearest := difflib.get_close_matches(name.lower(), names, n=1):
        return f"did you mean {names[nearest[0]]!r}?"
    return "choose from " + ", ".join(list(names.values())[:20]) + (", ..." if len(names) > 20 else "")


def parse_scalar(text: str) -> bool | int | float | str | None:
    """What unquoted text means. `0x4000`, `1e6` and `64KiB` are integers; `010` is ten; `no` and `1:30` are text."""
    if _PREFIXED_INTEGER.fullmatch(text):
        return int(text, 0)
    if match := _NUMBER.fullmatch(text):
        digits, unit = match.groups()
        if unit is None and "." in digits and "e" not in digits.lower():
            return float(digits)
        number = Decimal(digits) * BYTE_UNITS.get(unit, 1)
        # A mask value such as -1e30 is meant as a float.
        return int(number) if abs(number) < 2**64 and number == int(number) else float(number)
    return _WORDS.get(text.lower(), text)


def read_yaml(path: str | os.PathLike[str]) -> Node:
    """Read a file whose top level is a mapping. Keys are always text."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_SIZE + 1)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_SIZE:
        raise ConfigError(f"{path}: the file is larger than the limit of {MAX_SIZE // 1024} KiB")
    try:
        root = _TreeBuilder(str(path), yaml.parse(data, _PARSER)).document()
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise ConfigError(f"{path}:{line}: {error.reason}; save the file as UTF-8 text") from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(str(path), data, error) from None
    if not isinstance(root.value, dict):
        raise root.wrong("", "lines of the form `key: value`")
    return root


def validate(model: type[Model], root: Node) -> Model:
    """Build a pydantic model, or report its first complaint by file, line and key."""
    try:
        return model.model_validate(root.plain())
    except ValidationError as failure:
        # A misspelt key also makes the right one missing, and the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    node, path = _follow(root, error["loc"])
    key = ".".join(path)
    if error["type"] == "extra_forbidden":
        raise node.unknown(".".join(path[:-1]), path[-1], _field_names(model, path[:-1]))
    if error["type"] == "missing":
        raise node.error(join_key(key, str(error["loc"][-1])), "this key is required")
    if error["type"] in ("model_type", "dict_type"):
        raise node.wrong(key, "a mapping")
    if error["msg"].startswith("Input should be "):
        raise node.wrong(key, re.split(", (?:got|unable) ", error["msg"].removeprefix("Input should be "))[0])
    raise node.error(key, error["msg"].removeprefix("Value error, "))


class _TreeBuilder:
    """Turns the parser's events into nodes. No tag is honoured, so a file cannot build objects."""

    def __init__(self, file: str, events: Iterator[Any]) -> None:
        self.file = file
        self.events = events
        self.anchors: dict[str, Node] = {}
        self.size = 0

    def document(self) -> Node:
        roots = [
            self.node(next(self.events), "", 0) for event in self.events if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if root.value is not None]
        if not roots:
            raise ConfigError(f"{self.file}: the file is empty")
        if len(roots) > 1:
            raise roots[1].error("", "a second document starts here; a file holds only one")
        return roots[0]

    def node(self, event: Any, key: str, depth: int, where: str = "") -> Node:
        here = Node(None, where or f"{self.file}:{event.start_mark.line + 1}")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise here.error(key, f"*{event.anchor} refers to no complete value marked &{event.anchor} above it")
            self.charge(self.anchors[event.anchor], here, depth)
            return replace(self.anchors[event.anchor], where=here.where)
        if event.tag is not None:
            raise here.error(key, f"tags such as {event.tag} are not allowed; write a plain value")
        self.charge(here, here, depth)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value if event.style else parse_scalar(event.value), here.where, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node([self.member(item, key, depth + 1, event.flow_style) for item in self.items()], here.where)
        else:
            node = Node(self.mapping(key, depth + 1), here.where)
        if event.anchor is not None:
            self.anchors[event.anchor] = node
        return node

    def member(self, event: Any, key: str, depth: int, in_brackets: bool | None) -> Node:
        """A comma from a Chinese keyboard would silently join two values into one text."""
        node = self.node(event, key, depth)
        if in_brackets and isinstance(event, yaml.ScalarEvent) and not event.style:
            for comma, name in _COMMAS.items():
                if comma in event.value:
                    raise node.error(key, f"{_shown(event.value)} holds {name}; write `,` between values, or quote it")
        return node

    def items(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, section: str, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self.items():
            name = self.node(event, section, depth)
            if not name.text:
                raise name.error(section, "a key should be a name")
            key = join_key(section, name.text)
            if name.text in entries:
                raise name.error(key, f"duplicate key, first given at {entries[name.text].where}")
            entries[name.text] = self.node(next(self.events), key, depth, name.where)
        if merged := entries.pop("<<", None):
            for source in merged.value if isinstance(merged.value, list) else [merged]:
                if not isinstance(source.value, dict):
                    raise source.wrong(join_key(section, "<<"), "a mapping")
                entries |= {name: node for name, node in source.value.items() if name not in entries}
        return entries

    def charge(self, node: Node, here: Node, depth: int) -> None:
        """Count a value against the limits, as if it were written out here."""
        self.size += 1 + len(node.text or "")
        if isinstance(node.value, dict):
            self.size += sum(map(len, node.value))
        if self.size > MAX_SIZE:
            raise here.error("", f"aliases expand the file past the limit of {MAX_SIZE // 1024} KiB")
        if depth > MAX_DEPTH:
            raise here.error("", f"values nest deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(node.value, dict | list):
            for child in node.value.values() if isinstance(node.value, dict) else node.value:
                self.charge(child, here, depth + 1)


def _shown(value: object) -> str:
    return "empty" if value is None else reprlib.repr(value)


def _syntax_error(file: str, data: bytes, error: Any) -> ConfigError:
    line = error.problem_mark.line
    message = f"{file}:{line + 1}: not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line != line:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    # The parser often stumbles only on a later line than the one that holds such a character.
    for number, text in reversed(list(enumerate(data.decode(errors="replace").splitlines()[: line + 1], 1))):
        for character, name in _LOOKALIKES.items():
            if character in text.partition("#")[0]:
                return ConfigError(f"{message}; line {number} holds {name}")
    return ConfigError(message)


def _follow(node: Node, location: Iterable[int | str]) -> tuple[Node, list[str]]:
    """The node that a pydantic location points at, and its path. Steps that name a union's member are skipped."""
    path = []
    for step in location:
        in_mapping = isinstance(node.value, dict) and step in node.value
        in_list = isinstance(node.value, list) and step in range(len(node.value))
        if in_mapping or in_list:
            node = node.value[step]
            path.append(str(step))
    return node, path


def _field_names(model: type[BaseModel], path: Iterable[str]) -> list[str]:
    models = [model]
    for step in path:
        annotations = [outer.model_fields[step].annotation for outer in models if step in outer.model_fields]
        models = list(_models_in(annotations)) or models  # a dict's key or a list's index is no field
    return [name for inner in models for name in inner.model_fields]


def _models_in(annotations: Iterable[Any]) -> Iterator[type[BaseModel]]:
    for annotation in annotations:
        if arguments := get_args(annotation):
            yield from _models_in(arguments)
        elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield annotation
