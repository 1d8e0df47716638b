"""Figures: a chip's values with their units and bases, and how a file or an override is laid over them."""

import numbers
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hwmodel.chip.schema import Chip
from hwmodel.yamlfile import BYTE_UNITS, DECIMAL, Node, join_key, parse_scalar

_NOTES = ("unit", "basis")
_NUMBER_WITH_UNIT = re.compile(rf"((?>{DECIMAL})) ?([^\W\d_]\S*)")


@dataclass(frozen=True)
class Figure(Node):
    """One value of a chip. It has no basis if a user gave none."""

    unit: str | None = None
    basis: str | None = None


def chip_figures(chip: Chip) -> dict[str, Figure]:
    """Every value of a chip but its name, by dotted key."""
    return {key: figure for key, figure in _leaves(figure_tree(chip), "") if key != "name"}


def figure_tree(chip: Chip) -> Node:
    """The chip's present values, each with what was stated about it when it was loaded."""
    return _annotate(chip.model_dump(mode="json"), chip._stated)


def overlay(base: Node | None, layer: Node, key: str = "", notes: dict[str, Node] | None = None) -> Node:
    """Lay what a file says over a tree of figures, which decides the valid keys, their types and their units.

    Without a base, any key is taken. `notes` holds the unit and the basis that enclosing mappings stated.
    """
    notes = notes or {}
    if isinstance(layer.value, dict):
        entries = {name: node for name, node in layer.value.items() if name not in _NOTES}
        notes = notes | {name: node for name, node in layer.value.items() if name in _NOTES}
        if not isinstance(base, Figure) and (base is not None or "value" not in entries):
            return _overlay_section(base, Node(entries, layer.where), key, notes)
        for name in entries.keys() - {"value"}:
            raise entries[name].unknown(key, name, ["value", *_NOTES])
        if not entries:
            raise layer.error(join_key(key, "value"), "this key is required")
        layer = entries["value"]
    if base is None or isinstance(base, Figure):
        return _figure(base, layer, key, notes)
    if layer.text == "":  # a heading whose lines are all commented out
        return base
    raise layer.wrong(key, f"a section with keys such as {next(iter(base.value), 'its own')!r}")


def _overlay_section(base: Node | None, layer: Node, key: str, notes: dict[str, Node]) -> Node:
    if base is None:
        return Node({n: overlay(None, node, join_key(key, n), notes) for n, node in layer.value.items()}, layer.where)
    children = dict(base.value)
    for name, node in _undotted(layer, base, key).items():
        children[name] = overlay(children[name], node, join_key(key, name), notes)
    return Node(children, layer.where)


def _undotted(layer: Node, base: Node, key: str) -> dict[str, Node]:
    """The layer's entries under the base's own keys: `gm.bandwidth: 1` becomes `gm: {bandwidth: 1}`."""
    entries: dict[str, Node] = {}
    for dotted, node in layer.value.items():
        # The longest match, since a key may itself hold a dot.
        name = max((name for name in base.value if f"{dotted}.".startswith(f"{name}.")), key=len, default=None)
        if name is None:
            raise node.unknown(key, dotted if any("." in n for n in base.value) else dotted.split(".")[0], base.value)
        if name != dotted:
            node = Node({dotted.removeprefix(f"{name}."): node}, node.where)
        entries[name] = _joined(entries[name], node, join_key(key, name)) if name in entries else node
    return entries


def _joined(first: Node, second: Node, key: str) -> Node:
    if not (isinstance(first.value, dict) and isinstance(second.value, dict)):
        raise second.error(key, f"duplicate key, first given at {first.where}")
    shared = {
        n: _joined(first.value[n], node, join_key(key, n)) for n, node in second.value.items() if n in first.value
    }
    return Node(first.value | second.value | shared, second.where)


def _figure(base: Figure | None, node: Node, key: str, notes: dict[str, Node]) -> Figure:
    for name, note in notes.items():
        if not isinstance(note.value, str):
            raise note.wrong(join_key(key, name), "text")
    basis = notes["basis"].value if "basis" in notes else None
    like = (base or node).value
    if isinstance(like, str):
        return Figure(node.text or node.value, node.where, basis=basis)  # a chip may be named 950
    if isinstance(like, bool):
        if not isinstance(node.value, bool):
            raise node.wrong(key, "true or false")
        return Figure(node.value, node.where, basis=basis)
    stated = notes.get("unit")
    if base is None:
        return Figure(node.value, node.where, unit=stated.value if stated else None, basis=basis)
    value = _number(node, stated, base.unit, key) if isinstance(like, numbers.Real) else node.value
    if stated and not isinstance(like, numbers.Real):
        _check_unit(stated, base.unit, key)
    return Figure(value, node.where, unit=base.unit, basis=basis)


def _number(node: Node, stated: Node | None, unit: str | None, key: str) -> object:
    """The number in `3200`, `"3200"`, `3200 GB/s` or `64KiB`, once any unit beside it has been checked."""
    if stated:
        _check_unit(stated, unit, key)
    value, text = node.value, (node.value if isinstance(node.value, str) else node.text or "").strip()
    if isinstance(value, str):
        value = parse_scalar(text)
    if (match := _NUMBER_WITH_UNIT.fullmatch(text)) and (isinstance(value, str) or match[2] in BYTE_UNITS):
        if match[2] not in BYTE_UNITS:
            value = parse_scalar(match[1])
        if not (match[2] in BYTE_UNITS and unit == "B"):
            _check_unit(Node(match[2], node.where), unit, key)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise node.wrong(key, f"a number in {unit}" if unit else "a number")
    return value


def _check_unit(stated: Node, unit: str | None, key: str) -> None:
    if stated.value != unit:
        raise stated.error(key, f"the unit is {unit}, not {stated.value}" if unit else "this figure takes no unit")


def _annotate(data: object, stated: Node | None) -> Node:
    where = stated.where if stated else "chip"
    if isinstance(data, dict):
        children = stated.value if stated and isinstance(stated.value, dict) else {}
        return Node({name: _annotate(item, children.get(name)) for name, item in data.items()}, where)
    value = Node.of(data, where).value
    if not isinstance(stated, Figure):
        return Figure(value, where)
    if stated.plain() == data:
        return replace(stated, value=value)
    return Figure(value, "chip", unit=stated.unit)  # changed since it was loaded, as by model_copy()


def _leaves(node: Node, key: str) -> Iterator[tuple[str, Figure]]:
    if isinstance(node, Figure):
        yield key, node
    else:
        for name, child in node.value.items():
            yield from _leaves(child, join_key(key, name))
