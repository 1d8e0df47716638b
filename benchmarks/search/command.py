"""The command line of the benchmark."""

import argparse
import json
import math
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

import hwmodel
from search.tables import SPACES, Table, sweep_of

SEEDS = list(range(10))
SHARE = 0.15  # of the feasible points, as the budget
NEAR = 1.005
WANTED_HITS, WANTED_CPU = 0.85, 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description="Score the search for a tiling.")
    parser.add_argument("what", choices=["budget", "exact"], help="searches with a budget, or the cost of an exact one")
    parser.add_argument("--out", type=Path, default=Path("out/search"), help="where the tables are kept between runs")
    parser.add_argument("--peer", metavar="PYTHON", help="an environment with search/requirements.txt")
    options = parser.parse_args()
    return 0 if (_budget(options.out, options.peer) if options.what == "budget" else _exact()) else 1


def _budget(folder: Path, peer: str | None) -> bool:
    hits = {}
    for name in sorted(path.stem for path in SPACES.glob("*.yaml")):
        table = Table.of(name, folder)
        feasible = int(np.isfinite(table.times).sum())
        budget = int(SHARE * feasible)
        found = {
            "hwmodel": [table.searched(budget, seed) for seed in SEEDS],
            "random": [table.sampled(budget, seed) for seed in SEEDS],
            **(_kernel_tuner(peer, table, budget) if peer else {}),
        }
        hits[name] = {way: sum(np.array(times) <= NEAR * table.times.min()) for way, times in found.items()}
        print(f"{name}: {len(table.times)} points, {feasible} feasible, a budget of {budget}", flush=True)
    frame = pd.DataFrame(hits)
    frame["share"] = frame.sum(axis=1) / (len(SEEDS) * len(hits))
    print(f"\nOf {len(SEEDS)} seeds, those within {NEAR - 1:.1%} of the best (wanted: a share of {WANTED_HITS})")
    print(frame.sort_values("share", ascending=False).to_string())
    return bool(frame.share["hwmodel"] >= WANTED_HITS)


def _kernel_tuner(python: str, table: Table, budget: int) -> dict[str, list[float]]:
    times = [time if time < math.inf else None for time in table.times.tolist()]
    given = json.dumps({"axes": table.axes, "times": times, "budget": budget, "seeds": SEEDS})
    command = [python, "-W", "ignore", str(Path(__file__).with_name("peer.py"))]
    printed = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {f"Kernel Tuner, {strategy}": found for strategy, found in json.loads(printed).items()}


def _exact() -> bool:
    keys, seconds, winners = sweep_of("matmul"), [], []
    for way, more in (("every point", {}), ("exact search", {"search": True})):
        start = sum(os.times()[:4])
        results = hwmodel.run_sweep(keys | more)
        seconds.append(sum(os.times()[:4]) - start)
        winners.append(results[[*keys["grid"], "cycles"]].head(3).to_numpy().tolist())
        print(f"{way}: {seconds[-1]:.0f} s of CPU time, the best three {winners[-1]}", flush=True)
    print(f"The search takes {seconds[1] / seconds[0]:.2f} of the time (wanted: {WANTED_CPU})")
    return winners[0] == winners[1] and seconds[1] <= WANTED_CPU * seconds[0]
