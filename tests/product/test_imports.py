"""Imports run one way, and the public modules show only their own names."""

import ast
from pathlib import Path

import pytest

import hwmodel

PACKAGE = Path(hwmodel.__file__).parent
# Each part imports only from the rows above its own.
LAYERS = [
    ["_version", "allocation", "findings", "yamlfile", "progress"],
    ["layout", "dtypes", "chip"],
    ["isa", "trace"],
    ["timing", "report"],
    ["machine", "launch"],
    ["check", "session", "run"],
    ["host"],
    ["runtime"],
    ["pypto"],
    ["pl", "vf", "asc", "api"],
    ["program", "sweep", "compare", "pytest_plugin"],
    ["calibration"],
    ["cli"],
    ["__init__", "__main__"],
]
KEPT_FROM = {
    "isa": {"chip"},
    "trace": {"chip"},
    "report": {"chip", "isa"},
    "machine": {"report"},
    "check": {"chip", "timing", "report", "launch"},
    "host": {"isa", "timing", "machine", "check"},
}
HANDED_TO_KERNELS = {"pypto": {"pl", "vf"}}  # the namespaces that it fills


def imported(part):
    for path in [*(PACKAGE / part).rglob("*.py"), *PACKAGE.glob(f"{part}.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", sorted({path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}))
def test_a_part_imports_only_those_below_it(part):
    part = part.removesuffix(".py")
    (level,) = [number for number, layer in enumerate(LAYERS) if part in layer]
    below = {name for layer in LAYERS[:level] for name in layer} - KEPT_FROM.get(part, set())
    names = [name.split(".") for name in imported(part)]
    assert {name[1] for name in names if name[0] == "hwmodel"} - {part} <= below | HANDED_TO_KERNELS.get(part, set())
    assert part == "machine" or "simpy" not in {name[0] for name in names}


@pytest.mark.parametrize("module", [hwmodel.pl, hwmodel.pl.system, hwmodel.vf, hwmodel.asc, hwmodel.asc.Reg])
def test_a_language_has_no_name_that_it_does_not_list(module):
    assert sorted(name for name in vars(module) if name[0].isalpha()) == sorted(module.__all__)
