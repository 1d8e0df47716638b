"""Starts a program in either language, as `python PROGRAM.py` or its executable would start."""

import os
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import partial

from hwmodel.chip import ConfigError
from hwmodel.frontends.ascendc.building.compiler import SUFFIXES, Compiler
from hwmodel.frontends.ascendc.program import run_main


def starter(sources: Sequence[str], compiling: Sequence[str], arguments: Sequence[str]) -> Callable[[], None]:
    """`compiling` are options for the preprocessor. A mistake in the command is raised now, before anything runs."""
    first, *others = sources
    is_python = not first.endswith(SUFFIXES)
    if is_python and others:
        raise ConfigError(f"unrecognized arguments: {' '.join(others)}. Those of the program go after --")
    if is_python and compiling:
        raise ConfigError(f"{compiling[0]} is for Ascend C, whose sources end in {', '.join(SUFFIXES)}")
    for path in sources:
        if not os.path.isfile(path):
            raise ConfigError(f"{path}: there is no such program file")
    if is_python:
        return partial(_run_python, first, arguments)
    compiler = Compiler()
    return lambda: sys.exit(run_main(compiler.executable(sources, compiling), first, arguments))


def _run_python(path: str, arguments: Sequence[str]) -> None:
    saved = sys.argv, sys.path[:], os.getcwd()
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        runpy.run_path(path, run_name="__main__")
    finally:
        sys.argv, sys.path[:] = saved[:2]
        os.chdir(saved[2])
