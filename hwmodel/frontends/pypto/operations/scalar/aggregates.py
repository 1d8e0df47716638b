"""Structs and tuples, and the buffer through which cores hand structs to each other."""

from typing import Any

import numpy as np

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault, SyntaxFault
from hwmodel.frontends.pypto.running.context import current, integer, issue, kernel_line, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.elements import read_values
from hwmodel.frontends.pypto.types.structs import (
    NamedValues,
    Struct,
    StructArray,
    fill_from_bytes,
    named_values,
    to_bytes,
)
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.patterns import strided
from hwmodel.isa.scalar import write_element

_WORD = 4
_SUB_CORES = 3


@PL.export
def struct(name: str, /, **fields: Any) -> Struct:
    if not (isinstance(name, str) and name.isidentifier()):
        raise SyntaxFault(f"a struct's name must be a string that is an identifier, but is {name!r}")
    if not fields:
        raise SyntaxFault(f"the struct {name} needs at least one field")
    return Struct(name, fields)


@PL.export
def struct_array(size: int, name: str, /, **fields: Any) -> StructArray:
    if not isinstance(size, int) or size < 1:
        raise SyntaxFault(f"the size of a struct array must be a positive integer, but is {size!r}")
    return StructArray([struct(name, **fields) for _ in range(size)])


@PL.export
def make_tuple(*unnamed: Any, **fields: Any) -> NamedValues:
    if unnamed or not fields:
        raise SyntaxFault("make_tuple takes one or more values, each with a name: make_tuple(a=1, b=2)")
    return named_values(fields)


@PL.instruction("SCALAR", "scalar.access")
def ssbuf_store(struct_var: Struct, offset: int) -> None:
    """Copy a struct into SSBuf from byte `offset` on, word by word."""
    data, words = _locate("ssbuf_store", struct_var, offset)
    issue(write_element("ssbuf_store", words, data[None, : words.shape[1]]))


@PL.instruction("SCALAR", "scalar.access")
def ssbuf_load(struct_var: Struct, offset: int) -> None:
    """Fill a struct from byte `offset` of SSBuf on, word by word."""
    data, words = _locate("ssbuf_load", struct_var, offset)
    data[: words.shape[1]] = read_values("ssbuf_load", words)[0]
    fill_from_bytes(struct_var, data)


def _locate(op: str, value: object, offset: int) -> tuple[np.ndarray, Region]:
    """The struct's bytes, and the place of its whole words. All words but one are paid for here."""
    if type(value) is not Struct:
        raise Fault(f"{op} copies what pl.struct made, but is given {value!r}")
    context, data = current(), to_bytes(value)
    core, start, size = context.stream, integer(f"the offset of {op}", offset), len(data) // _WORD * _WORD
    ssbuf = core.figures(Space.SSBUF)
    is_shared = core.grid.kind == "mixed"
    limit = ssbuf.size if is_shared else ssbuf.size // _SUB_CORES
    if not 0 <= start <= limit - size:
        owner = "SSBuf holds" if is_shared else "a core of a kernel with one side has"
        raise Fault(f"{op} reaches bytes {start} to {start + size}, but {owner} {limit} B", "out-of-bounds")
    check_aligned(f"the offset of {op}", start, _WORD)
    if start % ssbuf.alignment:
        warn(
            "misaligned", f"the offset of {op} is {start}, but SSBuf is documented for multiples of {ssbuf.alignment} B"
        )
    if size < len(data):
        warn("invalid-argument", f"{op} copies whole words, so it leaves out the last {len(data) - size} B of {value}")
    core.accesses(max(size // _WORD - 1, 0), kernel_line())
    return data, Region(core.buffer(Space.SSBUF), start, UINT8, strided((1, size), (size, 1), UINT8.bits))
