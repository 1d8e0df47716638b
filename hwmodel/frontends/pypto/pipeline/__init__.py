"""`pl.pipeline`: skews a loop of alternating cube and vector stages, and adds the cross-core flags that it needs.

`survey` finds the stages and what they touch, `plan` derives delays and flags, `transform` rewrites the loop, and
`beats` is what the rewritten loop calls.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from types import FunctionType

from hwmodel.base.findings import Fault, Finding
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source
from hwmodel.frontends.pypto.pipeline.survey import STAGE_MARK
from hwmodel.frontends.pypto.pipeline.transform import PipelinedSource
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.running.registry import Namespace

PIPELINE = Namespace("pl.pipeline")


@PIPELINE.export
def stage(function: FunctionType) -> FunctionType:
    """Mark a stage. In a kernel without `pipeline=` it stays a plain function."""
    setattr(expect("a stage", function, FunctionType), STAGE_MARK, True)
    return function


@PIPELINE.export
@dataclass(frozen=True)
class PipelineConfig:
    """A stage trails the one before it on its side by `preload` iterations; a list has a value for each loop.

    With `sync_only` or `preload=0` the loop gets its flags, but no skew.
    """

    preload: int | Sequence[int] = 2
    sync_only: bool = False

    def __post_init__(self) -> None:
        for preload in self.preload if isinstance(self.preload, list | tuple) else [self.preload]:
            integer("preload", preload, 0)

    def prepare(self, source: Source, linker: Linker, findings: list[Finding]) -> Source:
        pipelined = PipelinedSource(source, linker, self._preloads)
        findings += pipelined.findings
        return pipelined

    def _preloads(self, loops: int) -> list[int]:
        given = list(self.preload) if isinstance(self.preload, Sequence) else [self.preload] * loops
        if len(given) != loops:
            raise Fault(f"preload lists {len(given)} values, but the number of loops with stages is {loops}")
        return [0] * loops if self.sync_only else given
