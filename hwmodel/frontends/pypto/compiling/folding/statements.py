"""The walk over statements. A name stays constant until a loop or a run-time branch may assign it."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce

from hwmodel.base.dtypes import INT64, UINT16, UINT64
from hwmodel.frontends.pypto.compiling.folding import rules
from hwmodel.frontends.pypto.compiling.folding.calls import Calls, Nested, Program
from hwmodel.frontends.pypto.compiling.folding.expressions import OPERATORS
from hwmodel.frontends.pypto.compiling.folding.known import (
    INDEX,
    UNBOUND,
    UNKNOWN,
    Data,
    Items,
    Known,
    Partial,
    Variable,
    as_items,
    as_scalar,
    declared,
    limits,
)
from hwmodel.frontends.pypto.compiling.folding.merging import (
    NONE,
    at_run_time,
    either,
    merged,
    needs_conversion,
    one_of,
)
from hwmodel.frontends.pypto.compiling.folding.operations import attribute, operation_name
from hwmodel.frontends.pypto.compiling.folding.parameters import bound
from hwmodel.frontends.pypto.compiling.folding.plan import HOST, STORE, Call, Conversion, Plan, Variant, WhileFacts
from hwmodel.frontends.pypto.compiling.folding.promotion import is_signed
from hwmodel.frontends.pypto.compiling.source import assigned_names, parameter_names, section_of

Names = dict[str, Known]
_MOST_WALKS = 4  # of a loop's body, to settle the types of what it carries


def plan_of(variant: Variant, program: Program) -> Plan:
    walk = _Walk(variant, program)
    walk.plan.result = walk.function(variant.source.tree, dict(variant.arguments))
    walk.plan.changed_arguments &= set(parameter_names(variant.source.tree))
    return walk.plan


class _Walk(Calls):
    def __init__(self, variant: Variant, program: Program) -> None:
        super().__init__(variant, program)
        self._returned: list[Known] = []
        self._jumps: list[Names] = []  # the names at each `break` and `continue` of the innermost loop
        self._entered: list[Nested] = []

    def function(self, tree: ast.FunctionDef, arguments: Names) -> Known:
        """Unless its one `return` comes last, the vendor wraps the body in a loop, and the result is a variable."""
        self.names |= arguments
        returns = self.source.scope.returns.get(tree, [])
        has_one_way_out = returns == tree.body[-1:]
        is_wrapped = not has_one_way_out and self.place != "registers"
        if is_wrapped:
            for name in assigned_names(tree) & arguments.keys():
                self.names[name] = at_run_time(arguments[name])
        self._returned = []
        self.block(tree.body)
        if has_one_way_out:
            return self._returned[0] if self._returned else UNKNOWN
        if self._returned:
            self.note(returns[-1], rules.of_printed(Items(tuple(self._returned))))
        return one_of(self._returned)

    def enter(self, function: Nested, call: Call) -> Known:
        if function in self._entered:
            self._give_up(function.node)
            return UNKNOWN
        outside, node = (self.names, self._returned, self._jumps), function.node
        self._entered.append(function)
        self.names = (
            self.names | dict.fromkeys(assigned_names(node), UNBOUND) | dict.fromkeys(parameter_names(node), UNKNOWN)
        )
        given = {} if call.arguments is None else bound(node.args, call.arguments, dict(call.keywords), {})
        if isinstance(node, ast.Lambda):
            self.names |= given
            result = self.of(node.body)
        else:
            result = self.function(node, given)
        self._entered.pop()
        self.names, self._returned, self._jumps = outside
        if not self.source.scope.is_only_called(node):
            self._give_up(node)
        return result

    def _give_up(self, function: ast.AST) -> None:
        """It is also called where the walk does not see the arguments."""
        for node in ast.walk(function):
            for role in ("", "after", "result", "passed"):
                self.plan.decisions[node, role] = None

    def block(self, statements: Iterable[ast.stmt]) -> bool:
        """Say whether it is certain to jump away. Like the vendor's parser, this goes on past a jump."""
        jumps = False
        for statement in statements:
            walk = getattr(self, f"_{type(statement).__name__}", self._unfollowed)
            jumps = walk(statement) is True or jumps
        return jumps

    def _unfollowed(self, statement: ast.AST) -> None:
        self.unfollowed |= assigned_names(statement)
        if not isinstance(statement, ast.Pass | ast.Assert | ast.Raise):
            self.plan.effects.add(HOST)
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.stmt):
                self.block([child])
            elif isinstance(child, ast.expr):
                self.of(child)
            else:
                self._unfollowed(child)

    def _Expr(self, node: ast.Expr) -> None:
        self.of(node.value)

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        self.names[node.name] = UNKNOWN if node.decorator_list else Nested(node, self.source)

    def _Return(self, node: ast.Return) -> bool:
        self._returned.append(self.of(node.value) if node.value else NONE)
        return True

    def _Break(self, node: ast.Break | ast.Continue) -> bool:
        self._jumps.append(dict(self.names))
        return True

    _Continue = _Break

    def _Assign(self, node: ast.Assign) -> None:
        value = self.of(node.value)
        for target in node.targets:
            self.bind(target, value, node if len(node.targets) == 1 else None)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        """The vendor's parser ignores the annotation."""
        if node.value:
            self.bind(node.target, self.of(node.value), node)

    def _AugAssign(self, node: ast.AugAssign) -> None:
        value = self.operate(node, OPERATORS[type(node.op)], self.of(node.target), self.of(node.value))
        self.bind(node.target, value, node)

    def bind(self, target: ast.AST, value: Known, statement: ast.stmt | None = None) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Starred):
            self.bind(target.value, UNKNOWN)
        elif isinstance(target, ast.Tuple | ast.List):
            items = as_items(value)
            is_matched = items is not None and len(items.values) == len(target.elts)
            for index, part in enumerate(target.elts):
                self.bind(part, items.values[index] if items and is_matched else UNKNOWN)
        elif isinstance(target, ast.Attribute | ast.Subscript):
            self._store(target, value, statement)

    def _store(self, target: ast.Attribute | ast.Subscript, value: Known, statement: ast.stmt | None) -> None:
        owner = self.of(target.value)
        if isinstance(target, ast.Subscript):
            self.of(target.slice)
        is_struct = isinstance(owner, Items) and owner.is_struct
        if not (is_struct or isinstance(owner, Data)):
            self.plan.effects.add(HOST)
            return
        self.note(target, rules.of_printed(value))
        if isinstance(owner, Data):
            self.plan.effects.add(STORE)
        elif statement and isinstance(owner, Items):
            field = attribute(owner, target.attr) if isinstance(target, ast.Attribute) else owner.values[0]
            if isinstance(field, Variable) and (needs_conversion(value, field.dtype) or not as_scalar(value)):
                self.plan.decide(statement, _into(field, ast.unparse(target)), "result")

    def _With(self, node: ast.With) -> bool | None:
        side = section_of(node)
        if side is None:
            return self._unfollowed(node)  # type: ignore[func-returns-value]
        if self.place not in (side, None):
            return False
        self.plan.sections.add(side)
        return self.block(node.body) and self.place == side

    def _If(self, node: ast.If) -> bool:
        truth, at_run = self.condition(node)
        if truth is not None:
            return self.block(node.body if truth else node.orelse)
        before, paths = self.names, []
        for branch in (node.body, node.orelse):
            self.names = dict(before)
            if not self.block(branch):
                paths.append(self.names)
        self.names, conversions = dict(before), []
        for name in sorted(assigned_names(node)):
            # A name that only one branch defines keeps that branch's type.
            values = [path[name] for path in paths if path.get(name, UNBOUND) is not UNBOUND] or [UNBOUND]
            if at_run:
                self.names[name], conversion = self._meet(node, name, values)
                conversions += conversion
            else:
                self.names[name] = either(values)
        self.plan.decide(node, tuple(conversions), "after")
        return not paths

    def _meet(self, node: ast.stmt, name: str, values: list[Known]) -> tuple[Known, list[tuple[str, Conversion]]]:
        """C++ sees the type of the first value, but the parser goes on with that of the last."""
        result = reduce(partial(merged, is_converted=True), values[1:], at_run_time(values[0]))
        self.note(node, rules.of_printed(Items(tuple(values))))
        if not isinstance(result, Variable):
            return result, []
        is_converted = any(needs_conversion(value, result.dtype) for value in values)
        conversions = [(name, _into(result, name))] * is_converted
        last = as_scalar(values[-1])
        if last and not last.dtype.is_float and not result.dtype.is_float:
            result = replace(result, dtype=last.dtype)
        return result, conversions

    def _For(self, node: ast.For) -> None:
        self._loop(node, self._item(self.of(node.iter)))

    def _While(self, node: ast.While) -> None:
        outside, self.plan.effects = self.plan.effects, set()
        carried = self._loop(node, UNKNOWN)
        integers = {name: value.dtype for name, value in carried.items() if isinstance(value, Variable)}
        signed = {name: dtype for name, dtype in integers.items() if not dtype.is_float and is_signed(dtype)}
        counters = tuple((name, *limits(dtype)) for name, dtype in signed.items())
        self.plan.decide(node, WhileFacts(frozenset(self.plan.effects), counters, self.source.scope.shared))
        self.plan.effects |= outside

    def _item(self, iterable: Known) -> Known:
        if not (isinstance(iterable, Partial) and operation_name(getattr(iterable.function, "value", 0)) == "pl.range"):
            return either(items.values) if (items := as_items(iterable)) else UNKNOWN
        given = [as_scalar(each) or declared(INT64) for each in iterable.arguments]
        given = [declared(INT64) if each.dtype.is_float else each for each in given]
        zero, one = Variable(INDEX, INT64, 0, 0), Variable(INDEX, INT64, 1, 1)
        start, stop, step = [zero, *given, one, one][:3] if len(given) < 2 else [*given, one][:3]
        low = start.low if step.low > 0 else min(start.low, stop.low)
        high = max(low, stop.high - 1 if step.low > 0 else max(start.high, stop.high))
        if start.high < 0 or step.high < 0:  # the chip cannot count so, and it runs as the manual says
            return Variable(INDEX, INT64, low, high)
        return Variable(INDEX, UINT16 if self.place == "registers" else UINT64, low, high)

    def _loop(self, node: ast.For | ast.While, item: Known) -> Names:
        """Walk it, and give what it carries from pass to pass."""
        written = sorted(assigned_names(node) - (assigned_names(node.target) if isinstance(node, ast.For) else set()))
        before, outer_jumps, returned = self.names, self._jumps, len(self._returned)
        carried = {name: before[name] for name in written if before.get(name, UNBOUND) is not UNBOUND}
        self.note(node, rules.of_printed(Items(tuple(carried.values()))))
        carried = {name: at_run_time(value, any_value=True) for name, value in carried.items()}
        plan = self.plan.copy() if carried else self.plan
        for walks_left in reversed(range(_MOST_WALKS)):
            self.names, self._jumps = before | carried, []
            if isinstance(node, ast.For):
                self.bind(node.target, item)
            else:
                self.of(node.test)
            self.block(node.body)
            ends = [*self._jumps, self.names]
            met = {
                name: self._meet(node, name, [value, *(end[name] for end in ends)]) for name, value in carried.items()
            }
            unsettled = {
                name: at_run_time(result, any_value=True) if walks_left > 1 else UNKNOWN
                for name, (result, _) in met.items()
                if result != carried[name]
                and not (isinstance(result, Variable) and isinstance(carried[name], Variable))
            }
            if not unsettled or not walks_left:
                break
            carried |= unsettled
            self.plan = plan.copy()
            del self._returned[returned:]
        self.plan.decide(node, tuple(each for _, conversions in met.values() for each in conversions), "after")
        for name in written:
            values = [end[name] for end in ends if end.get(name, UNBOUND) is not UNBOUND]
            self.names[name] = met[name][0] if name in met else one_of(values) if values else UNBOUND
        self._jumps = outer_jumps
        if node.orelse:
            self.unfollowed |= {name for statement in node.orelse for name in assigned_names(statement)}
            self.block(node.orelse)
        return carried


def _into(variable: Variable, name: str) -> Conversion:
    dtype = variable.dtype
    may_wrap = dtype.is_float or not is_signed(dtype)
    return Conversion(dtype, "" if may_wrap else f"{name} is declared by its first value, and the value")
