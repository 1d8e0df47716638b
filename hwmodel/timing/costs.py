"""What an instruction's work costs on a given chip."""

import math
from typing import NamedTuple

from hwmodel.chip.schema import Chip
from hwmodel.isa.instruction import CopyWork, CubeWork, SimtWork, VectorWork, Work
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.layout import FRACTAL_ROWS, ceil_div, round_up
from hwmodel.timing.vector import VectorTimer


class Cost(NamedTuple):
    """The pipe is held for `hold` cycles, or until GM has served `gm_bytes`. The work ends `latency` after that."""

    hold: int
    latency: int = 0
    gm_bytes: int = 0
    # For the record:
    bytes: int = 0
    ops: int = 0
    detail: str = ""


class Costs:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._vector = VectorTimer(chip.vector)

    def of(self, work: Work, follows: bool) -> Cost:
        """`follows` says that the work starts right behind other work on its pipe."""
        if isinstance(work, CopyWork):
            return self._copy(work)
        if isinstance(work, CubeWork):
            return self._matmul(work)
        if isinstance(work, VectorWork):
            return Cost(self._vector.cycles(work.code, work.indexed, follows), ops=work.code.instruction_count)
        if isinstance(work, SimtWork):
            return Cost(self._chip.simt.launch + work.warp_accesses * self._chip.simt.warp_access)
        return Cost(self._chip.scalar.access, bytes=work.element.pattern.size)

    def _copy(self, work: CopyWork) -> Cost:
        source, destination = work.source.buffer.space, work.destination.buffer.space
        path = self._chip.paths[f"{source.key}_to_{destination.key}"]
        # Fixpipe's rate counts what it writes; the other pipes' count what they read.
        size = (work.destination if source is Space.L0C else work.source).pattern.size
        in_gm = next((region for region in work if region.buffer.space is Space.GM), None)
        rows = len(in_gm.pattern.spans) if in_gm else 1
        hold = max(path.issue, math.ceil(size / path.rate), math.ceil(rows * path.row))
        return Cost(hold, path.latency if size else 0, size if in_gm else 0, size, 0, f"{source}->{destination}")

    def _matmul(self, work: CubeWork) -> Cost:
        m, n, k, dtype = work
        padded = round_up(m, FRACTAL_ROWS) * round_up(n, FRACTAL_ROWS) * round_up(k, BLOCK_BYTES * 8 // dtype.bits)
        cube = self._chip.cube
        return Cost(max(1, ceil_div(padded, cube.macs[dtype.short])), cube.latency, ops=m * n * k, detail=dtype.short)
