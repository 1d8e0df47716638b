"""Twins, as in twins.py, whose body is in a branch that is never taken: only the review of the text sees it."""

import re
import textwrap

import numpy as np
from harness import source_of
from twins import define

# One line, after which a launch with a not-portable finding ends the program.
PORTABLE_ONLY = (
    "import sys, hwmodel; hwmodel.host.listeners.listeners.append(lambda launch:"
    " [sys.exit(str(each)) for each in launch.findings if each.kind == 'not-portable'])"
)
_HEAD = """\
import math, types
import numpy as np
from hwmodel import asc, pl, vf
N, NAME, NOTHING, SIZES, TYPES = 64, "wide", None, [8, 16, 32], {"wide": pl.DT_FP32}
"""
_KERNEL = """\
@pl.jit
def kernel(x: pl.Tensor[[64, pl.DYNAMIC], pl.DT_FP32], p: pl.Ptr[pl.DT_FP32], n: pl.DT_INT32):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32)
        group = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1])
        a, o, plain = group.next(), group.next(), pl.make_tile(kind, addr=1024)
        if n < 0:
            pass
"""
_IN_REGISTERS = """\
@pl.vector_function
def body(t, n):
    m = vf.create_mask(dtype=pl.DT_FP32)
    r = vf.load_align(t, 0)
{}---
body(a, n)
"""


def in_registers(text):
    """`text` as part of a vector function, which has a tile t, a scalar n, a mask m and a register r."""
    functions, _, body = textwrap.dedent(text).rpartition("---\n")
    return functions + _IN_REGISTERS.format(textwrap.indent(body, "    ") + "\n")


def program(text, fixed=False):
    functions, _, body = textwrap.dedent(text).rpartition("---\n")
    whole = _HEAD + functions + _KERNEL + textwrap.indent(body, " " * 12) + "\n"
    return re.sub(rf"(?m)^.*#{'-' if fixed else '[+]'}!?\n", "", whole)


def launch(kernel):
    x = np.zeros((64, 64), np.float32)
    return kernel(x, x, 1)


def findings(text, fixed=False):
    return launch(define(program(text, fixed))["kernel"]).findings


def check(text, phrase):
    """The line marked `!` gets one warning, which holds `phrase`, and the twin gets none."""
    found = findings(text)
    assert [(each.kind, each.severity, each.count) for each in found] == [("not-portable", "warning", 1)], found
    assert source_of(found[0].lines[0]).endswith("!")
    assert phrase in found[0].message
    assert findings(text, fixed=True) == []


def twins(faulty, fixed):
    return f"{faulty}  #-!\n{fixed}  #+\n"
