"""Walks both sides of a kernel before it runs, to find its stages and the pipes on which each touches which tiles.

A flag comes before a stage and depends on what the other side does, so neither can be left to the run. As in the
vendor's compiler, an access under a run-time condition counts as if it always happened.
"""

import ast
import builtins
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

from hwmodel.base.findings import Fault, KernelError, UnknownName, located
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source, local_names, section_of
from hwmodel.frontends.pypto.operations.simt import SimtFunction, launch
from hwmodel.frontends.pypto.operations.vector_function import VectorFunction
from hwmodel.frontends.pypto.pipeline.values import (
    UNKNOWN,
    Declaration,
    Opaque,
    Record,
    Tiles,
    TypeIn,
    declarations_in,
    either,
    is_known,
)
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.scalars import constexpr
from hwmodel.frontends.pypto.types.tiles import MemorySpace, TileType
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.memory import Space

STAGE_MARK = "pipeline_stage"
_PURE = {name: getattr(builtins, name) for name in ("len", "min", "max", "sum", "abs", "int", "range", "list", "tuple")}
_TOUCH_NO_DATA = ("set_validshape", "set_stride", "dump_data")


class Access(NamedTuple):
    tiles: Declaration
    pipe: Pipe
    writes: bool


@dataclass
class Stage:
    line: str
    side: str
    section: ast.With
    call: ast.Call
    arguments: list[Any]  # positional, then by keyword
    accesses: list[Access] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ast.unparse(self.call.func)


@dataclass
class Loop:
    node: ast.For
    outermost: ast.For
    stages: list[Stage] = field(default_factory=list)


def refusal(message: str, line: str) -> KernelError:
    return located(Fault(message), line)


class Survey:
    def __init__(self, source: Source, linker: Linker) -> None:
        self.loops: dict[ast.For, Loop] = {}
        self.declarations: list[Declaration] = []
        self._linker = linker
        self._callers: list[Source] = []
        self._names: dict[str, Any] = {}
        self._returned: list[Any] = []
        self._around: list[ast.stmt] = []  # the loops, sections and run-time branches that enclose this statement
        self._accesses: list[Access] = []
        self._inline(source, {})

    def _inline(self, source: Source, arguments: dict[str, Any]) -> Any:
        if source in self._callers:
            return UNKNOWN
        outer = self._names, self._returned
        own = dict.fromkeys(local_names(source.tree), UNKNOWN)
        self._names = {**_PURE, "constexpr": constexpr, **source.names(), **self._linker.supplied, **own, **arguments}
        self._returned = []
        self._callers.append(source)
        self._block(source.tree.body)
        self._callers.pop()
        result = either(*self._returned)
        self._names, self._returned = outer
        return result

    def _line(self, node: ast.stmt | ast.expr) -> str:
        return self._callers[-1].line_of(node)

    def _block(self, statements: list[ast.stmt]) -> bool:
        """Walk them, and say whether they are certain to return."""
        return any(map(self._statement, statements))

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Return(value=value):
                self._returned.append(value and self._value(value))
                return True
            case ast.If() if is_known(condition := self._value(node.test)):
                return self._block(node.body if condition else node.orelse)
            case ast.If():
                self._branches(node, node.body, node.orelse)
            case ast.For() | ast.While():
                for name in bound_names(node):
                    self._names[name] = either(self._names.get(name), UNKNOWN)
                self._branches(node, node.body, [])
            case ast.With():
                with self._inside(node):
                    self._block(node.body)
            case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=value) if value:
                self._assign(target, self._value(value))
            case ast.AugAssign():
                self._assign(node.target, self._value(ast.BinOp(_loaded(node.target), node.op, node.value)))
            case ast.Expr():
                self._value(node.value)
        return False

    @contextmanager
    def _inside(self, node: ast.stmt) -> Iterator[None]:
        self._around.append(node)
        yield
        self._around.pop()

    def _branches(self, node: ast.stmt, *blocks: list[ast.stmt]) -> None:
        before, outcomes = self._names, []
        for block in blocks:
            self._names = dict(before)
            with self._inside(node):
                self._block(block)
            outcomes.append(self._names)
        self._names = {name: either(*(names.get(name) for names in outcomes)) for name in before}

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._names[target.id] = value
            for declaration in declarations_in(value):
                declaration.name = declaration.name or target.id
        elif isinstance(target, ast.Tuple | ast.List):
            members = list(value.fields.values()) if isinstance(value, Record) else value
            fits = isinstance(members, list | tuple) and len(members) == len(target.elts)
            for index, part in enumerate(target.elts):
                self._assign(part, members[index] if fits else either(value, UNKNOWN))
        elif isinstance(target, ast.Subscript) and isinstance(tiles := self._value(target.value), Tiles):
            self._touch(tiles, Pipe.SCALAR, writes=True)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name():
                return self._names.get(node.id, UNKNOWN)
            case ast.Tuple() | ast.List():
                return [self._value(member) for member in node.elts]
            case ast.Call():
                return self._call(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.IfExp() if is_known(condition := self._value(node.test)):
                return self._value(node.body if condition else node.orelse)
            case ast.IfExp():
                return either(self._value(node.body), self._value(node.orelse))
        parts = [self._value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return parts[0] if isinstance(node, ast.BinOp) and isinstance(parts[0], Tiles) else self._fold(node)

    def _attribute(self, node: ast.Attribute) -> Any:
        owner = self._value(node.value)
        if isinstance(owner, Tiles) and node.attr in ("next", "current", "previous"):
            return owner
        if isinstance(owner, ModuleType):
            try:
                getattr(owner, node.attr)
            except AttributeError as error:  # what an unknown operation touches would be missed
                raise located(UnknownName(str(error)), self._line(node)) from None
        return owner.fields.get(node.attr, UNKNOWN) if isinstance(owner, Record) else self._fold(node)

    def _subscript(self, node: ast.Subscript) -> Any:
        owner, index = self._value(node.value), self._value(node.slice)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else []
        if isinstance(owner, Tiles) and parts and not any(isinstance(part, ast.Slice) for part in parts):
            self._touch(owner, Pipe.SCALAR, writes=False)
            return UNKNOWN
        if isinstance(owner, Tiles | SimtFunction):
            return owner
        members = list(owner.fields.values()) if isinstance(owner, Record) else owner
        if not isinstance(members, list | tuple) or isinstance(node.slice, ast.Slice):
            return self._fold(node)
        return members[index] if isinstance(index, int) and index < len(members) else either(*members)

    def _fold(self, node: ast.expr) -> Any:
        """Its value, if it needs only constants and pure built-in functions."""
        if any(isinstance(part, ast.Call) and getattr(part.func, "id", "") not in _PURE for part in ast.walk(node)):
            return UNKNOWN
        used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} & self._names.keys()
        names = {name: self._names[name] for name in used if not isinstance(self._names[name], Opaque)}
        try:
            code = compile(ast.fix_missing_locations(ast.Expression(node)), "<constant>", "eval")
            return eval(code, {**names, "__builtins__": {}})
        except Exception:  # it depends on the run, or is faulty, which the run will report with its line
            return UNKNOWN

    def _call(self, node: ast.Call) -> Any:
        callee = self._value(node.func)
        positional = [self._value(argument) for argument in node.args]
        options = {keyword.arg or "": self._value(keyword.value) for keyword in node.keywords}
        everything = [*positional, *options.values()]
        if isinstance(callee, Tiles):
            return callee
        if source := self._linker.source_of(callee):
            outer = self._accesses
            if hasattr(callee, STAGE_MARK) and (stage := self._stage(node, everything)):
                self._accesses = stage.accesses
            names = [parameter.arg for parameter in source.tree.args.args]
            defaults = dict(zip(reversed(names), reversed(callee.__defaults__ or ()), strict=False))
            result = self._inline(source, defaults | dict(zip(names, positional, strict=False)) | options)
            self._accesses = outer
            return result
        if callee is launch or isinstance(callee, VectorFunction | SimtFunction):
            self._touch(everything, Pipe.VECTOR, writes=True)
            return UNKNOWN
        name = getattr(callee, "__name__", "")
        if PL.members.get(name) is not callee:
            return self._fold(node)
        if name in PL.instructions and name not in _TOUCH_NO_DATA and declarations_in(everything):
            operands = dict(zip(inspect.signature(PL.members[name]).parameters, positional, strict=False)) | options
            pipe = _pipe_of(name, everything, self._line(node))
            self._touch(everything, pipe, writes=False)
            written = [value for key, value in operands.items() if key.startswith(("dst", "out")) or name == "setval"]
            self._touch(written, pipe, writes=True)
        return self._declare(name, self._line(node), positional, options)

    def _declare(self, name: str, line: str, positional: list[Any], options: dict[str, Any]) -> Any:
        everything = [*positional, *options.values()]
        match name:
            case "TileType" if is_known(everything):
                try:
                    return TileType(*positional, **options)
                except Fault as fault:
                    raise located(fault, line) from None
            case "TileType":
                memory = options.get("target_memory", [*positional[2:], MemorySpace.Vec][0])
                return TypeIn(memory.value if isinstance(memory, MemorySpace) else None)
            case "make_tile":
                spaces = [value.space for value in everything if isinstance(value, TileType | TypeIn)]
                return Tiles(Declaration(line, spaces[0] if spaces else None))
            case "make_tile_group":
                self.declarations.append(group := Declaration.of_group(line, options))
                if not group.crosses and any(options.get(ids) is not None for ids in ("fwd_ids", "bwd_ids")):
                    raise refusal("the type, depth, fwd_ids and bwd_ids of a cross-core group must be constants", line)
                return Tiles(group)
            case "make_tuple":
                return Record(options)
            case "constexpr" | "reinterpret" if everything:
                return everything[0]
        return UNKNOWN

    def _touch(self, value: Any, pipe: Pipe, writes: bool) -> None:
        self._accesses += [Access(declaration, pipe, writes) for declaration in declarations_in(value)]

    def _stage(self, call: ast.Call, arguments: list[Any]) -> Stage | None:
        """Outside the kernel's own loops a stage is called like any other function."""
        loops = [node for node in self._around if isinstance(node, ast.For)]
        if not loops or len(self._callers) > 1:
            return None
        line, section = self._line(call), self._around[-1]
        if any(isinstance(node, ast.If | ast.While) for node in self._around):
            raise refusal("a stage is called under a condition that is not a compile-time constant", line)
        if not isinstance(section, ast.With) or self._around[-2] is not loops[-1] or not (side := section_of(section)):
            raise refusal("inside its loop, a stage needs its own `with pl.section_cube():` or section_vector", line)
        stages = self.loops.setdefault(loops[-1], Loop(loops[-1], loops[0])).stages
        if stages and stages[-1].side == side:
            raise refusal(f"stages must alternate between cube and vector, but this is a second {side} stage", line)
        stages.append(Stage(line, side, section, call, arguments))
        return stages[-1]


def bound_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _loaded(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


def _pipe_of(op: str, operands: list[Any], line: str) -> Pipe:
    """A copy's pipe follows from the buffers of its destination and its source."""
    pipes = PL.instructions[op].pipes
    if pipes in tuple(Pipe):
        return Pipe(pipes)
    destination, source = ({each.space for each in declarations_in(value)} for value in [*operands, None][:2])
    if Pipe.MTE2 in pipes:  # a fill
        return Pipe.MTE2 if Space.L1 in destination else Pipe.VECTOR
    if Space.L0C in source or Space.FIXPIPE in destination:
        return Pipe.FIXP
    if not source or None in source | destination:
        if any(each.crosses for each in declarations_in(operands)):
            raise refusal(f"the buffers of this {op}, and so its pipe, must be known before the kernel runs", line)
    elif op == "move" and destination == {Space.UB}:
        return Pipe.VECTOR
    return Pipe.MTE1 if Space.L1 in source else Pipe.MTE3
