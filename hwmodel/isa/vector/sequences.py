"""Operations that the chip reaches by a sequence of instructions. Their values are worked out in one step.

Each sequence has about as many instructions of each cost as the Ascend C library's, but for ROUNDED_SQRT, which is
PyPTO's. That each waits for the one before is assumed.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import FP16, FP32, INT32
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
_ROUNDING = _instructions(vdups=6, por=2, vcmps=5, vand=5, vadds=5, vmul=3, vmula=3, vabs=3, vsel=5)
_SCALING = _instructions(vdups=17, por=20, vcmp=14, vand=11, vadds=9, vmul=7, vabs=5, vsel=15)
# A reciprocal in fp32 is refined by long multiplications, and the quotient is then corrected twice.
_LONG_DIVISION = _instructions(
    vdups=10, por=11, vintlv=4, vcvt=4, vcmp=14, vnot=4, vmull=15, vmula=6, vaddc=37, vsel=16
)
_UNCHAINED = ("vdups", "por")  # constants and the logic of masks
DENORMAL_EXP = Recipe(Lanewise(np.exp, _FLOATS, "vexp"), ("vcmps", "vdups", "vdiv", "vexp", "vmul", "vsel"))
DENORMAL_LOG = Recipe(Lanewise(np.log, _FLOATS, "vln"), _RESCALING)
DENORMAL_SQRT = Recipe(Lanewise(np.sqrt, _FLOATS, "vsqrt"), _RESCALING)
ROUNDED_SQRT = Recipe(arithmetic.REFINED_SQRT, REFINEMENT)
DENORMAL_DIV = Recipe(Lanewise(np.divide, _FLOATS, "vdiv"), _SCALING)
ROUNDED_DIV = Recipe(Lanewise(arithmetic.DIV.function, (FP32,), "vdiv"), _ROUNDING)
ROUNDED_DENORMAL_DIV = Recipe(Lanewise(np.divide, (FP32,), "vdiv"), _SCALING + _ROUNDING)
LONG_DIV = Recipe(arithmetic.DIV, _LONG_DIVISION)


def follow(
    recorder: Recorder, op: str, recipe: Recipe, result: Register, sources: Sequence[Register], mask: Register
) -> None:
    lanewise(recorder, op, recipe.arithmetic, result, sources, mask)
    dtype = INT32 if result.dtype.bits == 64 else result.dtype  # they work on the two words
    for name in recipe.further:
        if name in _UNCHAINED:
            recorder.emit(name, dtype.short, [], [mask])
        else:
            recorder.emit(name, dtype.short, [result], [result, mask])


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
    return Recipe(definition, _instructions(vcvt=4, vmuls=2, vor=1) + _RESCALING * keeps_denormals)
