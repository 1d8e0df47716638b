"""Turns a program in the notation of cases/vector.yaml into the microcode that it executes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hwmodel.isa.microcode import BLOCK_BYTES, END_LOOP, LOOP, PASS, REGISTER_BYTES, LaneAddresses, Microcode, MicroOp

MAX_INSTRUCTIONS = 5_000_000

_BLOCK = re.compile(r"(?:repeat\s+(?P<copies>\d+)|loop\s+(?P<passes>\d+)(?:\s+unroll\s+(?P<unroll>[1-9]\d*))?)\s*\{")
_STATEMENT = re.compile(
    r"(?:mem_bar\s+(?P<kind>\w+)"
    r"|(?:(?P<results>\w[\w\s,]*)=\s*)?(?P<name>\w+)(?:\.(?P<dtype>[\w>]+))?(?:\.(?P<mode>\w+))?\((?P<operands>[^()]*)\))"
    r"(?:\s+x(?P<copies>\d+))?"
)
_INDEX_STRIDE = re.compile(r"stride(\d+)")
# These carry bytes from one access of a buffer to the next, which orders them like a post-increment.
_UNALIGNED = ("vldas", "vldus", "vstus", "vstas", "pstu")


class Program(NamedTuple):
    code: Microcode
    indexed: dict[int, LaneAddresses]


def parse(text: str) -> Program:
    """Raises ValueError, naming the statement, if `text` is not in the notation."""
    lines = map(str.strip, re.sub("#.*", "", text).replace("{", "{\n").replace("}", "\n}\n").splitlines())
    ops = [op for statement in _block(filter(None, lines), closed=False, looping=False) for op in statement]
    strides = {op: _INDEX_STRIDE.fullmatch(op.mode) for op in set(ops)}
    lanes = {op: _lanes(op, int(stride[1])) for op, stride in strides.items() if stride}
    return Program(Microcode(tuple(ops)), {position: lanes[op] for position, op in enumerate(ops) if op in lanes})


def _block(lines: Iterator[str], closed: bool, looping: bool) -> list[list[MicroOp]]:
    """The statements up to the closing brace. An inner loop is one statement."""
    statements: list[list[MicroOp]] = []
    for line in lines:
        if line == "}" and closed:
            return statements
        if head := _BLOCK.fullmatch(line):
            body = _block(lines, closed=True, looping=looping or bool(head["passes"]))
            if head["passes"]:
                statements.append(_loop(body, int(head["passes"]), int(head["unroll"] or 1)))
            else:
                _check_length(int(head["copies"]), sum(map(len, body)))
                statements += body * int(head["copies"])
        elif statement := _STATEMENT.fullmatch(line):
            copies = int(statement["copies"] or 1)
            _check_length(copies, 1)
            statements += [[_op(statement, looping)]] * copies
        else:
            raise ValueError(f"cannot read the statement '{line}'")
    if closed:
        raise ValueError("a block lacks its closing brace")
    return statements


def _check_length(copies: int, length: int) -> None:
    if copies * max(length, 1) > MAX_INSTRUCTIONS:
        raise ValueError(f"the program executes more than {MAX_INSTRUCTIONS:,} instructions")


def _op(statement: re.Match[str], looping: bool) -> MicroOp:
    if statement["kind"]:
        return MicroOp("mem_bar", mode=statement["kind"].lower())
    name = statement["name"]
    operands = statement["operands"].replace(",", " ").split()
    buffer = next((operand for operand in operands if operand[0].isupper()), "")
    # The cases record no addresses. In a loop, the loads of one buffer are taken to share a moving pointer.
    moves = buffer.endswith("++") or name in _UNALIGNED or (looping and name == "vlds")
    return MicroOp(
        name,
        statement["dtype"] or "",
        results=tuple((statement["results"] or "").replace(",", " ").split()),
        sources=tuple(operand for operand in operands if operand[0].islower()),
        mode=statement["mode"] or "",
        pointer=buffer.removesuffix("++") if moves else "",
    )


def _loop(body: list[list[MicroOp]], iterations: int, unroll: int) -> list[MicroOp]:
    single = [op for statement in body for op in statement]
    passes, rest = divmod(iterations, unroll)
    _check_length(iterations, len(single))
    if not passes:
        return single * rest
    private = _written_first(single)

    def renamed(names: tuple[str, ...], copy: int) -> tuple[str, ...]:
        # The last copy keeps the names, since code after the loop reads its values.
        return tuple(f"{name}'{copy}" if name in private and copy < unroll - 1 else name for name in names)

    unrolled = [
        op._replace(results=renamed(op.results, copy), sources=renamed(op.sources, copy))
        for statement in body
        for copy in range(unroll)
        for op in statement
    ]
    return [LOOP, *[PASS, *unrolled] * passes, END_LOOP, *single * rest]


def _written_first(ops: list[MicroOp]) -> set[str]:
    read: set[str] = set()
    written: set[str] = set()
    for op in ops:
        read.update(op.sources)
        written.update(set(op.results) - read)
    return written


def _lanes(op: MicroOp, stride: int) -> LaneAddresses:
    bits = re.search(r"8|16|32|64", op.dtype)
    if not bits:
        raise ValueError(f"{op.name} needs an element type for its index stride")
    width = BLOCK_BYTES if op.name == "vgatherb" else int(bits[0]) // 8
    count = REGISTER_BYTES // max(width, 2)  # indices have at least 16 bits
    return LaneAddresses(np.arange(count) * stride * width, np.ones(count, bool), width, op.name == "vscatter")
