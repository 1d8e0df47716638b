"""Operations that the chip reaches by a sequence of instructions. Their values are worked out in one step.

Each sequence has as many instructions of each kind as the Ascend C library's. That each waits for the one before is
assumed.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import FP16, FP32
from hwmodel.isa import arithmetic
from hwmodel.isa.arithmetic import Lanewise
from hwmodel.isa.vector.lanewise import REFINEMENT, lanewise
from hwmodel.isa.vector.recorder import Recorder, Register


class Recipe(NamedTuple):
    arithmetic: Lanewise
    further: tuple[str, ...]  # the instructions after that of `arithmetic`


def _instructions(**counts: int) -> tuple[str, ...]:
    return tuple(name for name, count in counts.items() for _ in range(count))


_FLOATS = (FP16, FP32)
_RESCALING = _instructions(vcmps=1, vmuls=2, vsel=2)  # denormals are scaled up first, and the result back
_ROUNDING = _instructions(vdups=6, vcmps=4, vcmp=2, vor=4, vsub=2, vadds=3, vmul=3, vmula=3, vabs=3, vsel=6)
_SCALING = _instructions(vdups=12, vcmps=8, vcmp=6, vor=12, vsub=2, vadds=2, vmul=4, vabs=2, vsel=16)
DENORMAL_EXP = Recipe(Lanewise(np.exp, _FLOATS, "vexp"), ("vcmps", "vdups", "vdiv", "vexp", "vmul", "vsel"))
DENORMAL_LOG = Recipe(Lanewise(np.log, _FLOATS, "vln"), _RESCALING)
DENORMAL_SQRT = Recipe(Lanewise(np.sqrt, _FLOATS, "vsqrt"), _RESCALING)
ROUNDED_SQRT = Recipe(arithmetic.REFINED_SQRT, REFINEMENT)
DENORMAL_DIV = Recipe(Lanewise(np.divide, _FLOATS, "vdiv"), _SCALING)
ROUNDED_DIV = Recipe(Lanewise(arithmetic.DIV.function, (FP32,), "vdiv"), _ROUNDING)
ROUNDED_DENORMAL_DIV = Recipe(Lanewise(np.divide, (FP32,), "vdiv"), _SCALING + _ROUNDING)


def follow(
    recorder: Recorder, op: str, recipe: Recipe, result: Register, sources: Sequence[Register], mask: Register
) -> None:
    lanewise(recorder, op, recipe.arithmetic, result, sources, mask)
    for name in recipe.further:
        recorder.emit(name, result.dtype.short, [result], [result, mask])


def logarithm(
    recorder: Recorder, op: str, base: int, keeps_denormals: bool, result: Register, source: Register, mask: Register
) -> None:
    """The natural logarithm times a constant. That of fp16 is taken in fp32, for even and odd lanes in turn."""
    if source.dtype is FP16:
        follow(recorder, op, _narrow_logarithm(base, keeps_denormals), result, [source], mask)
        return
    follow(recorder, op, DENORMAL_LOG if keeps_denormals else Recipe(arithmetic.LOG, ()), result, [source], mask)
    lanewise(recorder, op, arithmetic.MUL_BY_SCALAR, result, [result], mask, 1 / math.log(base))


@cache
def _narrow_logarithm(base: int, keeps_denormals: bool) -> Recipe:
    factor = np.float32(1 / math.log(base))
    definition = Lanewise(lambda values: np.log(values) * factor, (FP16,), "vln")
    return Recipe(definition, _instructions(vtrc=4, vmuls=2, vor=1) + _RESCALING * keeps_denormals)
