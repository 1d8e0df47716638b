"""Writes reference/ascendc/names.md from the headers of Ascend C."""

import re
import runpy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hwmodel.frontends.ascendc.building.includes import INCLUDE

PAGE = Path(__file__).parents[1] / "reference/ascendc/names.md"
_declarations = runpy.run_path(str(Path(__file__).with_name("declarations.py")))["declarations"]

_INTRODUCTION = """\
# Ascend C: the names

`python docs/generators/make_names.py` writes this page from the headers. Do not edit it.

A name that is missing here is not modelled. A listed one may still refuse some types or modes, which its part's page
gives. The members of enumerations and the fields of structures are not listed, nor are the
[language's extensions](programs.md).
"""
# Each part has the headers that start with one of its prefixes, unless a part further down has them.
_PARTS = {
    "Memory, copies and synchronisation": ("memory.md", "AscendC", ""),
    "Vector operations on tensors": ("vector.md", "AscendC", "ascendc/vector"),
    "Registers": ("registers.md", "AscendC::Reg", "ascendc/reg"),
    "The cube": ("cube.md", "AscendC", "ascendc/cube"),
    "Scalars, printing and utilities": (
        "programs.md",
        "AscendC",
        *("ascendc/scalars", "ascendc/printing", "ascendc/std", "ascendc/system", "hwmodel/"),
    ),
    "Operators of a library": (
        "../../guide/operators.md",
        "AscendC",
        "ascendc/operators",
        "basic_api/",
        "register/",
        "utils/",
    ),
    "The tensor interface": ("tensor-api.md", "AscendC::Te", "tensor_api/"),
    "The C interface": ("c-api.md", "", "c_api/"),
    "The host": ("host.md", "", "acl/", "tiling/"),
}
_OURS = re.compile(r"(hw|std|Hw[A-Z]\w*)$|HW_|hw_|__wrap_")  # namespaces and names


def page() -> str:
    headers = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.h"))
    found = _declarations(INCLUDE, ["hwmodel/device.h", "kernel_operator.h", *headers])
    parts = defaultdict(list)
    for each in found:
        if not any(map(_OURS.match, (*each.scope, each.name))):
            title = [title for title, (_, _, *starts) in _PARTS.items() if each.header.startswith(tuple(starts))][-1]
            parts[title].append(each)
    contents = "".join(f"- [{title}](#{title.lower().replace(',', '').replace(' ', '-')})\n" for title in _PARTS)
    return "\n".join([_INTRODUCTION, contents, *(_part(title, parts[title], found) for title in _PARTS)])


def _part(title: str, own: list[Any], found: list[Any]) -> str:
    rules, namespace, *_ = _PARTS[title]
    families, methods = defaultdict(set), defaultdict(set)
    for each in own:
        family = Path(each.header).stem.replace("_", " ").capitalize()
        families[family].add(name := _spelt(each, namespace))
        methods[name] |= set(_methods(each, found))
    where = f" Names are relative to `{namespace}`." if namespace else ""
    lines = [f"## {title}", "", f"The rules are in [{Path(rules).name}]({rules}).{where}", ""]
    lines += ["| Family | Names |", "|---|---|"]
    lines += [f"| {family} | {_listed(families[family])} |" for family in sorted(families)]
    if rows := [f"| `{name}` | {_listed(methods[name])} |" for name in sorted(methods) if methods[name]]:
        lines += ["", "| Class | Methods |", "|---|---|", *rows]
    return "\n".join([*lines, ""])


def _spelt(declaration: Any, namespace: str) -> str:
    """As it is written inside that namespace."""
    scope = list(declaration.scope)
    for part in namespace.split("::"):
        scope = scope[scope[:1] == [part] :]
    return "::".join([*scope, declaration.name])


def _methods(declaration: Any, found: list[Any]) -> Iterator[str]:
    """With those that it inherits. The vendor's methods start with a capital, and our own do not."""
    yield from (name for name in declaration.methods if name[0].isupper() or name in ("with", "layout"))
    for base in found if declaration.bases else ():
        if base.name in declaration.bases and base.name != declaration.name:
            yield from _methods(base, found)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(set(names), key=lambda name: (name.lower(), name)))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
