"""The hint that keeps a tensor out of the L2 cache."""

from enum import Enum

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect, stream
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.isa.memory import Region, UncachedRegion


class CacheMode(Enum):
    CACHE_MODE_DISABLE = 0
    CACHE_MODE_NORMAL = 1
    CACHE_MODE_PERSISTENT = 4


def SetL2CacheHint(tensor: Tensor, mode: CacheMode) -> None:
    """With CACHE_MODE_DISABLE, this core's later copies through `tensor` put nothing into L2."""
    stream("SetL2CacheHint")
    expect("the tensor of SetL2CacheHint", tensor, Tensor)
    if expect("mode", mode, CacheMode) is CacheMode.CACHE_MODE_PERSISTENT:
        raise Fault("CACHE_MODE_PERSISTENT is not modelled: the vendor's manual lists it as not yet supported")
    tensor.region_type = UncachedRegion if mode is CacheMode.CACHE_MODE_DISABLE else Region
