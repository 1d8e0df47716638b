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
    line: str = ""  # the `path:line` that it comes from, unless that is the call's


LOOP = MicroOp("loop")  # a hardware loop starts
OPEN_LOOP = MicroOp("loop", mode="open")  # one that stays a loop even if it has a single pass
PASS = MicroOp("pass")  # one of its passes starts
END_LOOP = MicroOp("end_loop")
SCALAR = MicroOp("scalar")  # works out an operand that changes from pass to pass
MARKS = frozenset(op.name for op in (LOOP, PASS, END_LOOP, SCALAR))  # they take only the front end's time


@dataclass(frozen=True, eq=False)
class Microcode:
    """Everything that one call executes, in program order. It hashes by identity, so schedules can be cached."""

    ops: tuple[MicroOp, ...]

    @cached_property
    def instruction_count(self) -> int:
        return sum(op.name not in MARKS for op in self.ops)

    @cached_property
    def lines(self) -> set[str]:
        return {op.line for op in self.ops} - {""}


class LaneAddresses(NamedTuple):
    """Where the lanes of one gather or scatter went."""

    addresses: np.ndarray  # UB byte address of each lane
    active: np.ndarray  # whether the lane took part
    width: int  # bytes per lane
    writes: bool
