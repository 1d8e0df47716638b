"""The user's own source files, which travel with a sweep so that a worker need not see them."""

import ast
import functools
import hashlib
import importlib.util
import linecache
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_PACKAGE = Path(__file__).parents[3]
_NEVER_LOCAL = sys.stdlib_module_names | {"hwmodel", "pypto", "pypto_pro", "torch_npu"}


def digest(*parts: object) -> str:
    """Of text, bytes, numbers and containers of them."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def model_digest() -> str:
    """Of hwmodel's own source, which changes more often than its version does."""
    files = sorted(path for pattern in ("*.py", "*.yaml", "*.h", "*.cpp") for path in _PACKAGE.rglob(pattern))
    return digest([(path.relative_to(_PACKAGE).as_posix(), path.read_bytes()) for path in files])


def is_installed(path: str) -> bool:
    """Whether a file is part of Python, of a library or of hwmodel, rather than the user's own."""
    return f"{path}/".startswith(_installations()) or not {"site-packages", "dist-packages"}.isdisjoint(
        Path(path).parts
    )


@functools.cache
def _installations() -> tuple[str, ...]:
    return f"{_PACKAGE}/", f"{sysconfig.get_path('stdlib')}/"


def read_source(path: str) -> str:
    return importlib.util.decode_source(Path(path).read_bytes())


def module_name(path: str) -> tuple[str, str]:
    """The dotted name of a file that may lie in a package, and the folder from which that name is imported."""
    folder, parts = Path(path).parent, [Path(path).stem.replace(".", "_")]
    while (folder / "__init__.py").is_file() and folder.name.isidentifier():
        folder, parts = folder.parent, [folder.name, *parts]
    return ".".join(parts), str(folder)


@dataclass
class Sources:
    """Texts by absolute path. In a worker this is also the finder and loader that imports them."""

    texts: dict[str, str] = field(default_factory=dict)
    roots: list[str] = field(default_factory=list)  # for the front of sys.path
    imported: set[str] = field(default_factory=set)  # the top-level names of all that the texts import

    def add_file(self, path: str, root: str) -> None:
        """Add a module that is imported from `root`, and every local module that it imports, at any depth."""
        if root not in self.roots:
            self.roots.append(root)
        self._add(path)
        self._add_module(Path(path).parent.relative_to(root).parts, [root])

    def add_imports(self, text: str, folder: Path) -> None:
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):  # the import may never run, and reports this if it does
            return
        # Programs often put a folder above their own on sys.path.
        anywhere = [*self.roots, *map(os.path.abspath, sys.path), *map(str, folder.parents)]
        for level, parts in _imports(tree):
            if level:
                self._add_module(parts, [os.path.normpath(folder / ("../" * (level - 1)))])
                continue
            self.imported.add(parts[0])
            if parts[0] not in _NEVER_LOCAL:
                self._add_module(parts, anywhere)

    def _add(self, path: str) -> None:
        if path not in self.texts:
            self.texts[path] = read_source(path)
            self.add_imports(self.texts[path], Path(path).parent)

    def _add_module(self, parts: Sequence[str], folders: list[str]) -> None:
        for part in parts:
            path = _module_file(part, folders, os.path.isfile)
            if path is None:  # a package without an __init__.py, or a name inside the module
                folders = [os.path.join(folder, part) for folder in folders]
                continue
            if is_installed(path):
                return
            try:
                self._add(path)
            except (OSError, SyntaxError, ValueError):  # as in add_imports
                return
            folders = [os.path.dirname(path)] if path.endswith("/__init__.py") else []

    def install(self) -> None:
        """Make the texts importable, and readable by kernels and tracebacks, for the rest of this process."""
        for path, text in self.texts.items():
            # Without a time stamp, linecache never compares an entry with the disk.
            linecache.cache[path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], path)
        sys.path[:0] = self.roots
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        part = name.rpartition(".")[2]
        folders = [os.path.abspath(folder) for folder in (sys.path if path is None else path)]
        file = _module_file(part, folders, lambda file: file in self.texts or os.path.isfile(file))
        if file in self.texts:
            return self.spec(name, file)
        packages = [os.path.join(folder, part) for folder in folders]
        if file is None and any(known.startswith(f"{package}/") for package in packages for known in self.texts):
            namespace = ModuleSpec(name, None, is_package=True)
            namespace.submodule_search_locations = packages
            return namespace
        return None

    def spec(self, name: str, path: str) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=path)  # type: ignore[arg-type]
        spec.has_location = True
        if os.path.basename(path) == "__init__.py":
            spec.submodule_search_locations = [os.path.dirname(path)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        exec(compile(self.texts[path], path, "exec"), vars(module))


def _module_file(name: str, folders: Sequence[str], exists: Callable[[str], bool]) -> str | None:
    candidates = (os.path.join(folder, name + ending) for folder in folders for ending in ("/__init__.py", ".py"))
    return next(filter(exists, candidates), None)


def _imports(tree: ast.AST) -> Iterator[tuple[int, list[str]]]:
    """The leading dots and the parts of every name that an import statement could load."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = node.module.split(".") if node.module else []
            yield from ((node.level, [*package, alias.name]) for alias in node.names)
