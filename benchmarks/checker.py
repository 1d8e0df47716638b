"""What checking adds to the examples' launches, and how that grows at ten times the size.

All figures are ratios of CPU times or of allocated bytes from one run. The exit status is 1 if one misses its target.
"""

import argparse
import gc
import importlib
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hwmodel
from hwmodel.machine.chip import Machine

# The sizes, and the one that is multiplied.
EXAMPLES = {
    "matmul": ({"m": 512, "n": 1024, "k": 1024}, "m"),
    "gelu": ({"n": 1 << 21}, "n"),
    "attention": ({"queries": 4096, "keys": 256}, "queries"),
}
SCALE = 10
MOST_ADDED = 0.5
MOST_GROWTH = 1.25 * SCALE  # linear, with room for noise


@contextmanager
def cpu_seconds(result: list[float]) -> Iterator[None]:
    start = time.process_time()
    yield
    result.append(time.process_time() - start)


@contextmanager
def peak_bytes(result: list[float]) -> Iterator[None]:
    tracemalloc.start()
    yield
    result.append(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()


def measure(run: Callable[[], Any], meter: Callable[[list[float]], Any], check: bool) -> float:
    """Of the simulation alone: making the inputs and comparing the result would flatter the checker."""
    result: list[float] = []
    simulate = Machine.run

    def metered(*arguments: Any) -> None:
        gc.collect()
        with meter(result):
            simulate(*arguments)

    with patch.object(Machine, "run", metered), hwmodel.simulate(check=check):
        assert run().findings == []
    return result[0]


def cost(run: Callable[[], Any], repeats: int) -> tuple[float, float, float]:
    """What checking adds to the time, and the time and the memory of a checked launch."""
    pairs = [(measure(run, cpu_seconds, True), measure(run, cpu_seconds, False)) for _ in range(repeats)]
    checked, plain = map(min, zip(*pairs, strict=True))  # other programs can only add time
    return checked / plain - 1, checked, measure(run, peak_bytes, True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=EXAMPLES, action="append", help="may be repeated")
    parser.add_argument("--repeats", type=int, default=5, help="of each timing (default: %(default)s)")
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
    print(f"{'':10}{'checking adds':>14}{f'at {SCALE}x':>9}{'time grows':>12}{'memory grows':>14}")
    missed = False
    for name in args.only or EXAMPLES:
        (sizes, grown), run = EXAMPLES[name], importlib.import_module(name).run
        run(**sizes)  # fills the caches that launches share
        added, seconds, memory = cost(partial(run, **sizes), args.repeats)
        large = cost(partial(run, **sizes | {grown: SCALE * sizes[grown]}), args.repeats)
        growth = large[1] / seconds, large[2] / memory
        print(f"{name:10}{added:14.0%}{large[0]:9.0%}{growth[0]:11.1f}x{growth[1]:13.1f}x", flush=True)
        missed |= max(added, large[0]) > MOST_ADDED or max(growth) > MOST_GROWTH
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
