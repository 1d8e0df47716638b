"""What an instruction's work costs on a given chip."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from hwmodel.base.layout import FRACTAL_ROWS, ceil_div, round_up
from hwmodel.chip.schema import Chip, Path
from hwmodel.isa.fractal_loads import FRACTAL_BYTES
from hwmodel.isa.instruction import CopyWork, CubeWork, Route, ScalarWork, SimtWork, VectorWork, WindowWork, Work
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.timing.l2 import L2Cache
from hwmodel.timing.memory import MemorySystem
from hwmodel.timing.profile.tally import Site
from hwmodel.timing.scalar_cache import ScalarCache
from hwmodel.timing.sharing import Clock, Transfer
from hwmodel.timing.vector import VectorTimer

_GM, _L1, _L0C = Space.GM, Space.L1, Space.L0C
# Details in the record.
WITHIN_UB, UNCACHED, MISS, HF32, SPILLS, SIMT = "UB->UB", "uncached", "miss", "hf32", "spills ", "threads"


@dataclass(slots=True)
class Cost:
    """The pipe is held for `hold` cycles and until all that it `awaits` has ended. The work ends `latency` later."""

    hold: int
    latency: int = 0
    bytes: int = 0
    ops: int = 0
    detail: str = ""
    gm_read: int = 0
    gm_written: int = 0
    awaits: tuple[Transfer, ...] = ()


Price = Callable[[int, bool], Cost]  # given the start, and whether that is right behind other work on the pipe


class _L1Write:
    """The latest load into one L1."""

    __slots__ = ("bank", "earliest_end", "awaits")

    def __init__(self) -> None:
        self.bank = self.earliest_end = -1
        self.awaits: tuple[Transfer, ...] = ()

    def is_under_way(self, now: int) -> bool:
        return now < self.earliest_end or any(map(Transfer.is_under_way, self.awaits))


class Costs:
    """A price holds all that does not depend on the moment. Ask it at the cycle at which the work starts, since a copy
    takes its share of L2 and GM from then on.
    """

    def __init__(self, chip: Chip, clock: Clock, l2: L2Cache, ai_cores: int = 1) -> None:
        """`ai_cores` are those in use."""
        self._chip = chip
        self._translation = chip.start.translation * ai_cores  # they all ask at once
        self.translated: set[str] = set()  # the cores that have had a load miss L2
        self.vector = VectorTimer(chip.vector)
        self.memory = MemorySystem(chip, clock, l2)
        self.scalar_caches: dict[str, ScalarCache] = defaultdict(lambda: ScalarCache(chip.scalar))  # by core
        self._paths = {
            (source, destination): (chip.paths[key], f"{source}->{destination}")
            for source in Space
            for destination in Space
            if (key := path_key(source, destination)) in chip.paths
        }
        self._l1_writes: dict[str, _L1Write] = defaultdict(_L1Write)

    def price(self, work: Work, core: str, site: Site) -> Price:
        if isinstance(work, CopyWork):
            source, destination = work.source, work.destination
            if source.buffer.space is _GM or destination.buffer.space is _GM:
                return self._copy_with_gm(work, core)
            if source.buffer is destination.buffer and source.buffer.space is Space.UB:
                pipes, size = self._chip.pipes, source.pattern.size
                return _fixed(Cost(pipes.ub_copy_setup + ceil_div(size, pipes.ub_copy_rate), 0, size, 0, WITHIN_UB))
            return self._copy_on_chip(work)
        if isinstance(work, CubeWork):
            return _fixed(self._matmul(work))
        if isinstance(work, VectorWork):
            return self._vector(work, site)
        if isinstance(work, WindowWork):
            return self._image_load(work)
        if isinstance(work, SimtWork):
            cycles = self._chip.simt.launch + work.warp_accesses * self._chip.simt.warp_access
            return _fixed(Cost(cycles, detail=SIMT * bool(work.warp_accesses)))
        return lambda start, follows: self._scalar_access(work, core)

    def _vector(self, work: VectorWork, site: Site) -> Price:
        cycles, spilled = self.vector.timer(work.code, work.indexed, site), self.vector.spills(work.code)
        count, detail = work.code.instruction_count, f"{SPILLS}{spilled}" if spilled else ""
        return lambda start, follows: Cost(cycles(follows), 0, 0, count, detail)

    def _scalar_access(self, work: ScalarWork, core: str) -> Cost:
        figures, element = self._chip.scalar, work.element
        if work.route is Route.UNCACHED:
            return Cost(figures.uncached_access, bytes=element.pattern.size, detail=UNCACHED)
        may_miss = figures.miss and not element.buffer.on_chip
        if not (may_miss and self.scalar_caches[core].misses(element.buffer.base + element.address)):
            return Cost(figures.access, bytes=element.pattern.size)
        cycles = figures.access + figures.miss + self._chip.gm.latency * self.memory.line_comes_from_gm(element)
        return Cost(cycles, bytes=element.pattern.size, detail=MISS)

    def _copy_on_chip(self, work: CopyWork) -> Price:
        source, destination = work.source, work.destination
        path, name = self._paths[source.buffer.space, destination.buffer.space]
        size = _size(source, destination)
        cycles = size / self._rate(work, path)
        return self._reading(source.buffer, source.address, cycles, path, path.latency if size else 0, size, name)

    def _image_load(self, work: WindowWork) -> Price:
        path, name = self._paths[_L1, work.destination.buffer.space]
        figures, size, stride = self._chip.l1, work.destination.pattern.size, work.stride
        fractal = slowest = FRACTAL_BYTES / figures.slowest_window_rate
        if stride <= figures.widest_window_stride and stride.bit_count() == 1:
            plain = stride * FRACTAL_BYTES / path.rate
            fractal = fmean(min(plain + (lines > 1) * lines * figures.window_line, slowest) for lines in work.lines)
        return self._reading(work.source, work.address, size / FRACTAL_BYTES * fractal, path, path.latency, size, name)

    def _reading(
        self, source: Buffer, address: int, cycles: float, path: Path, latency: int, size: int, name: str
    ) -> Price:
        """A copy out of L1 is slower while a load writes the same bank."""
        alone = Cost(max(path.issue, math.ceil(cycles)), latency, size, 0, name)
        if source.space is not _L1:
            return _fixed(alone)
        slowed = Cost(max(path.issue, math.ceil(cycles * self._chip.l1.conflict)), latency, size, 0, name)
        bank, write = address // self._chip.l1.bank, self._l1_writes[source.name]
        return lambda start, follows: slowed if write.bank == bank and write.is_under_way(start) else alone

    def _rate(self, work: CopyWork, path: Path) -> float:
        chip = self._chip
        if work.nd_to_nz and work.destination.pattern.is_cut:  # lines that stay whole travel as plain bursts
            return min(path.rate, chip.l1.nd_to_nz_rate)
        if work.turns_squares:
            return min(path.rate, chip.l1.transposing_rate)
        if work.source.buffer.space is _L0C:
            rate = min(path.rate, chip.cube.drained_elements * work.destination.dtype.bits / 8)
            return rate / chip.cube.row_skipping if work.skips_rows else rate
        return path.rate

    def _copy_with_gm(self, work: CopyWork, core: str) -> Price:
        """The region in GM may move between one asking and the next."""
        source, destination, memory = work.source, work.destination, self.memory
        path, name = self._paths[source.buffer.space, destination.buffer.space]
        if not (size := _size(source, destination)):
            return _fixed(Cost(path.issue, detail=name))
        serve = partial(memory.load, source, core) if source.buffer.space is _GM else partial(memory.store, destination)
        rate, least, usual_latency = self._rate(work, path), path.issue, path.latency
        write = self._l1_writes[destination.buffer.name] if destination.buffer.space is _L1 else None
        bank = destination.address // self._chip.l1.bank

        def price(start: int, follows: bool) -> Cost:
            awaits, moved, gm_read, gm_written, row_cycles = serve()
            hold, latency = math.ceil(max(least, moved / rate, row_cycles)), usual_latency
            if gm_read:
                latency += self._chip.gm.latency + self._translation * (core not in self.translated)
                self.translated.add(core)
            if write:
                write.bank, write.earliest_end, write.awaits = bank, start + hold, awaits
            return Cost(hold, latency, size, 0, name, gm_read, gm_written, awaits)

        return price

    def _matmul(self, work: CubeWork) -> Cost:
        m, n, k, dtype = work[:4]
        padded = round_up(m, FRACTAL_ROWS) * round_up(n, FRACTAL_ROWS) * round_up(k, BLOCK_BYTES * 8 // dtype.bits)
        cube = self._chip.cube
        rate, name = (cube.hf32_macs, HF32) if work.is_hf32 else (cube.macs[dtype.short], dtype.short)
        return Cost(max(1, ceil_div(padded, rate)), cube.latency, ops=m * n * k, detail=name)


def _fixed(cost: Cost) -> Price:
    return lambda start, follows: cost


def path_key(source: Space, destination: Space) -> str:
    return f"{source.key}_to_{destination.key}"


def _size(source: Region, destination: Region) -> int:
    """Fixpipe's rate counts what it writes; the other pipes' count what they read."""
    return (destination if source.buffer.space is _L0C else source).pattern.size
