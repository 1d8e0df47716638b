"""Predicts the cases of a file such as cases/vector.yaml with the scheduler that kernels use."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from accuracy.scoring import Score
from accuracy.vector.notation import parse
from hwmodel.base.yamlfile import read_yaml, validate
from hwmodel.chip import Chip
from hwmodel.timing.vector import VectorTimer

CASES = Path(__file__).parents[2] / "cases" / "vector.yaml"
TILE_OPS = CASES.with_name("tile_ops.yaml")


class Case(BaseModel):
    """Other keys, such as notes or another model's predictions, are left alone."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str
    family: str = "other"
    source: str = "unstated"
    measured: PositiveInt | PositiveFloat
    interval: Literal["vf", "vf_steady", "vf_sum", "unstated"] = "unstated"
    calls: PositiveInt = 1
    program: str


class CaseFile(BaseModel):
    cases: list[Case] = Field(min_length=1)


def score_vector_cases(path: Path, chip: Chip) -> list[Score]:
    root = read_yaml(path)
    timer = VectorTimer(chip.vector)
    scores = []
    for case, node in zip(validate(CaseFile, root).cases, root.value["cases"].value, strict=True):
        try:
            code, indexed = parse(case.program)
            first = timer.cycles(code, indexed, follows=case.interval == "vf_steady")
        except ValueError as error:
            raise node.error(case.id, str(error)) from None
        predicted = first + (case.calls - 1) * timer.cycles(code, indexed, follows=True)
        scores.append(Score(case.id, case.family, case.source, case.measured, predicted, case.interval != "vf_sum"))
    return scores
