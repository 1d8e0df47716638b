"""Runs a program that CMake built, when it has been started by itself. library/optional/starting.cpp leads here."""

import os
import shlex
import sys

from hwmodel._version import VERSION
from hwmodel.commands.cli import BAD_USAGE, run_built


def start(version: str, executable: str, name: str, *arguments: str) -> int:
    if version != VERSION:
        return _refuse(f"{name} was built with hwmodel {version}, but {VERSION} is installed now: build it again")
    try:
        options = shlex.split(os.environ.get("HWMODEL_OPTIONS", ""))
    except ValueError as error:
        return _refuse(f"HWMODEL_OPTIONS cannot be split into words: {str(error).lower()}")
    return run_built(executable, name, arguments, options)


def _refuse(message: str) -> int:
    print(f"hwmodel: {message}", file=sys.stderr)
    return BAD_USAGE
