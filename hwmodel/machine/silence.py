"""`# hwmodel: ignore[race]` on any line of a statement silences that kind of warning there."""

import linecache
import re
import tokenize
from contextlib import suppress
from functools import lru_cache
from io import StringIO

from hwmodel.base.findings import Finding

_COMMENT = re.compile(r"#.*\bhwmodel:\s*ignore\s*\[([^\]]*)\]")


def is_silenced(finding: Finding) -> bool:
    places = (line.rpartition(":") for line in finding.lines)
    return any((number, finding.kind) in _ignored("".join(linecache.getlines(path))) for path, _, number in places)


@lru_cache(maxsize=32)
def _ignored(source: str) -> set[tuple[str, str]]:
    """Pairs of a line's number and a kind."""
    ignored: set[tuple[str, str]] = set()
    kinds: list[str] = []
    first_line = 0
    with suppress(tokenize.TokenError, SyntaxError):  # the file has been edited since it was run
        for token in tokenize.generate_tokens(StringIO(source).readline) if _COMMENT.search(source) else ():
            if token.type == tokenize.NEWLINE:
                ignored.update((str(line), kind) for line in range(first_line, token.end[0] + 1) for kind in kinds)
                first_line, kinds = 0, []
            elif token.type not in (tokenize.COMMENT, tokenize.NL):
                first_line = first_line or token.start[0]
            elif first_line and (comment := _COMMENT.search(token.string)):
                kinds += re.split(r"[,\s]+", comment[1])
    return ignored
