"""Run Ascend 950 kernels on an ordinary CPU: values, cycles and per-pipe traces.

The names in `__all__` are the public interface. Every other module is private.
"""

from hwmodel import asc, pl, vf
from hwmodel._version import VERSION as __version__
from hwmodel.api import install, simulate
from hwmodel.chip import ConfigError, load_chip
from hwmodel.findings import Finding, KernelError
from hwmodel.launch import Launch, OutputError, load
from hwmodel.run import Run
from hwmodel.sweep import run_sweep

__all__ = [
    "ConfigError",
    "Finding",
    "KernelError",
    "Launch",
    "OutputError",
    "Run",
    "__version__",
    "asc",
    "install",
    "load",
    "load_chip",
    "pl",
    "run_sweep",
    "simulate",
    "vf",
]
