"""The few changes to a function's syntax tree after which Python runs it as the chip would. Lines stay as they are."""

import ast
import copy
from collections import Counter
from functools import lru_cache
from types import CodeType

from hwmodel.pypto.source import local_names, parameter_names, runs_on_the_chip, section_of
from hwmodel.pypto.stuck import unchanged_names

RUNTIME = "__hwmodel__"  # the name under which rewritten code finds `runtime.py`
_ARITHMETIC: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "quotient",
    ast.Mod: "remainder",
}
_REGISTER_NAMESPACES = ("vf", "Vf")


@lru_cache(maxsize=1024)
def compiled(tree: ast.FunctionDef, path: str, constant_parameters: bool = False) -> CodeType:
    function = _Rewriter(tree, parameter_names(tree) if constant_parameters else []).visit(copy.deepcopy(tree))
    module = compile(ast.fix_missing_locations(ast.Module([function], [])), path, "exec", dont_inherit=True)
    return next(code for code in module.co_consts if isinstance(code, CodeType) and code.co_name == tree.name)


def _call(helper: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(RUNTIME, ast.Load()), helper, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


class _Rewriter(ast.NodeTransformer):
    """Constant expressions keep Python's arithmetic, because the vendor's parser folds them in Python."""

    def __init__(self, function: ast.FunctionDef, constant_parameters: list[str]) -> None:
        self._function = function
        self._constant_parameters = constant_parameters
        self._variables: set[str] = set()  # the names whose values are known only at run time
        self._registers: set[str] = set()

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._variables, self._registers
        self._variables, self._registers = set(self._variables), set()
        self._find_variables(node)
        self.generic_visit(node)
        # A register's name is read before its first assignment, so it starts out as None.
        for name in sorted(self._registers - set(parameter_names(node))):
            node.body.insert(0, ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None)), node))
        self._variables, self._registers = outer
        return node

    def _find_variables(self, function: ast.FunctionDef) -> None:
        """A name is a constant if it is bound once, to a constant."""
        bindings = Counter(local_names(function))
        self._variables |= bindings.keys() - {name for name in self._constant_parameters if bindings[name] == 1}
        assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign | ast.AnnAssign)]
        for node in sorted(assignments, key=lambda node: getattr(node, "lineno", 0)):
            name = getattr(node.targets[0] if isinstance(node, ast.Assign) else node.target, "id", "")
            if bindings[name] == 1 and node.value and self._is_constant(node.value):
                self._variables.discard(name)

    def _is_constant(self, node: ast.AST) -> bool:
        return not any(
            getattr(part, "id", None) in self._variables
            or isinstance(part, ast.List)  # it may be filled later
            or runs_on_the_chip(part)
            for part in ast.walk(node)
        )

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        side = section_of(node)
        return (
            ast.copy_location(ast.If(_call("runs_on", node, ast.Constant(side)), node.body, []), node) if side else node
        )

    def visit_While(self, node: ast.While) -> ast.AST:
        names = unchanged_names(node, self._function)
        self.generic_visit(node)
        if names:
            check = _call("stuck", node.test)
            check.keywords = [ast.keyword(name, ast.Name(name, ast.Load())) for name in names]
            node.body.insert(0, ast.copy_location(ast.Expr(check), node.test))
        node.body.insert(0, ast.copy_location(ast.Expr(_call("while_pass", node.test)), node.test))
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """`r = vf.op(...)` writes into the register that `r` names, if there is one."""
        self.generic_visit(node)
        call, target = node.value, node.targets[0]
        names = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        if isinstance(call, ast.Call) and _is_register_operation(call) and all(isinstance(n, ast.Name) for n in names):
            ids = [name.id for name in names if isinstance(name, ast.Name)]
            self._registers.update(ids)
            held = ast.Tuple([ast.Name(id, ast.Load()) for id in ids], ast.Load())
            node.value = assignment = _call("assign", call, held, call.func, *call.args)
            assignment.keywords = call.keywords
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        folds = isinstance(node.func, ast.Name) and arguments and all(map(self._is_constant, arguments))
        self.generic_visit(node)
        if folds:
            node.func = _call("folded", node.func, node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        helper = None if self._is_constant(node) else _ARITHMETIC.get(type(node.op))
        self.generic_visit(node)
        return _call(helper, node, node.left, node.right) if helper else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if type(node.op) not in _ARITHMETIC:
            return self.generic_visit(node)
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return self.visit(ast.copy_location(ast.Assign([node.target], value), node))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        return node if all(isinstance(part, ast.Compare) for part in node.values) else _call("truth", node, node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        is_constant = self._is_constant(node)
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        match node.ops, node.comparators:
            case [ast.Is() | ast.IsNot()], [ast.Constant(value=None)]:
                node.left = _call("null_as_none", node.left, node.left)
            case [ast.In() | ast.NotIn()], [ast.Call(func=ast.Attribute(attr="range")) as call]:
                call.func = _call("counts", call).func  # a test, which makes no passes
            case _ if not is_constant and not any(type(getattr(part, "value", None)) is int for part in operands):
                node.left = _call("narrowed", node.left, node.left)
                node.comparators = [_call("narrowed", part, part) for part in node.comparators]
        return node


def _is_register_operation(call: ast.Call) -> bool:
    owner = getattr(call.func, "value", None)
    return getattr(owner, "id", getattr(owner, "attr", None)) in _REGISTER_NAMESPACES
