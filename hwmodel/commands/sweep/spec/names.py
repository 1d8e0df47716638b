"""Checks the names of a sweep against those of its program."""

from collections.abc import Collection

from hwmodel.base.yamlfile import Node, suggest
from hwmodel.chip import Chip, chip_figures
from hwmodel.commands.sweep.program.names import Names
from hwmodel.commands.sweep.results.table import RESERVED_COLUMNS
from hwmodel.commands.sweep.spec.chips import CHIP
from hwmodel.commands.sweep.spec.settings import Setting


def check_name(name: str, setting: Setting, names: Names, chip: Chip) -> None:
    if name in RESERVED_COLUMNS or name == "chip.name":
        advice = "list chips under the top-level key `chip`" if name.startswith("chip") else "rename it in the program"
        raise setting.node.error(setting.key, f"the name clashes with a column of the results; {advice}")
    valid = names.parameters + names.constants
    if names.macros is not None and "." not in name:
        return _check_macro(name, setting, names.constants, names.macros)
    if name in valid or name.startswith(CHIP) or (names.takes_any and "." not in name):
        return
    if "." in name or not valid:
        valid = valid + [CHIP + key for key in chip_figures(chip)]
    problem = f"neither a parameter of {names.function} nor a top-level constant of a program file"
    raise setting.node.error(setting.key, f"{problem}; {suggest(name, valid)}")


def _check_macro(name: str, setting: Setting, constants: list[str], others: list[str]) -> None:
    if name not in constants + others:
        hint = suggest(name, constants + [each for each in others if each.isupper()] or others)
        raise setting.node.error(setting.key, f"the program's sources never mention this name; {hint}")


def check_complete(given: Collection[str], node: Node, key: str, names: Names) -> None:
    if missing := [name for name in names.required if name not in given]:
        raise node.error(key, f"{names.function} needs a value for {', '.join(missing)}")
