"""AscendC::Reg: register operations for `@asc.simd_vf` functions. The destination is an argument."""

from typing import NoReturn as _NoReturn

from hwmodel.frontends.pypto.asc._registers import (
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
from hwmodel.frontends.pypto.running import registry as _registry
from hwmodel.frontends.pypto.types.registers import MergeMode as MaskMergeMode
from hwmodel.isa.vector.masks import MaskPattern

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
