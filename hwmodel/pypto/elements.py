"""A kernel's reads and writes of single elements, which wait for simulated time to catch up."""

import numpy as np

from hwmodel.isa.memory import Region
from hwmodel.isa.scalar import read_element, write_element
from hwmodel.pypto.context import current, issue
from hwmodel.pypto.scalars import check_scalar_dtype, element_codes


def read_values(op: str, region: Region, operand: object = None) -> np.ndarray:
    issue(read_element(op, region), [operand])
    current().core.check_computed(region.extent())
    return region.dtype.decode(region.read())


def read_scalar(op: str, element: Region, operand: object = None) -> int | float:
    check_scalar_dtype(element.dtype)
    return read_values(op, element, operand).item()


def write_scalar(op: str, element: Region, value: object, operand: object = None) -> None:
    check_scalar_dtype(element.dtype)
    issue(write_element(op, element, element_codes(value, element.dtype)), [operand])
