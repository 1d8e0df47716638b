"""What the constructors state, and what they refuse, for a front end that has checked nothing."""

import numpy as np
import pytest

from hwmodel.base.dtypes import BF16, FP4E2M1, FP8E8M0, FP16, FP32, INT32, UINT16
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format, Layout
from hwmodel.isa import loads
from hwmodel.isa.control import AT_ENTRY
from hwmodel.isa.copies import copy
from hwmodel.isa.cube import mmad
from hwmodel.isa.fixpipe import QuantMode, Split, drain, drain_to_both
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Buffer, Space
from hwmodel.isa.patterns import pattern
from hwmodel.isa.vector import transfers
from hwmodel.isa.vector.recorder import Recorder

GM, UB, L1, L0A, L0B, L0C = Space.GM, Space.UB, Space.L1, Space.L0A, Space.L0B, Space.L0C


def memory(space):
    return Buffer(space, np.full(1 << 13, 0xEE, np.uint8), space)


def at(space, dtype=FP16, address=0, **options):
    return Matrix(memory(space), address, dtype, **options)


def in_gm(count, length, dtype=FP16):
    return bursts(memory(GM), 0, dtype, count, length, length)


def counted(buffer, rows, cols):
    """Rows at the start of `buffer` that count up from 1."""
    values = np.arange(1, rows * cols + 1, dtype=np.uint16).reshape(rows, cols)
    buffer.data.view(np.uint16)[: values.size] = values.ravel()
    return values


@pytest.mark.parametrize(("pitch", "lines"), [(None, 16), (5, 5), (33, 33)])
def test_nd_to_nz_puts_columns_of_fractals_a_pitch_apart_and_zeroes_their_last_blocks(pitch, lines):
    source, destination = in_gm(5, 20, UINT16), at(L1, UINT16, pitch=pitch)
    values = counted(source.buffer, 5, 20)
    loads.load_nd_to_nz("load", destination, source).execute()
    expected = np.full((2, lines, 16), 0xEEEE, np.uint16)
    expected[:, :5] = np.pad(values, [(0, 0), (0, 12)]).reshape(5, 2, 16).swapaxes(0, 1)
    np.testing.assert_array_equal(destination.buffer.data.view(np.uint16)[: expected.size], expected.ravel())


def test_bursts_without_a_pitch_are_packed_to_whole_blocks():
    source, destination = in_gm(3, 20, UINT16), at(UB, UINT16)
    values = counted(source.buffer, 3, 20)
    instruction = loads.load("load", destination, source)
    instruction.execute()
    np.testing.assert_array_equal(destination.buffer.data.view(np.uint16)[:96].reshape(3, 32)[:, :20], values)
    assert [region.shape for region in instruction.scratch] == [(3, 12)]


def test_from_ub_to_l1_whole_blocks_keep_their_order():
    source, destination = at(UB, UINT16, pitch=32), at(L1, UINT16, pitch=48, format=Format.ND)
    values = counted(source.buffer, 4, 32)
    loads.ub_to_l1("copy", destination, source, (3, 10), origin=(1, 16), place=(0, 32)).execute()
    expected = np.full((4, 48), 0xEEEE, np.uint16)
    expected[:3, 32:] = values[1:, 16:]
    np.testing.assert_array_equal(destination.buffer.data.view(np.uint16)[: expected.size], expected.ravel())


@pytest.mark.parametrize(("space", "turns"), [(L0A, False), (L0B, True)])
def test_whole_fractals_reach_l0_and_are_transposed_into_the_other_format(space, turns):
    source, destination = at(L1, UINT16), at(space, UINT16)
    fractal = counted(source.buffer, 16, 16)
    loads.load_l0("load", destination, source, (3, 5)).execute()
    moved = destination.buffer.data.view(np.uint16)[:256].reshape(16, 16)
    np.testing.assert_array_equal(moved, fractal.T if turns else fractal)


def test_a_load_says_whether_it_makes_fractals_wherever_it_is_moved():
    plain = loads.load("load", at(L1, format=Format.ND), in_gm(16, 64))
    cutting = loads.load_nd_to_nz("load", at(L1), in_gm(16, 64))
    assert [each.work.nd_to_nz for each in (plain, cutting, cutting.movable()[0])] == [False, True, True]


def total(dtype=FP32, shape=(16, 16)):
    return at(L0C, dtype).region(shape)


def scaled_product(scale_address):
    scales = at(Space.L0A_MX, FP8E8M0, scale_address), at(Space.L0B_MX, FP8E8M0)
    return mmad("op", at(L0C, FP32), at(L0A, FP4E2M1, 1024), at(L0B, FP4E2M1), 16, 16, 64, scales=scales)


def register_load(mode, lane_bytes):
    code = Recorder(memory(UB), AT_ENTRY, 100, pytest.fail)
    transfers.load(code, code.register(FP32), 0, mode, lane_bytes)


REFUSALS = {
    "nested two levels deep": lambda: pattern(Layout(((2, 2, 2), 4), ((4, 16, 64), 1)), (0, 0), (8, 4), 16),
    "negative stride": lambda: bursts(memory(GM), 512, FP16, 2, 16, -16),
    "L0A is ZN, but must be NZ": lambda: at(L0A, format=Format.ZN),
    r"cannot copy \[1, 16\] elements to \[2, 16\]": lambda: copy("op", at(UB).region((2, 16)), in_gm(1, 16)),
    "is at byte 16": lambda: loads.load("op", at(UB, address=16), in_gm(1, 16)),
    "a pitch of 40 B": lambda: loads.store("op", in_gm(2, 16), at(UB, pitch=20)),
    "bursts leave their lines whole": lambda: loads.load("op", at(L1), in_gm(16, 32)),
    "is in UB, but must be in L1": lambda: loads.load_nd_to_nz("op", at(UB, format=Format.NZ), in_gm(16, 32)),
    r"multiples of \[16, 16\]": lambda: loads.load_l0("op", at(L0A), at(L1), (16, 16), (8, 0)),
    "left operand of op is in L0B": lambda: mmad("op", at(L0C, FP32), at(L0B), at(L0B), 16, 16, 16),
    "at 0x40, its address >> 4": lambda: scaled_product(0),
    "op in NoQuant is DT_FP16": lambda: drain("op", in_gm(16, 16), total()),
    "op in F322F16 is DT_BF16": lambda: drain("op", in_gm(16, 16, BF16), total(), QuantMode.F322F16),
    "op in F322F16 is DT_INT32": lambda: drain("op", in_gm(16, 16), total(INT32), QuantMode.F322F16),
    "takes one quantisation word": lambda: drain("op", in_gm(16, 16), total(INT32), QuantMode.DEQF16),
    "takes a row of": lambda: drain("op", in_gm(16, 16), total(INT32), QuantMode.VDEQF16, 1),
    "takes no quantisation word": lambda: drain("op", in_gm(16, 16), total(), QuantMode.F322F16, 1),
    "no mode us for lanes of 4 B": lambda: register_load("us", 4),
    "a multiple of 32": lambda: drain_to_both("op", at(UB, FP32).region((16, 8)), memory(UB), total(), Split.N),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_what_the_chip_cannot_do_or_is_not_modelled_is_refused(words):
    with pytest.raises(Fault, match=words):
        REFUSALS[words]()
