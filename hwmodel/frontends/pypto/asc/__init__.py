"""Ascend C intrinsics under the vendor's names and argument order. A template argument comes first."""

from types import FunctionType as _Function
from typing import NoReturn as _NoReturn

from hwmodel.frontends.pypto.asc import Reg
from hwmodel.frontends.pypto.asc._bias_table import copy_l12bt, copy_l12bt_sync
from hwmodel.frontends.pypto.asc._cache import CacheMode, SetL2CacheHint
from hwmodel.frontends.pypto.asc._layouts import Crd2Idx, Idx2Crd, MakeCoord, MakeLayout, MakeShape, MakeStride
from hwmodel.frontends.pypto.operations import vector_function as _vector_function
from hwmodel.frontends.pypto.running import registry as _registry

__all__ = [
    "CacheMode",
    "Crd2Idx",
    "Idx2Crd",
    "MakeCoord",
    "MakeLayout",
    "MakeShape",
    "MakeStride",
    "Reg",
    "SetL2CacheHint",
    "copy_l12bt",
    "copy_l12bt_sync",
    "simd_vf",
]


def simd_vf(function: _Function) -> _vector_function.VectorFunction:
    """Make a vector function, whose body uses `asc.Reg` and may loop with `range`."""
    return _vector_function.VectorFunction(function, hardware_range=True)


def __getattr__(name: str) -> _NoReturn:
    _registry.refuse_name("asc", name, __all__)
