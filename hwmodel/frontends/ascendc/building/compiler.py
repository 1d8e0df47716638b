"""Builds a program with the host's C++ compiler."""

import linecache
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from hwmodel.base.mistakes import ConfigError
from hwmodel.frontends.ascendc.building.cache import kept
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.ascendc.building.includes import INCLUDE, LIBRARY, MARKER, is_the_users, with_headers
from hwmodel.frontends.ascendc.building.merging import merge
from hwmodel.frontends.ascendc.building.options import for_the_host
from hwmodel.frontends.ascendc.building.sides import MACROS, Side, Texts, may_differ
from hwmodel.frontends.ascendc.building.units import Unit, Variant

_COMMON = ["-std=c++17", "-O1", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", f"-I{INCLUDE}"]
_COMMON += [f"-idirafter{INCLUDE}/{name}" for name in ("basic_api", "utils", "..")]  # also on the vendor's search path
_FIXED, _SHARED = ["-fno-pie"], ["-fPIC", "-fno-semantic-interposition"]
# Device code relies on wrapping, type punning and address 0, and no fused multiply-add may depend on the host.
_AS_ON_THE_CHIP = ["-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-delete-null-pointer-checks"]
_WRAPPED = ("memcpy", "memmove", "memset")
_INSTRUMENTED = ["-fsanitize=thread", "-gdwarf-4", "-g1", "-w", *(f"-fno-builtin-{name}" for name in _WRAPPED)]
# The last three keep apart the branches that end alike, which would otherwise lose their lines.
_LLVM = ["-tsan-instrument-func-entry-exit=0", "-tsan-instrument-read-before-write", "-enable-tail-merge=false"]
_LLVM += ["-simplifycfg-sink-common=false", "-simplifycfg-hoist-common=false"]
_FOR_CLANG = [word for option in _LLVM for word in ("-mllvm", option)]
_FOR_GCC = ["--param", "tsan-instrument-func-entry-exit=0"]
_LINKING = ["-pthread", *(f"-Wl,--wrap={name}" for name in _WRAPPED)]
# The vendor's compiler finds `Cast<T>(tensor)` in the namespace of its argument, which g++ does only in C++20.
_TEMPLATE_BY_ARGUMENTS = re.compile(r"'(\w+)' was not declared in this scope\n.*\b\1 *<")
_UNDEFINED = re.compile(r"""^(.+?:\d+):\d+: warning: ["'](\w+)["'] is not defined""", re.MULTILINE)


class Compiler:
    """With `shared`, what it compiles may go into a shared library."""

    def __init__(self, shared: bool = False) -> None:
        self._common = [*_COMMON, *(_SHARED if shared else _FIXED)]
        self.name = named = os.environ.get("CXX", "").strip() or "c++"
        try:
            self._command = shlex.split(named)
            self._version = self._run("--version") if shutil.which(self._command[0]) else ""
        except (CompileError, OSError, ValueError):
            self._version = ""
        if not self._version:
            raise ConfigError(
                f"Ascend C needs a C++ compiler, but {named} is missing or is none: install g++ or clang++, or set CXX"
            )
        if not shutil.which("addr2line"):
            raise ConfigError("Ascend C needs addr2line beside the C++ compiler: install binutils")
        self._is_clang = "clang" in self._version

    def executable(self, sources: Sequence[str], options: Sequence[str] = ()) -> Path:
        """`options` are the compiler's, such as -DTILE=128."""
        return self.linked([Unit(self.preprocessed(source, options)) for source in sources], options)

    def preprocessed(self, source: str, options: Sequence[str], root: str = "", has_host: bool = True) -> Texts:
        """This runs every time, so a build is known by all the text that goes into it.

        The source is the copy at the same path under `root`, if that is given.
        """
        preprocess = partial(self._preprocess, root + os.path.abspath(source), for_the_host(options), root)
        texts = Texts({Side.VECTOR: preprocess(Side.VECTOR)})
        paths = (root + path for path in texts.files if is_the_users(path))
        written = "\n".join(
            [*options, *(os.fsdecode(Path(path).read_bytes()) for path in paths if os.path.isfile(path))]
        )
        if may_differ(written, Side.VECTOR, Side.CUBE):
            texts[Side.CUBE] = preprocess(Side.CUBE)
        if has_host and may_differ(written, Side.VECTOR, Side.HOST):
            with suppress(CompileError):  # a source that insists on the device's macros gets them throughout
                texts[Side.HOST] = preprocess(Side.HOST)
        for path in filter(is_the_users, texts.files):
            linecache.checkcache(path)  # or else findings would quote what a file held before it was edited
            if not root:
                sys.audit("open", path, "r", os.O_RDONLY)  # for a sweep, which notes its inputs
        return texts

    def undefined_macros(self, source: str, options: Sequence[str]) -> list[tuple[str, str]]:
        """Each line whose #if took a name for 0, with that name."""
        flags = ["-E", "-Wundef", *["-ftrack-macro-expansion=0"] * (not self._is_clang), *self._flags_for(Side.VECTOR)]
        command = [*self._command, *flags, *for_the_host(options), "-x", "c++", os.path.abspath(source)]
        done = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"})
        return [(os.path.abspath(line), name) for line, name in _UNDEFINED.findall(os.fsdecode(done.stderr))]

    def linked(self, units: Sequence[Unit], options: Sequence[str] = (), optional: Sequence[str] = ()) -> Path:
        """`optional` names further parts of the library."""
        parts = [sorted(LIBRARY.glob("*.cpp")), *([LIBRARY / "optional" / f"{name}.cpp"] for name in optional)]
        linking = ["-no-pie", *_LINKING, *(each for each in options if each.startswith(("-l", "-L", "-Wl,")))]
        compiling = [each for each in options if each not in linking]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = [pool.submit(self._library, part) for part in parts]
            objects = [pool.submit(self.compiled, unit, compiling) for unit in units] + objects
        if failure := next(filter(None, (each.exception() for each in objects)), None):
            raise failure.with_traceback(None) if isinstance(failure, CompileError) else failure
        paths = [each.result() for each in objects]
        return self._kept([*linking, *(path.name for path in paths)], [*paths, *linking])

    def link(self, words: Sequence[str]) -> None:
        """For a build system, which names the files itself."""
        self._run(*for_the_host(words), *_LINKING)

    def shared_library(self, name: str, model_command: Sequence[str]) -> Path:
        """Our library, for programs that start the model themselves."""
        body = self._library([*sorted(LIBRARY.glob("*.cpp")), LIBRARY / "optional" / "starting.cpp"])
        words = "".join('"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(word)) + '", ' for word in model_command)
        unit = f"namespace hw {{ extern const char* const modelCommand[] = {{{words}nullptr}}; }}"
        flags = [*_SHARED, "-shared", f"-Wl,-soname,{name},-Bsymbolic-functions", *_LINKING, "-x", "c++", "-", "-ldl"]
        return self._kept([*flags, body.name, unit], [body, *flags], unit)

    def compiled(self, unit: Unit, options: Sequence[str]) -> Path:
        try:
            return self._merged(unit, unit.variants(), options)
        except CompileError:
            if not unit.may_be_split:
                raise
        # It may rely on `if ASCEND_IS_AIC` to discard a branch.
        return self._merged(unit, unit.variants(is_split=True), options)

    def _flags_for(self, side: Side) -> list[str]:
        return [*self._common, *(f"-D{macro}" for macro in MACROS[side]), "-include", f"{INCLUDE}/hwmodel/device.h"]

    def _preprocess(self, path: str, options: Sequence[str], root: str, side: Side) -> str:
        text = self._run("-E", "-w", *self._flags_for(side), *options, "-x", "c++", path, root=root)
        return MARKER.sub(lambda marker: marker[1] + os.path.abspath(marker[2]), text)

    def _merged(self, unit: Unit, variants: Sequence[Variant], options: Sequence[str]) -> Path:
        objects = [self._object(each.text, options) for each in variants]
        if not (suffixes := [f"{each.split.side.name.lower()}.{each.split.unit}" for each in variants if each.split]):
            return objects[0]
        return kept(
            [*suffixes, *(each.name for each in objects)], partial(merge, objects, suffixes, unit.instantiated_names())
        )

    def _object(self, unit: str, options: Sequence[str]) -> Path:
        flags = [*self._common, *for_the_host(options), *_AS_ON_THE_CHIP, *_INSTRUMENTED]
        flags += _FOR_CLANG if self._is_clang else _FOR_GCC
        flags.append("-fno-caret-diagnostics" if self._is_clang else "-fno-diagnostics-show-caret")
        run = partial(self._run, "-c", *flags, "-x", "c++-cpp-output", "-", given=unit)

        def make(path: Path) -> None:
            try:
                run("-o", path)
            except CompileError as error:
                if self._is_clang or not _TEMPLATE_BY_ARGUMENTS.search(str(error)):
                    raise
                run("-o", path, "-std=c++20")

        return kept([*self._command, self._version, *flags, unit], make)

    def _library(self, sources: Sequence[Path]) -> Path:
        """As one unit, which reads the standard headers only once."""
        flags, unit = [*self._common, "-c", "-x", "c++", "-"], "".join(f'#include "{path}"\n' for path in sources)
        return self._kept([*flags, *with_headers(sources, [INCLUDE]).values()], flags, unit)

    def _kept(self, inputs: Sequence[str], arguments: Sequence[str | Path], given: str = "") -> Path:
        return kept([*self._command, self._version, *inputs], partial(self._run, *arguments, "-o", given=given))

    def _run(self, *arguments: str | Path, given: str = "", root: str = "") -> str:
        environment = os.environ.copy() | {"LC_ALL": "C"}  # its messages are read
        command = [*self._command, *arguments]
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, env=environment)
        if done.returncode:
            linecache.checkcache()
            raise CompileError.of(done.stderr.decode(errors="replace").replace(root, ""))
        return os.fsdecode(done.stdout).replace(root, "") if root else os.fsdecode(done.stdout)
