"""The folder of a sweep: its tables, and each case's plots and saved runs."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from hwmodel.commands.sweep.point.outcome import NOT_CHECKED, Outcome
from hwmodel.commands.sweep.results.table import CASE, TILING, Row, Searched, Table, figure_cells, rank, write_csv
from hwmodel.commands.sweep.runs import Result
from hwmodel.commands.sweep.spec.reading import Sweep
from hwmodel.commands.sweep.spec.space import Case
from hwmodel.report.files.folder import check_destination, check_replaceable, replacing
from hwmodel.report.files.runs import Course, check_run_folder, write_run_files
from hwmodel.trace.record import Record

_TABLES = _RESULTS, _WINNERS, _OVERALL = "results.csv", "best.csv", "overall.csv"
_PLOTS = _BARS, _HEAT_MAP, _SEARCH = "bars.png", "heatmap.png", "search.png"
_BEST = "best"


class Folders:
    """Their names differ even where letter case is ignored."""

    def __init__(self, sweep: Sweep) -> None:
        space, self._taken = sweep.space, set[str]()
        self.cases = {case: Path() if case is None else Path(self._new("case", case[:40])) for case in space.cases}
        chips = space.axes["chip"]
        self.strategies = {
            (name, chip): self._new("strategy", name[:40], *[chip[:20]] * (len(chips) > 1))
            for chip in chips
            for name in space.strategies
        }

    def _new(self, *parts: str) -> str:
        name = re.sub(r"\W+", "_", "_".join(parts))
        while name.casefold() in self._taken:
            name += f"_{len(self._taken)}"
        self._taken.add(name.casefold())
        return name


def check_output(folder: Path, folders: Folders) -> None:
    """Raise now the OutputError that writing could raise after a long sweep."""
    runs = [_BEST, *folders.strategies.values()]
    named = [case.name for case in folders.cases.values() if case.name]
    check_destination(folder, _TABLES if named else (_RESULTS, _WINNERS), named or runs)
    for case in folders.cases.values():
        check_replaceable(folder / case, _PLOTS)
        for name in runs:
            check_run_folder(folder / case / name)


def has_results(results: Iterable[Result]) -> bool:
    """Not if the program is broken, or refuses every point before its first launch."""
    return any(each.outcome.launch_cycles and each.outcome.status != "error" for each in results)


def saved_results(results: Sequence[Result], folders: Folders) -> Iterator[tuple[Result, Path]]:
    for case, folder in folders.cases.items():
        own = [each for each in results if each.point.case == case]
        if passed := [each for each in own if each.outcome.status == "ok"]:
            yield min(passed, key=lambda each: each.outcome.time_us), folder / _BEST
        for each in own:
            if each.point.strategy is not None:
                yield each, folder / folders.strategies[each.point.strategy, each.point.chip.name]


def write_output(
    folder: Path,
    folders: Folders,
    sweep: Sweep,
    results: Sequence[Result],
    searches: Mapping[Case, Searched],
    records_of: Callable[[str], list[Record]],
) -> Table:
    rows, cases = {id(each): _row(each) for each in results}, list(sweep.space.cases)
    ranked = sorted(results, key=lambda each: (cases.index(each.point.case), rank(each.outcome)))
    table = Table(
        [rows[id(each)] for each in ranked],
        sweep.names,
        {name: values for name, values in sweep.space.axes.items() if len(values) > 1},
        timing_only=any(each.outcome.reason.startswith(NOT_CHECKED) for each in results),
        has_cases=cases != [None],
        searches=searches,
        forbidden=sweep.space.forbidden,
    )
    table.mark_ties()
    if not has_results(results) and _holds_times(folder / _RESULTS):
        table.is_saved = False
        return table
    with replacing(folder) as staging:
        for place in folders.cases.values():
            (staging / place).mkdir(exist_ok=True)
        for each, place in saved_results(results, folders):
            if records := records_of(each.key):
                write_run_files(staging / place, records, each.point.chip.name, _course(sweep, each.outcome))
                rows[id(each)]["run"] = place.as_posix()
        write_csv(table, staging / _RESULTS)
        write_csv(table.winners(), staging / _WINNERS)
        if table.has_cases:
            write_csv(table.overall(), staging / _OVERALL)
        for case, own in table.by_case().items():
            _write_plots(own, staging / folders.cases[case])
    return table


def _row(result: Result) -> Row:
    point, outcome = result.point, result.outcome
    place = {CASE: point.case, TILING: point.tiling, "strategy": point.strategy, "chip": point.chip.name}
    return place | point.values | figure_cells(outcome) | {"status": outcome.status, "reason": outcome.reason or None}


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
    from hwmodel.commands.sweep.results.search_plot import SearchPlot
    from hwmodel.report.plots.style import drawing_png

    plots: dict[str, Bars | HeatMap | SearchPlot] = {_BARS: Bars(table)}
    if table.searches:
        plots[_SEARCH] = SearchPlot(table)
    if len(table.axes) > 1 and (heat_map := HeatMap(table)).is_legible:
        plots[_HEAT_MAP] = heat_map
    for name, plot in plots.items():
        with drawing_png(folder / name, plot.size) as ax:
            plot.draw(ax)
