"""A launch in brief: as text for people, and as an entry of summary.json."""

from typing import Any

from hwmodel.base.findings import Finding, wrapped
from hwmodel.report.text.faults import findings_lines
from hwmodel.report.text.limits import Limit, find_limits
from hwmodel.report.text.words import byte_size, counted
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.critical_path import CriticalPath, critical_path, shares_by_pipe
from hwmodel.trace.lanes import core_id, rows_where
from hwmodel.trace.rates import rates
from hwmodel.trace.record import Record
from hwmodel.trace.usage import PipeUsage, busiest, mean_ratios

Entry = dict[str, Any]  # a launch in summary.json

_BAR_WIDTH = 40
_LEAST_INHERITED = 0.01  # of the loaded bytes
_MUCH_UNWRITTEN = 0.1  # of the launch's time
_LEAST_UNWRITTEN = 1 << 20  # bytes
_FINDING_KEYS = ("kind", "severity", "message", "lines", "count")


def time_us(record: Record) -> float:
    return record.cycles / record.chip.clock_mhz


def cycle_range(record: Record) -> tuple[int, int] | None:
    if failed(record) or not record.trust or (error := record.trust.error) is None:
        return None
    return round(record.cycles / (1 + error)), round(record.cycles / (1 - error))


def failed(record: Record) -> bool:
    return any(finding.severity == "error" for finding in record.findings)


def limits(record: Record, path: CriticalPath) -> list[Limit]:
    return [] if failed(record) or record.cut_events else find_limits(record, path)


def headline(record: Record) -> str:
    subject = f"{record.kernel} on {record.chip.name}, {counted(record.block_dim, 'block')}"
    if failed(record):
        return f"{subject}: FAILED at cycle {record.span:,}"
    return f"{subject}: {record.cycles:,} cycles, {time_us(record):,.2f} us"


def summary_text(record: Record, usage: list[PipeUsage], path: CriticalPath, findings: list[Finding]) -> str:
    return "\n".join([figures_text(record, usage, path), *findings_lines(findings)])


def figures_text(record: Record, usage: list[PipeUsage], path: CriticalPath) -> str:
    """Our own words and bars are ASCII, which every terminal shows."""
    lines = []
    if failed(record):
        lines.append("the figures below stop at the error")
    else:
        lines.append(f"the cores run for {record.span:,} cycles; starting and ending the launch takes the rest")
        lines += _range_text(record)
        if limit := busiest(usage):
            lines.append(f"bottleneck: {limit.pipe}, busy for {counted(limit.busy_cycles, 'cycle')} on {limit.core}")
        lines += _rates_text(record)
    for kind, ratios in mean_ratios(usage).items():
        cores = {pipe.core for pipe in usage if core_id(pipe.core).kind == kind}
        lines.append(f"busy time on {counted(len(cores), f'{kind} core')}:")
        lines += [f"  {pipe:<6} {_bar(ratio)} {ratio:6.1%}" for pipe, ratio in ratios.items()]
    lines += [line for found in limits(record, path) for line in wrapped(found.message)]
    lines += [line for note in _notes(record) for line in wrapped(f"note: {note}")]
    return "\n".join([headline(record), *(f"  {line}" for line in lines)])


def _range_text(record: Record) -> list[str]:
    if not (trust := record.trust):
        return []
    if not (ends := cycle_range(record)):
        return wrapped(f"range: unknown, since the model has been scored on few or no kernels {trust.like}")
    low, high = (float(f"{end:.3g}") for end in ends)
    return wrapped(
        f"range: {low:,.0f} to {high:,.0f} cycles, by the errors on {trust.cases} published kernels {trust.like}"
    )


def _rates_text(record: Record) -> list[str]:
    found = rates([record])
    parts = [f"{_three_digits(found.gb_per_s)} GB/s to and from GM"] * bool(found.gb_per_s)
    if found.l2_hit_rate is not None:
        parts.append(f"{found.l2_hit_rate:.0%} of loads hit L2")
    if found.tflops:
        parts.append(f"{_three_digits(found.tflops)} TFLOPS, {found.cube_share:.1%} of the cube's peak")
    return wrapped(f"rates: {'; '.join(parts)}") if parts else []


def _three_digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _notes(record: Record) -> list[str]:
    return [*record.notes, *_inherited_note(record), *_unwritten_note(record)]


def _unwritten_note(record: Record) -> list[str]:
    cycles = record.l2_unwritten * record.chip.gm_write_cost / record.chip.gm_bytes_per_cycle
    if cycles < _MUCH_UNWRITTEN * record.cycles or record.l2_unwritten < _LEAST_UNWRITTEN or failed(record):
        return []
    return [
        f"It ends with {byte_size(record.l2_unwritten)} still unwritten in L2. GM needs "
        f"{cycles / record.chip.clock_mhz:,.2f} us more for that, which falls on any later launch that needs the room."
    ]


def _inherited_note(record: Record) -> list[str]:
    loaded = int(record.events["bytes"][rows_where(record, "detail", lambda path: path.startswith("GM->"))].sum())
    if not record.l2_inherited or record.l2_inherited < _LEAST_INHERITED * loaded:
        return []
    return [
        f"{byte_size(record.l2_inherited)} of what it loads was left in L2 by earlier launches. That favours the later "
        "of two variants on the same tensors: compare those with a cold L2 (--l2 cold).",
    ]


def _bar(ratio: float) -> str:
    return ("#" * round(ratio * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")


def summary_entry(record: Record, usage: list[PipeUsage], folder: str) -> Entry:
    limit, path = busiest(usage), critical_path(record)
    findings = [{key: getattr(finding, key) for key in _FINDING_KEYS} for finding in record.findings]
    return {
        "kernel": record.kernel,
        "dir": folder,
        "cycles": record.cycles,
        "time_us": time_us(record),
        "cycle_range": cycle_range(record),
        "bottleneck": limit.pipe if limit else None,
        **rates([record])._asdict(),
        "findings": [finding for finding in findings if finding["severity"] != "advice"],
        "advice": [finding for finding in findings if finding["severity"] == "advice"],
        "failed": failed(record),
        "blocks": record.block_dim,
        "chip": record.chip.name,
        "chip_digest": record.chip.digest,
        "timing_only": record.timing_only,
        "utilization": mean_ratios(usage),
        "critical_path": shares_by_pipe(record, path),
        "limits": [found._asdict() for found in limits(record, path)],
        "buffers": peak_use(record),
        "l2_inherited": record.l2_inherited,
        "l2_unwritten": record.l2_unwritten,
        "notes": _notes(record),
    }
