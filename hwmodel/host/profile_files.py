"""kernel_details.csv and trace_view.json, with the names that the profiler of torch_npu uses (Ascend/pytorch)."""

import csv
import json
from pathlib import Path
from typing import Any

from hwmodel.report.launch import Launch
from hwmodel.trace.lanes import CoreKind, core_id
from hwmodel.trace.usage import mean_ratios, share

Row = dict[str, Any]

_ACCELERATORS = {"cube": "AI_CORE", "vector": "AI_VECTOR_CORE", "mixed": "MIX_AIC"}
_PIPES: dict[CoreKind, dict[str, str]] = {
    "cube": {"CUBE": "mac", "SCALAR": "scalar", "MTE1": "mte1", "MTE2": "mte2", "MTE3": "mte3", "FIXP": "fixpipe"},
    "vector": {"VECTOR": "vec", "SCALAR": "scalar", "MTE2": "mte2", "MTE3": "mte3"},
}
_PREFIXES = {"cube": ("aicore", "aic"), "vector": ("aiv", "aiv")}


def kernel_row(launch: Launch, step: int, device: int, start_us: float) -> Row:
    """Times are means over the cores of a kind that the launch used."""
    record, usage = launch._record, launch._usage
    row: Row = {"Step Id": step, "Device_id": device, "Name": launch.kernel, "Type": launch.kernel}
    row |= {"Accelerator Core": _ACCELERATORS[record.kind], "Start Time(us)": start_us, "Duration(us)": launch.time_us}
    row["Wait Time(us)"] = 0.0
    for word in ("Num", "Dim"):  # the vendor has renamed these, and scripts read either
        row[f"Block {word}"] = record.block_dim
        row[f"Mix Block {word}"] = len(record.blocks) - record.block_dim if record.kind == "mixed" else 0
    ratios = mean_ratios(usage)
    for kind, pipes in _PIPES.items():
        cycles = {pipe.core: pipe.core_cycles for pipe in usage if core_id(pipe.core).kind == kind}
        (whole, prefix), mean_us = _PREFIXES[kind], share(sum(cycles.values()), len(cycles)) / record.chip.clock_mhz
        row |= {f"{whole}_time(us)": mean_us, f"{prefix}_total_cycles": sum(cycles.values())}
        for pipe, label in pipes.items():
            ratio = ratios.get(kind, {}).get(pipe, 0.0)
            row |= {f"{prefix}_{label}_time(us)": ratio * mean_us, f"{prefix}_{label}_ratio": ratio}
    row["cube_utilization(%)"] = 100 * share(row["aic_total_cycles"], record.chip.ai_cores * record.cycles)
    return {column: round(value, 3) if isinstance(value, float) else value for column, value in row.items()}


def write_kernel_details(rows: list[Row], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_trace_view(rows: list[Row], path: Path) -> None:
    """A slice for each launch. The pipes inside a launch are in its own trace.json."""
    events: list[Row] = [{"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "Ascend Hardware"}}]
    for row in rows:
        times = {"ts": row["Start Time(us)"], "dur": row["Duration(us)"]}
        details = {"Task Type": row["Accelerator Core"], "Step Id": row["Step Id"]}
        events.append({"ph": "X", "name": row["Name"], "pid": 0, "tid": row["Device_id"], **times, "args": details})
    path.write_text(json.dumps(events))
