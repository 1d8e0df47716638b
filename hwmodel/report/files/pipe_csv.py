"""PipeUtilization.csv, with the columns that `msprof op` writes for an Ascend 950 (Ascend/msopprof)."""

import csv
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hwmodel.trace.lanes import CoreKind, core_id
from hwmodel.trace.usage import PipeUsage, share

PREFIXES: dict[CoreKind, str] = {"cube": "aic", "vector": "aiv"}
PIPE_LABELS = {
    "cube": {"CUBE": "cube", "SCALAR": "scalar", "MTE1": "mte1", "MTE2": "mte2", "MTE3": "mte3", "FIXP": "fixpipe"},
    "vector": {"VECTOR": "vec", "SCALAR": "scalar", "MTE2": "mte2", "MTE3": "mte3"},
}
_COPY_PIPES = ("MTE1", "MTE2", "MTE3", "FIXP")
_IDLE = PipeUsage("", "", 0, 0, 0, 0)
_GB = 2**30  # as the vendor counts it


def write_pipe_csv(usage: list[PipeUsage], clock_mhz: float, path: Path) -> None:
    columns = [column for kind in PREFIXES for column, _ in _cells(kind, {}, clock_mhz)]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["block_id", "sub_block_id", *columns], restval="NA", lineterminator="\n")
        writer.writeheader()
        for core, pipes in groupby(usage, lambda pipe: core_id(pipe.core)):
            cells = dict(_cells(core.kind, {pipe.pipe: pipe for pipe in pipes}, clock_mhz))
            writer.writerow({"block_id": core.ai_core, "sub_block_id": f"{core.kind}{core.sub_core}", **cells})


def _cells(kind: CoreKind, pipes: dict[str, PipeUsage], clock_mhz: float) -> Iterator[tuple[str, str]]:
    prefix, cycles = PREFIXES[kind], pipes.get("SCALAR", _IDLE).core_cycles
    yield f"{prefix}_time(us)", f"{cycles / clock_mhz:.6f}"
    yield f"{prefix}_total_cycles", str(cycles)
    for name, label in PIPE_LABELS[kind].items():
        pipe = pipes.get(name, _IDLE)
        busy_us = pipe.busy_cycles / clock_mhz
        yield f"{prefix}_{label}_time(us)", f"{busy_us:.6f}"
        yield f"{prefix}_{label}_ratio", f"{pipe.ratio:.6f}"
        if name in _COPY_PIPES:
            yield f"{prefix}_{label}_active_bw(GB/s)", f"{share(pipe.bytes / _GB, busy_us / 1e6):.6f}"
    yield f"{prefix}_icache_miss_rate", "NA"  # the instruction cache is not modelled
