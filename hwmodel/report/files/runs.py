"""The folder of one launch, and the `--out` folder that holds those of a whole run."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hwmodel._version import VERSION
from hwmodel.report.files.chrome import write_chrome_trace
from hwmodel.report.files.folder import check_destination, check_replaceable, replacing
from hwmodel.report.files.pipe_csv import write_pipe_csv
from hwmodel.report.page.page import Page
from hwmodel.report.text.summary import Entry, summary_entry
from hwmodel.report.text.totals import total_cycles, total_time_us
from hwmodel.trace.rates import rates
from hwmodel.trace.record import Record
from hwmodel.trace.repeats import Repeats
from hwmodel.trace.saved import OutputError, check_format, reading, write_record
from hwmodel.trace.usage import PipeUsage, pipe_usage

RECORD = "record.npz"
SUMMARY = "summary.json"
PAGE = "report.html"
SUMMARY_FORMAT = 1
_LAUNCH_FILES = _, _TRACE, _TIMELINE, PIPE_CSV = RECORD, "trace.json", "timeline.png", "PipeUtilization.csv"
_LAUNCH_FOLDER = re.compile(r"launch\d{3,}_\w*")


class Course(NamedTuple):
    """How a program ran, beyond what its launches say."""

    stopped: str | None = None  # where and why, if it did not reach its end
    skipped_checks: int = 0
    l2: str | None = None


ORDINARY = Course()


def write_launch(folder: Path, record: Record) -> None:
    check_destination(folder, _LAUNCH_FILES)
    with replacing(folder) as staging:
        _write_launch_files(staging, record, pipe_usage(record))


def _write_launch_files(folder: Path, record: Record, usage: list[PipeUsage]) -> None:
    from hwmodel.report.plots.timeline import write_timelines

    write_record(record, folder / RECORD)
    write_chrome_trace(record, folder / _TRACE)
    write_pipe_csv(usage, record.chip.clock_mhz, folder / PIPE_CSV)
    write_timelines({"": record}, folder / _TIMELINE)


def check_run_folder(folder: Path) -> None:
    """The launches are not known yet, so check every subfolder that one of them could be given."""
    check_replaceable(folder, [SUMMARY, PAGE])
    for name in launch_folders(folder):
        check_replaceable(folder / name, _LAUNCH_FILES)


def launch_folders(folder: Path) -> list[str]:
    return [path.name for path in folder.glob("launch*") if _LAUNCH_FOLDER.fullmatch(path.name)]


def write_run_folder(folder: Path, records: Sequence[Record], chip_name: str, course: Course = ORDINARY) -> None:
    with replacing(folder) as staging:
        write_run_files(staging, records, chip_name, course)


def write_run_files(folder: Path, records: Sequence[Record], chip_name: str, course: Course = ORDINARY) -> None:
    """Into a new folder that is being staged. Equal launches share the folder of the first."""
    folder.mkdir(exist_ok=True)
    entries: list[Entry] = []
    for number, (record, first) in enumerate(zip(records, map(Repeats().first_like, records), strict=True)):
        if first < number:
            entries.append(entries[first])
            continue
        name = f"launch{number:03}_" + re.sub(r"\W+", "_", record.kernel)[:48]
        usage = pipe_usage(record)
        (folder / name).mkdir()
        _write_launch_files(folder / name, record, usage)
        entries.append(summary_entry(record, usage, name))
    summary = {
        "format": SUMMARY_FORMAT,
        "version": VERSION,
        "chip": chip_name,
        "cycles": total_cycles(records),
        "time_us": total_time_us(records),
        **(rates(records)._asdict() if records else {}),
        "incomplete": course.stopped is not None,
        **course._asdict(),
        "launches": entries,
    }
    (folder / SUMMARY).write_text(json.dumps(summary, indent=2) + "\n")
    (folder / PAGE).write_text(Page(records).html(), "utf-8")


def read_course(summary: dict[str, Any]) -> Course:
    """Early summaries, and those that a user has trimmed, say nothing of it."""
    course = Course(**{key: summary[key] for key in Course._fields if key in summary})
    return (
        course._replace(stopped=course.stopped or "the program stopped early") if summary.get("incomplete") else course
    )


def holds_launches(folder: Path) -> bool:
    return any((folder / name / RECORD).exists() for name in launch_folders(folder))


def saved_course(folder: Path) -> Course:
    """Of whatever `saved_records` opens."""
    folder = _folder_of(folder)
    if (folder / RECORD).exists():
        return ORDINARY
    with reading(folder / SUMMARY) as content:
        return read_course(json.loads(content))


def _folder_of(path: Path) -> Path:
    return path.parent if path.name in (RECORD, SUMMARY) and path.is_file() else path


def saved_records(folder: Path) -> list[Path]:
    """The record files of a launch's folder or an `--out` folder, in the order of the launches.

    Equal launches have the same file. The record.npz or summary.json of a folder stands for that folder.
    """
    folder = _folder_of(folder)
    try:
        names = {path.name for path in folder.iterdir()}
    except OSError as error:
        raise OutputError(f"cannot open the folder {folder}: {error.strerror}") from None
    if RECORD in names:
        return [folder / RECORD]
    if SUMMARY not in names:
        raise no_saved_run(folder)
    with reading(folder / SUMMARY) as content:
        summary = json.loads(content)
        check_format(summary, folder / SUMMARY, SUMMARY_FORMAT)
        return [folder / launch["dir"] / RECORD for launch in summary["launches"]]


def no_saved_run(folder: Path) -> OutputError:
    inside = sorted(path.parent for name in (RECORD, SUMMARY) for path in folder.glob(f"*/{name}"))
    hint = f". Name a folder in it that has, such as {inside[0]}" if inside else ""
    return OutputError(f"{folder} holds no saved run: it has neither {RECORD} nor {SUMMARY}{hint}")
