"""The values that a sweep gives to names, each with its place in the file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hwmodel.base.yamlfile import Node
from hwmodel.commands.sweep.program.function import packed
from hwmodel.commands.sweep.program.parcel import Parcel

MAX_POINTS = 10_000
DICT = "the sweep"  # stands for the file and line in messages


@dataclass(frozen=True)
class Given(Node):
    """Part of a dict. Unlike Node.of, it leaves values as they are: a tuple must reach the function as a tuple."""

    where: str = DICT

    def plain(self) -> Any:
        return self.value

    def entries(self) -> dict[str, Node]:
        return {str(key): Given(value) for key, value in self.value.items()}


@dataclass(frozen=True, eq=False)
class Setting:
    """One value of one name."""

    key: str  # grid.tile
    node: Node
    value: Any

    @cached_property
    def parcel(self) -> Parcel:
        return packed(self.node, self.key, self.value)


Settings = dict[str, Setting]  # by name


def setting_of(node: Node, key: str) -> Setting:
    return Setting(key, node, node.plain())


def entries_of(node: Node | None, key: str) -> dict[str, Node]:
    if node is None or node.value is None:
        return {}
    if not isinstance(node.value, Mapping):
        raise node.wrong(key, "a mapping of the form {name: ...}")
    return node.entries() if isinstance(node, Given) else dict(node.value)


def settings_of(node: Node | None, key: str) -> Settings:
    return {name: setting_of(entry, f"{key}.{name}") for name, entry in entries_of(node, key).items()}


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def axis_of(node: Node, key: str) -> list[Setting]:
    if not is_list(node.value):
        raise node.wrong(key, "a list of values, such as [1, 2]")
    values = node.value[: MAX_POINTS + 1]
    if not 0 < len(values) <= MAX_POINTS:
        raise node.error(key, f"the list should hold from 1 to {MAX_POINTS:,} values")
    values = values.tolist() if isinstance(values, np.ndarray) else values
    settings = [setting_of(value if isinstance(value, Node) else Given(value), key) for value in values]
    seen = set()
    for setting in settings:
        if setting.parcel.digest in seen:
            raise setting.node.error(key, f"{setting.value!r} is listed twice")
        seen.add(setting.parcel.digest)
    return settings
