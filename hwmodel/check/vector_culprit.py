"""Which access of a vector function brings undefined data into it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from hwmodel.check.vector_bounds import touched
from hwmodel.check.vector_flow import Effects
from hwmodel.isa.microcode import LaneAddresses
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Indexed, Load, Store


def undefined_reader(program: Program, indexed: Mapping[int, LaneAddresses], ub: np.ndarray) -> Node | None:
    """The first load whose undefined bytes have an effect, or else the first gather that reads any.

    The program has just been replayed, and `ub` is the shadow from before that.
    """
    undefined, gather = ub != 0, None
    loads: dict[str, dict[Node, np.ndarray]] = defaultdict(dict)
    for node in program.nodes:
        if not isinstance(node.step, Load | Store | Indexed):
            continue
        spans = [slice(*span) for span in touched(program, node, indexed)]
        if not node.results:  # if it stores undefined data, an earlier access has read that
            for span in spans:
                undefined[span] = False
        elif any(undefined[span].any() for span in spans):
            if isinstance(node.step, Load):
                loads[node.line][node] = np.concatenate([undefined[span] for span in spans])
            else:
                gather = gather or node
    for marks in loads.values():
        if Effects(program).reach_memory({node.results[0]: each for node, each in marks.items()}):
            return next(iter(marks))
    return gather
