"""The `compute` field of a silicon case, written out as the vector functions or tile operations of a user."""

import linecache
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from types import ModuleType
from typing import Annotated, Literal

from pydantic import Discriminator, Field, PlainValidator, Tag

from accuracy.silicon.fields import Count, Fields, Size, by_kind
from accuracy.silicon.statements import ADDRESS, NUMBER, Statement, parse
from hwmodel import pl, vf
from hwmodel.base.dtypes import DType

_REGISTER_BYTES = 256
_BARRIERS = {("store", "load"): "VST_VLD", ("load", "store"): "VLD_VST", ("all", "all"): "VV_ALL"}
_sources = count()

Parsed = Annotated[Statement, PlainValidator(parse)]
Step = Annotated[
    Annotated[Parsed, Tag("a statement")] | Annotated["Loop", Tag("a loop")],
    Discriminator(lambda step: "a loop" if isinstance(step, dict) else "a statement"),
]


class Loop(Fields):
    loop: Count  # passes
    unroll: Count = 1
    step_bytes: Count = _REGISTER_BYTES  # from one load or store of a buffer to the next
    body: list[Step] = Field(min_length=1)


class TileOperations(Fields):
    kind: Literal["tile_operations"]
    body: list[Parsed] = Field(min_length=1)

    def source(self, buffers: Sequence[str], tile: Size, dtype: DType) -> str:
        def argument(operand: str) -> str:
            return repr(float(operand)) if NUMBER.fullmatch(operand) else _buffer(operand, buffers)

        calls = [
            f"pl.{_operation(pl, name)}({', '.join(map(argument, [result, *operands]))})"
            for result, name, operands, _ in self.body
        ]
        return _function(f"compute({_parameters(buffers)}, count)", calls)


class VectorFunctions(Fields):
    """They are called in order, on the whole tile or on `rows` adjacent rows of it at a time.

    Each step is issued for one of those rows after another, and one mask serves them all.
    """

    kind: Literal["vector_functions"]
    rows: Count | None = None
    functions: list[list[Step]] = Field(min_length=1)

    def source(self, buffers: Sequence[str], tile: Size, dtype: DType) -> str:
        parameters, size = _parameters(buffers), tile[1] if self.rows else tile[0] * tile[1]
        parts, calls = [], []
        for number, steps in enumerate(self.functions, 1):
            body = ["every = vf.create_mask(dtype=DTYPE)", *_Writer(buffers, dtype, size, self.rows or 1).block(steps)]
            parts.append("@pl.vector_function\n" + _function(f"step_{number}({parameters}, row, count)", body))
            calls.append(f"step_{number}({parameters}, {f'row, {size}' if self.rows else '0, count'})")
        if self.rows:
            calls = [f"for row in pl.range(0, count // {size}, {self.rows}):", *_indented(calls)]
        return "\n".join([*parts, _function(f"compute({parameters}, count)", calls)])


Compute = by_kind(TileOperations | VectorFunctions)


def compiled(source: str, dtype: DType) -> Callable[..., None]:
    """A function of the buffers and the number of elements in them."""
    path = f"<compute {next(_sources)}>"
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    names = {"pl": pl, "vf": vf, "DTYPE": dtype}
    exec(compile(source, path, "exec"), names)
    return names["compute"]  # type: ignore[return-value]


def _function(head: str, body: Sequence[str]) -> str:
    return "\n".join([f"def {head}:", *_indented(body), ""])


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _parameters(buffers: Sequence[str]) -> str:
    return ", ".join(f"{name}_ub" for name in buffers)


def _buffer(name: str, buffers: Sequence[str]) -> str:
    if name not in buffers:
        raise ValueError(f"compute: {name!r} is not among the buffers {', '.join(buffers)}")
    return f"{name}_ub"


def _operation(module: ModuleType, name: str) -> str:
    if name not in dir(module):
        raise ValueError(f"compute: {module.__name__} has no operation {name!r}")
    return name


class _Writer:
    """Writes one vector function over `size` elements: a whole tile, or each of `rows` adjacent rows at once."""

    def __init__(self, buffers: Sequence[str], dtype: DType, size: int, rows: int) -> None:
        self._buffers, self._dtype, self._size, self._rows = buffers, dtype, size, rows
        self._mask = "every"
        self._registers: set[str | None] = set()
        self._step = _REGISTER_BYTES // dtype.size
        self._pass = ""  # the number of the innermost loop's pass, as an expression
        self._per_pass: Counter[tuple[str, str]] = Counter()  # the accesses of each kind to each buffer
        self._seen: Counter[tuple[str, str]] = Counter()

    def block(self, steps: Sequence[Statement | Loop]) -> Iterator[str]:
        for step in steps:
            yield from self._loop(step) if isinstance(step, Loop) else self._statement(step)

    def _loop(self, loop: Loop) -> Iterator[str]:
        passes, unroll, body = loop.loop, loop.unroll, loop.body
        accesses = Counter((s.name, s.operands[0]) for s in body if isinstance(s, Statement) and s.reaches_memory)
        if self._pass:
            if accesses or unroll > 1:
                raise ValueError("compute: a nested loop can neither reach memory nor be unrolled")
            yield from [f"for _ in pl.range({passes}):", *_indented(list(self.block(body)))]
            return
        self._step, self._per_pass = loop.step_bytes // self._dtype.size, accesses
        stride = self._step * max(accesses.values(), default=1)
        if unroll == 1:
            # A loop over the whole tile is shorter on the last one.
            bound = f"(count + {stride - 1}) // {stride}" if passes * stride == self._size else passes
            yield from [f"for i in pl.range({bound}):", *_indented(self._one_pass(body, "i"))]
        else:
            yield f"for i in pl.range({passes // unroll}):"
            for copy in range(unroll):
                yield from _indented(self._one_pass(body, f"(i * {unroll} + {copy})"))
            for number in range(passes - passes % unroll, passes):
                yield from self._one_pass(body, str(number))
        self._pass = ""

    def _one_pass(self, body: Sequence[Statement | Loop], number: str) -> list[str]:
        self._pass, self._seen = number, Counter()
        return list(self.block(body))

    def _statement(self, statement: Statement) -> Iterator[str]:
        result, name, operands, _ = statement
        if name == "first_lanes":
            if not hasattr(pl.MaskPattern, f"VL{operands[0]}"):
                raise ValueError(f"compute: no mask pattern has the first {operands[0]} lanes")
            self._mask = result
            yield f"{result} = vf.create_mask(pattern=pl.MaskPattern.VL{operands[0]}, dtype=DTYPE)"
        elif name == "update_mask":
            self._mask = result
            yield f"{result} = vf.update_mask(count - {self._pass or 0} * {self._step}, dtype=DTYPE)"
        elif name == "membar":
            if tuple(operands) not in _BARRIERS:
                raise ValueError(f"compute: membar takes {' or '.join(map(', '.join, _BARRIERS))}")
            yield f"vf.mem_bar(mode=pl.MemBarMode.{_BARRIERS[tuple(operands)]})"
        else:
            write = self._access if statement.reaches_memory else self._arithmetic
            for row in range(self._rows):
                yield f"{result}_{row} = " * bool(result) + write(statement, row)
            self._seen[name, operands[0]] += 1
            self._registers.add(result)

    def _arithmetic(self, statement: Statement, row: int) -> str:
        _, name, operands, merging = statement
        values = ", ".join(self._value(operand, row) for operand in operands)
        if name == "dup":
            return f"vf.full({values}, {self._mask if operands[0] in self._registers else 'dtype=DTYPE'})"
        return f"vf.{_operation(vf, name)}({values}, {self._mask}{', mode=pl.MergeMode.MERGING' * merging})"

    def _access(self, statement: Statement, row: int) -> str:
        _, name, operands, _ = statement
        buffer, offset = self._address(name, operands[0], row)
        if name in ("load", "load_broadcast"):
            return f"vf.load_align({buffer}, {offset}{', dist=pl.LoadDist.BRC' * (name != 'load')})"
        arguments = f"{buffer} + {offset}, {self._value(operands[1], row)}"
        if name == "store_unaligned":
            return f"vf.store({arguments}, 1)"
        if name == "store":
            return f"vf.store_align({arguments}, {self._mask})"
        if not operands[2].isdigit():
            raise ValueError(f"compute: the stride of store_blocks should be a whole number, not {operands[2]!r}")
        blocks = f"block_stride={int(operands[2])}, data_copy_mode=pl.DataCopyMode.DATA_BLOCK_COPY"
        return f"vf.store_align({arguments}, {self._mask}, {blocks})"

    def _value(self, operand: str, row: int) -> str:
        if operand == "lowest":
            return repr(float(self._dtype.lowest))
        if NUMBER.fullmatch(operand):
            return repr(float(operand))
        if operand not in self._registers:
            raise ValueError(f"compute: the register {operand!r} is read before it is written")
        return f"{operand}_{row}"

    def _address(self, name: str, operand: str, row: int) -> tuple[str, str]:
        if given := ADDRESS.fullmatch(operand):
            return _buffer(given[1], self._buffers), f"{self._pass or 0} * {int(given[2]) // self._dtype.size}"
        buffer = _buffer(operand, self._buffers)
        if not self._pass:  # a row's own block of a scratch buffer
            return buffer, f"(row + {row}) * {32 // self._dtype.size}"
        register = f"{self._pass} * {self._per_pass[name, operand]} + {self._seen[name, operand]}"
        return buffer, f"((row + {row}) * {self._size} + ({register}) * {self._step})"
