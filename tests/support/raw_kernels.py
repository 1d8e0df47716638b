"""Kernels of no language, which have raw addresses and declare no tile. Their lines are made up."""

import numpy as np

import hwmodel
from hwmodel.base.dtypes import FP32
from hwmodel.base.findings import KernelError
from hwmodel.chip import load_chip
from hwmodel.isa import copies
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.patterns import strided
from hwmodel.isa.scalar import read_element, write_element
from hwmodel.runtime import Tensors, host_tensor, launch


def floats(buffer, address=0, count=64):
    return Region(buffer, address, FP32, strided((1, count), (count, 1), FP32.bits))


def load(core, gm, line, address=0):
    core.work(copies.copy("copy_in", floats(core.buffer(Space.UB), address), floats(gm)), line)


def store(core, gm, line, address=0):
    core.work(copies.copy("copy_out", floats(gm), floats(core.buffer(Space.UB), address)), line)


def peek(core, gm, line, address=0):
    core.work(read_element("read", floats(gm, address, 1)), line)
    return core.read(floats(gm, address, 1), line)


def poke(core, gm, line, address=0):
    core.work(write_element("write", floats(gm, address, 1), FP32.encode(np.full((1, 1), core.block + 5.0))), line)


def call(core, record, line):
    """`record` is given the Recorder of a vector function."""
    core.work(core.vector_call("function", record, lambda recorder: record(recorder) or True), line)


def start(body, kind="vector", blocks=1, **options):
    """`body` is given a core and the buffers of two tensors, x and y."""
    tensors = Tensors()
    x, y = (tensors.place(name, host_tensor(np.arange(256, dtype=np.float32))) for name in "xy")
    return launch("raw", kind, blocks, tensors, lambda core: body(core, x, y), **options)


def run(body, kind="vector", blocks=1, figures=None, **options):
    """The launch, also if it fails."""
    with hwmodel.simulate(load_chip(overrides=figures)) as simulation:
        try:
            start(body, kind, blocks, **options)
        except KernelError as error:
            assert error.findings == simulation.launches[0].findings[-1:]
    return simulation.launches[0]
