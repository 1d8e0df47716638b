"""The function that a sweep calls: which names it takes, and how a worker calls it."""

import ast
import importlib.util
import inspect
import os
import re
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hwmodel.base.yamlfile import Node, suggest
from hwmodel.commands.sweep.program.ascendc import AscendCProgram
from hwmodel.commands.sweep.program.constants import constant_names, imported_names, run_with_constants, top_level
from hwmodel.commands.sweep.program.names import Names
from hwmodel.commands.sweep.program.parcel import Parcel, local_file
from hwmodel.commands.sweep.program.sources import Sources, digest, module_name, read_source
from hwmodel.frontends.ascendc.building.includes import SUFFIXES

_FORM = "a file and its function, such as kernel.py:run, or the sources of an Ascend C program"


@dataclass
class FileProgram:
    path: str
    module: str
    names: Names
    sources: Sources
    fixtures: dict[str, bool]  # the file's own pytest fixtures, and whether each is used automatically

    @property
    def digest(self) -> str:
        return digest(self.path, self.names.function, sorted(self.sources.texts.items()))

    def call(self, values: Mapping[str, object]) -> None:
        swept = set(self.names.constants) - set(self.names.parameters)
        arguments = {name: value for name, value in values.items() if name not in swept}
        self.sources.install()
        sys.argv = [self.path]
        module = importlib.util.module_from_spec(self.sources.spec(self.module, self.path))
        sys.modules.setdefault(self.module, module)
        run_with_constants(self.sources.texts[self.path], module, {name: values[name] for name in swept & set(values)})
        with ExitStack() as teardown:
            made = dict(arguments)

            def fixture(name: str) -> object:
                if name not in made:
                    make = getattr(module, name).__wrapped__
                    needs = {needed: fixture(needed) for needed in _signature_names(make).required}
                    yields = inspect.isgeneratorfunction(make)
                    made[name] = teardown.enter_context(contextmanager(make)(**needs)) if yields else make(**needs)
                return made[name]

            for name in [name for name, automatic in self.fixtures.items() if automatic]:
                fixture(name)
            arguments |= {name: fixture(name) for name in self.names.parameters if name in self.fixtures}
            getattr(module, self.names.function)(**arguments)


@dataclass
class FunctionProgram:
    """A function of a notebook or of the main script, or a closure: there is no file to run afresh."""

    parcel: Parcel
    names: Names

    @property
    def sources(self) -> Sources:
        return self.parcel.sources

    @property
    def digest(self) -> str:
        return self.parcel.digest

    def call(self, values: Mapping[str, object]) -> None:
        self.parcel.open()(**values)


Program = FileProgram | FunctionProgram | AscendCProgram


def read_program(node: Node, folder: Path) -> Program:
    given = node.value
    if callable(given):
        module, name = getattr(given, "__module__", ""), getattr(given, "__qualname__", "")
        if (path := local_file(module)) and getattr(sys.modules[module], name, None) is given:
            return _file_program(node, path, name)
        return FunctionProgram(packed(node, "program", given), _signature_names(given))
    listed = node.plain() if isinstance(given, list | tuple) else [given]
    if listed and all(isinstance(each, str | os.PathLike) and os.fspath(each).endswith(SUFFIXES) for each in listed):
        return AscendCProgram.read(node, [os.path.abspath(folder / os.path.expanduser(each)) for each in listed])
    if not isinstance(given, str | os.PathLike):
        raise node.wrong("program", _FORM)
    match = re.fullmatch(r"(.+?)(?:::? ?([^:/\\]*))?", os.fspath(given))
    if not match:
        raise node.wrong("program", _FORM)
    if match[1].endswith(SUFFIXES):
        raise node.error("program", f"a sweep runs the `main` of an Ascend C program: write only {match[1]}")
    return _file_program(node, os.path.abspath(folder / os.path.expanduser(match[1])), match[2])


def packed(node: Node, key: str, value: object) -> Parcel:
    try:
        return Parcel.of(value)
    except Exception as error:  # an object's own pickling code may raise anything
        raise node.error(key, f"it uses an object that cannot be sent to a worker process: {error}") from None


def _file_program(node: Node, path: str, function: str | None) -> FileProgram:
    tree, file = _parsed(node, path), os.path.basename(path)
    definitions = {each.name: each for each in top_level(tree) if isinstance(each, ast.FunctionDef)}
    if not function:
        raise node.error("program", f"name the function too, as in {file}:FUNCTION; {_choices('', definitions)}")
    fixtures = {
        name: "autouse=True" in decorator
        for name, definition in definitions.items()
        for decorator in map(ast.unparse, definition.decorator_list)
        if re.match(r"(pytest\.)?fixture\b", decorator)
    }
    if function in definitions:
        names = _definition_names(definitions[function], fixtures)
    elif function in constant_names(tree) + _imported_names(tree):
        names = Names(function, takes_any=True)
    else:
        raise node.error("program", f"{file} has no top-level function {function!r}; {_choices(function, definitions)}")
    names.constants = constant_names(tree)
    module, root = module_name(path)
    sources = Sources(roots=list(dict.fromkeys([root, os.path.dirname(path)])))
    sources.add_file(path, root)
    return FileProgram(path, module, names, sources, fixtures)


def _parsed(node: Node, path: str) -> ast.Module:
    if not os.path.isfile(path):
        neighbours = sorted(file.name for file in Path(path).parent.glob("*.py"))
        hint = f"; {suggest(os.path.basename(path), neighbours)}" if neighbours else ""
        raise node.error("program", f"there is no file {path}{hint}")
    try:
        return ast.parse(read_source(path), path)
    except OSError as error:
        raise node.error("program", f"cannot read {path}: {error.strerror}") from None
    except (SyntaxError, ValueError) as error:
        raise node.error("program", f"{path} is not valid Python: {error}") from None


def _choices(name: str, functions: Collection[str]) -> str:
    return suggest(name, functions) if functions else "the file defines none"


def _imported_names(tree: ast.Module) -> list[str]:
    imports = [statement for statement in top_level(tree) if isinstance(statement, ast.ImportFrom)]
    return [name for statement in imports for name in imported_names(statement)]


def _definition_names(definition: ast.FunctionDef, fixtures: Collection[str]) -> Names:
    given = definition.args
    positional = [*given.posonlyargs, *given.args]
    required = positional[: len(positional) - len(given.defaults)]
    required += [each for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default is None]
    # Another decorator may supply arguments of its own.
    as_written = all(ast.unparse(each).startswith(("pytest.", "pypto.")) for each in definition.decorator_list)
    return Names(
        definition.name,
        parameters=[each.arg for each in (*given.args, *given.kwonlyargs)],
        required=[each.arg for each in required if as_written and each.arg not in fixtures],
        takes_any=given.kwarg is not None,
    )


def _signature_names(function: Callable[..., Any]) -> Names:
    every = inspect.signature(function).parameters.values()
    named = [each for each in every if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    return Names(
        getattr(function, "__name__", "the function"),
        parameters=[each.name for each in named],
        required=[each.name for each in named if each.default is each.empty],
        takes_any=any(each.kind is each.VAR_KEYWORD for each in every),
    )
