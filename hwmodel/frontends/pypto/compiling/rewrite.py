"""The changes to a function's syntax tree after which Python runs it as the chip would. Lines stay as they are."""

import ast
import copy
import pickle
from collections.abc import Hashable, Mapping
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from hwmodel.frontends.pypto.compiling.folding.expressions import OPERATORS
from hwmodel.frontends.pypto.compiling.folding.plan import HOST, INLINED, PLAIN, Conversion, Operation, WhileFacts
from hwmodel.frontends.pypto.compiling.source import own_nodes, parameter_names, scope_of, section_of

RUNTIME = "__hwmodel__"  # the name under which rewritten code finds `support.py`
Decisions = frozenset[tuple[tuple[ast.AST, str], Hashable]]
_UNTYPED = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "quotient",
    "mod": "remainder",
}
_REGISTER_NAMESPACES = ("vf", "Vf")


class Outer(NamedTuple):
    """The decision for a name that is declared `global` or `nonlocal`: it is the real variable, not a copy."""

    name: str


class Compiled(NamedTuple):
    code: CodeType
    helpers: dict[str, tuple[ast.AST, Hashable]]  # further outer names that it needs, each with its node and decision


@lru_cache(maxsize=1024)
def compiled(tree: ast.FunctionDef, path: str, decisions: Decisions) -> Compiled:
    function = pickle.loads(pickle.dumps(tree))  # a third of the time of deepcopy
    rewriter = _Rewriter(tree, function, dict(decisions))
    module = ast.fix_missing_locations(ast.Module([rewriter.visit(function)], []))
    codes = compile(module, path, "exec", dont_inherit=True).co_consts
    code = [code for code in codes if isinstance(code, CodeType) and code.co_name == tree.name][-1]
    return Compiled(code, rewriter.helpers)


def _call(function: str | ast.expr, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    callee = ast.Attribute(_load(RUNTIME), function, ast.Load()) if isinstance(function, str) else function
    return ast.copy_location(ast.Call(callee, list(arguments), []), at)


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.FunctionDef, copied: ast.FunctionDef, decisions: Mapping[Any, Hashable]) -> None:
        self.helpers: dict[str, tuple[ast.AST, Hashable]] = {}
        self._originals = dict(zip(_body_nodes(copied), _body_nodes(tree), strict=True))
        self._decisions = decisions
        self._function = copied
        self._registers: set[str] = set()
        self._carried: list[tuple[str, Conversion]] = []  # by the innermost loop
        self._all_shared = scope_of(tree).shared
        self._shared = {
            name for node in own_nodes(tree) if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names
        }

    def _decision(self, node: ast.AST, role: str = "") -> Any:
        return self._decisions.get((self._originals.get(node), role))

    def _helper(self, node: ast.AST, decision: Hashable) -> ast.Name:
        name = f"{RUNTIME}{len(self.helpers)}"
        self.helpers[name] = self._originals.get(node, node), decision
        return _load(name)

    def _through(self, decision: Hashable, node: ast.AST, value: ast.expr) -> ast.expr:
        return value if decision in (None, PLAIN) else _call(self._helper(node, decision), value, value)

    def visit(self, node: ast.AST) -> Any:
        passed = self._decision(node, "passed")
        result = super().visit(node)
        return self._through(passed, node, result) if passed else result

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._registers = self._registers, set()
        if node is self._function:  # whose defaults and annotations were evaluated long ago
            node.body = self.generic_visit(ast.Module(node.body, [])).body  # type: ignore[attr-defined]
        else:
            self.generic_visit(node)
        # A register's name is read before its first assignment, so it starts out as None.
        for name in sorted(self._registers - set(parameter_names(node))):
            node.body.insert(0, ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None)), node))
        self._registers = outer
        return node

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> ast.AST:
        node.names = [name for name in node.names if name not in self._shared]
        return node if node.names else ast.copy_location(ast.Pass(), node)

    visit_Nonlocal = visit_Global

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._shared:
            return node
        return ast.copy_location(ast.Attribute(self._helper(node, Outer(node.id)), "cell_contents", node.ctx), node)

    def visit_With(self, node: ast.With) -> ast.AST:
        side = section_of(node)
        if side is None:
            return self.generic_visit(node)
        section = ast.If(_call("runs_on", node, ast.Constant(side)), node.body, [])
        return self.generic_visit(ast.copy_location(section, node))

    def _conversions(self, conversions: list[tuple[str, Conversion]], at: ast.AST) -> list[ast.stmt]:
        statements: list[ast.stmt] = []
        for name, conversion in conversions:
            converted = ast.Assign([ast.Name(name, ast.Store())], _call(self._helper(at, conversion), at, _load(name)))
            unbound = ast.ExceptHandler(_load("NameError"), None, [ast.Pass()])
            statements.append(ast.copy_location(ast.Try([converted], [unbound], [], []), at))
        return statements

    def visit_If(self, node: ast.If) -> list[ast.AST]:
        return [self.generic_visit(node), *self._conversions(self._decision(node, "after") or [], node)]

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        outer, self._carried = self._carried, self._decision(node, "after") or []
        self.generic_visit(node)
        node.body += self._conversions(self._carried, node)
        after, self._carried = self._conversions(self._carried, node), outer
        return [node, *after]

    def visit_Continue(self, node: ast.Continue) -> list[ast.stmt]:
        return [*self._conversions(self._carried, node), node]

    def visit_While(self, node: ast.While) -> ast.AST:
        start = self._helper(node, self._decision(node) or WhileFacts(frozenset([HOST]), (), self._all_shared))
        watch, statements = f"{start.id}_watch", self.visit_For(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_call(_load(watch), node.test)), node.test))
        item = ast.withitem(_call(start, node.test), ast.Name(watch, ast.Store()))
        return ast.copy_location(ast.With([item], statements), node.test)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.copy_location(ast.Pass(), node)
        plain = ast.copy_location(ast.Assign([node.target], node.value), node)
        self._originals[plain] = self._originals[node]
        return self.visit(plain)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """`r = vf.op(...)` writes into the register that `r` names, if there is one."""
        is_register_operation = _is_register_operation(node.value)
        self.generic_visit(node)
        call, target = node.value, node.targets[0]
        names = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        if isinstance(call, ast.Call) and is_register_operation and all(isinstance(n, ast.Name) for n in names):
            ids = [name.id for name in names if isinstance(name, ast.Name)]
            self._registers.update(ids)
            node.value = assignment = _call(
                "assign", call, ast.Tuple(list(map(_load, ids)), ast.Load()), call.func, *call.args
            )
            assignment.keywords = call.keywords
        node.value = self._through(self._decision(node, "result"), node, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        value = self._binary(node, ast.copy_location(ast.BinOp(current, node.op, node.value), node))
        value = self._through(self._decision(node, "result"), node, value)
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        decision = self._decision(node)
        if decision is None and node in self._originals and not _is_register_operation(node):
            decision = INLINED
        if isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args:
            node.args = [_load("__class__"), _load(parameter_names(self._function)[0])]
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "print":
            node.func = _call("printer", node, node.func)
        if decision == INLINED:
            node.func = self._through(INLINED, node, node.func)
        elif isinstance(decision, Operation):
            node.func = self._helper(node, decision)
        return self._through(self._decision(node, "result"), node, node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self._binary(node, node)

    def _binary(self, node: ast.AST, plain: ast.BinOp) -> ast.expr:
        decision = self._decision(node)
        if isinstance(decision, Operation):
            return _call(self._helper(node, decision), plain, plain.left, plain.right)
        if decision is None and (untyped := _UNTYPED.get(OPERATORS[type(plain.op)])):
            return _call(untyped, plain, plain.left, plain.right)
        return self._through(decision, node, plain)

    def visit_UnaryOp(self, node: ast.UnaryOp | ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        return self._through(self._decision(node), node, node)

    visit_IfExp = visit_UnaryOp

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        are_bools = all(isinstance(part, ast.Compare) for part in node.values)
        self.generic_visit(node)
        return node if are_bools else _call("truth", node, node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        decision, operands = self._decision(node), [node.left, *node.comparators]
        match node.ops, node.comparators:
            case [ast.In() | ast.NotIn()], [ast.Call(func=ast.Attribute(attr="range")) as call]:
                call.func = _call("counts", call).func  # a test, which makes no passes
                return self.generic_visit(node)
        self.generic_visit(node)
        match node.ops, node.comparators:
            case [ast.Is() | ast.IsNot()], [ast.Constant(value=None)]:
                node.left = _call("null_as_none", node.left, node.left)
            case _, [right] if isinstance(decision, Operation):
                return _call(self._helper(node, decision), node, node.left, right)
            case _ if decision is None and not any(type(getattr(part, "value", None)) is int for part in operands):
                node.left = _call("narrowed", node.left, node.left)
                node.comparators = [_call("narrowed", part, part) for part in node.comparators]
        return node


def _body_nodes(function: ast.FunctionDef) -> list[ast.AST]:
    return [node for statement in function.body for node in ast.walk(statement)]


def _is_register_operation(node: ast.expr) -> bool:
    owner = getattr(getattr(node, "func", None), "value", None)
    return getattr(owner, "id", getattr(owner, "attr", None)) in _REGISTER_NAMESPACES
