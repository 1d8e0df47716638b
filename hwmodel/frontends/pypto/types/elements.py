"""A kernel's reads and writes of single elements, which wait for simulated time to catch up."""

from collections import Counter

import numpy as np

from hwmodel.frontends.pypto.running.context import current, issue, kernel_line
from hwmodel.frontends.pypto.running.undefined import Undefined, plain, undefined
from hwmodel.frontends.pypto.types.scalars import check_scalar_dtype, element_codes
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.scalar import read_element, write_element


class ElementReads(Counter[bool]):
    """How many a core has made, by whether they were of GM."""


def read_values(op: str, region: Region, operand: object = None) -> np.ndarray:
    return _read(op, region, operand)[0]


def read_scalar(op: str, element: Region, operand: object = None) -> int | float:
    check_scalar_dtype(element.dtype)
    values, doubt = _read(op, element, operand)
    if doubt is None:
        return values.item()
    stream = current().stream
    return undefined(values.item(), lambda use: stream.use_undefined(doubt, use, kernel_line()))


def _read(op: str, region: Region, operand: object) -> tuple[np.ndarray, object]:
    current().parts.of(ElementReads)[region.buffer.space is Space.GM] += 1
    issue(read_element(op, region), [operand])
    codes, doubt = current().stream.read(region, kernel_line())
    return region.dtype.decode(codes), doubt


def write_scalar(op: str, element: Region, value: object, operand: object = None) -> None:
    check_scalar_dtype(element.dtype)
    instruction = write_element(op, element, element_codes(plain(value), element.dtype))
    if isinstance(value, Undefined) and element.buffer.space is Space.GM:
        value.report(f"is written to tensor {element.buffer.name}")
    elif isinstance(value, Undefined):
        instruction.scratch = (element,)
    issue(instruction, [operand])
