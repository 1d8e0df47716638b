"""What became of one point: its status, the reason, and its figures."""

import os
import textwrap
import traceback
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hwmodel.findings import Fault, Finding, KernelError, located
from hwmodel.isa.memory import Space
from hwmodel.report.summary import failed, time_us
from hwmodel.sweep.sources import is_installed
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.record import CUBE_PIPES, VECTOR_PIPES, Record
from hwmodel.trace.usage import busiest, mean_ratios, pipe_usage, share

Status = Literal["ok", "hazard", "wrong", "infeasible", "error"]  # best first
NOT_CHECKED = "values were not checked"
RATIO_COLUMNS = {pipe: f"{pipe}_ratio" for pipe in CUBE_PIPES + VECTOR_PIPES}
PEAK_COLUMNS = {space.value: f"{space.value}_peak_bytes" for space in Space if space is not Space.GM}
FIGURE_COLUMNS = ("cycles", "time_us", "bottleneck", *RATIO_COLUMNS.values(), *PEAK_COLUMNS.values())
_REASON_WIDTH = 400


@dataclass
class Outcome:
    status: Status
    reason: str = ""
    figures: dict[str, Any] = field(default_factory=dict)  # by column; none if a launch failed
    inputs: dict[str, str | None] = field(default_factory=dict)  # digests of the files that the point read from disk
    records: list[Record] = field(default_factory=list)  # the last launch of each kernel


def judge(launched: Sequence[Record], error: BaseException | None, timing_only: bool) -> Outcome:
    """`error` is what the program raised, if anything."""
    if isinstance(error, SystemExit) and error.code in (None, 0):
        error = None
    records = list({record.kernel: record for record in launched}.values())
    status, reason = _verdict(launched, records, error, timing_only)
    timed = status in ("ok", "wrong", "hazard") and records and not any(map(failed, records))
    reason = textwrap.shorten(reason[: 4 * _REASON_WIDTH], _REASON_WIDTH, placeholder=" ...")
    return Outcome(status, reason, _figures(records) if timed else {}, records=records)


def _verdict(
    launched: Sequence[Record], counted: list[Record], error: BaseException | None, timing_only: bool
) -> tuple[Status, str]:
    # The findings of the records hold even if the program caught the error.
    findings = _raised_findings(error) + [finding for record in counted for finding in record.findings]
    errors = [finding for finding in findings if finding.severity == "error"]
    for finding in errors:
        if finding.kind == "capacity":
            return "infeasible", _finding_text(finding)
    for finding in (finding for record in launched for finding in record.findings):
        if finding.kind in ("deadlock", "race"):
            return "hazard", _finding_text(finding)
    if errors:
        return "error", _finding_text(errors[0])
    if isinstance(error, AssertionError):
        if not launched:
            return "infeasible", _error_text(error)
        if not timing_only:
            return "wrong", _error_text(error)
    elif error is not None:
        return "error", _error_text(error)
    elif not launched:
        return "error", "the function launched no kernel"
    remarks = [NOT_CHECKED] * timing_only + [f"warning: {_finding_text(finding)}" for finding in findings[:1]]
    return "ok", "; ".join(remarks)


def _raised_findings(error: BaseException | None) -> list[Finding]:
    if isinstance(error, Fault) and (frame := _users_frame(error)):
        error = located(error, f"{frame.filename}:{frame.lineno}")
    return error.findings if isinstance(error, KernelError) else []


def _finding_text(finding: Finding) -> str:
    """A deadlock needs its further lines; of the others they hold only a fix or a map."""
    message = finding.message if finding.kind == "deadlock" else finding.message.partition("\n")[0]
    return _placed(f"{finding.kind}: {message}", finding.lines)


def _error_text(error: BaseException) -> str:
    frame, text = _users_frame(error), str(error).strip()
    if isinstance(error, AssertionError):
        text = text or (frame and frame.line) or "an assertion failed"
    else:
        text = ": ".join(filter(None, [type(error).__name__, text]))
    return _placed(text, [f"{frame.filename}:{frame.lineno}"] if frame else [])


def _placed(text: str, lines: list[str]) -> str:
    """The place comes first, since a long reason is cut at its end."""
    return f"{', '.join(map(os.path.basename, lines[:4]))}: {text}" if lines else text


def _users_frame(error: BaseException) -> traceback.FrameSummary | None:
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next((frame for frame in frames if frame.line and not is_installed(frame.filename)), None)


def _figures(records: list[Record]) -> dict[str, Any]:
    span = sum(record.span for record in records)
    figures: dict[str, Any] = dict.fromkeys(RATIO_COLUMNS.values(), 0.0) | dict.fromkeys(PEAK_COLUMNS.values(), 0)
    limits: Counter[str] = Counter()
    for record in records:
        usage = pipe_usage(record)
        if limit := busiest(usage):
            limits[limit.pipe] += limit.busy_cycles
        by_kind = mean_ratios(usage).values()
        for pipe, column in RATIO_COLUMNS.items():
            figures[column] += max((ratios.get(pipe, 0) for ratios in by_kind), default=0) * share(record.span, span)
        for buffer, peak in peak_use(record).items():
            figures[PEAK_COLUMNS[buffer]] = max(figures[PEAK_COLUMNS[buffer]], peak)
    return figures | {
        "cycles": sum(record.cycles for record in records),
        "time_us": sum(map(time_us, records)),
        "bottleneck": max(limits, key=limits.__getitem__, default=None),
    }
