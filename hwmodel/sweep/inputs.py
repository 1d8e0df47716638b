"""The files that a point reads from disk: data, and modules whose import could not be seen in the source."""

import hashlib
import os
import re
import sys
from typing import Any

from hwmodel.sweep.sources import is_installed

_SYSTEM = ("/dev/", "/proc/", "/sys/")
_COMPILED = re.compile(r"__pycache__/([^/.]+)\.[^/]*pyc$")


def file_digest(path: str) -> str | None:
    """None unless it is a file that can be read."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def watch_inputs() -> dict[str, str | None]:
    """For the rest of this process, note the digest of each file of the user's as it is first opened for reading."""
    inputs: dict[str, str | None] = {}
    seen, start = set(), os.getcwd()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = _COMPILED.sub(r"\1.py", os.fsdecode(arguments[0]))
        whole = os.path.abspath(path)
        if whole in seen or whole.startswith(_SYSTEM) or is_installed(whole):
            return
        seen.add(whole)
        if not arguments[2] & (os.O_WRONLY | os.O_CREAT):
            # A relative path names another file when the sweep is resumed from another folder.
            inputs[path if os.getcwd() == start else whole] = file_digest(whole)

    is_installed(start)  # its first call imports modules, which must not happen inside the hook
    sys.addaudithook(note)
    return inputs
