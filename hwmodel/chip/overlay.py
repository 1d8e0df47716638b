"""What the body of a chip file means: declaring the figures, and laying a file or an override over them."""

import numbers
import re

from hwmodel.base.yamlfile import BYTE_UNITS, DECIMAL, ConfigError, Node, join_key, parse_scalar
from hwmodel.chip.figures import Figure, leaves

Notes = dict[str, Node]  # the `unit` and `basis` that a value's own or an enclosing mapping states

_NOTES = ("unit", "basis")
_NUMBER_WITH_UNIT = re.compile(rf"(?!0[xob])((?>{DECIMAL})) ?([^\W\d_]\S*)", re.IGNORECASE)


def declare(node: Node, key: str = "", notes: Notes | None = None) -> Node:
    """The tree of figures that a file of the default preset states. Any key and any unit is taken."""
    node, notes = _take_notes(node, key, notes or {})
    if isinstance(node.value, dict) and "value" not in node.value:
        sections = {name: declare(child, join_key(key, name), notes) for name, child in node.value.items()}
        return Node(sections, node.where)
    node = _bare_value(node, key)
    unit = None if isinstance(node.value, bool | str) else _note(notes, "unit")
    return Figure(node.value, node.where, unit=unit, basis=_note(notes, "basis"))


def overlay(base: Node, layer: Node, key: str = "", notes: Notes | None = None) -> Node:
    """The base, changed by what the layer says. The base decides the valid keys, their types and their units."""
    layer, notes = _take_notes(layer, key, notes or {})
    if isinstance(base, Figure):
        layer = _bare_value(layer, key)
        value = _converted(layer, base, key, notes)
        return Figure(value, layer.where, unit=base.unit, basis=_note(notes, "basis"))
    if layer.value is None and layer.text == "":  # a heading whose lines are all commented out
        return base
    if not isinstance(layer.value, dict):
        raise layer.wrong(key, f"a section with keys such as {next(iter(base.value), 'its own')!r}")
    changes = _undotted(layer, base, key)
    changed = {name: overlay(base.value[name], node, join_key(key, name), notes) for name, node in changes.items()}
    return Node(base.value | changed, layer.where)


def _take_notes(node: Node, key: str, inherited: Notes) -> tuple[Node, Notes]:
    if not isinstance(node.value, dict):
        return node, inherited
    notes = {name: note for name, note in node.value.items() if name in _NOTES}
    entries = {name: entry for name, entry in node.value.items() if name not in _NOTES}
    for name, note in notes.items():
        if not isinstance(note.value, str):
            raise note.wrong(join_key(key, name), "text")
        if not entries:
            raise note.error(join_key(key, name), "there is no value beside it")
    return Node(entries, node.where), inherited | notes


def _note(notes: Notes, name: str) -> str | None:
    return notes[name].value if name in notes else None


def _bare_value(node: Node, key: str) -> Node:
    """The `1` of either `1` or `{value: 1}`."""
    if not isinstance(node.value, dict):
        return node
    for name, entry in node.value.items():
        if name != "value":
            raise entry.unknown(key, name, ["value", *_NOTES])
    return node.value.get("value", Node(None, node.where))


def _undotted(layer: Node, base: Node, key: str) -> dict[str, Node]:
    """The layer's entries under the base's own keys: `gm.bandwidth: 1` becomes `gm: {bandwidth: 1}`."""
    entries: dict[str, Node] = {}
    for dotted, node in layer.value.items():
        # The longest match, since a key may itself hold a dot.
        name = max((name for name in base.value if f"{dotted}.".startswith(f"{name}.")), key=len, default=None)
        if name is None:
            raise _unknown(node, base, key, dotted)
        if name != dotted:
            node = Node({dotted.removeprefix(f"{name}."): node}, node.where)
        entries[name] = _joined(entries[name], node, join_key(key, name)) if name in entries else node
    return entries


def _unknown(node: Node, base: Node, key: str, dotted: str) -> ConfigError:
    # `ub.size` and a line indented too little are right keys that lack their section.
    deeper = [full for full, _ in leaves(base, key) if full.endswith(f".{dotted}")]
    if deeper:
        return node.error(join_key(key, dotted), f"unknown key; did you mean {deeper[0]!r}?")
    parts = 1 + max((name.count(".") for name in base.value), default=0)
    return node.unknown(key, ".".join(dotted.split(".")[:parts]), base.value)


def _joined(first: Node, second: Node, key: str) -> Node:
    if not (isinstance(first.value, dict) and isinstance(second.value, dict)):
        raise second.error(key, f"duplicate key, first given at {first.where}")
    entries = dict(first.value)
    for name, node in second.value.items():
        entries[name] = _joined(entries[name], node, join_key(key, name)) if name in entries else node
    return Node(entries, second.where)


def _converted(node: Node, base: Figure, key: str, notes: Notes) -> object:
    """The node's value as the type of the figure that it replaces. Text is read as a command line means it."""
    if isinstance(base.value, str):
        return node.text or node.value  # a chip may be named 950
    text = (node.value if isinstance(node.value, str) else node.text or "").strip()
    value = parse_scalar(text) if isinstance(node.value, str) else node.value
    if isinstance(base.value, bool):
        if not isinstance(value, bool):
            raise node.wrong(key, "true or false")
        return value
    if "unit" in notes:
        _check_unit(notes["unit"], base, key)
    if isinstance(base.value, list):
        return _row(node, base, key)
    if not isinstance(base.value, numbers.Real):
        return value
    if match := _NUMBER_WITH_UNIT.fullmatch(text):
        digits, unit = match.groups()
        if not (unit in BYTE_UNITS and base.unit == "B"):
            _check_unit(Node(unit, node.where), base, key)
            value = parse_scalar(digits)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise node.wrong(key, f"a number in {base.unit}" if base.unit else "a number")
    return value


def _row(node: Node, base: Figure, key: str) -> list[Node]:
    cells = node.value
    if isinstance(cells, str):
        cells = [Node(cell.strip(), node.where) for cell in cells.strip("[] ").split(",")]
    if not isinstance(cells, list) or len(cells) != len(base.value):
        raise node.wrong(key, f"a row of {len(base.value)} values such as {base.plain()}")
    return [
        overlay(Figure(old.value, old.where, unit=base.unit), new, join_key(key, str(index)))
        for index, (old, new) in enumerate(zip(base.value, cells, strict=True))
    ]


def _check_unit(stated: Node, base: Figure, key: str) -> None:
    if base.unit is None:
        raise stated.error(key, f"this figure takes no unit, so not {stated.value}")
    if stated.value != base.unit:
        hint = " (a size may also be written as 64KiB or 1MiB)" if base.unit == "B" else ""
        raise stated.error(key, f"the unit is {base.unit}, not {stated.value}{hint}")
