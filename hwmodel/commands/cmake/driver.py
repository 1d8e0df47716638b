"""What CMake runs in place of the vendor's compiler. It imports nothing of the model."""

import argparse
import filecmp
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from hwmodel._version import VERSION
from hwmodel.base.mistakes import ConfigError
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.ascendc.building.includes import INCLUDE
from hwmodel.frontends.ascendc.building.units import Unit

_RUNTIME = "libhwmodel.so"
# Projects link these for what our one library holds, or for what is refused by name when it is used.
_TOOLKIT_LIBRARIES = """acl_rt ascend_dump ascendalog ascendc_runtime ascendcl c_sec error_manager ge_common_base graph
graph_base mmpa msprofiler npu_drv npu_drv_camodel platform profapi register runtime runtime_camodel tiling_api
unified_dlog"""


def drive(job: str, words: Sequence[str]) -> int:
    """The first word is the folder that stands in for the toolkit."""
    toolkit, *words = words
    try:
        if job == "toolkit":
            _make_toolkit(Path(toolkit))
        elif "-c" in (words := _expanded(words)):
            _compile(words)
        else:
            Compiler().link([*words, f"-L{toolkit}/lib64", "-Xlinker", f"-rpath={toolkit}/lib64", "-lhwmodel"])
    except CompileError as error:
        print(error, file=sys.stderr)
        return 1
    except (ConfigError, OSError) as error:
        print(f"hwmodel: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _make_toolkit(folder: Path) -> None:
    boot = [sys.executable, "-P", str(Path(__file__).with_name("boot.py"))]
    compiler, runtime = Compiler(shared=True), folder / "lib64" / _RUNTIME
    built = compiler.shared_library(_RUNTIME, [*boot, "start", VERSION])
    runtime.parent.mkdir(parents=True, exist_ok=True)
    if not runtime.exists() or not filecmp.cmp(built, runtime, shallow=False):
        os.replace(shutil.copy(built, f"{runtime}.new"), runtime)  # a program may be using it
    links = {runtime.with_name(f"lib{name}.so"): Path(_RUNTIME) for name in _TOOLKIT_LIBRARIES.split()}
    for link, target in (links | {folder / "include": INCLUDE}).items():
        link.unlink(missing_ok=True)
        link.symlink_to(target)
    script = folder / "asc-compiler"
    command = shlex.join([*boot, "compiler", str(folder)])
    script.write_bytes(os.fsencode(f'#!/bin/sh\nCXX={shlex.quote(compiler.name)} exec {command} "$@"\n'))
    script.chmod(0o755)


def _expanded(words: Iterable[str]) -> list[str]:
    """CMake puts a long command into a file."""
    return [each for word in words for each in (shlex.split(Path(word[1:]).read_text()) if word[:1] == "@" else [word])]


def _compile(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("asc-compiler", add_help=False, allow_abbrev=False)
    parser.add_argument("-c", dest="source", required=True)
    parser.add_argument("-o", dest="output", required=True)
    parser.add_argument("--dependencies")
    given, options = parser.parse_known_args(words)
    compiler = Compiler(shared=True)
    texts = compiler.preprocessed(given.source, options)
    shutil.copyfile(compiler.compiled(Unit(texts), options), given.output)
    if given.dependencies:
        target, *files = map(_for_make, [given.output, *filter(os.path.isfile, texts.files)])
        Path(given.dependencies).write_bytes(os.fsencode(f"{target}: {' '.join(files)}\n"))


def _for_make(path: str) -> str:
    return re.sub("[ #]", r"\\\g<0>", path).replace("$", "$$")
