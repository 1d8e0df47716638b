"""Makes one object file of a source's compilations for several sides, which define the same names."""

import os
import re
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path

from hwmodel.frontends.ascendc.building.errors import CompileError

# A line of `objdump -t`: whether it is local, global or unique, whether it is weak, its section and its name.
_SYMBOL = re.compile(r"^\w+ (.)(.).{5} (\S+)\t\w+ (?:\.hidden |\.protected )?(\S+)$", re.MULTILINE)
_NEVER_WRITTEN = (".text", ".rodata", ".data.rel.ro", ".group")
_OF_A_TYPE = ("_ZTI", "_ZTS", "_ZTV", "_ZTT", "_ZTC")


def merge(objects: Sequence[Path], suffixes: Sequence[str], instantiated: Collection[str], output: Path) -> None:
    """Each gets code and constants of its own, by its suffix, and they share their variables.

    The first keeps the names that other sources may ask for, and only its global constructors run.
    """
    copies = [output.with_name(f"{number}.o") for number in range(len(objects))]
    for number, (source, suffix, copy) in enumerate(zip(objects, suffixes, copies, strict=True)):
        options = ["--remove-section=.init_array", "--remove-section=.fini_array"] if number else []
        for binding, weakness, section, name in _SYMBOL.findall(_run("objdump", "-t", source)):
            is_strong = binding == "g" and weakness != "w"
            if section == "*UND*" or (binding == "l" and section != ".group") or name.startswith("."):
                continue
            if not section.startswith(_NEVER_WRITTEN) or name.startswith(_OF_A_TYPE):
                options += [f"--weaken-symbol={name}"] if number and is_strong else []
            elif number or not (is_strong or _is_public(name, instantiated)):
                options.append(f"--redefine-sym={name}={name}.{suffix}")
        (listed := copy.with_suffix(".options")).write_bytes(os.fsencode("\n".join([*options, "-p"])))
        _run("objcopy", f"@{listed}", source, copy)
    _run("ld", "-r", "-o", output, *copies)


def _is_public(symbol: str, instantiated: Collection[str]) -> bool:
    """Another source has its own copy of any other inline function, which may be for another side."""
    return not symbol.startswith("_Z") or any(f"{len(name)}{name}" in symbol for name in instantiated)


def _run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, env=os.environ.copy() | {"LC_ALL": "C"})
    if done.returncode:
        raise CompileError(done.stderr.decode(errors="replace").strip())
    return os.fsdecode(done.stdout)
