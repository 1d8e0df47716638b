"""Machine instructions of the vector unit: what register and tile operations lower to, and what gets timed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

REGISTER_BYTES = 256
BLOCK_BYTES = 32


class MicroOp(NamedTuple):
    """One executed machine instruction, or a loop mark.

    Registers are architectural names: those that start with "p" are masks, the rest vector registers.
    """

    name: str  # "vadd", "vlds", "mem_bar", ...
    dtype: str = ""  # "f32", "b16", or "f32>f16" for a conversion
    results: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    mode: str = ""  # a distribution such as "brc", or the kind of a mem_bar such as "vst_vld"
    address: int | None = None  # first UB byte, where it is known
    block_stride: int = 1  # distance between the 32 B blocks of a strided access, in blocks
    pointer: str = ""  # names the pointer that the access post-increments


LOOP = MicroOp("loop")  # a hardware loop starts
OPEN_LOOP = MicroOp("loop", mode="open")  # one that stays a loop even if it has a single pass
PASS = MicroOp("pass")  # one of its passes starts
END_LOOP = MicroOp("end_loop")


@dataclass(frozen=True, eq=False)
class Microcode:
    """Everything that one call executes, in program order. It hashes by identity, so schedules can be cached."""

    ops: tuple[MicroOp, ...]

    @cached_property
    def instruction_count(self) -> int:
        return sum(op not in (LOOP, OPEN_LOOP, PASS, END_LOOP) for op in self.ops)


class LaneAddresses(NamedTuple):
    """Where the lanes of one gather or scatter went."""

    addresses: np.ndarray  # UB byte address of each lane
    active: np.ndarray  # whether the lane took part
    width: int  # bytes per lane
    writes: bool
