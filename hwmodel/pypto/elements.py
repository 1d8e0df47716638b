"""A kernel's reads and writes of single elements, which wait for simulated time to catch up."""

from collections import Counter

import numpy as np

from hwmodel.check.scalars import Undefined, plain, undefined
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.scalar import read_element, write_element
from hwmodel.pypto.context import current, issue, kernel_line
from hwmodel.pypto.scalars import check_scalar_dtype, element_codes


class ElementReads(Counter[bool]):
    """How many a core has made, by whether they were of GM."""


def read_values(op: str, region: Region, operand: object = None) -> np.ndarray:
    current().parts.of(ElementReads)[region.buffer.space is Space.GM] += 1
    issue(read_element(op, region), [operand])
    current().core.check_computed(region)
    return region.dtype.decode(region.read())


def read_scalar(op: str, element: Region, operand: object = None) -> int | float:
    check_scalar_dtype(element.dtype)
    value, checker = read_values(op, element, operand).item(), current().launch.checker
    origin = checker.undefined.origin([element], kernel_line()) if checker else None
    if checker is None or origin is None or checker.shared.skipped:
        return value
    report = checker.undefined.report
    return undefined(value, lambda use: report(f"an undefined scalar {use}", kernel_line(), origin, is_scalar=True))


def write_scalar(op: str, element: Region, value: object, operand: object = None) -> None:
    check_scalar_dtype(element.dtype)
    instruction = write_element(op, element, element_codes(plain(value), element.dtype))
    if isinstance(value, Undefined) and element.buffer.space is Space.GM:
        value.report(f"is written to tensor {element.buffer.name}")
    elif isinstance(value, Undefined):
        instruction.scratch = (element,)
    issue(instruction, [operand])
