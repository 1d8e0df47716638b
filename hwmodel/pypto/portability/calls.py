"""Reviews calls. The vendor's parser knows an operation by its spelling, and reads a function anew at each call."""

import ast
from dataclasses import replace
from functools import reduce
from types import ModuleType
from typing import Any

from hwmodel.pypto.loops import loop
from hwmodel.pypto.pipeline.survey import STAGE_MARK
from hwmodel.pypto.portability import stages
from hwmodel.pypto.portability.expressions import folded
from hwmodel.pypto.portability.frames import MISSING, Frame, Role
from hwmodel.pypto.portability.operations import TOUCH_NO_DATA, Operations
from hwmodel.pypto.portability.syntax import ends_in_its_only_return, free_names, quoted, spelling
from hwmodel.pypto.portability.values import (
    ANY,
    HIDDEN,
    NONE,
    REFUSED,
    Variable,
    is_variable,
    kind_of,
    slot_of,
    variables_in,
    varying,
)
from hwmodel.pypto.simt import SimtFunction
from hwmodel.pypto.source import Source, marked_source, parameter_names
from hwmodel.pypto.vector_function import VectorFunction

_ONLY_HERE = ("print", "breakpoint")
_NAMESPACES = {"hwmodel.pl": "pl", "hwmodel.vf": "vf", "hwmodel.pypto.system": "pl.system", "pl.simt": "pl.simt"}
_SLOT_METHODS = ("next", "current", "previous")


class Calls(Operations):
    def _block(self, statements: list[ast.stmt]) -> None:
        raise NotImplementedError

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
        callee = reduce(lambda value, name: getattr(value, name, None), path, owner)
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
        return str(module).startswith("hwmodel.asc")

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

    def _source_of(self, callee: Any) -> Source | None:
        source = marked_source(callee) or self._linker.source_of(callee)
        return source if source and source.can_be_rewritten and source.function.__name__ != "<lambda>" else None

    def _function(self, node: ast.Call, callee: Any) -> Any:
        operands = [self._value(argument) for argument in node.args]
        options = {keyword.arg or "": self._value(keyword.value) for keyword in node.keywords}
        source = self._source_of(callee)
        if source is None:
            return REFUSED
        name, role = source.tree.name, _role(callee)
        if any(frame.source.function is source.function for frame in self._frames):
            return self._refuse(node, f"the recursive call of {name}", "use a loop")
        if node.keywords:
            self._refuse(node, f"keyword arguments in a call of {name}", "pass them by position")
        if role in ("helper", "stage") and self._inside("vector"):
            fix = f"make {name} a @pl.vector_function, or pass its result as an argument"
            self._refuse(node, f"a call of the plain function {name} in a vector function", fix)
        if role == "vector" and not self._inside("vector"):
            self._check_locks(node, name, operands)
            self._touched(node, name, operands)
        if role == "simt":
            operands = list(map(varying, operands))
        self._frames.append(Frame(source, role, dict.fromkeys(parameter_names(source.tree), REFUSED)))
        try:
            self._bind(None if _is_unpacked(node) else operands, options)
            return self._body()
        finally:
            self._frames.pop()

    def _check_locks(self, node: ast.Call, name: str, operands: list[Any]) -> None:
        nested = variables_in(tuple(operand for operand in operands if isinstance(operand, tuple)))
        if any(each.kind == "tile" and each.locks for each in nested):
            what = f"locks no tile inside a list or tuple, so those that {name} is given can race on the chip"
            self._differs(node, what, "pass each tile as an argument of its own")

    def _bind(self, operands: list[Any] | None, options: dict[str, Any]) -> None:
        frame = self._frame
        tree = frame.source.tree
        self._check_signature()
        names = [parameter.arg for parameter in [*tree.args.posonlyargs, *tree.args.args]]
        if operands is None:
            return
        frame.names |= dict(zip(names, operands, strict=False)) | options
        for name, default in zip(reversed(names[len(operands) :]), reversed(tree.args.defaults), strict=False):
            if name not in options:
                is_known = all(self._outer(each) is not MISSING and each not in names for each in free_names(default))
                frame.names[name] = self._value(default) if is_known else HIDDEN

    def _check_signature(self) -> None:
        frame = self._frame
        tree, parameters = frame.source.tree, frame.source.tree.args
        if parameters.posonlyargs or parameters.vararg or parameters.kwonlyargs or parameters.kwarg:
            self._refuse(tree, f"*, ** and / among the parameters of {tree.name}", "use plain parameters")
        if frame.role == "simt" and parameters.defaults:
            self._refuse(tree, f"default values in the SIMT function {tree.name}", "pass every argument")
        for parameter in parameters.args:
            if parameter.annotation and not self._is_readable(parameter.annotation):
                self._refuse_annotation(parameter.annotation)

    def _is_readable(self, annotation: ast.expr) -> bool:
        """The parser reads an annotation's text. It evaluates only tiling classes, and a helper's open shapes."""
        match annotation:
            case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name)):
                return name in ("Tensor", "Ptr", "Tile")
            case ast.Attribute(attr=name):
                return name.startswith("DT_")
            case ast.Call():
                return True
        function = self._frame.source.function
        parameter = next(each.arg for each in self._frame.source.tree.args.args if each.annotation is annotation)
        meaning = function.__annotations__.get(parameter)
        if isinstance(meaning, str) and isinstance(annotation, ast.Name):  # annotations are postponed
            meaning = function.__globals__.get(meaning, MISSING)
        if isinstance(annotation, ast.Name) and (meaning is MISSING or hasattr(meaning, "__dataclass_fields__")):
            return True
        is_open = getattr(meaning, "open_ended", False) or not all(map(_is_int, getattr(meaning, "shape", ())))
        return is_open and self._frame.role not in ("kernel", "simt")

    def _refuse_annotation(self, annotation: ast.expr) -> None:
        fix = "write pl.Tensor[[...], dtype], pl.Ptr[dtype] or pl.DT_... in place"
        what = "an annotation that is an alias, a string or a Python type"
        self._refuse(annotation, what, fix if self._frame.role == "kernel" else f"leave it out, or {fix}")

    def _body(self) -> Any:
        frame = self._frame
        body = frame.source.tree.body
        if self._pipelined and frame.role == "stage":
            crossing = {name for name, value in frame.names.items() if kind_of(value) == "group" and value.crosses}
            for breach in stages.in_stage(frame.source.tree, crossing):
                self._refuse(*breach)
        self._block(body)
        if ends_in_its_only_return(frame.source.tree) and frame.role != "simt":
            return frame.returned[0]
        return varying(*frame.returned) if frame.returned else NONE  # the parser makes a loop of such a body

    def _touched(self, node: ast.Call, op: str, arguments: list[Any]) -> None:
        """The vendor's pipeline finds a stage's accesses in the stage's own text, by the names of their tiles."""
        crossing = [value for value in arguments if kind_of(value) == "tile" and value.crosses]
        if not (self._pipelined and crossing and self._inside("stage")):
            return
        if self._inside("vector") or op in TOUCH_NO_DATA:
            return
        given = zip(node.args, arguments, strict=False)
        named = [value for argument, value in given if isinstance(argument, ast.Name)]
        if self._frame.role != "stage" or any(value not in named for value in crossing):
            what = f"does not see that {op} touches a cross-core group here, and sets no flag for it"
            self._differs(node, what, "in the stage itself, assign the slot to a name and pass that by position")
        elif op == "pl.move" and not all(value in named and _is_spelt_out(value) for value in arguments[:2]):
            fix = f"give both slots names, and for both groups {stages.SPELL_OUT}"
            self._refuse(node, "a move of a cross-core tile whose other buffer it cannot read from the text", fix)


def _role(callee: Any) -> Role:
    if isinstance(callee, VectorFunction | SimtFunction):
        return "vector" if isinstance(callee, VectorFunction) else "simt"
    return "stage" if hasattr(callee, STAGE_MARK) else "helper"


def _is_unpacked(node: ast.Call) -> bool:
    return any(isinstance(argument, ast.Starred) for argument in node.args)


def _is_int(size: object) -> bool:
    return isinstance(size, int)


def _is_spelt_out(value: Any) -> bool:
    return kind_of(value) != "tile" or value.is_spelt_out or value.crosses
