"""Notes the inputs of a point as it uses them: files, folders and environment variables."""

import functools
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Collection
from typing import Any

from hwmodel.commands.sweep.point.inputs import UNSEEN, Inputs, state
from hwmodel.commands.sweep.program.sources import is_installed
from hwmodel.frontends.ascendc.building.cache import cache_folder

_SYSTEM = ("/dev/", "/proc/", "/sys/")
_STANDARD = ("<frozen ", f"{sysconfig.get_path('stdlib')}/")
_COMPILED = re.compile(r"__pycache__/([^/.]+)\.[^/]*pyc$")
_OPENS_FIRST_ARGUMENT = {"ctypes.dlopen", "sqlite3.connect"}
_LEAVES_THE_PROCESS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "socket.connect"}
# Python is not told of the files that these open.
_NATIVE_READERS = {"cv2", "duckdb", "h5py", "lmdb", "netCDF4", "onnxruntime", "polars", "pyarrow", "safetensors"}


def watch_inputs(imported: Collection[str]) -> Inputs:
    """For the rest of this process, add each input to the result, in the state in which it is first used."""
    watch = _Watch()
    if not _NATIVE_READERS.isdisjoint(imported):
        watch.inputs[UNSEEN] = "files"
    sys.addaudithook(watch.hear)
    # These raise no audit event.
    for name in ("stat", "lstat", "access"):
        _tell(os, name, watch.asked_status)
    _tell(os, "getcwd", lambda: watch.note("folder:"))
    _tell(type(os.environ), "__getitem__", watch.asked_variable)
    _tell(type(os.environ), "__iter__", watch.asked_variables)
    return watch.inputs


def _tell(owner: object, name: str, listener: Callable[..., None]) -> None:
    function = getattr(owner, name)

    @functools.wraps(function)
    def told(*arguments: Any, **keywords: Any) -> Any:
        listener(*arguments, **keywords)
        return function(*arguments, **keywords)

    setattr(owner, name, told)
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if function in able:
            able.add(told)


class _Watch:
    def __init__(self) -> None:
        self.inputs: Inputs = {}
        self._environment, self._getcwd, self._start = dict(os.environ), os.getcwd, os.getcwd()
        self._made: set[str] = {str(cache_folder())}  # the point's own files and folders are no inputs
        self._noting: set[int] = set()  # threads: finding a state uses the functions that are watched
        is_installed(self._start)  # its first call imports modules, which must not happen inside the hook

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            if flags & (os.O_TRUNC | os.O_EXCL):
                self._made.add(self._whole(path))
            elif not flags & os.O_WRONLY:
                self._note_path("content", path)
        elif event in _OPENS_FIRST_ARGUMENT:
            self._note_path("content", arguments[0])
        elif event == "import" and arguments[1]:  # of an extension module
            self._note_path("content", arguments[1])
        elif event in ("os.listdir", "os.scandir"):
            caller = sys._getframe(1).f_code.co_filename
            if "importlib" not in caller:  # a missing module is noted by its own path
                has_entries = event == "os.scandir" and _is_users(caller)
                self._note_path("entries" if has_entries else "names", arguments[0] or ".")
        elif event in ("tempfile.mkdtemp", "tempfile.mkstemp"):
            self._made.add(self._whole(arguments[0]))
        elif event == "hwmodel.unseen" or (event in _LEAVES_THE_PROCESS and _is_users(_caller())):
            self.inputs[UNSEEN] = event

    def asked_status(self, path: object = None, *others: object, dir_fd: int | None = None, **options: object) -> None:
        if dir_fd is None:
            self._note_path("status", path)

    def asked_variable(self, environment: object, name: object) -> None:
        """A library that copies the whole environment hands it to a helper program."""
        is_copy = sys._getframe(2).f_code.co_name in ("copy", "__iter__")
        if name and isinstance(name, str | bytes) and (not is_copy or _is_users(_caller())):
            self.note(f"variable:{os.fsdecode(name)}")

    def asked_variables(self, environment: object) -> None:
        if _is_users(_caller()):
            self.note("variable:")

    def note(self, name: str) -> None:
        if name not in self.inputs and (thread := threading.get_ident()) not in self._noting:
            self._noting.add(thread)
            try:
                self.inputs[name] = state(name, self._environment)
            finally:
                self._noting.remove(thread)

    def _note_path(self, kind: str, given: object) -> None:
        whole = self._whole(given)
        if not whole or whole.startswith(_SYSTEM) or is_installed(whole) or self._is_made(whole):
            return
        # A relative path names another file when the sweep is resumed from another folder.
        path = os.fsdecode(given)  # type: ignore[arg-type]
        if os.path.isabs(path) or self._getcwd() != self._start:
            path = whole
        self.note(kind + ":" + _COMPILED.sub(r"\1.py", path))

    def _whole(self, given: object) -> str:
        """Empty for a file descriptor."""
        if not isinstance(given, str | bytes | os.PathLike):
            return ""
        path = os.fsdecode(given)
        return os.path.normpath(path if os.path.isabs(path) else os.path.join(self._getcwd(), path))

    def _is_made(self, path: str) -> bool:
        parent = os.path.dirname(path)
        return path in self._made or (parent != path and self._is_made(parent))


def _caller() -> str:
    """The file whose code has called, directly or through Python's own library."""
    frame = sys._getframe()
    while frame.f_back and (frame.f_code.co_filename == __file__ or _is_standard(frame.f_code.co_filename)):
        frame = frame.f_back
    return frame.f_code.co_filename


def _is_standard(path: str) -> bool:
    return path.startswith(_STANDARD) and "-packages/" not in path


def _is_users(path: str) -> bool:
    return not _is_standard(path) and not is_installed(path)
