"""The folder of a sweep: results.csv, the plots, and the saved runs of the best point and of the strategies."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from hwmodel.commands.sweep.point.outcome import NOT_CHECKED, Outcome
from hwmodel.commands.sweep.results.table import Table, rank, write_csv
from hwmodel.commands.sweep.spec import Point, Sweep
from hwmodel.report.files.folder import check_destination, replacing
from hwmodel.report.files.runs import Course, check_run_folder, write_run_files
from hwmodel.trace.record import Record

_FILES = _RESULTS, _BARS, _HEAT_MAP = "results.csv", "bars.png", "heatmap.png"
_BEST = "best"


def run_folders(points: Sequence[Point]) -> dict[int, str]:
    """A folder name for each strategy's point, by its number. They differ even where letter case is ignored."""
    several_chips = len({point.chip.name for point in points}) > 1
    folders: dict[int, str] = {}
    taken: set[str] = set()
    for number, point in enumerate(points):
        if point.strategy is not None:
            parts = [point.strategy[:40], *[point.chip.name[:20]] * several_chips]
            name = re.sub(r"\W+", "_", "_".join(["strategy", *parts]))
            while name.casefold() in taken:
                name += f"_{number}"
            taken.add(name.casefold())
            folders[number] = name
    return folders


def check_output(folder: Path, strategy_folders: Iterable[str]) -> None:
    """Raise now the OutputError that writing could raise after a long sweep."""
    subfolders = [_BEST, *strategy_folders]
    check_destination(folder, _FILES, subfolders)
    for name in subfolders:
        check_run_folder(folder / name)


def has_results(outcomes: Iterable[Outcome]) -> bool:
    """Not if the program is broken, or refuses every point before its first launch."""
    return any(outcome.launch_cycles and outcome.status != "error" for outcome in outcomes)


def write_output(
    folder: Path, sweep: Sweep, outcomes: Sequence[Outcome], records_of: Callable[[int], list[Record]]
) -> Table:
    rows = [
        {"strategy": point.strategy, "chip": point.chip.name, **point.values}
        | {"status": outcome.status, **outcome.figures, "reason": outcome.reason or None}
        for point, outcome in zip(sweep.points, outcomes, strict=True)
    ]
    order = sorted(range(len(rows)), key=lambda number: rank(outcomes[number]))
    is_unchecked = any(outcome.reason.startswith(NOT_CHECKED) for outcome in outcomes)
    table = Table([rows[number] for number in order], sweep.names, sweep.axes, is_unchecked)
    if not has_results(outcomes) and _holds_times(folder / _RESULTS):
        table.is_saved = False
        return table
    runs = [(order[0], _BEST)] * bool(table.best) + list(run_folders(sweep.points).items())
    with replacing(folder) as staging:
        for number, name in runs:
            if records := records_of(number):
                write_run_files(
                    staging / name, records, sweep.points[number].chip.name, _course(sweep, outcomes[number])
                )
                rows[number]["run"] = name
        write_csv(table, staging / _RESULTS)
        _write_plots(table, staging)
    return table


def _holds_times(results: Path) -> bool:
    if not results.exists():
        return False
    with results.open(newline="", encoding="utf-8") as file:
        return any(row.get("cycles") for row in csv.DictReader(file))


def _course(sweep: Sweep, outcome: Outcome) -> Course:
    """A timing-only point counts only if no launch is missing after the check that stopped it."""
    is_whole = outcome.status == "ok" or not outcome.stopped_at
    return Course(
        stopped=None if is_whole else outcome.reason, skipped_checks=outcome.skipped_checks, l2=sweep.options["l2"]
    )


def _write_plots(table: Table, folder: Path) -> None:
    from hwmodel.commands.sweep.results.plots import Bars, HeatMap
    from hwmodel.report.plots.style import drawing_png

    plots: dict[str, Bars | HeatMap] = {_BARS: Bars(table)}
    if len(table.axes) > 1:
        plots[_HEAT_MAP] = HeatMap(table)
    for name, plot in plots.items():
        with drawing_png(folder / name, plot.size) as ax:
            plot.draw(ax)
