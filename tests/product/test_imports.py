"""Imports run one way, front ends keep to their boundary, and the public modules show only their own names."""

import ast
import inspect
import re
from enum import EnumType
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import hwmodel
from hwmodel import runtime
from hwmodel.base.dtypes import DType
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.isa.vector.recorder import Recorder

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
    "hwmodel.frontends.ascendc": [["building", "language"], ["running"], ["operations"], ["program"], ["kernels"]],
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
    "hwmodel.commands.sweep": [
        ["program"],
        ["point"],
        ["results"],
        ["spec", "verdicts", "journal"],
        ["runs"],
        ["output", "listed", "search"],
        ["driver"],
        ["command"],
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
BELOW_FRONT_ENDS = [part for layer in LAYERS["hwmodel"][: LAYERS["hwmodel"].index(["frontends"])] for part in layer]
NAMESPACES = {
    "pl": hwmodel.pl,
    "pl.system": hwmodel.pl.system,
    "vf": hwmodel.vf,
    "asc": hwmodel.asc,
    "asc.Reg": hwmodel.asc.Reg,
}
# Names that a language has taken over from elsewhere.
NOT_A_LANGUAGES_OWN = {
    *("mem_bar", "block_stride", "mutex_id", "MaskPattern", "QuantMode"),  # the instruction set's
    *("set_cross_core", "wait_cross_core", "block_dim"),  # the record's
    *("op_type", "round_mode"),  # the profiler's and torch_npu's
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


@pytest.mark.parametrize("module", NAMESPACES.values())
def test_a_language_has_no_name_that_it_does_not_list(module):
    assert sorted(name for name in vars(module) if name[0].isalpha()) == sorted(module.__all__)


def is_coined(name):
    """Whether no sentence would hold it by chance, as one does `load` or `Tile`."""
    return re.search(r"[^_]_[^_]|[a-z][A-Z]", name)


def vocabulary():
    """The names that the languages export, and those inside them: of parameters, and of the members of enums."""
    exported, inner = set(), set()
    for module in (*NAMESPACES.values(), hwmodel.pl.simt, hwmodel.pl.pipeline):
        for name in module.__all__:
            if isinstance(member := getattr(module, name), DType):
                continue  # every language's messages name element types as `base` does
            exported.add(name)
            if isinstance(member, EnumType):
                inner.update(member.__members__)
            elif inspect.isfunction(member):
                inner.update(inspect.signature(member).parameters)
    return [set(filter(is_coined, names - NOT_A_LANGUAGES_OWN)) for names in (exported, inner)]


EXPORTED, INNER = vocabulary()
QUALIFIED = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, NAMESPACES))})\.(?!\s)\w*")


def spelled_in(tree):
    """The front ends' names in code and in strings. Comments and docstrings may cite them."""
    nodes = list(ast.walk(tree))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    text = "\0".join(each for each in constants if isinstance(each, str))
    names = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
    in_strings = {*QUALIFIED.findall(text), *(EXPORTED | INNER).intersection(re.findall(r"\w+", text))}
    return in_strings | (EXPORTED | NAMESPACES.keys()) & names


@pytest.mark.parametrize("part", BELOW_FRONT_ENDS)
def test_a_lower_layer_spells_no_name_of_a_front_end(part):
    assert [(module, name) for module in inside(f"hwmodel.{part}", TREES) for name in spelled_in(TREES[module])] == []


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ('warn(f"Fix: pl.system.bar_{pipe}() first")', {"pl.system"}),
        ('warn(f"phase=pl.{phase}.Final")', {"pl."}),
        ('warn("another event_id, with UNICAST_BLOCK")', {"event_id", "UNICAST_BLOCK"}),
        ('warn("add vf.mem_bar, or load_unalign_pre")', {"vf.mem_bar", "load_unalign_pre"}),
        ('if task.op == "dump_data": pass', {"dump_data"}),
        ("def sync_all(): vf.add()", {"sync_all", "vf"}),
        ('"""As pl.load does."""  # see sync_src\nemit("mem_bar", "load a tile from impl.py")', set()),
    ],
)
def test_a_spelled_name_is_found(code, names):
    assert spelled_in(ast.parse(code)) == names


def branches_on_an_op(tree):
    comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
    subjects = [each for node in comparisons for each in (node.left, *node.comparators)]
    subjects += [node.subject for node in ast.walk(tree) if isinstance(node, ast.Match)]
    return any(isinstance(each, ast.Attribute) and each.attr == "op" for each in subjects)


def test_the_machine_and_the_checker_ask_no_operation_for_its_name():
    modules = inside("hwmodel.machine", TREES) + inside("hwmodel.check", TREES)
    assert [module for module in modules if branches_on_an_op(TREES[module])] == []
    assert branches_on_an_op(ast.parse('fix = advice * (one.op == "store")'))


def attributes_of(kind):
    """Those of the class, and those that its methods set."""
    nodes = ast.walk(ast.parse(inspect.getsource(kind)))
    own = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"}
    return own | {*vars(kind), *inspect.get_annotations(kind)}


BOUNDARY = [each for each in map(vars(runtime).get, runtime.__all__) if inspect.isclass(each)] + [Recorder]
PRIVATE = {name for kind in BOUNDARY for name in attributes_of(kind) if re.match("_[a-z]", name)}
# What front ends call these objects.
OFFERED = {"stream": attributes_of(runtime.Stream), "grid": attributes_of(runtime.Grid)}
OFFERED["core"] = {*OFFERED["stream"], *attributes_of(Core)}  # a stream in PyPTO, and Ascend C's own class


def trespasses_in(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(name), *_]):
                owner = owner.func if isinstance(owner, ast.Call) else owner
                called = getattr(owner, "attr", None) or getattr(owner, "id", None)
                is_hidden = name in ("machine", "chip") or (name in PRIVATE and called != "self")
                if is_hidden or name not in OFFERED.get(called, [name]):
                    yield ast.unparse(node)


@pytest.mark.parametrize("front_end", sorted(parts("hwmodel.frontends", TREES)))
def test_a_front_end_reaches_past_the_boundary_through_no_attribute(front_end):
    modules = inside(f"hwmodel.frontends.{front_end}", TREES)
    assert [(module, code) for module in modules for code in trespasses_in(TREES[module])] == []


@pytest.mark.parametrize(
    "code",
    [
        "queue._commands",
        "getattr(target, '_chip')",
        "recorder._warn",
        "current().stream.shared",
        "stream('load').shared",
        "launch.machine",
        "stream.grid.chip",
        "core.grid.vector_functions",
    ],
)
def test_a_trespass_is_found(code):
    assert list(trespasses_in(ast.parse(code))) == [code]


def test_the_boundary_hands_out_no_part_of_the_machine():
    handed_out = []
    runtime.launch("nothing", "vector", 1, runtime.Tensors(), handed_out.append)
    (stream,) = handed_out
    values = [value for each in (stream, stream.grid) for name, value in vars(each).items() if name[0] != "_"]
    modules = {type(value).__module__ for value in values if value is not stream.grid}
    assert parts("hwmodel", modules) <= {"base", "isa"}
