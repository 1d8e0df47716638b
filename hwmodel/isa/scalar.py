"""The scalar unit's reads and writes of single elements."""

import numpy as np

from hwmodel.isa.instruction import Flow, Instruction, Pipe, ScalarWork
from hwmodel.isa.memory import Region


def read_element(op: str, element: Region) -> Instruction:
    """It changes nothing: the kernel takes the value once the instruction has run."""
    return Instruction(op, Pipe.SCALAR, ScalarWork(element), Flow.MOVES, lambda _: (), (element,), (), on_codes=True)


def write_element(op: str, element: Region, codes: np.ndarray) -> Instruction:
    return Instruction(op, Pipe.SCALAR, ScalarWork(element), Flow.MOVES, lambda: codes, (), (element,), on_codes=True)
