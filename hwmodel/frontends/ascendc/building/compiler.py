"""Builds a program with the host's C++ compiler, and keeps what it has built."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

from hwmodel.frontends.ascendc.building.rewrite import rewritten

SUFFIXES = (".asc", ".cpp", ".cc")
INCLUDE = Path(__file__).parents[1] / "include"
LIBRARY = Path(__file__).parents[1] / "library"

_COMMON = ["-std=c++17", "-O1", "-fno-pie", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", f"-I{INCLUDE}"]
# Device code relies on wrapping, type punning and address 0, and no fused multiply-add may depend on the host.
_AS_ON_THE_CHIP = ["-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-delete-null-pointer-checks"]
_WRAPPED = ("memcpy", "memmove", "memset")
_INSTRUMENTED = ["-fsanitize=thread", "-gdwarf-4", "-g1", "-w", *(f"-fno-builtin-{name}" for name in _WRAPPED)]
# The last three keep apart the branches that end alike, which would otherwise lose their lines.
_LLVM = ["-tsan-instrument-func-entry-exit=0", "-tsan-instrument-read-before-write", "-enable-tail-merge=false"]
_LLVM += ["-simplifycfg-sink-common=false", "-simplifycfg-hoist-common=false"]
_FOR_CLANG = [word for option in _LLVM for word in ("-mllvm", option)]
_FOR_GCC = ["--param", "tsan-instrument-func-entry-exit=0"]
_LINKING = ["-no-pie", "-pthread", *(f"-Wl,--wrap={name}" for name in _WRAPPED)]


class NoCompiler(Exception):
    pass


class CompileError(Exception):
    """It holds the compiler's message."""


class Compiler:
    def __init__(self) -> None:
        self._command = shlex.split(os.environ.get("CXX") or "c++")
        if not shutil.which(self._command[0]):
            raise NoCompiler(
                f"Ascend C needs a C++ compiler, but there is no {self._command[0]}: install g++ or clang++, or set CXX"
            )
        self._version = self._run("--version")
        self._cache = Path(os.environ.get("HWMODEL_CACHE") or user_cache_path("hwmodel"))

    def executable(self, sources: Sequence[str], options: Sequence[str] = ()) -> Path:
        """`options` are the preprocessor's, such as -DTILE=128."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            library = pool.submit(self._library)
            objects = [*pool.map(lambda source: self._object(source, options), sources), library.result()]
        return self._kept(
            [*_LINKING, *(each.name for each in objects)],
            lambda out: self._run(*map(str, objects), *_LINKING, "-o", out),
        )

    def _object(self, source: str, options: Sequence[str]) -> Path:
        """The preprocessor runs every time, so a build is known by all the text that goes into it."""
        forced = ["-include", INCLUDE / "hwmodel" / "device.h"]
        text = self._run("-E", *_COMMON, "-w", *forced, *options, "-x", "c++", os.path.abspath(source))
        text = rewritten(text, f"{INCLUDE}{os.sep}")
        flags = [*_COMMON, *_AS_ON_THE_CHIP, *_INSTRUMENTED, *(_FOR_CLANG if "clang" in self._version else _FOR_GCC)]
        return self._kept(
            [*flags, text], lambda out: self._run("-c", *flags, "-x", "c++-cpp-output", "-", "-o", out, given=text)
        )

    def _library(self) -> Path:
        """As one unit, which reads the standard headers only once."""
        unit = "".join(f'#include "{path}"\n' for path in sorted(LIBRARY.glob("*.cpp")))
        files = sorted([*LIBRARY.iterdir(), *INCLUDE.rglob("*.h")])
        flags = [*_COMMON, "-c", "-x", "c++", "-"]
        return self._kept(
            [*flags, *(path.read_text("utf-8") for path in files)], lambda out: self._run(*flags, "-o", out, given=unit)
        )

    def _kept(self, inputs: Sequence[str], make: Callable[[Path], object]) -> Path:
        digest = hashlib.sha256(os.fsencode("\0".join([*self._command, self._version, *inputs])))
        path = self._cache / digest.hexdigest()[:32]
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._cache) as folder:  # another process may be making it too
                make(made := Path(folder, "made"))
                made.replace(path)
        return path

    def _run(self, *arguments: str | Path, given: str = "") -> str:
        done = subprocess.run([*self._command, *arguments], input=os.fsencode(given), capture_output=True)
        if done.returncode:
            raise CompileError(done.stderr.decode(errors="replace"))
        return os.fsdecode(done.stdout)
