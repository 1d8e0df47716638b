"""`hwmodel compare`: two runs side by side, a gate for CI, or a run beside the profiler's measurement."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hwmodel.base.findings import wrapped
from hwmodel.report.files.folder import replace_picture
from hwmodel.report.files.runs import (
    ORDINARY,
    RECORD,
    SUMMARY,
    SUMMARY_FORMAT,
    Course,
    no_saved_run,
    read_course,
    saved_course,
    saved_records,
)
from hwmodel.report.profiles.pairing import described, pair_tasks
from hwmodel.report.profiles.reading import is_measurement, read_profile
from hwmodel.report.text.comparison import beside_measured, change, check_entry, side_by_side, totals_side_by_side
from hwmodel.report.text.summary import Entry, failed, headline, summary_entry
from hwmodel.report.text.words import printable
from hwmodel.trace.record import UNTIMED_CONFLICTS
from hwmodel.trace.saved import OutputError, check_format, read_record, reading, writer_version
from hwmodel.trace.usage import pipe_usage

_MOST_IN_FULL = 10  # different pairs of one kernel


class _Run(NamedTuple):
    path: Path
    version: str
    chip: str
    launches: list[Entry]
    course: Course

    @property
    def cycles(self) -> int:
        return sum(entry["cycles"] for entry in self.launches)

    @property
    def is_whole(self) -> bool:
        return not self.course.stopped and not any(entry.get("failed") for entry in self.launches)


class _Pair(NamedTuple):
    name: str
    old: Entry | None
    new: Entry | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="an --out folder, one launch's folder, or a summary.json")
    parser.add_argument("new", metavar="NEW", help="the same, or a profiler's folder or CSV file")
    parser.add_argument(
        "--max-slowdown",
        type=_percentage,
        metavar="PERCENT",
        help="exit with 1 if the total or a launch is slower by more than this, or NEW lacks a launch or is incomplete",
    )
    parser.add_argument("--plot", metavar="FILE", help="draw both timelines on one time axis, in a .png file")


def run(options: argparse.Namespace) -> int:
    """Return the exit status. Input that cannot be compared raises an OutputError."""
    paths = Path(options.old).expanduser(), Path(options.new).expanduser()
    if any(map(is_measurement, paths)):
        if options.max_slowdown is not None or options.plot is not None:
            raise OutputError("--max-slowdown and --plot need two simulated runs, not a measurement")
        _compare_with_measurement(*sorted(paths, key=is_measurement))
        return 0
    old, new = map(_read_run, paths)
    gated, obstacles = options.max_slowdown is not None, list(_obstacles(old, new))
    if gated and obstacles:
        raise OutputError(f"cannot judge a slowdown: {'; '.join(obstacles)}. Save a new baseline.")
    pairs = _pairs(old, new, by_name=gated)
    faults = list(_faults(old, new, pairs, options.max_slowdown)) if gated else []
    # Each of these only flatters one side, so a slowdown in spite of it is real.
    flattered = list(_advantages(new, old, pairs, "new"))
    if gated and flattered and not faults:
        raise OutputError(
            f"cannot judge a slowdown: {'; '.join(flattered)}. Save a new baseline with the same options."
        )
    drawn = None if options.plot is None else _plot(old, new, pairs, Path(options.plot).expanduser())
    notes = [*obstacles, *flattered, *_advantages(old, new, [_Pair(name, b, a) for name, a, b in pairs], "old")]
    notes += [f"{new.path} is incomplete: {new.course.stopped}"] * bool(new.course.stopped)
    lines = [f"{side}: {each.path}, on {each.chip}" for side, each in (("old", old), ("new", new))]
    lines += [f"note: {note}" for note in notes]
    lines += _pairs_text(pairs)
    lines += ["", "total", *totals_side_by_side(old.launches, new.launches, old.is_whole, new.is_whole)]
    lines += ["", f"Saved the timelines of {drawn} to {options.plot}"] * bool(drawn)
    if gated and not faults:
        lines += ["", f"No launch is slower by more than {options.max_slowdown:f}%, nor is the total."]
    print(printable("\n".join(lines)), flush=True)
    for fault in faults:
        print(f"hwmodel: {fault}", file=sys.stderr)
    return 1 if faults else 0


def _percentage(text: str) -> Decimal:
    try:
        if 0 <= (value := Decimal(text.strip().removesuffix("%"))) <= 10**9:
            return value
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage of 0 or more, such as 5 or 0.5")


def _read_run(path: Path) -> _Run:
    if path.name == RECORD or (path / RECORD).is_file():
        file = path if path.name == RECORD else path / RECORD
        record = read_record(file)
        entry = summary_entry(record, pipe_usage(record), ".")
        return _Run(file.parent, writer_version(file), record.chip.name, [entry], ORDINARY)
    if path.is_dir() and not (path / SUMMARY).exists():
        raise no_saved_run(path)
    file = path / SUMMARY if path.is_dir() else path
    with reading(file) as content:
        summary = json.loads(content)
        check_format(summary, file, SUMMARY_FORMAT)
        for entry in summary["launches"]:
            check_entry(entry)
        return _Run(path, summary["version"], summary["chip"], summary["launches"], read_course(summary))


def _obstacles(old: _Run, new: _Run) -> Iterator[str]:
    """What keeps a change in cycles from being the kernel's doing."""
    if old.version != new.version:
        yield f"the version of hwmodel differs ({old.version} and {new.version})"
    if old.chip != new.chip:
        yield f"the chip differs ({old.chip} and {new.chip})"
    elif changed := [
        name
        for name, before, after in _pairs(old, new, by_name=True)
        if before and after and len({before.get("chip_digest"), after.get("chip_digest")} - {None}) > 1
    ]:
        yield f"the chip differs in its figures, for {changed[0]}"
    if not old.launches:
        yield f"{old.path} launched no kernel"
    elif any(entry.get("failed") for entry in old.launches):
        yield f"a launch of {old.path} failed"
    elif old.course.stopped:
        yield f"{old.path} is incomplete: {old.course.stopped}"


def _advantages(run: _Run, other: _Run, pairs: list[_Pair], side: str) -> Iterator[str]:
    """The options that make `run`, which is second in each pair, look faster than `other`."""
    whole = [(name, theirs, ours) for name, theirs, ours in pairs if theirs and ours]
    warmed = [name for name, theirs, ours in whole if ours.get("l2_inherited") and not theirs.get("l2_inherited")]
    if warmed and other.course.l2 != "warm":
        yield f"{warmed[0]} found data in a warm L2 only in the {side} run"
    for name, theirs, ours in whole:
        if not theirs.get("timing_only") and UNTIMED_CONFLICTS in ours.get("notes", []):
            yield f"{name} was timed without values, and so without its bank conflicts, only in the {side} run"
            break


def _pairs(old: _Run, new: _Run, by_name: bool) -> list[_Pair]:
    """The n-th launch of a kernel goes with its n-th. Unless `by_name`, two single launches always pair.

    Equal pairs, as of a loop, count as one.
    """
    before, after = _numbered(old), _numbered(new)
    if not by_name and len(before) == len(after) == 1:
        return [_Pair(" and ".join(kernel for kernel, _ in before | after), old.launches[0], new.launches[0])]
    alike: dict[str, list[tuple[str, int]]] = {}
    for key in before | after:
        contents = [side[key] | {"dir": None} if key in side else None for side in (before, after)]
        alike.setdefault(repr(contents), []).append(key)
    return [_Pair(_name(keys), before.get(keys[0]), after.get(keys[0])) for keys in alike.values()]


def _numbered(run: _Run) -> dict[tuple[str, int], Entry]:
    seen: Counter[str] = Counter()
    launches = {}
    for entry in run.launches:
        seen[kernel := entry["kernel"]] += 1
        launches[kernel, seen[kernel]] = entry
    return launches


def _name(keys: list[tuple[str, int]]) -> str:
    (kernel, first), (_, last) = keys[0], keys[-1]
    if first == last:
        return kernel if first == 1 else f"{kernel} (launch {first})"
    if last - first == len(keys) - 1:
        return f"{kernel} (launches {first} to {last})"
    return f"{kernel} ({len(keys)} of the launches {first} to {last})"


def _pairs_text(pairs: list[_Pair]) -> Iterator[str]:
    """Of a kernel with many different pairs, the later ones get a line each."""
    seen: Counter[str] = Counter()
    for name, before, after in pairs:
        if not before or not after:
            entry, side = (before, "old") if before else (after or {}, "new")
            yield from ["", f"{name}: only in {side}, with {entry['cycles']:,} cycles"]
            continue
        seen[after["kernel"]] += 1
        if seen[after["kernel"]] <= _MOST_IN_FULL:
            yield from ["", name, *side_by_side(before, after)]
        else:
            yield f"{name}: {_against(before['cycles'], after['cycles'])}"


def _against(old: int, new: int) -> str:
    return f"{new:,} cycles against {old:,}, {change(old, new)}"


def _faults(old: _Run, new: _Run, pairs: list[_Pair], percent: Decimal) -> Iterator[str]:
    def slowdown(name: str, before: int, after: int) -> Iterator[str]:
        if 100 * after > (100 + percent) * before:
            yield f"{name} is slower by more than {percent:f}%: {_against(before, after)}"

    if new.course.stopped:
        yield f"the new run is incomplete: {new.course.stopped}"
    for name, before, after in pairs:
        if after is None:
            yield f"{name} is missing from the new run"
        elif after.get("failed"):
            yield f"{name} failed in the new run"
        elif before:
            yield from slowdown(name, before["cycles"], after["cycles"])
    yield from slowdown("the total", old.cycles, new.cycles)


def _plot(old: _Run, new: _Run, pairs: list[_Pair], target: Path) -> str:
    """Draw the pair whose cycles differ most, and return its name."""
    from hwmodel.report.plots.timeline import write_timelines

    whole = [(name, before, after) for name, before, after in pairs if before and after]
    if not whole:
        raise OutputError("--plot needs a kernel that both runs launched")
    name, *entries = max(whole, key=lambda pair: abs(pair[1]["cycles"] - pair[2]["cycles"]))
    records = {}
    for side, each, entry in zip(("old", "new"), (old, new), entries, strict=True):
        folder = each.path if each.path.is_dir() else each.path.parent
        file = folder / str(entry.get("dir", "")) / RECORD
        if not file.is_file():
            raise OutputError(f"--plot needs the whole saved run, but {file} is missing")
        records[f"{side}: "] = read_record(file)
    replace_picture(target, lambda file: write_timelines(records, file))
    return name


def _compare_with_measurement(simulated: Path, measured: Path) -> None:
    if is_measurement(simulated):
        raise OutputError("one of OLD and NEW must be a simulated run's folder, but both are measurements")
    records = list(map(cache(read_record), saved_records(simulated)))
    pairs, notes = pair_tasks(records, read_profile(measured), measured)
    if stopped := saved_course(simulated).stopped:
        notes = [f"{simulated} is incomplete: {stopped}", *notes]
    lines = [f"measured: {measured}", *(line for note in notes for line in wrapped(f"note: {note}"))]
    for number, record, figures in pairs:
        if failed(record):
            raise OutputError(f"{described(record)} failed in {simulated}, so it has no times to compare")
        lines += ["", f"launch {number}: {described(record)}", f"model:    {headline(record)}", "Means of the cores:"]
        lines += beside_measured(record, figures)
    print(printable("\n".join(lines)))
