"""The folder in which `find_package(ASC)` finds hwmodel. It is written, since it must name this Python."""

import hashlib
import os
import sys
import tempfile
from pathlib import Path

from hwmodel.frontends.ascendc.building.cache import cache_folder
from hwmodel.frontends.ascendc.building.includes import INCLUDE

_HERE = Path(__file__).absolute().parent


def package_folder() -> Path:
    variables = {"PYTHON": sys.executable, "BOOT": _HERE / "boot.py", "INCLUDE": INCLUDE, "MODULES": _HERE / "modules"}
    lines = [f"set(HWMODEL_{name} [==[{value}]==])" for name, value in variables.items()]
    lines += ['set(HWMODEL_CONFIG "${CMAKE_CURRENT_LIST_FILE}")', 'include("${HWMODEL_MODULES}/Package.cmake")', ""]
    content = os.fsencode("\n".join(lines))
    try:
        return _written(cache_folder() / f"cmake-{hashlib.sha256(content).hexdigest()[:16]}", content)
    except OSError:
        return _written(Path(tempfile.mkdtemp(prefix="hwmodel-cmake-")), content)


def _written(folder: Path, content: bytes) -> Path:
    path = folder / "ASCConfig.cmake"
    if not path.is_file() or path.read_bytes() != content:
        folder.mkdir(parents=True, exist_ok=True)
        (staged := folder / f"{os.getpid()}.new").write_bytes(content)  # another build may be reading it
        staged.replace(path)
    return folder
