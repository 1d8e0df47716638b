"""On which cores a kernel runs: as its qualifier says, or else by what its code uses."""

import re
from collections.abc import Iterable

from hwmodel.frontends.ascendc.building.outline import RATIOS, Declaration, Outline

_PLACE = r"(TPosition|QuePosition|Hardware|Location) ::"
_ON_THE_CUBE = re.compile(
    rf" ({_PLACE} ([AB][12]|CO1|L1|L0[ABC])|__c(a|b|c|buf)__|Mmad\w* [(<]|Fixpipe [(<]|asc_mmad\w*) "
)
_ON_VECTOR_CORES = re.compile(
    rf" ({_PLACE} (VECIN|VECOUT|VECCALC|LCM|UB)|__ubuf__|__local_mem__|__simd_vf__|TBuf < >|LocalMemAllocator < >) "
)


def stated_ratio(kernel: Declaration) -> str | None:
    """The cubes and the vector cores of a block, as C++."""
    if "__mix__" in kernel.head:
        start = kernel.words.index("__mix__") + 2
        return "".join(kernel.words[start : kernel.words.index(")", start)]).replace(",", ", ")
    return next((RATIOS[word] for word in kernel.head if word in RATIOS), None)


def inferred_ratio(name: str, for_the_cube: Outline, for_vector_cores: Outline) -> str:
    if not _uses(_ON_THE_CUBE, name, for_the_cube):
        return RATIOS["__vector__"]
    return "1, 2" if _uses(_ON_VECTOR_CORES, name, for_vector_cores) else RATIOS["__cube__"]


def _uses(sign: re.Pattern[str], name: str, outline: Outline) -> bool:
    kernels: Iterable[Declaration] = (each for each in outline if each.is_kernel and each.name == name)
    return any(sign.search(f" {' '.join(each.words)} ") for each in outline.reached_from(kernels))
