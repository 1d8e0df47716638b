"""Vector functions that each suffer one kind of stall, with the twin that its advice leads to."""

import textwrap

import numpy as np
from twins import define

import hwmodel

_PROGRAM = """\
from hwmodel import pl, vf


@pl.vector_function
def work(a, b, out):
    every = vf.create_mask(dtype=pl.DT_FP32)
{body}


@pl.jit
def kernel(x: pl.Tensor[[1, 16384], pl.DT_FP32], y: pl.Tensor[[1, 16384], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, 16384], dtype=pl.DT_FP32)
        a = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0]).current()
        out = pl.make_tile_group(type=kind, addrs=65536, mutex_ids=[1]).current()
        b = pl.make_tile_group(type=kind, addrs={b}, mutex_ids=[2]).current()
        pl.load(a, x, [0, 0])
        pl.load(b, x, [0, 0])
        pl.load(out, x, [0, 0])
        for _ in pl.range({calls}):
            work(a, b, out)
        pl.store(y, out, [0, 0])
"""


def accumulators(count):
    names = [f"s{number}" for number in range(count)]
    return [
        *(f"{name} = vf.full(0.0, dtype=pl.DT_FP32)" for name in names),
        f"for at in pl.range(0, 15360, {64 * count}):",
        *(
            line
            for number, name in enumerate(names)
            for line in (f"    x = vf.load_align(a, at + {64 * number})", f"    {name} = vf.add({name}, x, every)  # !")
        ),
        *(f"s0 = vf.add(s0, {name}, every)" for name in names[1:]),
        "vf.store_align(out, s0, every)",
    ]


def strided(blocks):
    return [
        "for at in pl.range(128):",
        f"    x = vf.load_align(a, every, data_copy_mode=pl.DataCopyMode.DATA_BLOCK_COPY, block_stride={blocks})  # !",
        "    vf.store_align(out + at * 64, x, every)",
    ]


def gathered(stride):
    return [
        "lanes = vf.arange(0, dtype=pl.DT_INT32)",
        f"lanes = vf.muls(lanes, {stride}, every)",
        "places = vf.bit_cast(lanes, dtype=pl.DT_UINT32)",
        "for at in pl.range(64):",
        "    x = vf.gather(a + at * 8, places, every)  # !",
        "    vf.store_align(out + at * 64, x, every)",
    ]


def same_banks():
    """Rows of 512 B, of which it reads the first half from two tiles."""
    return [
        "top = vf.full(0.0, dtype=pl.DT_FP32)",
        "for at in pl.range(0, 16384, 512):",
        *(
            line
            for row in range(0, 512, 128)
            for line in (f"    x = vf.load_align(a, at + {row})  # !", f"    y = vf.load_align(b, at + {row})  # !")
        ),
        "vf.store_align(out, y, every)",
    ]


def fenced(each_pass):
    stores = ["    x = vf.load_align(a, at)  # !", "    vf.store_align(b + at, x, every)"]
    loads = [
        "    y = vf.load_align(b, at)  # !",
        "    y = vf.muls(y, 2.0, every)",
        "    vf.store_align(out + at, y, every)",
    ]
    loop, barrier = "for at in pl.range(0, 4096, 64):", "vf.mem_bar(mode=pl.MemBarMode.VST_VLD)"
    return [loop, *stores, *([f"    {barrier}"] if each_pass else [barrier, loop]), *loads]


def unrolled(count):
    return [
        f"for at in pl.range(0, 15360, {64 * count}):",
        *(f"    x{number} = vf.load_align(a, at + {64 * number})  # !" for number in range(count)),
        *(f"    vf.store_align(out + (at + {64 * number}), x{number}, every)  # !" for number in range(count)),
    ]


def dividing(by_reciprocal):
    return [
        "four = vf.full(4.0, dtype=pl.DT_FP32)",
        "for at in pl.range(0, 16384, 64):",
        "    x = vf.load_align(a, at)",
        "    y = vf.muls(x, 0.25, every)" if by_reciprocal else "    y = vf.div(x, four, every)  # !",
        "    vf.store_align(out + at, y, every)",
    ]


def run(lines, b=131072, calls=40, **settings):
    """The launch, its output, and the numbers of the lines that are marked `# !`."""
    source = _PROGRAM.format(body=textwrap.indent("\n".join(lines), "    "), b=b, calls=calls)
    x = np.arange(16384, dtype=np.float32)[None] % 7
    y = np.zeros_like(x)
    with hwmodel.simulate(**settings):
        launch = define(source)["kernel"][None, 1](x, y)
    return launch, y, [number for number, line in enumerate(source.split("\n"), 1) if line.endswith("# !")]
