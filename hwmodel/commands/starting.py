"""Starts a program in either language, as `python PROGRAM.py` or its executable would start."""

import os
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from hwmodel.chip import ConfigError
from hwmodel.commands.exits import MainFailed
from hwmodel.frontends.ascendc.building.includes import SUFFIXES
from hwmodel.frontends.ascendc.building.options import for_the_host


def starter(sources: Sequence[str], compiling: Sequence[str], arguments: Sequence[str]) -> Callable[[], None]:
    """`compiling` are options for the compiler. A mistake in the command is raised now, before anything runs."""
    first, *others = sources
    if _is_built(first) and not others and not compiling:
        return built(first, first, arguments)
    is_python = not first.endswith(SUFFIXES)
    if strays := [word for word in others if is_python or not word.endswith(SUFFIXES)]:
        raise ConfigError(f"unrecognized arguments: {' '.join(strays)}. Those of the program go after --")
    if is_python and compiling:
        raise ConfigError(f"{compiling[0]} is for Ascend C, whose sources end in {', '.join(SUFFIXES)}")
    for path in sources:
        if not os.path.isfile(path):
            raise ConfigError(f"{path}: there is no such program file")
    return partial(_run_python, first, arguments) if is_python else _ascend_c(sources, compiling, arguments)


def built(executable: str, name: str, arguments: Sequence[str]) -> Callable[[], None]:
    """`name` is the program's argv[0]."""
    return partial(_run_executable, Path(executable).absolute(), name, arguments)


def _is_built(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK | os.X_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"\x7fELF"


def _ascend_c(sources: Sequence[str], compiling: Sequence[str], arguments: Sequence[str]) -> Callable[[], None]:
    from hwmodel.frontends.ascendc.building.compiler import Compiler  # which PyPTO programs need not wait for

    compiler, options = Compiler(), for_the_host(compiling)
    return lambda: _run_executable(compiler.executable(sources, options), sources[0], arguments)


def _run_executable(executable: Path, name: str, arguments: Sequence[str]) -> None:
    from hwmodel.frontends.ascendc.program import run_main

    if status := run_main(executable, name, arguments):
        raise MainFailed(status)


def _run_python(path: str, arguments: Sequence[str]) -> None:
    saved = sys.argv, sys.path[:], os.getcwd()
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        runpy.run_path(path, run_name="__main__")
    finally:
        sys.argv, sys.path[:] = saved[:2]
        os.chdir(saved[2])
