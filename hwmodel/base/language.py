"""What findings need to know of the language that a kernel is written in."""

import linecache
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from hwmodel.base.findings import Finding
from hwmodel.base.fixes import Fix

Comments = Callable[[str], Iterable[tuple[str, range]]]  # a file's text -> each comment, and the lines it speaks for
_TYPE = re.compile(r"\bDT_[A-Z\d]+\b")
_IGNORE = re.compile(r".*\bhwmodel:\s*ignore\s*\[([^\]]*)\]")


def _each_line(source: str) -> Iterator[tuple[str, range]]:
    """Without a grammar, any line may hold a comment, which speaks for that line alone."""
    return ((text, range(number, number + 1)) for number, text in enumerate(source.split("\n"), 1))


@dataclass(frozen=True)
class Language:
    """The default is the hardware's own wording. That also stands wherever `spell` gives None."""

    spell: Callable[[Fix], str | None] = str
    comments: Comments = _each_line
    type_name: Callable[[str], str] = str  # from the model's, such as DT_FP16

    def reword(self, finding: Finding) -> None:
        finding.message = _TYPE.sub(lambda found: self.type_name(found[0]), finding.message)
        for fix in finding.fixes:
            if spelling := self.spell(fix):
                finding.message = finding.message.replace(str(fix), spelling)

    def silences(self, finding: Finding) -> bool:
        """Whether a comment such as `hwmodel: ignore[race]` speaks for any of its lines."""
        return any(
            (number, finding.kind) in _ignored("".join(linecache.getlines(path)), self.comments)
            for path, _, number in (line.rpartition(":") for line in finding.lines)
        )


@lru_cache(maxsize=32)
def _ignored(source: str, comments: Comments) -> set[tuple[str, str]]:
    """Pairs of a line's number and a kind."""
    return {
        (str(line), kind)
        for text, lines in (comments(source) if "hwmodel:" in source else ())
        if (found := _IGNORE.match(text))
        for kind in re.split(r"[,\s]+", found[1])
        for line in lines
    }
