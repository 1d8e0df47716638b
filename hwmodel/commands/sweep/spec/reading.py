"""Reads a sweep from a file or a dict, and checks all of it."""

import itertools
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from hwmodel.base.yamlfile import ConfigError, Node, read_yaml, validate
from hwmodel.chip import DEFAULT_CHIP
from hwmodel.commands.sweep.point.figures import Count
from hwmodel.commands.sweep.program.function import Program, read_program
from hwmodel.commands.sweep.spec.chips import Variants, read_chips
from hwmodel.commands.sweep.spec.constraints import Constraint
from hwmodel.commands.sweep.spec.names import check_complete, check_name
from hwmodel.commands.sweep.spec.settings import (
    DICT,
    MAX_POINTS,
    Given,
    Setting,
    Settings,
    axis_of,
    entries_of,
    is_list,
    setting_of,
    settings_of,
)
from hwmodel.commands.sweep.spec.space import Case, Point, Space

MAX_SAVED = 100  # strategies, and cases: a run of each is saved
MAX_COMBINATIONS = 20_000_000  # of all cases together, before the constraints


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    budget: int | None = Field(
        default=None, ge=1, le=MAX_POINTS
    )  # points for each case; without it, the search is exact
    seed: int = Field(default=0, ge=0, lt=2**32)
    top: int = Field(default=3, ge=1, le=MAX_POINTS)


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    program: Any
    chip: Any = None
    fixed: Any = None
    cases: Any = None
    grid: Any = None
    strategies: Any = None
    constraints: Any = None
    search: Any = None
    timing_only: bool = False
    count: Count = "all"
    l2: Literal["cold", "warm"] = "warm"
    max_steps: int | None = Field(None, ge=1, lt=2**31)
    max_events: int | None = Field(None, ge=1, lt=2**31)
    timeout: float = Field(600, gt=0, le=1_000_000)  # seconds for one point


class _Searching(BaseModel):
    search: Search


@dataclass
class Sweep:
    program: Program
    space: Space
    points: list[Point]  # those that run whatever a search finds
    names: list[str]
    search: Search | None
    options: dict[str, Any]  # for simulate()
    count: Count
    timeout: float


def read_sweep(given: str | os.PathLike[str] | Mapping[str, Any]) -> Sweep:
    root, folder = _root(given)
    keys, nodes = validate(_Keys, root), root.value
    fixed, axes = (settings_of(nodes.get(key), key) for key in ("fixed", "grid"))
    grid = {name: axis_of(axis.node, axis.key) for name, axis in axes.items()}
    cases, strategies = (_named_groups(nodes.get(key), key) for key in ("cases", "strategies"))
    constraints, search = _constraints(nodes.get("constraints")), _search(nodes.get("search"))
    chip_node = nodes.get("chip", Node(DEFAULT_CHIP, root.where))
    chip_specs = axis_of(chip_node, "chip") if is_list(chip_node.value) else [setting_of(chip_node, "chip")]
    copies, grid_node = len(chip_specs) * (len(cases) or 1), nodes.get("grid", root)
    named, combinations = copies * len(strategies), copies * math.prod(map(len, grid.values()))
    if not search and not constraints:
        _check_count(named + combinations * bool(grid or not strategies), grid_node, search)
    if combinations > MAX_COMBINATIONS:
        raise grid_node.error("", f"the sweep has {combinations:,} combinations; the limit is {MAX_COMBINATIONS:,}")
    if search and not grid:
        raise nodes["search"].error("search", "there is no `grid` to search")

    program, chips = read_program(nodes["program"], folder), read_chips(chip_specs, folder)
    for name, setting in itertools.chain(fixed.items(), *(case.items() for case in cases.values())):
        if name in axes:
            how = "fixed" if setting is fixed.get(name) else "set by a case"
            raise axes[name].node.error(axes[name].key, f"it is also {how}, at {setting.node.where}")
    groups = [fixed, *cases.values(), axes, *strategies.values()]
    for name, setting in (entry for group in groups for entry in group.items()):
        check_name(name, setting, program.names, chips[0])
    problems: dict[Case, Settings] = {name: fixed | case for name, case in cases.items()} or {None: fixed}
    _check_complete(nodes, problems, grid, strategies, program)
    single = [setting for group in groups if group is not axes for setting in group.values()]
    _check_values(itertools.chain(single, *grid.values()), program)

    space = Space([Variants(chip) for chip in chips], problems, grid, strategies, constraints)
    if search:
        space.try_each_value()
    most = search.budget if search and search.budget else math.inf
    _check_count(named + sum(int(min(len(each), most)) for each in space.allowed.values()), grid_node, search)
    return Sweep(
        program,
        space,
        points=[point for case in problems for point in space.strategy_points(case)] if search else [*space.points()],
        names=list(dict.fromkeys(name for group in groups for name in group)),
        search=search,
        options=keys.model_dump(include={"timing_only", "l2", "max_steps", "max_events"}),
        count=keys.count,
        timeout=keys.timeout,
    )


def _root(given: object) -> tuple[Node, Path]:
    """With the folder to which its paths are relative."""
    if isinstance(given, Mapping):
        return Node(Given(given).entries(), DICT), Path()
    if not isinstance(given, str | os.PathLike):
        raise ConfigError(f"a sweep is a YAML file or a dict, not {given!r}")
    path = os.path.expanduser(given)
    return read_yaml(path), Path(path).parent


def _named_groups(node: Node | None, key: str) -> dict[str, Settings]:
    groups = {name: settings_of(each, f"{key}.{name}") for name, each in entries_of(node, key).items()}
    if node and len(groups) > MAX_SAVED:
        raise node.error(key, f"there are {len(groups)}; the limit is {MAX_SAVED}")
    return groups


def _constraints(node: Node | None) -> list[Constraint]:
    if node is None or node.value is None:
        return []
    listed = node.value if isinstance(node.value, list | tuple) else [node]
    return [Constraint(each if isinstance(each, Node) else Given(each)) for each in listed]


def _search(node: Node | None) -> Search | None:
    """In a file, the key alone asks for a search."""
    if node is None or node.value is False or (node.value is None and isinstance(node, Given)):
        return None
    if node.value is None or node.value is True:
        return Search()
    return validate(_Searching, Node({"search": Node(entries_of(node, "search"), node.where)}, node.where)).search


def _check_count(count: int, grid: Node, search: Search | None) -> None:
    if count > MAX_POINTS:
        hint = "Lower the search's `budget`" if search and search.budget else "`search: {budget: 100}` runs only some"
        raise grid.error("", f"the sweep has {count:,} points; the limit is {MAX_POINTS:,}. {hint}")


def _check_complete(
    nodes: dict[str, Node],
    cases: dict[Case, Settings],
    grid: Mapping[str, object],
    strategies: dict[str, Settings],
    program: Program,
) -> None:
    case_nodes, strategy_nodes = (entries_of(nodes.get(key), key) for key in ("cases", "strategies"))
    for case, given in cases.items():
        for name, settings in strategies.items():
            check_complete(given | settings, strategy_nodes[name], f"strategies.{name}", program.names)
        if grid or not strategies:
            node, key = (nodes["program"], "program") if case is None else (case_nodes[case], f"cases.{case}")
            check_complete([*given, *grid], node, key, program.names)


def _check_values(settings: Iterable[Setting], program: Program) -> None:
    for setting in settings if program.names.macros is not None else ():
        if not isinstance(setting.value, Real | str):
            raise setting.node.wrong(setting.key, "a number, a bool or a string of C++")
