"""Finds the tables in the folders that the vendor's profilers write (Ascend/msopprof, Ascend/pytorch).

msprof op        OPPROF_*/{OpBasicInfo,PipeUtilization}.csv, and for several launches
                 OPPROF_*/KERNEL/NUMBER/{OpBasicInfo,PipeUtilization}_TIMESTAMP.csv
msprof           PROF_*/mindstudio_profiler_output/op_summary_TIMESTAMP.csv
torch_npu        *_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv
"""

import re
from pathlib import Path

from hwmodel.report.files.runs import RECORD, SUMMARY
from hwmodel.report.profiles.measured import Task, read_tasks
from hwmodel.trace.saved import OutputError

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx")
_OF_ONE_LAUNCH = re.compile(r"(OpBasicInfo|PipeUtilization)(_\w+)?\.csv", re.I)
# In order of preference: the profiler of torch_npu keeps the files of msprof beside its own.
_KINDS = (re.compile(r"kernel_details\w*\.csv", re.I), re.compile(r"op_summary\w*\.csv", re.I), _OF_ONE_LAUNCH)
_DEPTH = 5


def is_measurement(path: Path) -> bool:
    """Whether it is a table, or a folder of a profiler's, rather than a saved run."""
    if not path.is_dir():
        return path.suffix.lower() in _TABLE_SUFFIXES
    return not (path / SUMMARY).exists() and bool(_tables(path))


def read_profile(path: Path) -> list[Task]:
    """The launches that a table or a folder holds, in the order in which they ran."""
    tables = _tables(path) if path.is_dir() else [path]
    if not tables:
        raise OutputError(f"{path} holds no PipeUtilization, OpBasicInfo, op_summary or kernel_details file")
    profiles = list(dict.fromkeys(_profile_of(table, path) for table in tables))
    if len(profiles) > 1:
        raise OutputError(f"{path} holds {len(profiles)} profiles: name one, such as {profiles[-1]}")
    tasks = [task for group in dict.fromkeys(map(_with_companion, tables)) for task in _merged(group)]
    return sorted(tasks, key=lambda task: task.start_us) if all(task.start_us for task in tasks) else tasks


def _tables(folder: Path) -> list[Path]:
    found = [file for depth in range(_DEPTH) for file in folder.glob("*/" * depth + "*.[cC][sS][vV]")]
    found = sorted((file for file in found if not file.with_name(RECORD).exists()), key=_naturally)
    return next(filter(None, ([file for file in found if kind.fullmatch(file.name)] for kind in _KINDS)), [])


def _naturally(path: Path) -> list[str]:
    """Launch 10 comes after launch 9."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))]


def _profile_of(table: Path, given: Path) -> Path:
    if not _OF_ONE_LAUNCH.fullmatch(table.name):
        return table.parent
    marked = next((folder for folder in table.parents if folder.name.startswith("OPPROF_")), None)
    return marked or (given if table.parent.name.isdecimal() else table.parent)


def _with_companion(table: Path) -> tuple[Path, ...]:
    """OpBasicInfo has the name and the duration of the launch whose pipes are in PipeUtilization."""
    if not (own := _OF_ONE_LAUNCH.fullmatch(table.name)) or not table.is_file():
        return (table,)
    beside = {file: match for file in sorted(table.parent.iterdir()) if (match := _OF_ONE_LAUNCH.fullmatch(file.name))}
    is_one_pair = len({match[1] for match in beside.values()}) == len(beside)
    return tuple(file for file, match in beside.items() if is_one_pair or match[2] == own[2])


def _merged(group: tuple[Path, ...]) -> list[Task]:
    first, *others = map(read_tasks, group)
    for tasks in others:
        if len(tasks) != len(first):
            raise OutputError(f"{' and '.join(map(str, group))} hold different numbers of launches")
        for task, other in zip(first, tasks, strict=True):
            task.rows += other.rows
    return first
