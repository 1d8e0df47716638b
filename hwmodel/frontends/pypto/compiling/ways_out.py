"""What decides whether a `while` loop ends, read from its syntax."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hwmodel.frontends.pypto.compiling.source import assigned_names, called_name, own_nodes

_OPPOSITE: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.GtE,
    ast.GtE: ast.Lt,
    ast.Gt: ast.LtE,
    ast.LtE: ast.Gt,
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_STEADY_CALLS = ("get_block_idx", "get_block_num", "get_subblock_idx", "get_subblock_num", "min", "max", "range")


class Guard(NamedTuple):
    """A condition, and the truth that it has where a statement is reached."""

    test: ast.expr
    truth: bool


class Statement(NamedTuple):
    node: ast.AST  # a simple statement, or the head of a compound one
    assigns: frozenset[str]
    guards: tuple[Guard, ...]
    leaves: bool
    skips: bool


class Bound(NamedTuple):
    """The loop goes on as long as `counter relation limit` holds. Nothing but `steps` is ever added to the counter."""

    test: ast.Compare
    counter: str
    relation: type[ast.cmpop]
    limit: ast.expr
    steps: tuple[ast.expr, ...]


class WaysOut:
    def __init__(self, loop: ast.While) -> None:
        self._written = assigned_names(loop)
        self._statements = list(_statements(loop.body, (), in_inner_loop=False))
        self.exits = [(Guard(loop.test, False),), *(each.guards for each in self._statements if each.leaves)]
        self.steering, self.is_plain = self._slice(with_effects=False)
        if not self.is_plain:
            self.steering, _ = self._slice(with_effects=True)

    def _slice(self, with_effects: bool) -> tuple[list[str], bool]:
        """The names on which leaving depends, and whether it depends only on arithmetic between them."""
        nodes: set[ast.AST] = {guard.test for guards in self.exits for guard in guards}
        count, names = -1, set[str]()
        while len(nodes) != count:
            count, names = len(nodes), {name for node in nodes for name in _variables(node)}
            for each in self._statements:
                has_effects = with_effects and not _is_plain(each.node)
                if each.skips or has_effects or each.assigns & names:
                    nodes |= {each.node, *(guard.test for guard in each.guards)}
        return sorted(names), all(map(_is_plain, nodes))

    def bounds(self, guard: Guard) -> list[list[Bound]]:
        """The guard never holds if, for one of these lists, all bounds hold for good."""
        test, truth = guard
        match test:
            case ast.Constant(value):
                return [[]] if bool(value) != truth else []
            case ast.UnaryOp(ast.Not(), operand):
                return self.bounds(Guard(operand, not truth))
            case ast.BoolOp(op, values):
                choices = [self.bounds(Guard(value, truth)) for value in values]
                if isinstance(op, ast.And) == truth:
                    return [choice for each in choices for choice in each]
                return [[bound for each in choices for bound in each[0]]] if all(choices) else []
            case ast.Compare(left, [op], [right]) if type(op) in _OPPOSITE:
                relation = _OPPOSITE[type(op)] if truth else type(op)
                readings = [(left, relation, right), (right, _MIRRORED.get(relation, relation), left)]
                return [
                    [Bound(test, counter.id, relation, limit, steps)]
                    for counter, relation, limit in readings
                    if isinstance(counter, ast.Name) and self._is_fixed(limit)
                    if (steps := self._steps(counter.id)) is not None
                ]
        return []

    def _steps(self, counter: str) -> tuple[ast.expr, ...] | None:
        steps = []
        for statement in (each.node for each in self._statements if counter in each.assigns):
            match statement:
                case ast.AugAssign(ast.Name(name), op, step) | ast.Assign(
                    [ast.Name()], ast.BinOp(ast.Name(name), op, step)
                ):
                    if name != counter or not isinstance(op, ast.Add | ast.Sub) or not self._is_fixed(step):
                        return None
                    steps.append(
                        step if isinstance(op, ast.Add) else ast.copy_location(ast.UnaryOp(ast.USub(), step), step)
                    )
                case _:
                    return None
        return tuple(steps)

    def _is_fixed(self, node: ast.expr) -> bool:
        """Whether it stays as it is in the loop, and Python can tell its value."""
        is_odd = (ast.Call, ast.Div, ast.FloorDiv, ast.Mod, ast.LShift, ast.RShift, ast.Invert, ast.BoolOp)
        is_simple = _is_plain(node) and not any(isinstance(part, is_odd) for part in ast.walk(node))
        return is_simple and not any(getattr(part, "id", None) in self._written for part in ast.walk(node))


ways_out = lru_cache(maxsize=256)(WaysOut)


def _statements(block: list[ast.stmt], guards: tuple[Guard, ...], in_inner_loop: bool) -> Iterator[Statement]:
    for node in block:
        if isinstance(node, ast.If):
            yield Statement(node.test, assigned_names(node.test), guards, False, False)
            yield from _statements(node.body, (*guards, Guard(node.test, True)), in_inner_loop)
            yield from _statements(node.orelse, (*guards, Guard(node.test, False)), in_inner_loop)
        elif isinstance(node, ast.For | ast.While) and not node.orelse:
            head = node.iter if isinstance(node, ast.For) else node.test
            yield Statement(head, assigned_names(getattr(node, "target", head)), guards, False, False)
            yield from _statements(node.body, (*guards, Guard(head, True)), in_inner_loop=True)
        elif isinstance(node, ast.With) and str(called_name(node.items[0].context_expr)).startswith("section_"):
            yield from _statements(node.body, guards, in_inner_loop)
        elif isinstance(node, ast.Assert):
            yield Statement(node, frozenset(), (*guards, Guard(node.test, False)), True, False)
        elif isinstance(node, ast.Continue) or (isinstance(node, ast.Break) and in_inner_loop):
            yield Statement(node, frozenset(), guards, False, True)
        else:
            is_compound = hasattr(node, "body") or isinstance(node, ast.Match)
            ends = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom)
            leaves = any(isinstance(part, ends) or called_name(part) == "trap" for part in own_nodes(node))
            unknown = (Guard(ast.Yield(), True),) * is_compound  # a guard of which nothing can be proved
            yield Statement(node, assigned_names(node), (*guards, *unknown), leaves or is_compound, False)


def _variables(node: ast.AST) -> Iterator[str]:
    """Shapes and what is called by name are steady."""
    if isinstance(node, ast.Name):
        yield node.id
    elif not (isinstance(node, ast.Attribute) and node.attr == "shape" and isinstance(node.value, ast.Name)):
        for child in ast.iter_child_nodes(node):
            if not (called_name(node) in _STEADY_CALLS and child is getattr(node, "func", None)):
                yield from _variables(child)


def _is_plain(node: ast.AST) -> bool:
    """Arithmetic on names, constants, shapes and block numbers."""
    match node:
        case ast.Subscript(ast.Attribute(ast.Name(), "shape"), ast.Constant()):
            return True
        case ast.Call(args=arguments, keywords=[]) if called_name(node) in _STEADY_CALLS:
            return all(map(_is_plain, arguments))
        case ast.Call() | ast.Attribute() | ast.Subscript() | ast.Yield() | ast.YieldFrom():
            return False
    return all(map(_is_plain, ast.iter_child_nodes(node)))
