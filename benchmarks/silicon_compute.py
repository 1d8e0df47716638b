"""Writes the `compute` field of a silicon case out as the vector functions or tile operations of a user."""

import linecache
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from hwmodel import pl, vf
from hwmodel.dtypes import DType

_REGISTER_BYTES = 256
_STATEMENT = re.compile(r"(?:(\w+) = )?(\w+)\(([^()]*)\)( merging)?(?: without a mask.*)?")
_BARRIERS = {"store, load": "VST_VLD", "load, store": "VLD_VST", "all, all": "VV_ALL"}
_sources = count()


class NoKernel(Exception):
    """The case asks for something that these kernels cannot do."""


def compile_compute(compute: Any, buffers: Sequence[str], tile: Sequence[int], dtype: DType) -> Callable[..., None]:
    """A function of the buffers and the number of elements in them."""
    source, path = compute_source(compute, buffers, tile, dtype), f"<compute {next(_sources)}>"
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    names = {"pl": pl, "vf": vf, "DTYPE": dtype}
    exec(compile(source, path, "exec"), names)
    return names["compute"]  # type: ignore[return-value]


def compute_source(compute: Any, buffers: Sequence[str], tile: Sequence[int], dtype: DType) -> str:
    parameters = ", ".join(f"{name}_ub" for name in buffers)
    if isinstance(compute, str) and (single := re.match(r"one memory-API (\w+) over the tile", compute)):
        compute = {"memory_api": [f"{buffers[-1]} = {single[1]}({', '.join(buffers[:-1])})"]}
    if isinstance(compute, dict) and "memory_api" in compute:
        body = [_tile_operation(statement, buffers) for statement in compute["memory_api"]]
        return _function(f"compute({parameters}, count)", body)
    functions = [key for key in compute if re.fullmatch(r"vf(_\d+)?", key)] if isinstance(compute, dict) else []
    if not functions:
        raise NoKernel("its computation is neither vector functions nor operations on whole tiles")
    rows = {None: 0, "row": 1, "row pair": 2}[compute.get("per")]
    size = tile[1] if rows else tile[0] * tile[1]
    parts = []
    for name in functions:
        body = ["every = vf.create_mask(dtype=DTYPE)", *_Writer(dtype, size, rows).block(compute[name])]
        parts.append("@pl.vector_function\n" + _function(f"step_{name}({parameters}, row, count)", body))
    calls = [f"step_{name}({parameters}, {f'row, {size}' if rows else '0, count'})" for name in functions]
    if rows:
        calls = [f"for row in pl.range(0, count // {size}, {rows}):", *_indented(calls)]
    return "\n".join([*parts, _function(f"compute({parameters}, count)", calls)])


def _function(head: str, body: Sequence[str]) -> str:
    return "\n".join([f"def {head}:", *_indented(body), ""])


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _parse(statement: str) -> tuple[str, str, list[str], bool]:
    match = _STATEMENT.fullmatch(statement)
    if not match:
        raise NoKernel(f"cannot read the statement '{statement}'")
    return match[1], match[2], match[3].split(", ") if match[3] else [], bool(match[4])


def _tile_operation(statement: str, buffers: Sequence[str]) -> str:
    result, name, operands, _ = _parse(statement)
    arguments = [f"{each}_ub" if each in buffers else repr(float(each)) for each in [result, *operands]]
    return f"pl.{name}({', '.join(arguments)})"


class _Writer:
    """Writes one vector function over `size` elements: a whole tile, or each of `rows` adjacent rows at once."""

    def __init__(self, dtype: DType, size: int, rows: int) -> None:
        self._dtype, self._size, self._rows = dtype, size, rows
        self._mask = "every"
        self._step = _REGISTER_BYTES // dtype.size
        self._pass = ""  # the number of the innermost loop's pass, as an expression
        self._per_pass: Counter[tuple[str, str]] = Counter()  # the accesses of each kind to each buffer
        self._seen: Counter[tuple[str, str]] = Counter()

    def block(self, items: Sequence[Any]) -> Iterator[str]:
        for item in items:
            yield from self._loop(item) if isinstance(item, dict) else self._statement(item)

    def _loop(self, loop: Mapping[str, Any]) -> Iterator[str]:
        passes, unroll, body = int(loop["loop"]), int(loop.get("unroll", 1)), loop["body"]
        statements = [_parse(item) for item in body if isinstance(item, str)]
        accesses = Counter((name, operands[0]) for _, name, operands, _ in statements if re.match("load|store", name))
        if "interleave" in loop or (self._pass and accesses):
            raise NoKernel("it interleaves a loop's passes, or reaches memory from a nested loop")
        if self._pass:
            yield from [f"for _ in pl.range({passes}):", *_indented(list(self.block(body)))]
            return
        self._step, self._per_pass = int(loop.get("step_bytes", _REGISTER_BYTES)) // self._dtype.size, accesses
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

    def _one_pass(self, body: Sequence[Any], number: str) -> list[str]:
        self._pass, self._seen = number, Counter()
        return list(self.block(body))

    def _statement(self, statement: str) -> Iterator[str]:
        if fixed := re.fullmatch(r"(\w+) = fixed mask of the first (\d+) lanes", statement):
            self._mask = fixed[1]
            yield f"{fixed[1]} = vf.create_mask(pattern=pl.MaskPattern.VL{fixed[2]}, dtype=DTYPE)"
            return
        result, name, operands, merging = _parse(statement)
        if name == "update_mask":
            self._mask = result
            yield f"{result} = vf.update_mask(count - {self._pass or 0} * {self._step}, dtype=DTYPE)"
        elif name == "membar":
            yield f"vf.mem_bar(mode=pl.MemBarMode.{_BARRIERS[', '.join(operands)]})"
        else:
            for row in range(max(self._rows, 1)):
                yield f"{result}_{row} = " * bool(result) + self._call(name, operands, merging, row)
            self._seen[name, operands[0]] += 1

    def _call(self, name: str, operands: list[str], merging: bool, row: int) -> str:
        mask, values = self._mask, [self._value(operand, row) for operand in operands]
        if name == "dup":
            is_register = values[0].startswith(f"{operands[0]}_")
            return f"vf.full({values[0]}, {mask if is_register else 'dtype=DTYPE'})"
        if not re.match("load|store", name):
            return f"vf.{name}({', '.join(values)}, {mask}{', mode=pl.MergeMode.MERGING' * merging})"
        buffer, offset = self._address(name, operands[0], row)
        if name in ("load", "load_broadcast"):
            return f"vf.load_align({buffer}, {offset}{', dist=pl.LoadDist.BRC' * (name != 'load')})"
        stride = operands[-1].removeprefix("stride ")
        rest = {
            "store": f"store_align({buffer} + {offset}, {values[-1]}, {mask})",
            "store_unaligned": f"store({buffer} + {offset}, {values[-1]}, 1)",
            "store_blocks": f"store_align({buffer} + {offset}, {values[1]}, {mask}, block_stride={stride}, "
            "data_copy_mode=pl.DataCopyMode.DATA_BLOCK_COPY)",
        }
        return f"vf.{rest[name]}"

    def _value(self, operand: str, row: int) -> str:
        if operand == "lowest":
            return repr(float(self._dtype.lowest))
        return repr(float(operand)) if re.fullmatch(r"-?[\d.]+", operand) else f"{operand}_{row}"

    def _address(self, name: str, operand: str, row: int) -> tuple[str, str]:
        if given := re.fullmatch(r"(\w+) \+ (\d+) \* i", operand):
            return f"{given[1]}_ub", f"{self._pass} * {int(given[2]) // self._dtype.size}"
        if not self._pass:  # a row's own block of a scratch buffer
            return f"{operand}_ub", f"(row + {row}) * {32 // self._dtype.size}"
        register = f"{self._pass} * {self._per_pass[name, operand]} + {self._seen[name, operand]}"
        return f"{operand}_ub", f"((row + {row}) * {self._size} + ({register}) * {self._step})"
