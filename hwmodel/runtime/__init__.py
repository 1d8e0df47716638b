"""What every front end stands on. Beside `isa` and `base`, a front end uses the names in `__all__` and no others."""

from hwmodel.base.language import Language
from hwmodel.host.clock import CLOCK
from hwmodel.host.tensors import HostTensor, host_tensor
from hwmodel.machine.cross_core import Reach
from hwmodel.machine.tape import KernelKind
from hwmodel.report.launch import Launch
from hwmodel.runtime.launching import launch
from hwmodel.runtime.session import chip_in_force
from hwmodel.runtime.stream import SUSPECT_SHARE, Grid, Stream
from hwmodel.runtime.tensors import Tensors

__all__ = [
    "CLOCK",
    "SUSPECT_SHARE",
    "Grid",
    "HostTensor",
    "KernelKind",
    "Language",
    "Launch",
    "Reach",
    "Stream",
    "Tensors",
    "chip_in_force",
    "host_tensor",
    "launch",
]
