"""The chips of a sweep, and what its `chip.KEY` values make of them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hwmodel.base.yamlfile import ConfigError, suggest
from hwmodel.chip import Chip, load_chip, preset_names
from hwmodel.commands.sweep.spec.settings import Setting

CHIP = "chip."


def read_chips(specs: Sequence[Setting], folder: Path) -> list[Chip]:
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


@dataclass
class Variants:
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
        overrides = {name.removeprefix(CHIP): each.node.text or each.value for name, each in changes.items()}
        try:
            return load_chip(self.base, overrides)
        except ConfigError as error:
            raise [*changes.values()][-1].node.error("", str(error).replace("override: ", CHIP, 1)) from None
