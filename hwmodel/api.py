"""Choosing a chip for launches, and making the vendor's import names work."""

from collections.abc import Iterator
from contextlib import contextmanager

from hwmodel import session
from hwmodel.chip import Chip, ChipSpec, load_chip
from hwmodel.host import aliases
from hwmodel.pypto.modules import MODULES


def _chip() -> Chip:
    return session.current().chip


@contextmanager
def simulate(
    chip: ChipSpec | None = None, *, timing_only: bool | None = None, check: bool | None = None
) -> Iterator[session.Run]:
    """Collect the launches of a `with` block, and run them on `chip`: a preset's name or a YAML file.

    With `timing_only` no values are computed, and `check=False` turns the checker off.
    What is not given stays as in the enclosing run.
    Inside the block, `import pypto_pro.language` works and torch has an npu device.
    """
    outer, run = session.current(), session.Run()
    settings = session.Settings(
        chip=outer.chip if chip is None else load_chip(chip),
        timing_only=outer.timing_only if timing_only is None else timing_only,
        check=outer.check if check is None else check,
        listeners=(*outer.listeners, run.launches.append),
    )
    with session.using(settings), aliases.installed(MODULES, _chip):
        yield run


def install() -> None:
    """Make `import pypto_pro.language` and `import torch_npu` work in this process from now on."""
    aliases.install(MODULES, _chip)
