"""Chip descriptions: their schema, the presets, and reading them from YAML."""

from hwmodel.base.yamlfile import ConfigError
from hwmodel.chip.describe import describe_chip, list_chips
from hwmodel.chip.figures import Figure, chip_figures
from hwmodel.chip.load import DEFAULT_CHIP, ChipSpec, chip_digest, load_chip, parse_override, preset_names
from hwmodel.chip.schema import Chip

__all__ = [
    "DEFAULT_CHIP",
    "Chip",
    "ChipSpec",
    "ConfigError",
    "Figure",
    "chip_digest",
    "chip_figures",
    "describe_chip",
    "list_chips",
    "load_chip",
    "parse_override",
    "preset_names",
]
