"""Runs each point of a list to its end."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.runs import Result, Runs, progress_bar
from hwmodel.commands.sweep.spec.space import Point
from hwmodel.commands.sweep.verdicts import Keys, samples, verdicts
from hwmodel.report.text.words import counted


def run_listed(points: Sequence[Point], runs: Runs, **changes: object) -> list[Result]:
    """`changes` are to the sweep's options."""
    keys = [
        Keys(runs.key(point, **changes), runs.key(point, **changes | {"timing_only": False}))  # type: ignore[arg-type]
        for point in points
        if not point.broken
    ]
    asked = list(dict.fromkeys(each.asked for each in keys))
    runs.resume(key for each in keys for key in each)
    if done := len(asked) - len(runs.unknown(asked)):
        print(f"Resuming: {done:,} of {counted(len(asked), 'point')} done", file=sys.stderr)
    while missing := runs.unknown(asked) or runs.unknown(_with_values(keys, runs)):
        with progress_bar(len(asked), len(asked) - len(missing)) as bar:
            for _ in runs.finishing(missing):
                bar.update()
    chosen = iter(verdicts(keys, runs.outcomes))
    results = []
    for point in points:
        if point.broken:
            results.append(Result(point, Outcome("infeasible", f"it breaks the constraint {point.broken}")))
            continue
        key, remark = next(chosen)
        outcome = runs.outcomes[key]
        results.append(Result(point, replace(outcome, reason="; ".join(filter(None, [outcome.reason, remark]))), key))
    return results


def _with_values(keys: list[Keys], runs: Runs) -> list[str]:
    return [*samples(keys, runs.outcomes), *(verdict.key for verdict in verdicts(keys, runs.outcomes))]
