"""Figures: a chip's values, each with its unit and its basis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hwmodel.base.yamlfile import Node, join_key
from hwmodel.chip.schema import Chip


@dataclass(frozen=True)
class Figure(Node):
    """One value of a chip: a leaf of its tree of sections. It has no basis if a user set it and gave none."""

    unit: str | None = None
    basis: str | None = None


def chip_figures(chip: Chip) -> dict[str, Figure]:
    """Every value of a chip but its name, by dotted key."""
    return {key: figure for key, figure in leaves(figure_tree(chip)) if key != "name"}


def figure_tree(chip: Chip) -> Node:
    """The chip's present values, each with what was stated about it when it was loaded."""
    return _annotate(chip.model_dump(mode="json"), chip._stated)


def leaves(node: Node, key: str = "") -> Iterator[tuple[str, Figure]]:
    if isinstance(node, Figure):
        yield key, node
    else:
        for name, child in node.value.items():
            yield from leaves(child, join_key(key, name))


def _annotate(data: object, stated: Node | None) -> Node:
    if isinstance(data, dict):
        children = stated.value if stated and isinstance(stated.value, dict) else {}
        sections = {name: _annotate(item, children.get(name)) for name, item in data.items()}
        return Node(sections, stated.where if stated else "default")
    value = Node.of(data, "default").value
    if not isinstance(stated, Figure):
        return Figure(value, "default")
    if stated.plain() != data:  # changed since it was loaded, as by model_copy()
        return Figure(value, "the program", unit=stated.unit)
    return replace(stated, value=value)
