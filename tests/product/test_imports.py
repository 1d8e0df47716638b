"""Imports run one way, front ends keep to their boundary, and the public modules show only their own names."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import hwmodel
from hwmodel import runtime

PACKAGE = Path(hwmodel.__file__).parent
# Each part imports only from the rows before its own.
LAYERS = {
    "hwmodel": [
        ["_version"],
        ["base"],
        ["chip"],
        ["isa", "trace"],
        ["timing", "report"],
        ["machine"],
        ["check", "host"],
        ["runtime"],
        ["frontends"],
        ["api"],
        ["commands"],
        ["__main__"],
    ],
    "hwmodel.frontends.pypto": [
        ["running"],
        ["types"],
        ["compiling"],
        ["operations"],
        ["pipeline", "vf", "system", "platform", "asc"],
        ["portability", "functions", "language"],
        ["kernel"],
        ["definitions"],
        ["pl"],
        ["modules"],
    ],
}
KEPT_FROM = {
    "isa": {"chip"},
    "trace": {"chip"},
    "report": {"chip", "isa"},
    "machine": {"report"},
    "check": {"chip", "timing", "report"},
    "host": {"isa", "timing", "machine"},
}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


TREES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
IMPORTS = {name: set(imports_of(tree)) for name, tree in TREES.items()}


def inside(package, names):
    return [name for name in names if name == package or name.startswith(f"{package}.")]


def parts(package, names):
    return {name.removeprefix(f"{package}.").partition(".")[0] for name in inside(package, names) if name != package}


@pytest.mark.parametrize(("package", "part"), [(each, part) for each in LAYERS for part in sorted(parts(each, TREES))])
def test_a_part_imports_only_those_below_it(package, part):
    (level,) = [number for number, layer in enumerate(LAYERS[package]) if part in layer]
    below = {name for layer in LAYERS[package][:level] for name in layer} - KEPT_FROM.get(part, set())
    names = {name for module in inside(f"{package}.{part}", TREES) for name in IMPORTS[module]}
    assert parts(package, names) - {part} <= below
    assert part == "machine" or not inside("simpy", names)


def test_no_modules_import_each_other_in_a_circle():
    def module_of(name):
        return name if name in TREES else name.rpartition(".")[0]

    TopologicalSorter({name: set(map(module_of, names)) for name, names in IMPORTS.items()}).prepare()


@pytest.mark.parametrize("front_end", sorted(parts("hwmodel.frontends", TREES)))
def test_a_front_end_reaches_only_the_boundary(front_end):
    own = f"hwmodel.frontends.{front_end}"
    allowed = [own, "hwmodel.base", "hwmodel.isa", *(f"hwmodel.runtime.{name}" for name in runtime.__all__)]
    for module in inside(own, TREES):
        names = inside("hwmodel", IMPORTS[module])
        assert set(names) <= {name for package in allowed for name in inside(package, names)}, module


@pytest.mark.parametrize("module", [hwmodel.pl, hwmodel.pl.system, hwmodel.vf, hwmodel.asc, hwmodel.asc.Reg])
def test_a_language_has_no_name_that_it_does_not_list(module):
    assert sorted(name for name in vars(module) if name[0].isalpha()) == sorted(module.__all__)
