"""Runs a program's `main` on the model."""

import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from hwmodel.frontends.ascendc import operations
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.frontends.ascendc.running.wire import Child

for _module in pkgutil.walk_packages(operations.__path__, f"{operations.__name__}."):
    importlib.import_module(_module.name)


def run_main(executable: Path, name: str, arguments: Sequence[str] = ()) -> int:
    """It gives the exit status, which is negative for a signal."""
    with Child(executable, arguments, name) as child:
        return Host(child).run()
