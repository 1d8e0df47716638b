"""Small runs of the examples, whose per-pipe traces are kept in traces/. Running this file refreshes them."""

import importlib
import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SMALL = {
    "attention": {"queries": 128, "keys": 384, "cores": 1},
    "embedding": {"tokens": 256, "features": 8, "tile": 64, "cores": 1},
    "flagged_matmul": {"m": 32, "n": 64, "k": 96, "tile_m": 32, "tile_n": 32, "tile_k": 32, "cores": 1},
    "gelu": {"n": 8192, "tile": 2048, "cores": 1},
    "masked_and": {"n": 3000, "tile": 1024, "cores": 1},
    "matmul": {"m": 64, "n": 128, "k": 128, "tile_m": 64, "tile_n": 64, "tile_k": 64, "cores": 1},
    "ragged_add": {"rows": 40, "cols": 150, "cores": 2},
    "softmax": {"rows": 10, "cols": 100, "tile_rows": 4, "cores": 1},
}


def run(name, **changes):
    return importlib.import_module(name).run(**SMALL[name] | changes)


def trace_text(launch):
    events = launch.events.astype({"core": str, "pipe": str}).sort_values(["core", "pipe"], kind="stable")
    events["line"] = events["line"].map(os.path.basename)
    columns = ["core", "pipe", "op", "line", "issue", "start", "end", "bytes", "waited", "waited_for"]
    return events[columns].to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "examples"))
    for name in SMALL:
        (ROOT / "traces" / f"{name}.csv").write_text(trace_text(run(name)))
