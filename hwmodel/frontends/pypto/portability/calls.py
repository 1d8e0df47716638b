"""Tells what a call is to the vendor's parser, which knows an operation by its spelling."""

import ast
from dataclasses import replace
from functools import reduce
from types import ModuleType
from typing import Any

from hwmodel.frontends.pypto.compiling.loops import loop
from hwmodel.frontends.pypto.operations.simt import SimtFunction
from hwmodel.frontends.pypto.operations.vector_function import VectorFunction
from hwmodel.frontends.pypto.portability import stages
from hwmodel.frontends.pypto.portability.expressions import folded
from hwmodel.frontends.pypto.portability.frames import MISSING
from hwmodel.frontends.pypto.portability.functions import Functions
from hwmodel.frontends.pypto.portability.operations import TOUCH_NO_DATA
from hwmodel.frontends.pypto.portability.syntax import quoted, spelling
from hwmodel.frontends.pypto.portability.values import ANY, REFUSED, Variable, is_variable, kind_of, member, slot_of
from hwmodel.frontends.pypto.running.registry import PACKAGE

_ONLY_HERE = ("print", "breakpoint")
_NAMESPACES = {f"{PACKAGE}.pl": "pl", f"{PACKAGE}.vf": "vf", f"{PACKAGE}.system": "pl.system", "pl.simt": "pl.simt"}
_SLOT_METHODS = ("next", "current", "previous")


class Calls(Functions):
    def _call(self, node: ast.Call, is_assigned: bool = False) -> Any:
        root, path = spelling(node.func)
        owner = self._look_up(root) if root else MISSING
        if self._is_ascend_c(owner) or (root in _ONLY_HERE and owner is MISSING):
            self._operations += 1
            return ANY
        if root in ("min", "max") and not path:
            return self._extreme(node, root)
        if root and not path:
            return self._named(node, root, owner)
        if isinstance(node.func, ast.Attribute) and node.func.attr in _SLOT_METHODS:
            group = self._value(node.func.value)
            return slot_of(group) if kind_of(group) == "group" else ANY
        if isinstance(node.func, ast.Subscript) and isinstance(callee := self._quietly(node.func.value), SimtFunction):
            self._value(node.func.slice)
            return self._launch(node, callee, node.args)
        callee = reduce(member, path, owner)
        if isinstance(owner, ModuleType) and owner.__name__ in _NAMESPACES:
            return self._spelt(node, ".".join([_NAMESPACES[owner.__name__], *path]), callee, is_assigned)
        if owner is not REFUSED:
            what = f"the call of {quoted(node.func)}: it takes a dotted name for one of its own operations"
            self._refuse(node, what, "import a function by its bare name, or compute the value outside the kernel")
        self._function(node, callee)
        return REFUSED

    def _is_ascend_c(self, value: Any) -> bool:
        if isinstance(value, VectorFunction):
            return self._linker.names(value._source).get("range") is loop
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        return str(module).startswith(f"{PACKAGE}.asc")

    def _spelt(self, node: ast.Call, op: str, ours: Any, is_assigned: bool) -> Any:
        op = op.replace("pl.Vf.", "vf.")
        root, path = spelling(node.func)
        if op.split(".") != ["vf" if root == "vf" else "pl", *path]:
            self._refuse(node, f"{quoted(node.func)}: it knows an operation by its spelling", f"write {op}")
        if op == "pl.simt.launch":
            return self._simt_launch(node)
        result = self._operation(node, op, ours, is_assigned)
        if not (self._pipelined and op == "pl.make_tile_group"):
            return result
        is_spelt_out = stages.is_spelt_out(node, self._frames[0].source.tree)
        if result.crosses:
            for breach in stages.in_group(node, is_spelt_out):
                self._refuse(*breach)
        return replace(result, is_spelt_out=is_spelt_out)

    def _simt_launch(self, node: ast.Call) -> Any:
        options = {keyword.arg: keyword.value for keyword in node.keywords}
        arguments = options.get("args")
        if len(node.args) != 1 or not isinstance(node.args[0], ast.Name) or not isinstance(arguments, ast.Tuple):
            fix = "write pl.simt.launch(name, threads=..., args=(...))"
            return self._refuse(node, "pl.simt.launch unless the callee is a name and args= is written out", fix)
        threads = options.get("threads")
        sizes = self._value(threads) if threads else None
        if is_variable(sizes):
            self._refuse(node, "a run-time value for threads=", "launch a fixed number, and test the index in the body")
        elif isinstance(sizes, tuple) and not isinstance(threads, ast.Tuple):
            self._refuse(node, "threads= of several dimensions unless it is written out", "write threads=(x, y)")
        return self._launch(node, self._look_up(node.args[0].id), arguments.elts)

    def _launch(self, node: ast.Call, callee: Any, arguments: list[ast.expr]) -> Any:
        self._operations += 1
        if self._side == "cube":
            self._refuse(node, "a SIMT launch outside `with pl.section_vector():`", "put it under one")
        self._function(ast.copy_location(ast.Call(node.func, arguments, []), node), callee)
        return ANY

    def _extreme(self, node: ast.Call, name: str) -> Any:
        if len(node.args) != 2 or node.keywords:
            return self._refuse(node, f"{name} of anything but two scalars", f"write {name}({name}(a, b), c)")
        return folded(min if name == "min" else max, *map(self._value, node.args))

    def _named(self, node: ast.Call, name: str, callee: Any) -> Any:
        if name in self._frame.names:
            if isinstance(callee, Variable):
                return REFUSED  # it is no function to the parser, which has been said where it was made
        elif str(getattr(callee, "__module__", "")).startswith("hwmodel."):
            self._operations += 1
            return self._refuse(node, f"the operation {name} under a bare name", "call it as pl.name or vf.name")
        elif not self._source_of(callee):
            fix = "use the operators, min and max" if callee is MISSING else "compute the value outside the kernel"
            self._refuse(node, f"a call of {name}, unless it gives a constant number", fix, unless_constant=True)
        return self._function(node, callee)

    def _touched(self, node: ast.Call, op: str, arguments: list[Any]) -> None:
        """The vendor's pipeline finds a stage's accesses in the stage's own text, by the names of their tiles."""
        crossing = [value for value in arguments if kind_of(value) == "tile" and value.crosses]
        if not (self._pipelined and crossing and self._inside("stage")):
            return
        if self._inside("vector") or op in TOUCH_NO_DATA:
            return
        given = zip(node.args, arguments, strict=False)
        named = [value for argument, value in given if isinstance(argument, ast.Name) and kind_of(value) == "tile"]
        if self._frame.role != "stage" or any(value not in named for value in crossing):
            what = f"does not see that {op} touches a cross-core group here, and sets no flag for it"
            self._differs(node, what, "in the stage itself, assign the slot to a name and pass that by position")
        elif op == "pl.move" and not all(_is_spelt_out(value, named) for value in arguments[:2]):
            fix = f"give both slots names, and for both groups {stages.SPELL_OUT}"
            self._refuse(node, "a move of a cross-core tile whose other buffer it cannot read from the text", fix)


def _is_spelt_out(value: Any, named: list[Any]) -> bool:
    return kind_of(value) != "tile" or (value in named and (value.is_spelt_out or value.crosses))
