"""Reviews statements, and follows which names are bound, constant and in scope."""

import ast
from typing import Any

from hwmodel.frontends.pypto.compiling.source import Source, section_of
from hwmodel.frontends.pypto.portability.calls import Calls
from hwmodel.frontends.pypto.portability.expressions import is_decided
from hwmodel.frontends.pypto.portability.frames import Frame
from hwmodel.frontends.pypto.portability.syntax import assigned_names, bound_names, quoted, spelling
from hwmodel.frontends.pypto.portability.values import (
    ANY,
    HIDDEN,
    NONE,
    REFUSED,
    SCALAR,
    Variable,
    is_number,
    kind_of,
    varying,
)

_FOREIGN: dict[type, tuple[str, str]] = {
    ast.Assert: ("`assert`", "use pl.pto_assert, or check outside the kernel"),
    ast.Raise: ("`raise`", "use pl.trap(), or check outside the kernel"),
    ast.FunctionDef: ("a nested function", "define it outside, and pass what it needs"),
    ast.Match: ("`match`", "use `if` and `elif`"),
}
_FIRST_VALUE = "give it a first value above"


class Statements(Calls):
    def kernel(self, source: Source, arguments: dict[str, Any]) -> None:
        self._frames.append(Frame(source, "kernel", dict(arguments)))
        self._check_signature()
        if source.tree.returns and ast.unparse(source.tree.returns) != "None":
            self._refuse(source.tree.returns, "a kernel's return annotation other than None", "leave it out")
        self._block(source.tree.body)

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Break() | ast.Continue():
                pass
            case ast.Expr():
                self._value(node.value)
            case ast.Assign():
                self._assignment(node)
            case ast.AnnAssign(target=ast.Name(), value=ast.expr() as value):
                self._assign(node.target, self._value(value))
            case ast.AugAssign():
                current = ast.parse(ast.unparse(node.target), mode="eval").body
                for part in ast.walk(current):
                    ast.copy_location(part, node)
                self._assign(node.target, self._value(ast.copy_location(ast.BinOp(current, node.op, node.value), node)))
            case ast.If():
                self._if(node)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.With():
                self._with(node)
            case ast.Return():
                if self._frame.role == "vector":
                    self._refuse(node, "`return` in a vector function", "put the rest under an `if`")
                self._frame.returned.append(self._value(node.value) if node.value else NONE)
            case _:
                self._foreign(node)

    def _foreign(self, node: ast.stmt) -> None:
        self._refuse(node, *_FOREIGN.get(type(node), (f"the statement {quoted(node)}", "")), unless_constant=True)
        names = bound_names(node) | {getattr(node, "name", "")}
        if isinstance(node, ast.Import | ast.ImportFrom):
            names |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        if isinstance(node, ast.Global | ast.Nonlocal):
            names |= set(node.names)
        for name in names:
            self._frame.bind(name, REFUSED)

    def _assignment(self, node: ast.Assign) -> None:
        if len(node.targets) > 1:
            self._refuse(node, "a chained assignment", "assign each name in its own statement")
        call, target = node.value, node.targets[0]
        if not (isinstance(call, ast.Call) and _is_register_operation(call)):
            value = self._value(node.value)
            for target in node.targets:
                self._assign(target, value)
            return
        parts = target.elts if isinstance(target, ast.Tuple) else [target]
        names = [part.id for part in parts if isinstance(part, ast.Name)]
        result = self._call(call, is_assigned=len(names) == len(parts))
        for name in set().union(*map(bound_names, node.targets)):
            held = self._frame.names.get(name)
            # An instruction writes the register that the name has, and so declares none.
            if kind_of(held) not in ("register", "mask") or name in self._frame.unusable:
                self._frame.bind(name, result if len(parts) == 1 else ANY)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name():
                self._frame.bind(target.id, value)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                if isinstance(target, ast.List) or not all(isinstance(part, ast.Name) for part in parts):
                    self._refuse(target, "unpacking into anything but plain names", "assign one at a time")
                    for name in bound_names(target):
                        self._frame.bind(name, REFUSED)
                    return
                members = tuple(value.fields.values()) if kind_of(value) == "record" else value
                if not (isinstance(members, tuple) and len(members) == len(parts)):
                    members = [value if value is HIDDEN or value is REFUSED else ANY] * len(parts)
                for part, member in zip(parts, members, strict=True):
                    self._assign(part, member)
            case ast.Subscript():
                is_field = isinstance(target.value, ast.Attribute)
                if kind_of(self._value(target.value)) == "tuple" and not is_field:
                    self._refuse(target, "an assignment to a member of a list", "use an array field of a pl.struct")
                for index in target.slice.elts if isinstance(target.slice, ast.Tuple) else [target.slice]:
                    self._value(index)
            case ast.Attribute():
                self._value(target.value)

    def _if(self, node: ast.If) -> None:
        frame, condition = self._frame, self._condition(node.test)
        if is_decided(condition):
            self._block(node.body if condition else node.orelse)
            return
        if condition is HIDDEN:  # the parser reads one branch, but which is not known
            for name in bound_names(node):
                frame.bind(name, HIDDEN)
            frame.returned.append(ANY)
            return
        before, unusable = frame.names, frame.unusable
        outcomes = []
        for branch in (node.body, node.orelse):
            frame.names, frame.unusable = dict(before), dict(unusable)
            self._block(branch)
            outcomes.append((frame.names, frame.unusable))
        (then, then_unusable), (otherwise, otherwise_unusable) = outcomes
        frame.names, frame.unusable = then | otherwise, then_unusable | otherwise_unusable
        for name in sorted(bound_names(node)):
            values = [names[name] for names in (then, otherwise) if name in names]
            if values and any(value is not before.get(name) or is_number(value) for value in values):
                self._check_merge(node, f"branches that leave in {name}", values)
                frame.names[name] = REFUSED if condition is REFUSED else varying(*values)
                if len(values) == 1 and kind_of(values[0]) == "scalar" and condition is not REFUSED:
                    what = f"declares {name} inside the branch that assigns it, so that it is gone here"
                    frame.unusable[name] = what, _FIRST_VALUE

    def _loop(self, node: ast.For | ast.While) -> None:
        frame = self._frame
        counters = self._counters(node) if isinstance(node, ast.For) else {}
        assigned = assigned_names(node)
        shadowed = [name for name in counters.keys() - assigned if is_number(frame.names.get(name))]
        for name in sorted(assigned & frame.names.keys()):
            frame.names[name] = varying(frame.names[name])
        before = {name: value for name, value in frame.names.items() if name not in frame.unusable}
        for name, value in counters.items():
            frame.bind(name, value)
        for name in shadowed:
            what = f"takes for {name} the constant that it held before the loop, in every pass"
            frame.unusable[name] = what, "give the loop's variable a name of its own"
        if isinstance(node, ast.While):
            self._value(node.test)
        self._block(node.body)
        for name in (bound_names(node) & frame.names.keys()) - before.keys() | counters.keys():
            if kind_of(frame.names[name]) == "scalar":
                fix = "copy it to a name that has a first value above" if name in counters else _FIRST_VALUE
                frame.unusable[name] = f"declares {name} inside the loop that assigns it, so that it is gone here", fix
        for name in sorted(assigned & frame.names.keys()):
            self._check_merge(node, f"a loop that leaves in {name}", [before.get(name), frame.names[name]])
            frame.names[name] = varying(before.get(name, NONE), frame.names[name])
        if node.orelse:
            self._differs(node.orelse[0], "silently drops the `else` of a loop", "set a flag, and test it afterwards")

    def _counters(self, node: ast.For) -> dict[str, Variable]:
        match node:
            case ast.For(target=ast.Name(id=name), iter=ast.Call(func=ast.Attribute(attr="range")) as call):
                self._range(call)
                return {name: SCALAR}
        self._refuse(node, f"a `for` loop over {quoted(node.iter)}", "loop over pl.range(...)")
        return dict.fromkeys(bound_names(node.target), REFUSED)

    def _with(self, node: ast.With) -> None:
        frame, side = self._frame, section_of(node)
        if side is None:
            self._refuse(node, "`with` around anything but one section", unless_constant=True)
            frame.names |= dict.fromkeys(set().union(*map(bound_names, node.items)), REFUSED)
        if side in (None, self._side):
            self._block(node.body)
            return
        for name in bound_names(node) - frame.names.keys():
            what = f"reads this line for the {self._side} side too, where {name} is not defined"
            frame.unusable[name] = what, f"put the line under `with pl.section_{side}():`"


def _is_register_operation(call: ast.Call) -> bool:
    root, path = spelling(call.func)
    return [root, *path][-2:-1] in (["vf"], ["Vf"])
