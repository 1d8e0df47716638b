"""Choosing a chip for launches, compiling Ascend C, and making the vendor's import names work."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

from hwmodel.chip import ChipSpec, ConfigError, load_chip
from hwmodel.frontends.pypto.modules import MODULES
from hwmodel.host import aliases
from hwmodel.host.listeners import listening
from hwmodel.host.value_checks import skipping_value_checks
from hwmodel.machine.skipped import Uncomputed
from hwmodel.report.run import Run
from hwmodel.runtime import session
from hwmodel.timing.l2 import L2Cache

if TYPE_CHECKING:
    from hwmodel.frontends.ascendc.kernels import Kernels

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@contextmanager
def simulate(
    chip: ChipSpec | None = None,
    *,
    timing_only: bool | None = None,
    check: bool | None = None,
    l2: Literal["cold", "warm"] | None = None,
    max_steps: int | None = None,
    max_events: int | None = None,
) -> Iterator[Run]:
    """Collect the launches of a `with` block, and run them on `chip`: a preset's name or a YAML file.

    With `timing_only` no values are computed, and checks of them by `numpy.testing` or `torch.testing` are skipped.
    `check=False` turns the checker off.
    L2 starts empty and keeps what the block's launches leave there; `l2="cold"` empties it before every launch.
    A launch stops as endless after `max_steps` instructions and loop passes, and its trace keeps `max_events` rows.
    What is not given stays as in the enclosing run.
    Inside the block, `import pypto_pro.language` works and torch has an npu device.
    """
    outer, run = session.current(), Run()
    if l2 not in (None, "cold", "warm"):
        raise ConfigError(f"l2 is {l2!r}, but must be 'cold' or 'warm'")
    loaded = outer.chip if chip is None else load_chip(chip)
    is_cold = l2 == "cold" if l2 else session.is_open() and outer.warm_l2 is None
    settings = session.Settings(
        chip=loaded,
        warm_l2=None if is_cold else L2Cache(loaded.l2),
        timing_only=outer.timing_only if timing_only is None else timing_only,
        check=outer.check if check is None else check,
        max_steps=_limit("max_steps", max_steps, outer.max_steps),
        max_events=_limit("max_events", max_events, outer.max_events),
        uncomputed=outer.uncomputed if outer.timing_only else Uncomputed(),
    )
    checks = (
        skipping_value_checks(lambda: session.current().timing_only, run.skipped_checks)
        if settings.timing_only
        else nullcontext()
    )
    with (
        session.using(settings),
        listening(run.launches.append),
        aliases.installed(MODULES, session.chip_in_force),
        checks,
    ):
        yield run


def _limit(name: str, given: object, otherwise: int) -> int:
    if given is None:
        return otherwise
    if not isinstance(given, Real) or not 1 <= float(given) < 2**31:
        raise ConfigError(f"{name} is {given!r}, but must be a number from 1 to {2**31 - 1:,}")
    return int(float(given))


def compile(
    source: Paths,
    *,
    defines: Mapping[str, object] | None = None,
    include: Paths = (),
    options: Sequence[str] = (),
    tiling_key: int | None = None,
) -> "Kernels":
    """Build an Ascend C source, or several, and give its kernels. A `main` is not run.

    Launch one as `kernels.add[None, 8](x, y, z, n)`, or a template's instance as `kernels["add<half, 128>"][8](...)`.
    `defines` are macros, `include` are folders of headers, and `options` go to the host's C++ compiler.
    `tiling_key` chooses the variant of a library's operator.
    """
    from hwmodel.frontends.ascendc.building.constants import macro
    from hwmodel.frontends.ascendc.kernels import Kernels  # which PyPTO programs need not wait for

    if tiling_key is not None and not (isinstance(tiling_key, Integral) and 0 <= tiling_key < 2**64):
        raise ConfigError(f"tiling_key must be an integer from 0 to 2**64 - 1, but is {tiling_key!r}")
    if not isinstance(defines, Mapping | None):
        raise ConfigError(f'defines must be a dict such as {{"TILE": 128}}, but is {defines!r}')
    if isinstance(options, str) or not all(isinstance(option, str) for option in options):
        raise ConfigError(f'options must be a list of strings such as ["-std=c++20"], but is {options!r}')
    macros = [macro(name, value) for name, value in (defines or {}).items()]
    folders = [f"-I{folder}" for folder in _paths("include", include)]
    return Kernels(
        _paths("source", source), [*macros, *folders, *options], None if tiling_key is None else int(tiling_key)
    )


def _paths(what: str, given: object) -> list[str]:
    paths: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise ConfigError(f"{what} must be a path or a list of paths, but is {given!r}")
    return [os.path.expanduser(path) for path in paths]


def install() -> None:
    """Make `import pypto_pro.language` and `import torch_npu` work in this process from now on."""
    aliases.install(MODULES, session.chip_in_force)
