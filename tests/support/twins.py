"""Kernels as text, so that one text gives a faulty kernel and its corrected twin.

A line that ends in `#-` is only in the faulty kernel, and one that ends in `#+` only in the twin. A `!` after the `#`
or the `#-` marks the lines that the finding must name. Functions come first, and `---` separates them from the body.
"""

import itertools
import linecache
import re
import textwrap
from contextlib import suppress

import numpy as np
from harness import source_of

import hwmodel

_HEAD = """\
from hwmodel import asc, pl, vf
S, MTE1, MTE2, MTE3, M, V, FIX = (pl.PipeType[name] for name in "S MTE1 MTE2 MTE3 M V FIX".split())
Mode, Memory, system = pl.CrossCoreSyncMode, pl.MemorySpace, pl.system
Floats, Halves, Ints = (pl.Tensor[[64, 64], dtype] for dtype in (pl.DT_FP32, pl.DT_FP16, pl.DT_INT32))

def tile(addr, shape=(1, 64), dtype=pl.DT_FP32, memory=Memory.Vec, **options):
    return pl.make_tile(pl.TileType(shape, dtype, memory, **options), addr=addr)

def group(addr, ids, shape=(1, 64), dtype=pl.DT_FP32, memory=Memory.Vec, **options):
    return pl.make_tile_group(type=pl.TileType(shape, dtype, memory, **options), addrs=addr, mutex_ids=ids)

def locked(addr, id, shape=(1, 64), dtype=pl.DT_FP32, memory=Memory.Vec, **options):
    return group(addr, [id], shape, dtype, memory, **options)[0]

def flag(source, target, id=0):
    system.sync_src(source, target, id)
    system.sync_dst(source, target, id)

def operands(h, side=64):
    staged = locked(0, 20, (side, side), pl.DT_FP16, Memory.Mat)
    left = locked(0, 21, (side, side), pl.DT_FP16, Memory.Left)
    right = locked(0, 22, (side, side), pl.DT_FP16, Memory.Right)
    pl.load(staged, h, [0, 0])
    pl.move(left, staged)
    pl.move(right, staged)
    return left, right
"""
_numbers = itertools.count()


def program(text, side="vector", fixed=False):
    functions, _, body = textwrap.dedent(text).rpartition("---\n")
    section = f"with pl.section_{side}():\n{textwrap.indent(body, '    ')}" if side else body
    kernel = f"@pl.jit\ndef kernel(x: Floats, y: Floats, h: Halves, n: Ints):\n{textwrap.indent(section, '    ')}"
    return re.sub(rf"(?m)^.*#{'-' if fixed else '[+]'}!?\n", "", _HEAD + functions + kernel)


def define(source):
    """The names that `source` defines, as if it were a file."""
    path, names = f"/kernels{next(_numbers)}/k.py", {"__name__": "kernels"}
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    exec(compile(source, path, "exec"), names)
    return names


def last_launch(function, **settings):
    """Also if it fails, or computes something else than it should."""
    with hwmodel.simulate(**settings) as run, suppress(hwmodel.KernelError, AssertionError):
        function()
    return run.launches[-1]


def launch(source, blocks=1, **settings):
    x = np.arange(64 * 64, dtype=np.float32).reshape(64, 64)
    arrays = x, np.zeros_like(x), np.ones((64, 64), np.float16), (x % 64).astype(np.int32)
    kernel = define(source)["kernel"]
    return last_launch(lambda: kernel[blocks](*arrays), **settings)


def findings(text, side="vector", blocks=1, **settings):
    return launch(program(text, side), blocks, **settings).findings


def check_twins(text, kind, *phrases, severity="warning", side="vector", blocks=1):
    """The faulty kernel must get exactly one finding, which is returned, and its twin none."""
    faulty = program(text, side)
    found = launch(faulty, blocks).findings
    print(*found, sep="\n")
    assert [(finding.kind, finding.severity) for finding in found] == [(kind, severity)]
    assert set(map(source_of, found[0].lines)) == {line.strip() for line in faulty.splitlines() if line.endswith("!")}
    assert [phrase for phrase in phrases if phrase not in found[0].message] == []
    assert launch(program(text, side, fixed=True), blocks).findings == []
    return found[0]
