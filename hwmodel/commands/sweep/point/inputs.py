"""What a point's result may depend on besides its program and its values, and the present state of each such input.

An input is named KIND:SUBJECT, as in `content:data.npy` or `variable:HOME`. A result holds while every state is equal.
"""

import hashlib
import importlib.metadata
import os
import stat
import sys
from collections.abc import Callable, Iterable, Mapping

from hwmodel.commands.sweep.program.sources import digest

Inputs = dict[str, str | None]  # the state by name; None for what is not there
LIBRARIES = "libraries:"
UNSEEN = "unseen:"  # the point did something that cannot be followed, so no later state is the same


def states(names: Iterable[str], environment: Mapping[str, str]) -> Inputs:
    return {name: state(name, environment) for name in names}


def state(name: str, environment: Mapping[str, str]) -> str | None:
    kind, _, subject = name.partition(":")
    if kind == "variable":  # only a digest is saved, since the value may be a secret
        return digest(environment.get(subject) if subject else sorted(environment))
    try:
        return _STATES[kind](subject) if kind in _STATES else None
    except (OSError, ValueError):
        return None


def _content(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _status(path: str) -> str:
    """A folder's time changes with any file in it, and a module is known by its text."""
    found = os.stat(path)
    if not stat.S_ISREG(found.st_mode) or path.endswith(".py"):
        return stat.filemode(found.st_mode)
    return digest(found.st_mode, found.st_size, found.st_mtime_ns, os.path.realpath(path))


def _names(folder: str) -> str:
    return digest(sorted(set(os.listdir(folder)) - {"__pycache__"}))


def _entries(folder: str) -> str:
    return digest([(name, state(f"status:{folder}/{name}", {})) for name in sorted(os.listdir(folder))])


def _libraries(_: str) -> str:
    """RECORD has a digest of every file of a library, so it also tells two builds of one version apart."""
    installed = {
        each.read_text("RECORD") or f"{each.name} {each.version}" for each in importlib.metadata.distributions()
    }
    return digest(sys.version, sorted(installed))


_STATES: dict[str, Callable[[str], str | None]] = {
    "content": _content,
    "status": _status,
    "names": _names,
    "entries": _entries,
    "folder": lambda _: os.getcwd(),
    "libraries": _libraries,
}
