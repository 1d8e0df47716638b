"""The folder of what has been built. It can be deleted at any time, and damage to it costs only a build."""

import functools
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_MOST_BYTES = 512 << 20
_IN_USE_SECONDS = 600  # what is younger may be about to be linked or started
_SEAL_BYTES = 32
_STAGING = "hwmodel-building-"
_OURS = re.compile(
    rf"[0-9a-f]{{32}}\.hwmodel|{_STAGING}\w{{8}}"
)  # HWMODEL_CACHE may name a folder that holds other things


def cache_folder() -> Path:
    return Path(os.environ.get("HWMODEL_CACHE") or user_cache_path("hwmodel")).expanduser().absolute()


def kept(inputs: Sequence[str], make: Callable[[Path], object]) -> Path:
    """The file that `make` writes, which depends only on `inputs`."""
    name = hashlib.sha256(os.fsencode("\0".join(inputs))).hexdigest()[:32] + ".hwmodel"
    with suppress(OSError):
        return _found_or_made(cache_folder() / name, make)
    return _found_or_made(Path(_spare_folder().name, name), make)


def is_kept(path: str) -> bool:
    """Then its name changes with its content."""
    return bool(_OURS.fullmatch(os.path.basename(path)))


def _found_or_made(path: Path, make: Callable[[Path], object]) -> Path:
    if _is_whole(path):
        with suppress(OSError):
            path.touch()
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=path.parent) as staging:  # others may be making it too
        make(made := Path(staging, "made"))
        with made.open("ab") as file:  # linkers and loaders ignore what follows an ELF file
            file.write(hashlib.sha256(made.read_bytes()).digest())
        made.chmod(0o755)
        if not os.access(made, os.X_OK):
            raise PermissionError(f"nothing may be run from {path.parent}")
        made.replace(path)
    _trim(path.parent)
    return path


def _is_whole(path: Path) -> bool:
    try:
        content = path.read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-_SEAL_BYTES]).digest() == content[-_SEAL_BYTES:] and os.access(path, os.X_OK)


def _trim(folder: Path) -> None:
    """What has gone unused for longest goes first. So does the staging folder of a build that was killed."""
    size, in_use = 0, time.time() - _IN_USE_SECONDS
    with suppress(OSError):  # another process is trimming
        entries = [(path, path.lstat()) for path in folder.iterdir() if _OURS.fullmatch(path.name)]
        for path, status in sorted(entries, key=lambda entry: -entry[1].st_mtime):
            size += status.st_size
            if status.st_mtime < in_use and path.name.startswith(_STAGING):
                shutil.rmtree(path, ignore_errors=True)
            elif status.st_mtime < in_use and size > _MOST_BYTES:
                path.unlink()


@functools.cache
def _spare_folder() -> tempfile.TemporaryDirectory[str]:
    """It stands in for a cache that cannot be written, until this process ends."""
    return tempfile.TemporaryDirectory(prefix="hwmodel-builds-")
