"""Reads a file such as cases/silicon.yaml. Nothing parses its prose, so rewording a case cannot move a figure."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from accuracy.silicon.fields import Bytes, Count, Fields
from accuracy.silicon.workloads import Workload
from hwmodel.base.yamlfile import read_yaml, suggest, validate

CASES = Path(__file__).parents[2] / "cases" / "silicon.yaml"
FORMAT = 2

Pipe = Literal[
    "aic_scalar", "aic_mte1", "aic_mte2", "aic_mte3", "aic_mac", "aic_fixpipe",
    "aiv_scalar", "aiv_mte2", "aiv_mte3", "aiv_vec",
]  # fmt: skip


class Source(Fields):
    repo: str = "unstated"
    commit: str = ""
    path: str = ""
    lines: list[Count] = []
    kernel: str = ""  # its file, from the folder of `path`


class Measured(Fields):
    """The published digits. Times other than the task's are for one core, and include stalls inside an instruction."""

    task_duration_us: PositiveFloat | None = None
    core_us: dict[Literal["aic", "aiv"], PositiveFloat] = {}
    core_is: Literal["longest", "mean"] = "longest"
    pipe_us: dict[Pipe, NonNegativeFloat] = {}

    @model_validator(mode="after")
    def _has_a_time(self) -> Self:
        if self.task_duration_us is None and not self.core_us:
            raise ValueError("should have task_duration_us, or else core_us")
        return self


class Work(Fields):
    """Derived from the workload, for the roofline."""

    bytes_read: Bytes = 0
    bytes_written: Bytes = 0
    footprint_bytes: Bytes = 0  # distinct ones
    aic: Count = 1
    aiv: Count = 1
    macs: Count | None = None
    macs_per_cycle: Count = 4096
    vector_ops: Count | None = None  # of 256 B


class Case(Fields):
    id: str
    family: str = "other"
    problem: str | None = None  # the cases of one problem are variants, whose order is scored
    source: Source = Source()
    measured: Measured
    part_cores: Literal[28, 32] = 32  # the AI cores of the part that was measured
    reproducible: Literal["exact", "approximate"] = "exact"  # whether the source fixes every copy, operation and flag
    suspect: str = ""  # why the duration is in doubt
    workload: Workload
    work: Work = Work()
    notes: str = ""

    @property
    def duration(self) -> float:
        """The task's, or a core's if that is all that was published."""
        return self.measured.task_duration_us or max(self.measured.core_us.values())

    @property
    def scored(self) -> bool:
        return self.reproducible == "exact" and not self.suspect


class CaseFile(Fields):
    format: int
    problems: dict[str, str] = {}  # what each computes
    cases: list[Case] = Field(min_length=1)


def read_cases(path: Path = CASES) -> list[Case]:
    root = read_yaml(path)
    if "format" not in root.value or root.value["format"].value != FORMAT:
        raise root.value.get("format", root).error(
            "format",
            f"should be {FORMAT}, in which a workload has a `kind` and typed fields. Workloads described in prose are "
            f"not read; write them as in {CASES}",
        )
    file, places = validate(CaseFile, root), {}
    for case, node in zip(file.cases, root.value["cases"].value, strict=True):
        if case.id in places:
            raise node.error(case.id, f"duplicate id, first given at {places[case.id]}")
        places[case.id] = node.where
        if case.problem is not None and case.problem not in file.problems:
            hint = suggest(case.problem, file.problems) if file.problems else "the file lists none"
            raise node.value["problem"].error(case.id, f"{case.problem!r} is not among the problems; {hint}")
    return file.cases
