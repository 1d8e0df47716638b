"""The few changes to a function's syntax tree after which Python runs it as the chip would. Lines stay as they are."""

import ast
import copy
from functools import lru_cache
from types import CodeType

from hwmodel.pypto.source import local_names, parameter_names, section_of

RUNTIME = "__hwmodel__"  # the name under which rewritten code finds `runtime.py`
_DIVISIONS: dict[type, str] = {ast.FloorDiv: "quotient", ast.Mod: "remainder", ast.Div: "divide"}
_REGISTER_NAMESPACES = ("vf", "Vf")


@lru_cache(maxsize=1024)
def compiled(tree: ast.FunctionDef, path: str) -> CodeType:
    function = _Rewriter().visit(copy.deepcopy(tree))
    module = compile(ast.fix_missing_locations(ast.Module([function], [])), path, "exec", dont_inherit=True)
    return next(code for code in module.co_consts if isinstance(code, CodeType) and code.co_name == tree.name)


def _call(helper: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(RUNTIME, ast.Load()), helper, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._locals: set[str] = set()
        self._registers: set[str] = set()

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer_locals, outer_registers = self._locals, self._registers
        self._locals, self._registers = outer_locals | set(local_names(node)), set()
        self.generic_visit(node)
        # A register's name is read before its first assignment, so it starts out as None.
        for name in sorted(self._registers - set(parameter_names(node))):
            node.body.insert(0, ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None)), node))
        self._locals, self._registers = outer_locals, outer_registers
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        side = section_of(node)
        return (
            ast.copy_location(ast.If(_call("runs_on", node, ast.Constant(side)), node.body, []), node) if side else node
        )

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

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        at_run_time = any(
            isinstance(part, ast.Call) or getattr(part, "id", None) in self._locals for part in ast.walk(node)
        )
        self.generic_visit(node)
        helper = _DIVISIONS.get(type(node.op))
        return _call(helper, node, node.left, node.right) if helper and at_run_time else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if type(node.op) not in _DIVISIONS:
            return self.generic_visit(node)
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return self.visit(ast.copy_location(ast.Assign([node.target], value), node))


def _is_register_operation(call: ast.Call) -> bool:
    owner = getattr(call.func, "value", None)
    return getattr(owner, "id", getattr(owner, "attr", None)) in _REGISTER_NAMESPACES
