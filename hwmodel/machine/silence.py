"""`# hwmodel: ignore[race]` on a line silences that kind of warning there."""

import re

from hwmodel.findings import Finding, source_text

_COMMENT = re.compile(r"#.*\bhwmodel:\s*ignore\s*\[([^\]]*)\]")


def is_silenced(finding: Finding) -> bool:
    comments = filter(None, (_COMMENT.search(source_text(line)) for line in finding.lines))
    return any(finding.kind in re.split(r"[,\s]+", comment[1]) for comment in comments)
