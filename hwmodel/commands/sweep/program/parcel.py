"""Python objects on their way to a worker: functions and kernels of a notebook, and the values of a point."""

import functools
import io
import linecache
import marshal
import os
import pickle
import sys
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from hwmodel.base.findings import file_name
from hwmodel.commands.sweep.program.sources import Sources, digest, is_installed
from hwmodel.frontends.pypto import asc, pl, vf

_CACHED_FUNCTION = type(functools.cache(int))
_REPEATABLE_MARSHAL = 2  # later formats depend on reference counts


@dataclass(frozen=True)
class Parcel:
    """A pickle with the source of the functions in it, since a kernel is compiled from its source."""

    payload: bytes
    paths: list[str]  # the payload holds numbers for these, because a cell's name changes with each session
    sources: Sources

    @classmethod
    def of(cls, value: object) -> "Parcel":
        payload = io.BytesIO()
        packer = _Packer(payload)
        packer.dump(value)
        return cls(payload.getvalue(), list(map(file_name, packer.paths)), packer.sources)

    @functools.cached_property
    def digest(self) -> str:
        return digest(self.payload, list(self.sources.texts.values()))

    def open(self) -> Any:
        if self.sources.texts:
            self.sources.install()
        return _Unpacker(self).load()


@functools.cache
def _language() -> dict[str, object]:
    """Members of the languages are compared by identity, so they travel by name."""
    namespaces = {"pl": pl, "vf": vf, "asc": asc}
    members = {
        f"{prefix}.{name}": member for prefix, space in namespaces.items() for name, member in vars(space).items()
    }
    for prefix, space in list(members.items()):
        if isinstance(space, ModuleType) and space.__name__.startswith("hwmodel."):
            members |= {f"{prefix}.{name}": member for name, member in vars(space).items()}
    return {name: member for name, member in members.items() if callable(member) and ".__" not in name}


@functools.cache
def _language_names() -> dict[int, str]:
    return {id(member): name for name, member in _language().items()}


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.paths: list[str] = []
        self.sources = Sources()

    def persistent_id(self, value: object) -> int | str | None:
        if type(value) is str:
            return self.paths.index(value) if value in self.paths else None
        return _language_names().get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED_FUNCTION):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, by which the source is found
            return _code, (marshal.dumps(_filed(value, ""), _REPEATABLE_MARSHAL), value.co_filename)
        if isinstance(value, ModuleType):
            self._add_module(value.__name__)
        elif isinstance(value, FunctionType | type):
            self._add_module(str(value.__module__))
        if isinstance(value, FunctionType):
            self._add_text(value)
        return super().reducer_override(value)

    def _add_module(self, name: str) -> None:
        self.sources.imported.add(name.partition(".")[0])
        if path := local_file(name):
            depth = name.count(".") + path.endswith("/__init__.py")
            self.sources.add_file(path, str(Path(path).parents[depth]))

    def _add_text(self, function: FunctionType) -> None:
        path = function.__code__.co_filename
        if path in self.paths or is_installed(path):
            return
        self.paths.append(path)
        if text := "".join(linecache.getlines(path, function.__globals__)):
            self.sources.texts.setdefault(file_name(path), text)
            self.sources.add_imports(text, Path.cwd())


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: Parcel) -> None:
        super().__init__(io.BytesIO(parcel.payload))
        self._paths = parcel.paths

    def persistent_load(self, name: int | str) -> object:
        return self._paths[name] if isinstance(name, int) else _language()[name]


def _filed(code: CodeType, path: str) -> CodeType:
    constants = tuple(_filed(each, path) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=path, co_consts=constants)


def _code(marshalled: bytes, path: str) -> CodeType:
    return _filed(marshal.loads(marshalled), path)


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def local_file(module: str) -> str | None:
    """The file of an imported module of the user's own. The main program has none: importing it would run it."""
    path = getattr(sys.modules.get(module), "__file__", None)
    if module == "__main__" or not (path and path.endswith(".py")) or is_installed(path) or not os.path.isfile(path):
        return None
    return os.path.abspath(path)
