"""`hwmodel compare`: two runs side by side, a gate for CI, or a run beside the profiler's measurement."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from hwmodel.report.comparison import Entry, beside_measured, change, check_entry, side_by_side
from hwmodel.report.files import PIPE_CSV, RECORD, SUMMARY, SUMMARY_FORMAT, no_saved_run, saved_records
from hwmodel.report.folder import replace_picture
from hwmodel.report.measured import read_measured
from hwmodel.report.summary import failed, headline, summary_entry
from hwmodel.report.words import counted, printable
from hwmodel.trace.saved import OutputError, check_format, read_record, reading, writer_version
from hwmodel.trace.usage import pipe_usage


class _Run(NamedTuple):
    path: Path
    version: str
    chip: str
    launches: list[Entry]


class _Pair(NamedTuple):
    name: str
    old: Entry | None
    new: Entry | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="an --out folder, one launch's folder, or a summary.json")
    parser.add_argument("new", metavar="NEW", help="the same, or a PipeUtilization.csv measured on a chip")
    parser.add_argument(
        "--max-slowdown",
        type=_percentage,
        metavar="PERCENT",
        help="exit with 1 if a launch is slower by more than this or is missing, 2 if the version or the chip differs",
    )
    parser.add_argument("--plot", metavar="FILE", help="draw both timelines on one time axis, in a .png file")


def run(options: argparse.Namespace) -> int:
    """Return the exit status. Input that cannot be compared raises an OutputError."""
    paths = Path(options.old).expanduser(), Path(options.new).expanduser()
    if any(map(_measurement, paths)):
        if options.max_slowdown is not None or options.plot is not None:
            raise OutputError("--max-slowdown and --plot need two simulated runs, not a measurement")
        _compare_with_measurement(*sorted(paths, key=lambda path: bool(_measurement(path))))
        return 0
    old, new = map(_read_run, paths)
    gated, obstacles = options.max_slowdown is not None, list(_obstacles(old, new))
    if gated and obstacles:
        raise OutputError(f"cannot judge a slowdown: {'; '.join(obstacles)}. Save a new baseline.")
    pairs = _pairs(old, new, by_name=gated)
    drawn = None if options.plot is None else _plot(old, new, pairs, Path(options.plot).expanduser())
    lines = [f"{side}: {each.path}, on {each.chip}" for side, each in (("old", old), ("new", new))]
    lines += [f"note: {obstacle}" for obstacle in obstacles]
    for name, before, after in pairs:
        if before and after:
            lines += ["", name, *side_by_side(before, after)]
        else:
            lines += ["", f"{name}: only in {'old' if before else 'new'}"]
    print(printable("\n".join(lines + ["", f"Saved the timelines of {drawn} to {options.plot}"] * bool(drawn))))
    return _gate(pairs, options.max_slowdown) if gated else 0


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
        return _Run(file.parent, writer_version(file), record.chip.name, [entry])
    if path.is_dir() and not (path / SUMMARY).exists():
        raise no_saved_run(path)
    file = path / SUMMARY if path.is_dir() else path
    with reading(file) as content:
        summary = json.loads(content)
        check_format(summary, file, SUMMARY_FORMAT)
        for entry in summary["launches"]:
            check_entry(entry)
        return _Run(path, summary["version"], summary["chip"], summary["launches"])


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


def _pairs(old: _Run, new: _Run, by_name: bool) -> list[_Pair]:
    """The n-th launch of a kernel goes with its n-th. Unless `by_name`, two single launches always pair."""
    before, after = _numbered(old), _numbered(new)
    if not by_name and len(before) == len(after) == 1:
        return [_Pair(" and ".join(before | after), old.launches[0], new.launches[0])]
    return [_Pair(name, before.get(name), after.get(name)) for name in before | after]


def _numbered(run: _Run) -> dict[str, Entry]:
    seen: Counter[str] = Counter()
    launches = {}
    for entry in run.launches:
        seen[kernel := entry["kernel"]] += 1
        launches[kernel if seen[kernel] == 1 else f"{kernel} (launch {seen[kernel]})"] = entry
    return launches


def _gate(pairs: list[_Pair], percent: Decimal) -> int:
    faults = []
    for name, old, new in pairs:
        if new is None:
            faults.append(f"{name} is missing from the new run")
        elif new.get("failed"):
            faults.append(f"{name} failed in the new run")
        elif old and 100 * new["cycles"] > (100 + percent) * old["cycles"]:
            cycles = f"{new['cycles']:,} cycles against {old['cycles']:,}, {change(old['cycles'], new['cycles'])}"
            faults.append(f"{name} is slower by more than {percent:f}%: {cycles}")
    if not faults:
        print(f"\nNo launch is slower by more than {percent:f}%.")
    sys.stdout.flush()
    for fault in faults:
        print(f"hwmodel: {fault}", file=sys.stderr)
    return 1 if faults else 0


def _plot(old: _Run, new: _Run, pairs: list[_Pair], target: Path) -> str:
    """Draw the pair whose cycles differ most, and return its name."""
    from hwmodel.report.timeline import write_timelines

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


def _measurement(path: Path) -> Path | None:
    """A CSV file, or the one in a folder of the profiler's."""
    if path.is_dir():
        ours = (path / RECORD).exists() or (path / SUMMARY).exists()
        return path / PIPE_CSV if (path / PIPE_CSV).exists() and not ours else None
    return path if path.suffix.lower() in (".csv", ".tsv", ".txt", ".xls", ".xlsx") else None


def _compare_with_measurement(simulated: Path, measured: Path) -> None:
    if _measurement(simulated):
        raise OutputError("one of OLD and NEW must be a simulated run's folder, but both are measurements")
    records = [read_record(path) for path in saved_records(simulated)]
    kernels = {record.kernel for record in records}
    if len(kernels) != 1:
        raise OutputError(f"{simulated} holds {counted(len(kernels), 'kernel')}: give the folder of one launch")
    record, file = records[-1], _measurement(measured) or measured
    if failed(record):
        raise OutputError(f"the launch in {simulated} failed, so it has no times to compare")
    rows = beside_measured(record, read_measured(file, record.kernel))
    print(printable("\n".join([f"model:    {headline(record)}", f"measured: {file}", "Means of the cores:", *rows])))
