"""Replaces the output in a folder, and never deletes or overwrites anything that hwmodel did not write.

Each folder has a hidden manifest with the digests of hwmodel's files and the names of its subfolders. A file is ours
only while its digest matches, so one that the user has edited is safe too. Output replaces only output of its own
kind, so one command never deletes the results of another.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from hwmodel.trace.saved import OutputError, reading

MANIFEST = ".hwmodel.json"
PICTURE_MAKER = "hwmodel"  # the Software field of our PNG files
_STAGING = ".hwmodel-partial-"
# Each kind of output is known by a file that it always has.
_KINDS = {
    "results.csv": "a sweep",
    "outcome.json": "a sweep's point",
    "summary.json": "a run",
    "record.npz": "a launch",
}
_UNFINISHED_SWEEP = "points/*/outcome.json"


@dataclass
class _Manifest:
    files: dict[str, list[str]] = field(default_factory=dict)  # two digests while a file is being replaced
    folders: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "_Manifest":
        if not (folder / MANIFEST).exists():
            return cls()
        with reading(folder / MANIFEST) as content:
            stored = json.loads(content)
            return cls({name: list(digests) for name, digests in stored["files"].items()}, list(stored["folders"]))

    def write(self, folder: Path, staging: Path) -> None:
        (staging / MANIFEST).write_text(json.dumps(asdict(self), indent=1) + "\n")
        os.replace(staging / MANIFEST, folder / MANIFEST)

    def owns_file(self, path: Path) -> bool:
        listed = self.files.get(path.name, [])
        return bool(listed) and path.is_file() and not path.is_symlink() and _digest(path) in listed

    def owns_folder(self, path: Path) -> bool:
        return path.name in self.folders and path.is_dir() and not path.is_symlink()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write to {folder}: {error.strerror or error}") from None


def check_destination(folder: Path, names: Collection[str], subfolders: Iterable[str] = ()) -> None:
    """Raise an OutputError unless a command may put these files and subfolders in the folder that the user named."""
    check_replaceable(folder, names)
    with _writing(folder):
        _check_not_a_part(folder.resolve())
        _check_subfolders(folder, subfolders)


def _kind(names: Collection[str]) -> str | None:
    return next((kind for name, kind in _KINDS.items() if name in names), None)


def _check_kind(folder: Path, manifest: _Manifest, names: Collection[str]) -> None:
    held = _kind([name for name in manifest.files if (folder / name).exists()])
    if held is None and any(folder.glob(_UNFINISHED_SWEEP)):
        held = "a sweep"
    if held and _kind(names) not in (None, held):
        raise OutputError(
            f"will not save {_kind(names)} in {folder}: it holds the results of {held}. Choose another folder."
        )


def _check_not_a_part(path: Path) -> None:
    try:
        manifest = _Manifest.read(path.parent)
    except OutputError:  # then nothing can replace that folder's output either
        return
    if path.name in (*manifest.files, *manifest.folders) and (kind := _kind(manifest.files)):
        raise OutputError(
            f"will not write to {path}: it is part of the results of {kind} in {path.parent}. Choose another name."
        )


def _check_subfolders(folder: Path, names: Iterable[str]) -> None:
    ours = set(_Manifest.read(folder).folders)
    for path in (folder / name for name in names if name not in ours):
        if kind := _kind([name for name in _Manifest.read(path).files if (path / name).exists()]):
            raise OutputError(
                f"will not overwrite {path}: it holds {kind} that was saved by itself. "
                "Move it away, or choose another folder."
            )


def check_replaceable(folder: Path, names: Collection[str]) -> None:
    """Raise an OutputError unless files of these names may be written in the folder. Change nothing."""
    with _writing(folder):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise OutputError(f"cannot write to {folder}: {nearest} is not a folder")
        tempfile.TemporaryFile(dir=nearest).close()
        manifest = _Manifest.read(folder)
        _check_kind(folder, manifest, names)
        for path in (folder / name for name in names):
            if os.path.lexists(path) and not manifest.owns_file(path):
                why = "it has changed since hwmodel wrote it" if path.name in manifest.files else "it is not hwmodel's"
                raise OutputError(f"will not overwrite {path}: {why}. Move it away, or choose another folder.")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Give an empty folder to write in. If all goes well, what is written there replaces `folder`'s earlier output."""
    check_destination(folder, ())
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as name:
            staging = Path(name)
            yield staging
            for parent, subfolders, files in os.walk(staging):
                check_replaceable(target := folder / Path(parent).relative_to(staging), files)
                _check_subfolders(target, subfolders)
            _move(staging, folder)


def replace_picture(path: Path, write: Callable[[Path], None]) -> None:
    """Write a PNG file outside an output folder. It has no manifest, so the file itself says that it is ours."""
    if path.suffix.lower() != ".png":
        raise OutputError(f"cannot write {path}: the name of a plot must end in .png")
    with _writing(path):
        _check_not_a_part(path.parent.resolve() / path.name)
        mark = f"tEXtSoftware\0{PICTURE_MAKER}".encode()
        if os.path.lexists(path) and (path.is_symlink() or not path.is_file() or mark not in path.read_bytes()):
            raise OutputError(f"will not overwrite {path}: it is not hwmodel's. Move it away, or choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=path.parent) as staging:
            write(Path(staging) / path.name)
            os.replace(Path(staging) / path.name, path)


def _move(staging: Path, folder: Path) -> None:
    """Subfolders go first and old output last, so that an index never names a folder that is not there."""
    staged = sorted(staging.iterdir())
    new = _Manifest({p.name: [_digest(p)] for p in staged if p.is_file()}, [p.name for p in staged if p.is_dir()])
    folder.mkdir(exist_ok=True)
    old = _Manifest.read(folder)
    # If the process dies half way, the next one must know the old files and the new as its own.
    files = {name: old.files.get(name, []) + new.files.get(name, []) for name in old.files | new.files}
    _Manifest(files, sorted({*old.folders, *new.folders})).write(folder, staging)
    for name in new.folders:
        _move(staging / name, folder / name)
    for name in new.files:
        os.replace(staging / name, folder / name)
    _remove_owned(folder, old, keep={path.name for path in staged})
    new.write(folder, staging)


def _remove_owned(folder: Path, manifest: _Manifest, keep: Collection[str] = ()) -> None:
    for path in [path for path in folder.iterdir() if path.name not in keep]:
        if manifest.owns_file(path):
            path.unlink()
        elif manifest.owns_folder(path):
            _remove_owned(path, _Manifest.read(path))
            (path / MANIFEST).unlink(missing_ok=True)
            with suppress(OSError):  # the user has files there
                path.rmdir()
