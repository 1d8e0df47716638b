"""Run Ascend 950 kernels on an ordinary CPU: values, cycles and per-pipe traces.

The names in `__all__` are the public interface. Every other module is private.
"""

import sys

from hwmodel._version import VERSION as __version__
from hwmodel.api import compile, install, simulate
from hwmodel.base.findings import Finding, KernelError
from hwmodel.chip import ConfigError, load_chip
from hwmodel.commands.sweep import run_sweep
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.pypto import asc, pl, vf
from hwmodel.report.launch import Launch, OutputError, load
from hwmodel.report.run import Run

__all__ = [
    "CompileError",
    "ConfigError",
    "Finding",
    "KernelError",
    "Launch",
    "OutputError",
    "Run",
    "__version__",
    "asc",
    "compile",
    "install",
    "load",
    "load_chip",
    "pl",
    "run_sweep",
    "simulate",
    "vf",
]

# As with os.path, `import hwmodel.pl` works too.
sys.modules.update({"hwmodel.pl": pl, "hwmodel.vf": vf, "hwmodel.asc": asc, "hwmodel.asc.Reg": asc.Reg})
