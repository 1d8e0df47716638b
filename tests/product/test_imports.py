"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import hwmodel

PACKAGE = Path(hwmodel.__file__).parent
BASE = {"_version", "findings", "layout", "dtypes", "yamlfile"}
ALLOWED = {
    "dtypes": BASE,
    "chip": BASE,
    "isa": BASE,
    "trace": BASE,
    "timing": BASE | {"chip", "isa"},
    "report": BASE | {"trace"},
    "machine": BASE | {"chip", "isa", "timing", "trace"},
    "check": BASE | {"isa", "machine", "trace"},
    "host": BASE | {"chip", "trace", "report", "launch", "session"},
}


def imported(part):
    for path in (PACKAGE / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", ALLOWED)
def test_a_part_imports_only_those_below_it(part):
    names = [name.split(".") for name in imported(part)]
    assert {name[1] for name in names if name[0] == "hwmodel"} - {part} <= ALLOWED[part]
    assert part == "machine" or "simpy" not in {name[0] for name in names}
