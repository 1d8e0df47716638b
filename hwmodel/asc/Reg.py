"""AscendC::Reg: register operations for `@asc.simd_vf` functions. The destination is an argument."""

from typing import NoReturn as _NoReturn

from hwmodel.asc._registers import (
    Adds,
    And,
    CreateMask,
    Gather,
    GatherB,
    LoadAlign,
    MaskReg,
    RegTensor,
    StoreAlign,
    UpdateMask,
)
from hwmodel.isa.vector.masks import MaskPattern
from hwmodel.pypto import registry as _registry
from hwmodel.pypto.registers import MergeMode as MaskMergeMode

__all__ = [
    "Adds",
    "And",
    "CreateMask",
    "Gather",
    "GatherB",
    "LoadAlign",
    "MaskMergeMode",
    "MaskPattern",
    "MaskReg",
    "RegTensor",
    "StoreAlign",
    "UpdateMask",
]


def __getattr__(name: str) -> _NoReturn:
    _registry.refuse_name("asc.Reg", name, __all__)
