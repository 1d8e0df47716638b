"""Structs, struct arrays, tuples and SSBuf."""

import copy
import ctypes

import numpy as np
import pytest
from harness import in_section, on_tiles, refused

import hwmodel
from hwmodel import pl, vf
from hwmodel.frontends.pypto.operations.vector_function import fingerprint
from hwmodel.frontends.pypto.types.structs import to_bytes


def test_structs_are_references_and_array_fields_are_copies():
    def bump(state, by):
        state.n += by
        state.history[by] = state.n

    @pl.jit
    def kernel(out: pl.Tensor[[6], pl.DT_INT64]):
        zeros = [0, 0, 0]
        slots = pl.struct_array(2, "Slot", n=10, name=0, history=zeros)
        with pl.section_vector():
            for i in pl.range(3):
                bump(slots[i % 2], i)
            slots[1].history = slots[0].history
            slots[0].history[0] = -1
            first = slots[0]
            pair = pl.make_tuple(count=first.n, index=slots[1].n)
            first.n = 0
            out[0], out[1] = pair
            out[2], out[3], out[4], out[5] = pair.count, slots[0].n, slots[1].history[0], zeros[0]

    out = np.full(6, 99, np.int64)
    kernel(out)
    assert out.tolist() == [12, 11, 12, 0, 10, 0]


def test_a_field_keeps_its_type():
    state = pl.struct("State", n=0, x=0.0, on=False, xs=[0.0, 1])
    state.n, state.x, state.on, state.xs[0] = -2.7, 0.1, 5, 3
    assert repr([state.n, state.x, state.on, list(state.xs)]) == repr([-2, float(np.float32(0.1)), True, [3.0, 1.0]])


def test_a_fingerprint_follows_the_values_and_a_copy_is_independent():
    slots = pl.struct_array(2, "Slot", x=0.0, xs=[1, 2])
    held, twin = pl.make_tuple(slots=slots), copy.copy(slots)
    seen = {fingerprint(held, {})}
    assert fingerprint(twin, {}) == fingerprint(slots, {})
    slots[1].xs[0] = 5
    seen.add(fingerprint(held, {}))
    slots[0].x = -0.0
    seen.add(fingerprint(held, {}))
    assert len(seen) == 3
    assert twin[1].xs[0] == 1


@pytest.mark.parametrize(
    "misuse, message",
    [
        (lambda slots: slots[2], "index 2 is outside a struct array"),
        (lambda slots: slots[-1], "index -1 is outside"),
        (lambda slots: slots[0:1], "must be an integer"),
        (lambda slots: len(slots), "no len"),
        (lambda slots: list(slots), "iteration"),
        (lambda slots: slots[0].xs[3], "outside Slot.xs, which has 3"),
        (lambda slots: slots[0].m, "no field m: it has n, xs"),
        (lambda slots: setattr(slots[0], "m", 1), "no field m"),
        (lambda slots: setattr(slots[0], "n", [1]), "Slot.n is a scalar"),
        (lambda slots: setattr(slots[0], "xs", [1, 2]), "holds 3 elements"),
        (lambda _: setattr(pl.make_tuple(a=1), "a", 2), "immutable"),
        (lambda _: pl.make_tuple(a=1).b, "no field b"),
        (lambda _: pl.make_tuple(1, b=2), "each with a name"),
        (lambda _: pl.struct("two words", a=1), "identifier"),
        (lambda _: pl.struct("Empty"), "at least one field"),
        (lambda _: pl.struct_array(0, "Slot", a=1), "positive integer"),
        (lambda slots: pl.ssbuf_store(slots, 0), "what pl.struct made"),
        (lambda slots: pl.ssbuf_store(slots[0], 2), "aligned to 4 B"),
        (lambda slots: pl.ssbuf_load(slots[0], 1024), "one side has 1024 B"),
    ],
)
def test_misuse_is_refused(misuse, message):
    def body():
        misuse(pl.struct_array(2, "Slot", n=0, xs=[0, 0, 0]))

    with pytest.raises(hwmodel.KernelError, match=message) as caught:
        in_section("vector", body)
    assert caught.value.findings[0].lines[0].startswith(__file__)


def test_a_struct_is_laid_out_as_in_c():
    class Mixed(ctypes.Structure):
        _fields_ = [("on", ctypes.c_bool), ("xs", ctypes.c_float * 2), ("n", ctypes.c_int64), ("off", ctypes.c_bool)]

    ours = pl.struct("Mixed", on=True, xs=[1.5, -2.0], n=-3, off=False)
    assert to_bytes(ours).tobytes() == bytes(Mixed(True, (1.5, -2.0), -3, False))


def test_ssbuf_carries_structs_from_both_vector_cores_to_the_cube():
    @pl.jit
    def kernel(out: pl.Tensor[[2, 3], pl.DT_FP32]):
        message = pl.struct("Message", sender=0, weights=[0.0, 0.0])
        with pl.section_vector():
            for _ in pl.range(100):  # the cube has to wait
                message.sender = 7 + pl.get_subblock_idx()
            message.weights = [0.5, message.sender * 2]
            pl.ssbuf_store(message, 2048 + 32 * pl.get_subblock_idx())
            pl.system.set_cross_core(pipe=pl.PipeType.S, event_id=3)
        with pl.section_cube():
            pl.system.wait_cross_core(pipe=pl.PipeType.S, event_id=3)
            for i in pl.range(2):
                pl.ssbuf_load(message, 2048 + 32 * i)
                out[i, 0], out[i, 1], out[i, 2] = message.sender, message.weights[0], message.weights[1]

    out = np.zeros((2, 3), np.float32)
    assert kernel(out).findings == []
    assert out.tolist() == [[7, 0.5, 14], [8, 0.5, 16]]


def test_ssbuf_copies_take_time_by_the_word():
    def storing(count):
        def body():
            pl.ssbuf_store(pl.struct("Block", values=[0] * count), 0)

        return in_section("vector", body).cycles

    assert storing(61) - storing(41) == storing(41) - storing(21) > 0  # all outlast the fetch of the code


def test_a_vector_function_sees_a_structs_present_values():
    @pl.vector_function
    def fill(tile, slots):
        everything = vf.create_mask(dtype=pl.DT_FP32)
        value = vf.full(slots[1].x, everything, dtype=pl.DT_FP32)
        vf.store_align(tile, value, everything)

    def body(tile, seen):
        slots = pl.struct_array(2, "Slot", x=0.0)
        for i in pl.range(3):
            slots[1].x = i + 0.5
            fill(tile, slots)
            pl.system.bar_all()
            seen[0, i] = tile[0, 0]

    seen = np.zeros(8, np.float32)
    on_tiles(body, np.zeros(64, np.float32), seen)
    assert seen[:3].tolist() == [0.5, 1.5, 2.5]


def test_a_tuple_cannot_be_changed():
    def body():
        pair = pl.make_tuple(a=1, b=2)
        pair.a += 1

    with refused("invalid-argument", "use pl.struct", at="pair.a += 1"):
        in_section("cube", body)
