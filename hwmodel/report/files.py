"""The folder of one launch, and the `--out` folder that holds those of a whole run."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from hwmodel._version import VERSION
from hwmodel.report.chrome import write_chrome_trace
from hwmodel.report.folder import check_replaceable, replacing
from hwmodel.report.pipe_csv import write_pipe_csv
from hwmodel.report.summary import summary_entry
from hwmodel.trace.record import Record
from hwmodel.trace.saved import OutputError, check_format, reading, write_record
from hwmodel.trace.usage import PipeUsage, pipe_usage

RECORD = "record.npz"
SUMMARY = "summary.json"
SUMMARY_FORMAT = 1
_LAUNCH_FILES = _, _TRACE, _TIMELINE, PIPE_CSV = RECORD, "trace.json", "timeline.png", "PipeUtilization.csv"
_LAUNCH_FOLDER = re.compile(r"launch\d{3,}_\w*")


def write_launch(folder: Path, record: Record) -> None:
    check_replaceable(folder, _LAUNCH_FILES)
    with replacing(folder) as staging:
        _write_launch_files(staging, record, pipe_usage(record))


def _write_launch_files(folder: Path, record: Record, usage: list[PipeUsage]) -> None:
    from hwmodel.report.timeline import write_timelines

    write_record(record, folder / RECORD)
    write_chrome_trace(record, folder / _TRACE)
    write_pipe_csv(usage, record.chip.clock_mhz, folder / PIPE_CSV)
    write_timelines({"": record}, folder / _TIMELINE)


def check_run_folder(folder: Path) -> None:
    """The launches are not known yet, so check every subfolder that one of them could be given."""
    check_replaceable(folder, [SUMMARY])
    for path in folder.glob("launch*"):
        if _LAUNCH_FOLDER.fullmatch(path.name):
            check_replaceable(path, _LAUNCH_FILES)


def write_run_folder(folder: Path, records: Sequence[Record], chip_name: str) -> None:
    with replacing(folder) as staging:
        entries = []
        for number, record in enumerate(records):
            name = f"launch{number:03}_" + re.sub(r"\W+", "_", record.kernel)[:48]
            usage = pipe_usage(record)
            (staging / name).mkdir()
            _write_launch_files(staging / name, record, usage)
            entries.append(summary_entry(record, usage, name))
        summary = {"format": SUMMARY_FORMAT, "version": VERSION, "chip": chip_name, "launches": entries}
        (staging / SUMMARY).write_text(json.dumps(summary, indent=2) + "\n")


def saved_records(folder: Path) -> list[Path]:
    """The record files of a launch's folder or an `--out` folder, in the order of the launches.

    The record.npz or summary.json of a folder stands for that folder.
    """
    if folder.name in (RECORD, SUMMARY) and folder.is_file():
        folder = folder.parent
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
