"""Starts a program in either language, as `python PROGRAM.py` or its executable would start."""

import os
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import partial

from hwmodel.chip import ConfigError
from hwmodel.commands.exits import MainFailed
from hwmodel.frontends.ascendc.building.includes import SUFFIXES


def starter(sources: Sequence[str], compiling: Sequence[str], arguments: Sequence[str]) -> Callable[[], None]:
    """`compiling` are options for the preprocessor. A mistake in the command is raised now, before anything runs."""
    first, *others = sources
    is_python = not first.endswith(SUFFIXES)
    if strays := [word for word in others if is_python or not word.endswith(SUFFIXES)]:
        raise ConfigError(f"unrecognized arguments: {' '.join(strays)}. Those of the program go after --")
    if is_python and compiling:
        raise ConfigError(f"{compiling[0]} is for Ascend C, whose sources end in {', '.join(SUFFIXES)}")
    for path in sources:
        if not os.path.isfile(path):
            raise ConfigError(f"{path}: there is no such program file")
    return partial(_run_python, first, arguments) if is_python else _ascend_c(sources, compiling, arguments)


def _ascend_c(sources: Sequence[str], compiling: Sequence[str], arguments: Sequence[str]) -> Callable[[], None]:
    from hwmodel.frontends.ascendc.building.compiler import Compiler  # which PyPTO programs need not wait for
    from hwmodel.frontends.ascendc.program import run_main

    compiler = Compiler()

    def run() -> None:
        if status := run_main(compiler.executable(sources, compiling), sources[0], arguments):
            raise MainFailed(status)

    return run


def _run_python(path: str, arguments: Sequence[str]) -> None:
    saved = sys.argv, sys.path[:], os.getcwd()
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        runpy.run_path(path, run_name="__main__")
    finally:
        sys.argv, sys.path[:] = saved[:2]
        os.chdir(saved[2])
