"""The files of a build: sources, our headers and library, and what a source may include."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

SUFFIXES = (".asc", ".cpp", ".cc")
INCLUDE = Path(__file__).parents[1] / "include"
LIBRARY = Path(__file__).parents[1] / "library"
MARKER = re.compile(r'^(# \d+ ")([^<].*)(?="[ \d]*$)', re.MULTILINE)  # of a line, in preprocessed text

_DIRECTIVE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


def with_headers(sources: Iterable[str | Path], folders: Sequence[str | Path] = ()) -> dict[str, str]:
    """The texts by absolute path, with each header beside its includer or in `folders`, under whatever `#if`."""
    texts: dict[str, str] = {}
    waiting = [os.path.abspath(path) for path in sources]
    for path in waiting:
        if path not in texts:
            texts[path] = os.fsdecode(Path(path).read_bytes())
            places = [os.path.dirname(path), *folders]
            named = (os.path.join(place, name) for name in _DIRECTIVE.findall(texts[path]) for place in places)
            waiting += map(os.path.abspath, filter(os.path.isfile, named))
    return texts


def files_of(preprocessed: str) -> list[str]:
    return list(dict.fromkeys(marker[2] for marker in MARKER.finditer(preprocessed)))


def is_the_users(path: str) -> bool:
    """Rather than one of our headers, the system's, or no file at all."""
    is_ours = path.startswith((f"{INCLUDE}{os.sep}", f"{LIBRARY}{os.sep}", "/usr/include/", "/usr/lib/"))
    return os.path.isabs(path) and not is_ours and "/include/c++/" not in path
