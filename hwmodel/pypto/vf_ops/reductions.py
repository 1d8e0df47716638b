"""Reductions over a register."""

from hwmodel.isa.vector import reductions
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.registers import destination, mask_register, recorder, vector_register
from hwmodel.pypto.registry import VF


def _define(name: str, reduction: reductions.Reduction) -> None:
    @VF.instruction("VECTOR", reduction.instruction, reductions.DTYPES, name=name)
    def reduce(src: Register, mask: Register) -> Register:
        op = f"vf.{name}"
        recording, source = recorder(op), vector_register(f"the source of {op}", src)
        result = destination(source.dtype)
        reductions.reduce(recording, op, reduction, result, source, mask_register(f"the mask of {op}", mask))
        return result


_define("reduce_sum", reductions.SUM)
_define("reduce_max", reductions.MAX)
_define("reduce_min", reductions.MIN)
