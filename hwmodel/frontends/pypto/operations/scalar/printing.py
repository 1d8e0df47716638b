"""The part of C's printf that a kernel may use."""

import re
from collections.abc import Sequence

import numpy as np

from hwmodel.base.findings import Fault, TypeFault
from hwmodel.frontends.pypto.types.scalars import single
from hwmodel.frontends.pypto.types.tensors import GmPointer

_CONVERSION = re.compile(r"%(?P<flags>[-+ #0]*)(?P<size>\d*(?:\.\d+)?)(?P<letter>.?)", re.DOTALL)
_INTEGER = (int, np.integer, np.bool_), "an integer"
_TAKES = dict.fromkeys("diux", _INTEGER) | {"f": ((float, np.floating), "a float"), "p": ((GmPointer,), "a pointer")}


def formatted(format_str: object, values: Sequence[object]) -> str:
    if not isinstance(format_str, str):
        raise TypeFault(f"a format must be a string, but is {format_str!r}")
    conversions = list(_CONVERSION.finditer(format_str))
    for conversion in conversions:
        if conversion["letter"] not in _TAKES:
            raise Fault(f"{conversion[0]!r} is no conversion of a kernel's printf, which has %d, %i, %u, %x, %f and %p")
    if len(conversions) != len(values):
        raise Fault(f"the format {format_str!r} takes {len(conversions)} values, but is given {len(values)}")
    remaining = iter(values)
    return _CONVERSION.sub(lambda conversion: _converted(conversion, next(remaining)), format_str)


def _converted(conversion: re.Match[str], value: object) -> str:
    flags, size, letter = conversion.groups()
    kinds, wanted = _TAKES[letter]
    if not isinstance(value, kinds) or (letter == "x" and isinstance(value, bool)):
        raise TypeFault(f"{conversion[0]} prints {wanted}, but is given {value!r}")
    if isinstance(value, float | np.floating):
        return conversion[0] % single(float(value))
    number = value.buffer.base + value.address if isinstance(value, GmPointer) else int(value)
    # Where C and Python differ: unsigned numbers have no sign, zero has no 0x, and a precision pads instead of 0.
    dropped = ("" if letter in "di" else "+ ") + ("" if number else "#") + ("0" if "." in size else "")
    flags = "".join(flag for flag in flags if flag not in dropped)
    if letter == "p":
        return f"%#{flags}{size}x" % number
    return f"%{flags}{size}{letter}" % (number if letter in "di" else number % (1 << 64))
