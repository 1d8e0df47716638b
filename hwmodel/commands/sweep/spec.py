"""Reads a sweep from a file or a dict, checks all of it, and lists its points."""

import itertools
import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from hwmodel.base.yamlfile import ConfigError, Node, read_yaml, suggest, validate
from hwmodel.chip import DEFAULT_CHIP, Chip, chip_figures, load_chip, preset_names
from hwmodel.commands.sweep.point.figures import Count
from hwmodel.commands.sweep.program.function import Program, packed, read_program
from hwmodel.commands.sweep.program.names import Names
from hwmodel.commands.sweep.program.parcel import Parcel
from hwmodel.commands.sweep.results.table import RESULT_COLUMNS

MAX_POINTS = 10_000
MAX_STRATEGIES = 100  # the run of each is saved
_CHIP = "chip."
_DICT = "the sweep"  # stands for the file and line in messages


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    program: Any
    chip: Any = None
    fixed: Any = None
    grid: Any = None
    strategies: Any = None
    timing_only: bool = False
    count: Count = "all"
    l2: Literal["cold", "warm"] = "warm"
    max_steps: int | None = Field(None, ge=1, lt=2**31)
    max_events: int | None = Field(None, ge=1, lt=2**31)
    timeout: float = Field(600, gt=0, le=1_000_000)  # seconds for one point


@dataclass(frozen=True)
class _Given(Node):
    """Part of a dict. Unlike Node.of, it leaves values as they are: a tuple must reach the function as a tuple."""

    where: str = _DICT

    def plain(self) -> Any:
        return self.value

    def entries(self) -> dict[str, Node]:
        return {str(key): _Given(value) for key, value in self.value.items()}


@dataclass(frozen=True, eq=False)
class Setting:
    """One value of one name."""

    key: str  # grid.tile
    node: Node
    value: Any

    @cached_property
    def parcel(self) -> Parcel:
        return packed(self.node, self.key, self.value)


class Point(NamedTuple):
    strategy: str | None
    chip: Chip  # with the point's chip.KEY values in place
    values: dict[str, Any]  # of every name that the point sets
    parcels: dict[str, Parcel]  # the parameters and constants among them


@dataclass
class Sweep:
    program: Program
    points: list[Point]
    names: list[str]
    axes: dict[str, list[Any]]  # the grid's names that take several values, and the chip if it does
    options: dict[str, Any]  # for simulate()
    count: Count
    timeout: float


def read_sweep(given: str | os.PathLike[str] | Mapping[str, Any]) -> Sweep:
    if isinstance(given, Mapping):
        root, folder = Node(_Given(given).entries(), _DICT), Path()
    elif isinstance(given, str | os.PathLike):
        path = os.path.expanduser(given)
        root, folder = read_yaml(path), Path(path).parent
    else:
        raise ConfigError(f"a sweep is a YAML file or a dict, not {given!r}")
    keys, nodes = validate(_Keys, root), root.value
    fixed = _settings(nodes.get("fixed"), "fixed")
    grid = {name: _axis(node, f"grid.{name}") for name, node in _entries(nodes.get("grid"), "grid").items()}
    strategy_nodes = _entries(nodes.get("strategies"), "strategies")
    strategies = {name: _settings(node, f"strategies.{name}") for name, node in strategy_nodes.items()}
    if len(strategies) > MAX_STRATEGIES:
        raise nodes["strategies"].error("strategies", f"there are {len(strategies)}; the limit is {MAX_STRATEGIES}")
    chip_node = nodes.get("chip", Node(DEFAULT_CHIP, root.where))
    chip_specs = _axis(chip_node, "chip") if _is_list(chip_node.value) else [_setting(chip_node, "chip")]
    has_grid = bool(grid) or not strategies
    count = len(chip_specs) * (has_grid * math.prod(map(len, grid.values())) + len(strategies))
    if count > MAX_POINTS:
        raise nodes.get("grid", root).error("", f"the sweep has {count:,} points; the limit is {MAX_POINTS:,}")

    program, chips = read_program(nodes["program"], folder), _chips(chip_specs, folder)
    axis_lists = _settings(nodes.get("grid"), "grid")
    for name, axis in axis_lists.items():
        if name in fixed:
            raise axis.node.error(axis.key, f"it is also fixed, at {fixed[name].node.where}")
    groups = [fixed, axis_lists, *strategies.values()]
    for name, setting in (entry for group in groups for entry in group.items()):
        _check_name(name, setting, program.names, chips[0])
    for name, settings in strategies.items():
        _check_complete(fixed | settings, strategy_nodes[name], f"strategies.{name}", program.names)
    if has_grid:
        _check_complete([*fixed, *grid], nodes["program"], "program", program.names)

    if program.names.macros is not None:
        for setting in itertools.chain(*(group.values() for group in (fixed, *strategies.values())), *grid.values()):
            if not isinstance(setting.value, Real | str):
                raise setting.node.wrong(setting.key, "a number, a bool or a string of C++")

    chosen: list[tuple[str | None, dict[str, Setting]]] = list(strategies.items())
    if has_grid:
        chosen += [(None, dict(zip(grid, row, strict=True))) for row in itertools.product(*grid.values())]
    variants = [_Variants(chip) for chip in chips]
    axes = {"chip": [chip.name for chip in chips]} | {name: [each.value for each in grid[name]] for name in grid}
    return Sweep(
        program,
        points=[_point(strategy, fixed | settings, chip) for chip in variants for strategy, settings in chosen],
        names=list(dict.fromkeys(name for group in groups for name in group)),
        axes={name: values for name, values in axes.items() if len(values) > 1},
        options=keys.model_dump(include={"timing_only", "l2", "max_steps", "max_events"}),
        count=keys.count,
        timeout=keys.timeout,
    )


def _setting(node: Node, key: str) -> Setting:
    return Setting(key, node, node.plain())


def _entries(node: Node | None, key: str) -> dict[str, Node]:
    if node is None or node.value is None:
        return {}
    if not isinstance(node.value, Mapping):
        raise node.wrong(key, "a mapping of the form {name: ...}")
    return node.entries() if isinstance(node, _Given) else dict(node.value)


def _settings(node: Node | None, key: str) -> dict[str, Setting]:
    return {name: _setting(entry, f"{key}.{name}") for name, entry in _entries(node, key).items()}


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _axis(node: Node, key: str) -> list[Setting]:
    if not _is_list(node.value):
        raise node.wrong(key, "a list of values, such as [1, 2]")
    values = node.value[: MAX_POINTS + 1]
    if not 0 < len(values) <= MAX_POINTS:
        raise node.error(key, f"the list should hold from 1 to {MAX_POINTS:,} values")
    values = values.tolist() if isinstance(values, np.ndarray) else values
    settings = [_setting(value if isinstance(value, Node) else _Given(value), key) for value in values]
    seen = set()
    for setting in settings:
        if setting.parcel.digest in seen:
            raise setting.node.error(key, f"{setting.value!r} is listed twice")
        seen.add(setting.parcel.digest)
    return settings


def _chips(specs: Sequence[Setting], folder: Path) -> list[Chip]:
    chips: dict[str, Chip] = {}
    for spec in specs:
        given = spec.value
        if not isinstance(given, str | os.PathLike | Chip):
            raise spec.node.wrong("chip", "a preset or a file, or a list of them")
        if not isinstance(given, Chip) and given not in preset_names():
            path = folder / os.path.expanduser(given)
            if not path.suffix and not os.path.exists(path):
                raise spec.node.error(
                    "chip", f"no preset or file is named {given!r}; {suggest(path.name, preset_names())}"
                )
            given = path
        try:
            chip = load_chip(given)
        except ConfigError as error:
            raise spec.node.error("chip", str(error)) from None
        if chip.name in chips:
            raise spec.node.error("chip", f"two chips are named {chip.name!r}; give one a `name` of its own")
        chips[chip.name] = chip
    return list(chips.values())


def _check_name(name: str, setting: Setting, names: Names, chip: Chip) -> None:
    if name in RESULT_COLUMNS or name == "chip.name":
        advice = "list chips under the top-level key `chip`" if name.startswith("chip") else "rename it in the program"
        raise setting.node.error(setting.key, f"the name clashes with a column of the results; {advice}")
    valid = names.parameters + names.constants
    if names.macros is not None and "." not in name:
        return _check_macro(name, setting, names.constants, names.macros)
    if name in valid or name.startswith(_CHIP) or (names.takes_any and "." not in name):
        return
    if "." in name or not valid:
        valid = valid + [_CHIP + key for key in chip_figures(chip)]
    problem = f"neither a parameter of {names.function} nor a top-level constant of a program file"
    raise setting.node.error(setting.key, f"{problem}; {suggest(name, valid)}")


def _check_macro(name: str, setting: Setting, constants: list[str], others: list[str]) -> None:
    if name not in constants + others:
        hint = suggest(name, constants + [each for each in others if each.isupper()] or others)
        raise setting.node.error(setting.key, f"the program's sources never mention this name; {hint}")


def _check_complete(given: Collection[str], node: Node, key: str, names: Names) -> None:
    if missing := [name for name in names.required if name not in given]:
        raise node.error(key, f"{names.function} needs a value for {', '.join(missing)}")


@dataclass
class _Variants:
    """A chip, and what chip.KEY values make of it. Many points share each."""

    base: Chip
    made: dict[tuple[Setting, ...], Chip] = field(default_factory=dict)

    def changed(self, changes: dict[str, Setting]) -> Chip:
        key = tuple(changes.values())
        if key not in self.made:
            try:
                self.made[key] = self._load(changes)
            except ConfigError:
                for name, setting in changes.items():  # the message should give the line of the one at fault
                    self._load({name: setting})
                raise
        return self.made[key]

    def _load(self, changes: dict[str, Setting]) -> Chip:
        overrides = {name.removeprefix(_CHIP): each.node.text or each.value for name, each in changes.items()}
        try:
            return load_chip(self.base, overrides)
        except ConfigError as error:
            raise [*changes.values()][-1].node.error("", str(error).replace("override: ", _CHIP, 1)) from None


def _point(strategy: str | None, settings: dict[str, Setting], chip: _Variants) -> Point:
    changes = {name: setting for name, setting in settings.items() if name.startswith(_CHIP)}
    values = {name: setting.value for name, setting in settings.items()}
    parcels = {name: setting.parcel for name, setting in settings.items() if name not in changes}
    return Point(strategy, chip.changed(changes), values, parcels)
