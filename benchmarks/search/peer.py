"""Runs Kernel Tuner's strategies on a table, through its simulation mode. It reads JSON and prints JSON.

This file runs in the peer's own environment, and imports nothing of hwmodel.
"""

import contextlib
import io
import itertools
import json
import math
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel

STRATEGIES = [
    *("bayes_opt", "genetic_algorithm", "dual_annealing", "simulated_annealing", "greedy_ils", "greedy_mls"),
    *("pso", "diff_evo", "firefly_algorithm", "basinhopping"),
]
_TIMES = dict.fromkeys(("compile_time", "verification_time", "benchmark_time", "strategy_time", "framework_time"), 0)


def write_cache(path: Path, axes: dict[str, list[int]], times: list[float | None]) -> None:
    cache = {
        ",".join(map(str, values)): dict(zip(axes, values, strict=True))
        | _TIMES
        | ({"time": time} if time else {"time": "RuntimeFailedConfig", "__error__": "RuntimeFailedConfig"})
        for values, time in zip(itertools.product(*axes.values()), times, strict=True)
    }
    header = {"device_name": "model", "kernel_name": "kernel", "problem_size": 1, "objective": "time"}
    path.write_text(json.dumps(header | {"tune_params_keys": list(axes), "tune_params": axes, "cache": cache}))


def best_found(path: Path, axes: dict[str, list[int]], strategy: str, budget: int, seed: int) -> float:
    random.seed(seed)
    np.random.seed(seed)
    options = {"strategy": strategy, "strategy_options": {"max_fevals": budget}, "simulation_mode": True, "quiet": True}
    with contextlib.redirect_stdout(io.StringIO()):
        results, _ = tune_kernel("kernel", "void kernel() {}", 1, [], axes, lang="C", cache=str(path), **options)
    distinct = {tuple(result[name] for name in axes): result.get("time") for result in results}
    return min((time for time in list(distinct.values())[:budget] if isinstance(time, float)), default=math.inf)


if __name__ == "__main__":
    given = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as folder:
        write_cache(cache := Path(folder, "cache.json"), given["axes"], given["times"])
        found = {
            strategy: [best_found(cache, given["axes"], strategy, given["budget"], seed) for seed in given["seeds"]]
            for strategy in STRATEGIES
        }
    print(json.dumps(found))
