"""Changes to other people's modules, each with its reversal pushed on a stack."""

from collections.abc import MutableMapping
from contextlib import ExitStack
from typing import Any


def set_item(undo: ExitStack, mapping: MutableMapping[str, Any], key: str, value: object) -> None:
    if key in mapping:
        undo.callback(mapping.__setitem__, key, mapping[key])
    else:
        undo.callback(mapping.pop, key, None)
    mapping[key] = value


def set_attribute(undo: ExitStack, owner: object, name: str, value: object) -> None:
    if name in vars(owner):
        undo.callback(setattr, owner, name, vars(owner)[name])
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, value)
