"""Sets predictions beside measurements: the table of errors and the CSV file that every accuracy benchmark gives."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple


class Score(NamedTuple):
    id: str
    family: str
    source: str  # owner/repository, with or without @commit:path
    measured: float
    predicted: float
    scored: bool = True  # whether it counts towards the errors
    roofline: float | None = None  # the baseline's prediction

    @property
    def error(self) -> float:
        """In percent of the measurement."""
        return 100 * abs(self.predicted - self.measured) / self.measured


def report(scores: Sequence[Score]) -> str:
    """The mean, median and worst error by family, by source and over all, then the cases that are not scored."""
    scored = [score for score in scores if score.scored]
    families: dict[str, list[Score]] = {}
    sources: dict[str, list[Score]] = {}
    for score in scored:
        families.setdefault(score.family, []).append(score)
        sources.setdefault(score.source.partition("@")[0], []).append(score)
    parts = [_table("source", sources), _table("family", families, scored)] if scored else []
    if unscored := [score for score in scores if not score.scored]:
        parts.append("\n".join(f"not scored: {s.id}, measured {s.measured}, predicted {s.predicted}" for s in unscored))
    return "\n\n".join(parts)


def table(title: str, scores: Sequence[Score]) -> str:
    """By family alone."""
    families = {family: [each for each in scores if each.family == family] for family in {s.family for s in scores}}
    return _table(title, families) if scores else ""


def _table(title: str, groups: Mapping[str, list[Score]], total: list[Score] | None = None) -> str:
    rows = sorted(groups.items()) + ([("all", total)] if total else [])
    width = max(map(len, [title, *groups]))
    has_roofline = any(score.roofline for _, scores in rows for score in scores)
    lines = [f"{title:{width}}  cases    mean  median   worst" + "  roofline's mean  median   worst" * has_roofline]
    for name, scores in rows:
        worst, figures = max(scores, key=lambda score: score.error), _figures(scores)
        if has_roofline:  # a launch with no work has none
            baseline = [score._replace(predicted=score.roofline) for score in scores if score.roofline]
            figures += (_figures(baseline) if baseline else "").rjust(33)
        lines.append(f"{name:{width}}  {len(scores):5}{figures}  {worst.id}")
    return "\n".join(lines)


def _figures(scores: Sequence[Score]) -> str:
    errors = [score.error for score in scores]
    return "".join(f"{error:7.1f}%" for error in (mean(errors), median(errors), max(errors)))


def write_csv(scores: Sequence[Score], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "measured", "predicted"])
        # The quote keeps a spreadsheet from running an id as a formula.
        writer.writerows([re.sub(r"^(?=[-=+@\t\r])", "'", s.id), s.measured, s.predicted] for s in scores)
