"""Finding a chip's files and stacking them: the default preset, what a file extends, the file, then overrides."""

import difflib
import functools
import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from hwmodel.base.yamlfile import ConfigError, Node, parse_scalar, read_yaml, suggest, validate
from hwmodel.chip.figures import figure_tree
from hwmodel.chip.overlay import declare, overlay
from hwmodel.chip.schema import Chip, Start

DEFAULT_CHIP = "ascend950pr"
FORMAT = 1  # raised only when a key changes its meaning; a new key leaves it alone

ChipSpec = str | os.PathLike[str] | Chip

_HEADER = ("format", "extends")
_PRESETS = Path(__file__).parent / "presets"


def load_chip(spec: ChipSpec = DEFAULT_CHIP, overrides: Mapping[str, object] | None = None) -> Chip:
    """The chip that a preset's name, a file or a Chip gives, changed by overrides such as {"gm.bandwidth": 3200}."""
    if isinstance(spec, Chip):
        if not overrides:
            return spec
        tree = figure_tree(spec)
    elif spec in preset_names():
        tree = _preset_tree(spec)
    else:
        tree = _file_tree(_find_file(spec, Path()))
    if overrides:
        tree = _stacked(tree, Node.of(overrides, "override"))
    return _build(tree)


def parse_override(text: str) -> tuple[str, object]:
    """Split the `KEY=VALUE` of a command line. The value stays text until the key says what it should be."""
    key, _, value = (part.strip() for part in text.partition("="))
    if not key or not value:
        raise ConfigError(f"an override has the form KEY=VALUE, such as gm.bandwidth=3200, not {text!r}")
    return key, value


def chip_digest(chip: Chip) -> str:
    """A fingerprint of every figure. The name, the bases and the way that the chip was written leave it alone."""
    figures = json.dumps(chip.model_dump(mode="json", exclude={"name"}, exclude_defaults=True), sort_keys=True)
    return hashlib.sha256(figures.encode()).hexdigest()[:16]


def preset_names() -> list[str]:
    return sorted(name for name in _preset_files() if not name.startswith("_"))


@functools.cache
def _preset_files() -> dict[str, Path]:
    """The presets and the fragments that they are made of."""
    return {path.stem: path for path in _PRESETS.glob("*.yaml")}


@functools.cache
def _preset_tree(name: str) -> Node:
    if name != DEFAULT_CHIP:
        return _file_tree(_preset_files()[name])
    # The default preset and its fragments hold different sections, and between them declare every key and unit.
    layers = _layers(_preset_files()[name])
    sections = {key: node for layer in layers for key, node in declare(layer).value.items()}
    return figure_tree(_build(Node(sections, layers[-1].where)))


def _file_tree(path: Path) -> Node:
    """Every file starts from the default preset, so that an old file finds the keys of later releases there."""
    return functools.reduce(_stacked, _layers(path), _preset_tree(DEFAULT_CHIP))


def _stacked(tree: Node, layer: Node) -> Node:
    """`launch_per_core` is all of `start` as one figure, so a layer that names only the first must not pay twice."""
    if "launch_per_core" in layer.value and not any(key.partition(".")[0] == "start" for key in layer.value):
        tree = overlay(tree, Node.of({"start": Start().model_dump()}, layer.value["launch_per_core"].where))
    return overlay(tree, layer)


def _layers(path: Path) -> list[Node]:
    """The file and all that it extends short of the default preset, base first, without their own headers."""
    layers: list[Node] = []
    chain = [path]
    while True:
        root = read_yaml(chain[-1])
        entries = {"name": Node(chain[-1].stem, root.where)} | root.value
        _check_format(entries.pop("format", None))
        extends = entries.pop("extends", None)
        for name, node in entries.items():
            if difflib.get_close_matches(name.lower(), _HEADER, cutoff=0.8):
                raise node.unknown("", name, _HEADER)
        layers.insert(0, Node(entries, root.where))
        if extends is None or extends.value == DEFAULT_CHIP:
            return layers
        chain.append(_extended_file(extends, chain))


def _extended_file(extends: Node, chain: list[Path]) -> Path:
    if not isinstance(extends.value, str):
        raise extends.wrong("extends", "a preset or a file")
    try:
        path = _preset_files().get(extends.value) or _find_file(extends.value, chain[-1].parent)
    except ConfigError as error:
        raise extends.error("extends", str(error)) from None
    if any(path.samefile(earlier) for earlier in chain):
        raise extends.error("extends", "the files form a cycle: " + " -> ".join(file.name for file in [*chain, path]))
    return path


def _find_file(spec: object, folder: Path) -> Path:
    if not isinstance(spec, str | os.PathLike):
        raise ConfigError(f"a chip is a preset's name, a file or a Chip, not {spec!r}")
    path = folder / os.path.expanduser(spec)
    if spec and os.path.exists(path):
        return path
    if isinstance(spec, str) and not re.search(r"[./\\]", spec):
        raise ConfigError(f"no chip preset or file is named {spec!r}; {suggest(spec, preset_names())}")
    raise ConfigError(f"there is no chip file {path}")


def _check_format(node: Node | None) -> None:
    if node is None:
        return
    version = parse_scalar(node.text or "")
    if type(version) is not int or version < 1:
        raise node.wrong("format", f"a version number such as {FORMAT}")
    if version > FORMAT:
        raise node.error("format", f"the file has format {version} and this hwmodel reads {FORMAT}; upgrade hwmodel")


def _build(tree: Node) -> Chip:
    chip = validate(Chip, tree)
    chip._stated = tree
    return chip
