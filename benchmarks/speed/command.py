"""Times hwmodel beside its peers and plain NumPy, and prints each ratio beside its target.

The exit status is 0 if every target holds, 1 if one is missed, and 2 if a run fails or gives a wrong result.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speed.work import NUMPY_KERNELS, Shape, children_seconds

ONE_TILE = Path(__file__).with_name("one_tile.py")
SMALL_PROGRAM = Path(__file__).parents[2] / "examples/add.asc"
ENVIRONMENT = {
    **os.environ,
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"),
    "PYTHONPATH": os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.getenv("PYTHONPATH")])),
    "PYTHONDONTWRITEBYTECODE": "",  # an installed package has its byte code, so a checkout needs it too
    "TRITON_INTERPRET": "1",
    "JAX_PLATFORMS": "cpu",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
}
OURS = [sys.executable, "-m", "speed.ours"]
NUMPY = [sys.executable, "-m", "speed.work"]

SPEEDUPS = {"triton": 3.5, "pallas": 15}
SHAPES = {
    "matmul": (1024, 1024, 1024),
    "add": (2048, 2048),
    "gelu": (16 << 20,),
    "attention": (8192, 8192),
    "ragged": (2000,),
}
# The two shapes of each scaling row. The smaller already gives every core several tiles.
TENFOLD = {
    "matmul": ((1024, 1024, 1024), (10240, 1024, 1024)),
    "add": ((2048, 2048), (20480, 2048)),
    "gelu": ((4 << 20,), (40 << 20,)),
    "attention": ((4096, 512), (4096, 5120)),
}
RAGGED_TENFOLD = (400,), (4000,)
# Tapes, queues and caches are part of the fixed memory, which cancels only if both shapes fill them.
FOR_MEMORY = TENFOLD | {
    "add": ((12288, 2048), (36864, 2048)),
    "gelu": ((32 << 20,), (96 << 20,)),
    "attention": ((4096, 4096), (4096, 12288)),
}


class Result(NamedTuple):
    basis: str
    figure: float
    target: float
    unit: str = "times"
    at_least: bool = False

    @property
    def holds(self) -> bool:
        return self.figure >= self.target if self.at_least else self.figure <= self.target

    def __str__(self) -> str:
        target = f"at {'least' if self.at_least else 'most'} {self.target}"
        verdict = "holds" if self.holds else "MISSED"
        return f"{self.figure:8.2f} {self.unit:<14} {target:<12} {verdict:<7} {self.basis}"


def _run(command: list[str]) -> str:
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True).stdout


def _measured(side: list[str], work: str, shape: Shape, meter: str) -> dict[str, float]:
    """Every measurement has a process of its own, so that none gains from the caches of another."""
    return json.loads(_run([*side, json.dumps([work, shape, meter])]).splitlines()[-1])


def _launch_seconds(side: list[str], work: str, shape: Shape) -> float:
    return _measured(side, work, shape, "time")["seconds"]


def _process_seconds(command: list[str]) -> float:
    before = children_seconds()
    _run(command)
    return children_seconds() - before


def _first_and_second_seconds(command: list[str]) -> list[float]:
    """From an empty cache of builds."""
    with tempfile.TemporaryDirectory() as cache:
        return [_process_seconds(["env", f"HWMODEL_CACHE={cache}", *command]) for _ in range(2)]


@dataclass
class Bench:
    repeat: int = 1
    peers: str | None = None
    release: Path | None = None

    def beside_peers(self, work: str, shape: Shape) -> Iterator[Result]:
        if self.peers is None:
            return
        sides = [OURS, *([self.peers, "-m", "speed.peers", peer] for peer in SPEEDUPS)]
        ours, *others = self._best(*(partial(_launch_seconds, side, work, shape) for side in sides))
        for (peer, target), theirs in zip(SPEEDUPS.items(), others, strict=True):
            basis = f"hwmodel {ours:.3f} s, {peer.title()} {theirs:.3f} s"
            yield Result(basis, theirs / ours, target, "times as fast", at_least=True)

    def beside_numpy(self, work: str, shape: Shape, target: float) -> Iterator[Result]:
        forms = [form for form, kernels in NUMPY_KERNELS.items() if work in kernels]
        sides = [OURS, *([*NUMPY, form] for form in forms)]
        ours, *others = self._best(*(partial(_launch_seconds, side, work, shape) for side in sides))
        for form, theirs in zip(forms, others, strict=True):
            yield Result(f"hwmodel {ours:.3f} s, NumPy {form} {theirs:.3f} s", ours / theirs, target, "times as long")

    def beside_release(self, work: str, shape: Shape) -> Iterator[Result]:
        if self.release is None:
            return
        side = [*OURS, "timing-only"]
        # The checkout takes the place of the working folder, which -m would put first.
        earlier = [
            "env",
            f"PYTHONPATH={self.release}{os.pathsep}{ENVIRONMENT['PYTHONPATH']}",
            "PYTHONSAFEPATH=1",
            *side,
        ]
        ours, theirs = self._best(*(partial(_launch_seconds, each, work, shape) for each in (side, earlier)))
        yield Result(f"{ours:.3f} s, the release {theirs:.3f} s", theirs / ours, 3, "times as fast", at_least=True)

    def checker(self, work: str, shape: Shape) -> Iterator[Result]:
        on, off = self._best(*(partial(_launch_seconds, side, work, shape) for side in (OURS, [*OURS, "unchecked"])))
        yield Result(f"{on:.3f} s, and {off:.3f} s without the checker", 100 * (on / off - 1), 25, "% longer")

    def startup(self) -> Iterator[Result]:
        commands = [
            [sys.executable, "-m", "hwmodel", "run", "--strict", str(ONE_TILE)],
            [sys.executable, "-c", "import numpy, pandas, simpy"],
        ]
        for command in commands:  # compiles the byte code and fills the file cache
            _run(command)
        ours, theirs = self._best(*(partial(_process_seconds, command) for command in commands))
        yield Result(f"hwmodel run {ours:.3f} s, the imports {theirs:.3f} s", ours / theirs, 2, "times as long")

    def ascend_c_startup(self) -> Iterator[Result]:
        command = [sys.executable, "-m", "hwmodel", "run", "--strict", str(SMALL_PROGRAM)]
        _run(command)  # compiles the byte code and fills the file cache
        first, warm = map(min, zip(*(_first_and_second_seconds(command) for _ in range(self.repeat)), strict=True))
        yield Result(f"hwmodel run {SMALL_PROGRAM.name}, with a warm cache", warm, 2, "s")
        yield Result(f"its first build, from an empty cache: {first:.3f} s in all", first - warm, 5, "s more")

    def beside_twin(self, work: str, shape: Shape) -> Iterator[Result]:
        ours, twin = self._best(*(partial(_launch_seconds, side, work, shape) for side in ([*OURS, "ascendc"], OURS)))
        yield Result(f"Ascend C {ours:.3f} s, PyPTO {twin:.3f} s", ours / twin, 1, "times as long")

    def scaling(self, work: str, *shapes: Shape) -> Iterator[Result]:
        small, large = self._best(*(partial(_launch_seconds, OURS, work, shape) for shape in shapes))
        yield Result(f"{small:.3f} s, and {large:.3f} s at ten times the size", large / small, 12, "times as long")

    def memory(self, work: str, *shapes: Shape) -> Iterator[Result]:
        small, large = (_measured(OURS, work, shape, "memory") for shape in shapes)
        slope = (large["bytes"] - small["bytes"]) / (large["events"] - small["events"])
        basis = ", ".join(f"{run['bytes'] / 1e6:.1f} MB for {run['events']:,} events" for run in (small, large))
        yield Result(basis, slope, 100, "B an event")

    def _best(self, *timers: Callable[[], float]) -> list[float]:
        """The timers take turns, so that a busy spell of the machine falls on all alike."""
        rounds = [[timer() for timer in timers] for _ in range(self.repeat)]
        return [min(times) for times in zip(*rounds, strict=True)]


ROWS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "matmul": lambda bench: bench.beside_peers("matmul", SHAPES["matmul"]),
    "add": lambda bench: bench.beside_peers("add", SHAPES["add"]),
    "gelu": lambda bench: bench.beside_numpy("gelu", SHAPES["gelu"], target=6),
    "attention": lambda bench: bench.beside_numpy("attention", SHAPES["attention"], target=12),
    "startup": Bench.startup,
    "ascendc-startup": Bench.ascend_c_startup,
    "ascendc-gelu": lambda bench: bench.beside_twin("gelu", SHAPES["gelu"]),
    **{
        f"{work}-timing-only": lambda bench, work=work: bench.beside_release(work, SHAPES[work])
        for work in ("matmul", "add", "attention")
    },
    **{f"{work}-checker": lambda bench, work=work: bench.checker(work, SHAPES[work]) for work in SHAPES},
    "ragged-scaling": lambda bench: bench.scaling("ragged", *RAGGED_TENFOLD),
    **{f"{work}-scaling": lambda bench, work=work: bench.scaling(work, *TENFOLD[work]) for work in TENFOLD},
    **{f"{work}-memory": lambda bench, work=work: bench.memory(work, *FOR_MEMORY[work]) for work in TENFOLD},
}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="the Python of an environment with the peers")
    parser.add_argument("--release", type=Path, metavar="DIR", help="a checkout of an earlier release")
    parser.add_argument(
        "--only", action="append", choices=ROWS, metavar="NAME", help="one row, and may be repeated: %(choices)s"
    )
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="take the best of N times (default: 1)")
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error(f"--repeat must be at least 1, not {options.repeat}")
    if options.peers is not None and not shutil.which(options.peers):
        parser.error(f"--peers must be a Python executable, such as .peers/bin/python, not {options.peers!r}")
    if options.release and not (options.release / "hwmodel/__init__.py").is_file():
        parser.error(f"--release must be a checkout of hwmodel, but {options.release} holds no such package")
    return options


def main() -> int:
    options = _options()
    bench, missed = Bench(options.repeat, options.peers, options.release), False
    for name in options.only or ROWS:
        try:
            results = list(ROWS[name](bench))
        except subprocess.CalledProcessError as error:
            print(f"{error.stderr}\n{name}: status {error.returncode} from {shlex.join(error.cmd)}", file=sys.stderr)
            return 2
        for line in results or [f"left out: needs {'--release' if name.endswith('timing-only') else '--peers'}"]:
            print(f"{name:<21} {line}", flush=True)
        missed |= not all(result.holds for result in results)
    return int(missed)
