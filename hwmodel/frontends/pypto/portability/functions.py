"""Reviews the call of a user's function. Like the vendor's parser, it reads the function anew at each call."""

import ast
from typing import Any

from hwmodel.frontends.pypto.compiling.source import Source, marked_source, parameter_names
from hwmodel.frontends.pypto.operations.simt import SimtFunction
from hwmodel.frontends.pypto.operations.vector_function import VectorFunction
from hwmodel.frontends.pypto.pipeline.survey import STAGE_MARK
from hwmodel.frontends.pypto.portability import stages
from hwmodel.frontends.pypto.portability.frames import MISSING, Frame, Role
from hwmodel.frontends.pypto.portability.operations import Operations
from hwmodel.frontends.pypto.portability.syntax import ends_in_its_only_return, free_names
from hwmodel.frontends.pypto.portability.values import HIDDEN, NONE, REFUSED, kind_of, variables_in, varying


class Functions(Operations):
    def _block(self, statements: list[ast.stmt]) -> None:
        raise NotImplementedError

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


def _role(callee: Any) -> Role:
    if isinstance(callee, VectorFunction | SimtFunction):
        return "vector" if isinstance(callee, VectorFunction) else "simt"
    return "stage" if hasattr(callee, STAGE_MARK) else "helper"


def _is_unpacked(node: ast.Call) -> bool:
    return any(isinstance(argument, ast.Starred) for argument in node.args)


def _is_int(size: object) -> bool:
    return isinstance(size, int)
