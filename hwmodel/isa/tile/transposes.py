"""The vector unit's transposing instructions, which work from memory to memory.

The vendor's table of theoretical rates gives them 256 B a cycle, so each register is timed as a load and a store.
"""

from collections.abc import Sequence

import numpy as np

from hwmodel.base.layout import ceil_div
from hwmodel.isa.instruction import Flow, Instruction, Pipe, check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import REGISTER_BYTES, MicroOp
from hwmodel.isa.tile.formulas import UP_TO_32_BITS
from hwmodel.isa.tile.loops import Code, loop, lowering

SIDE = 16  # blocks that are transposed at once
_STAGES_THROUGH_SCRATCH = 3  # assumed: a transpose into the scratch, a copy within it, and a transpose out of it


def matrices(op: str, result: Region, source: Region, height: int, scratch: Region | None = None) -> Instruction:
    """Each row of `source` holds a matrix of `height` rows. Any but one square needs `scratch`."""
    check_dtype(f"the source of {op}", source.dtype, UP_TO_32_BITS)

    def compute(codes: np.ndarray) -> np.ndarray:
        return codes.reshape(len(codes), height, -1).swapaxes(1, 2).reshape(codes.shape)

    work = _streaming(ceil_div(source.pattern.size, REGISTER_BYTES), _STAGES_THROUGH_SCRATCH if scratch else 1)
    clobbered = (scratch,) if scratch else ()
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, compute, (source,), (result,), clobbered, on_codes=True)


def blocks(op: str, results: Sequence[Region], sources: Sequence[Region]) -> Instruction:
    """Each region has a row for each repeat. The sources' first elements fill the first results, and so on."""
    check_dtype(f"the source of {op}", sources[0].dtype, UP_TO_32_BITS)

    def compute(*codes: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple(np.stack(codes, -1).reshape(len(codes[0]), SIDE, -1).swapaxes(0, 1))

    work = _streaming(ceil_div(SIDE * sources[0].pattern.size, REGISTER_BYTES), 1)
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, compute, tuple(sources), tuple(results), on_codes=True)


@lowering
def _streaming(registers: int, stages: int) -> Code:
    load, store = MicroOp("vlds", "u16", ("v",), pointer="a0"), MicroOp("vsts", "u16", (), ("v",), pointer="a1")
    for stage in range(stages):
        if stage:
            yield MicroOp("mem_bar", mode="vst_vld")
        yield from loop([(load, store)] * registers)
