"""What became of one point: its status, the reason, and its figures."""

import math
import os
import re
import textwrap
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hwmodel.base.findings import STEP_LIMIT, WRITE, Fault, Finding, KernelError, located
from hwmodel.commands.exits import MainFailed
from hwmodel.commands.sweep.point.figures import Count, figures_of, fills_of
from hwmodel.commands.sweep.point.inputs import Inputs
from hwmodel.commands.sweep.point.remainder import may_launch_after
from hwmodel.commands.sweep.program.sources import is_installed
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.host.value_checks import fails_with_any_values
from hwmodel.report.text.faults import place
from hwmodel.report.text.summary import failed
from hwmodel.report.text.words import counted
from hwmodel.trace.record import UNKNOWN_LANES, UNTIMED_CONFLICTS, Record
from hwmodel.trace.repeats import Repeats

Status = Literal["ok", "beaten", "hazard", "wrong", "infeasible", "error"]  # best first
IN_DOUBT = "its time or its findings depend on them"
NOT_CHECKED = "values were not checked"
_FOLDERS = re.compile(r"^/[^:]*/")
_REASON_WIDTH = 400
_LISTED = 3  # of the findings after the gravest


@dataclass
class Outcome:
    status: Status
    reason: str = ""
    figures: dict[str, Any] = field(default_factory=dict)  # by column; none if a launch failed
    fills: dict[str, float] = field(default_factory=dict)  # the share of each buffer that it uses
    launch_cycles: list[int] = field(default_factory=list)
    stopped_at: str = ""  # the place of the exception that ended the program
    needs_values: str = ""  # why this timing-only run does not give the point's result
    skipped_checks: int = 0
    inputs: Inputs = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)  # of every launch; equal ones are one object

    @property
    def time_us(self) -> float:
        return self.figures.get("time_us", math.inf)


def judge(launched: Sequence[Record], error: BaseException | None, timing_only: bool, count: Count = "all") -> Outcome:
    """`error` is what the program raised, if anything."""
    if isinstance(error, SystemExit) and error.code in (None, 0):
        error = None
    records = [launched[first] for first in map(Repeats().first_like, launched)]
    # The findings of the records hold even if the program caught the error.
    findings = _raised_findings(error) + [finding for record in records for finding in record.findings]
    lacks_values = timing_only and bool(records)
    is_excused = lacks_values and isinstance(error, AssertionError) and not fails_with_any_values(error)
    status, reason = _verdict(findings, None if is_excused else error, bool(records))
    remarks = [NOT_CHECKED] * (timing_only and status == "ok") + [reason, *_warnings(findings, status)]
    outcome = Outcome(status, _joined(*remarks), launch_cycles=[record.cycles for record in records], records=records)
    if status in ("ok", "wrong", "hazard") and records and not any(map(failed, records)):
        outcome.figures = figures_of(records, count)
        outcome.fills = fills_of(outcome.figures, records[0])
    if error is not None:
        outcome.stopped_at = " ".join(f"{frame.filename}:{frame.lineno}" for frame in _users_frames(error)) or "?"
    if lacks_values and isinstance(error, MainFailed):
        outcome.needs_values = "it fails without them"
    elif error is not None and is_excused and may_launch_after(error):
        outcome.needs_values = f"launches may follow the check at {outcome.stopped_at.rpartition(os.sep)[2]}"
    elif lacks_values and (status == "error" or any(map(_is_plain_error, findings))):
        outcome.needs_values = "it fails without them"
    elif lacks_values and any(map(_is_in_doubt, records)):
        outcome.needs_values = IN_DOUBT
    return outcome


def _joined(*remarks: str) -> str:
    shortened = (textwrap.shorten(text[: 4 * _REASON_WIDTH], _REASON_WIDTH, placeholder=" ...") for text in remarks)
    return "; ".join(filter(None, shortened))


def _is_plain_error(finding: Finding) -> bool:
    """One that has no status of its own. A race may hide it behind `hazard`."""
    return finding.severity == "error" and finding.kind not in ("capacity", "deadlock", "race")


def _is_in_doubt(record: Record) -> bool:
    noted = UNTIMED_CONFLICTS in record.notes or UNKNOWN_LANES in record.notes
    return noted or any(finding.needs_values for finding in record.findings)


def _verdict(findings: list[Finding], error: BaseException | None, has_launched: bool) -> tuple[Status, str]:
    errors = [finding for finding in findings if finding.severity == "error"]
    for finding in errors:
        if finding.kind == "capacity":
            return "infeasible", _finding_text(finding)
    for finding in findings:
        if finding.kind in ("deadlock", "race") and finding.severity != "advice":
            return "hazard", _finding_text(finding)
    if errors:
        return "error", _finding_text(errors[0])
    if isinstance(error, AssertionError):
        return "wrong" if has_launched else "infeasible", _error_text(error)
    if isinstance(error, MainFailed):
        return "wrong" if has_launched and error.status > 0 else "error", str(error)
    if isinstance(error, CompileError):
        return "infeasible" if error.failed_assertion else "error", _FOLDERS.sub("", str(error).partition("\n")[0])
    if error is not None:
        return "error", _error_text(error)
    return ("ok", "") if has_launched else ("error", "the function launched no kernel")


def _warnings(findings: list[Finding], status: Status) -> list[str]:
    """The gravest in full, and the others in brief. Beside another reason, only those that may explain it."""
    if status == "wrong":
        findings = [each for each in findings if each.severity != "advice" and each.kind != "not-portable"]
    if status not in ("ok", "wrong") or not findings:
        return []
    different: dict[object, Finding] = {}
    for each in sorted(findings, key=_lightness):
        different.setdefault((each.kind, each.rule, *each.lines), each)
    first, *others = different.values()
    briefs = [f"{'advice' if each.severity == 'advice' else each.kind} at {place(each)}" for each in others[:_LISTED]]
    rest = f"{counted(len(others), 'more finding')}: {', '.join(briefs + ['...'] * (len(others) > _LISTED))}"
    return [f"{first.severity}: {_finding_text(first)}".removesuffix("." * bool(others)), rest * bool(others)]


def _lightness(finding: Finding) -> tuple[bool, bool, bool]:
    """A stray write is the gravest, since on the chip it destroys other data."""
    return finding.severity == "advice", finding.kind == "not-portable", finding.rule != WRITE


def _raised_findings(error: BaseException | None) -> list[Finding]:
    if isinstance(error, Fault) and (frame := _users_frame(error)):
        error = located(error, f"{frame.filename}:{frame.lineno}")
    return error.findings if isinstance(error, KernelError) else []


def _finding_text(finding: Finding) -> str:
    """A deadlock needs its further lines; of the others they hold only a fix or a map."""
    message = finding.message if finding.kind == "deadlock" else finding.message.partition("\n")[0]
    message = message.replace(STEP_LIMIT, "the sweep's `max_steps`")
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
    return next(reversed(_users_frames(error)), None)


def _users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.line and not is_installed(frame.filename)]
