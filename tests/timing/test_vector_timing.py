"""Cycle counts that can be worked out by hand. A call dispatches from cycle 19; a load can issue at 21 and a compute
instruction at 22; the call ends 12 cycles after the last instruction retires."""

import gc
import weakref
from collections import Counter

import numpy as np
import pytest

from hwmodel.base.findings import Fault
from hwmodel.chip import ConfigError, load_chip
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, LaneAddresses, Microcode, MicroOp
from hwmodel.timing.banks import indexed_cycles
from hwmodel.timing.vector import VectorTimer

LOAD, COMPUTE, DRAIN = 21, 22, 12


def cycles(*ops, indexed=None, follows=False, chip=None):
    return VectorTimer(load_chip(overrides=chip).vector).cycles(Microcode(ops), indexed or {}, follows)


def op(name, result, *sources, dtype="f32"):
    return MicroOp(name, dtype, (result,), sources)


def independent(name, count, dtype="f32"):
    return [op(name, f"v{n % 32}", dtype=dtype) for n in range(count)]


def load(result, address, name="vlds", **fields):
    return MicroOp(name, "f32", (result,), address=address, **fields)


def store(source, address, name="vsts", **fields):
    return MicroOp(name, "f32", (), (source,), address=address, **fields)


def barrier(kind):
    return MicroOp("mem_bar", mode=kind)


def loop(passes, *body):
    return [LOOP, *[PASS, *body] * passes, END_LOOP]


@pytest.mark.parametrize(
    ("name", "dtype", "last_issue", "latency"),
    [
        ("vadd", "f32", 499, 7),  # two a cycle
        ("vadd", "s32", 998, 7),  # two every other cycle
        ("vadd", "s64", 1996, 9),  # each is two of those
        ("vexp", "f32", 1996, 16),
        ("vcmax", "f32", 999, 16),  # on one port only
    ],
)
def test_independent_instructions_issue_at_the_rate_of_their_ports(name, dtype, last_issue, latency):
    assert cycles(*independent(name, 1000, dtype)) == COMPUTE + last_issue + latency + DRAIN


@pytest.mark.parametrize(("name", "step", "latency"), [("vadds", 3, 7), ("vmuls", 4, 8), ("vexp", 13, 16)])
def test_a_chain_moves_at_the_forwarding_delay(name, step, latency):
    assert cycles(*[op(name, "v", "v")] * 200) == COMPUTE + 199 * step + latency + DRAIN


def test_younger_instructions_fill_the_gaps_of_a_chain():
    chain = [op("vexp", "x", "x")] * 4
    assert cycles(*chain, *independent("vadd", 20)) == cycles(*chain)


def test_a_full_queue_stalls_dispatch():
    first, second = [op("vadds", "x", "x")] * 10, [op("vadds", "y", "y")] * 10
    assert cycles(*first, *second) == COMPUTE + 2 + 9 * 3 + 7 + DRAIN  # the second starts two cycles later
    assert cycles(*first, *second, chip={"vector.queues.shared": 1}) == COMPUTE + 19 * 3 + 7 + DRAIN


def test_dispatch_waits_for_a_physical_register():
    scarce = {"vector.registers.vector.architectural": 1, "vector.registers.vector.physical": 2}
    # The third waits until the first has retired, and then passes through dispatch again.
    assert cycles(*independent("vexp", 3), chip=scarce) == COMPUTE + 16 + 3 + 16 + DRAIN


def test_a_program_may_use_more_names_than_there_are_registers():
    assert cycles(*[op("vadd", f"t{n}") for n in range(1000)]) == cycles(*independent("vadd", 1000))


def test_load_add_store():
    ops = load("a", 0), load("b", 256), op("vadd", "y", "a", "b"), store("y", 1024)
    assert cycles(*ops) == LOAD + 6 + 5 + 9 + DRAIN
    assert cycles(*ops, follows=True) == cycles(*ops) - 19


def test_loops():
    add = op("vadd", "v")
    assert cycles(*loop(10, add)) == COMPUTE + 2 + 9 + 7 + DRAIN  # one pass a cycle
    assert cycles(*loop(10, *loop(2, add))) == COMPUTE + 2 + 2 + 9 * 7 + 1 + 7 + DRAIN  # an inner loop every 7


def test_a_pointer_moves_once_a_cycle():
    assert cycles(*[load("v", 256 * n, pointer="A") for n in range(10)]) == LOAD + 9 + 9 + DRAIN


@pytest.mark.parametrize(("step", "last_issue"), [(256, 9), (512, 19), (512 + 32, 9)])
def test_loads_pair_unless_they_take_the_same_banks(step, last_issue):
    assert cycles(*[load("v", step * n) for n in range(20)]) == LOAD + last_issue + 9 + DRAIN


@pytest.mark.parametrize(("address", "wait"), [(0x4000, 1), (0x4100, 0)])
def test_a_store_waits_for_a_load_on_its_banks(address, wait):
    assert cycles(load("a", 0), store("b", address)) == LOAD + wait + 9 + DRAIN


def test_unknown_addresses_are_taken_to_be_aligned_buffers_used_in_order():
    def add(x, y, z):
        return PASS, load("x", x), load("y", y), op("vadd", "z", "x", "y"), store("z", z)

    known = [each for at in range(0, 0x4000, 256) for each in add(at, at + 0x4000, at + 0x8000)]
    assert cycles(LOOP, *add(None, None, None) * 64, END_LOOP) == cycles(LOOP, *known, END_LOOP)


@pytest.mark.parametrize(("block_stride", "each"), [(1, 2), (2, 2), (4, 4), (8, 8), (9, 2)])
def test_a_group_takes_one_block_of_a_strided_store_a_cycle(block_stride, each):
    assert cycles(*[store("v", 0, "vsstb", block_stride=block_stride)] * 10) == LOAD + 10 * each + 8 + DRAIN


@pytest.mark.parametrize(("block_stride", "each"), [(0, 2), (8, 4), (16, 8)])
def test_a_bank_gives_one_block_of_a_strided_load_a_cycle(block_stride, each):
    assert cycles(*[load("v", 0, "vsldb", block_stride=block_stride)] * 5) == LOAD + 5 * each + 19 + DRAIN


def test_barriers():
    assert cycles(store("a", 0), barrier("vst_vld"), load("b", 0)) == LOAD + 9 + 1 + 9 + DRAIN
    assert cycles(load("a", 0), barrier("vld_vst"), store("b", 0)) == LOAD + 18 + 4 + 9 + DRAIN
    assert cycles(*[barrier("vst_vld")] * 3, load("b", 0)) == LOAD + 2 * 11 + 7 + 1 + 9 + DRAIN
    assert cycles(*[barrier("vld_vst")] * 3, store("b", 0)) == LOAD + 2 * 21 + 18 + 4 + 9 + DRAIN


@pytest.mark.parametrize(
    "kind",
    [
        *("vst_vld", "vld_vst", "vst_vst", "vv_all"),
        *("vst_ld", "vst_st", "vld_st", "vs_all"),
        *("st_vld", "st_vst", "ld_vst", "sv_all"),
    ],
)
def test_a_barrier_holds_the_accesses_that_it_names_and_nothing_else(kind):
    def held(*ops):
        return cycles(barrier(kind), *ops, *[op("vexp", "v", "v")] * 4) > cycles(*ops, *[op("vexp", "v", "v")] * 4)

    everything = kind in ("vv_all", "sv_all")
    assert held(load("v", 0)) == (everything or kind.endswith("_vld"))
    assert (cycles(barrier(kind), store("v", 0)) > LOAD + 18 + DRAIN) == (everything or kind.endswith("_vst"))
    assert not held()


def strided_lanes(stride, active, writes):
    return LaneAddresses(np.arange(128) * stride * 2, np.arange(128) < active, 2, writes)


# f16 latencies on the vendor's simulator: tilesim/VfSimulator@9a3301e, tests/fixtures/indexed_memory/measurements.json
@pytest.mark.parametrize(
    ("stride", "active", "gather", "scatter"),
    [
        (1, 128, 21, 13),
        (1, 32, 21, 13),
        (2, 128, 23, 31),
        (2, 32, 21, 17),
        (16, 128, 51, 171),
        (16, 32, 28, 52),
        (64, 128, 147, 651),
        (64, 32, 52, 172),
        (128, 128, 147, 651),
        (128, 32, 52, 172),
    ],
)
def test_measured_index_patterns(stride, active, gather, scatter):
    for name, latency in (("vgather2", gather), ("vscatter", scatter)):
        lanes = strided_lanes(stride, active, name == "vscatter")
        assert cycles(MicroOp(name, "f16"), indexed={0: lanes}) == LOAD + latency + DRAIN


def test_a_gather_holds_its_unit_and_delays_its_reader():
    gather, lanes = op("vgather2", "v", dtype="f16"), strided_lanes(64, 128, False)
    assert cycles(gather, gather) == LOAD + 2 + 21 + DRAIN
    assert cycles(gather, gather, indexed={0: lanes, 1: lanes}) == LOAD + 128 + 147 + DRAIN
    assert cycles(gather, store("v", 0), indexed={0: lanes}) == LOAD + 145 + 9 + DRAIN


def test_indexed_conflicts_agree_with_counting_byte_by_byte():
    def reference(lanes):
        total = 0
        for half in np.array_split(np.arange(len(lanes.active)), 2):
            touched = {lanes.addresses[n] + byte for n in half if lanes.active[n] for byte in range(lanes.width)}
            columns = Counter()
            for word, filled in Counter(byte // 8 for byte in touched).items():
                columns[word % 16] += 5 if lanes.writes and filled < 8 else 1
            total += max(columns.values(), default=1)
        return total

    rng = np.random.default_rng(0)
    accesses = [
        LaneAddresses(rng.integers(span, size=count) * width, rng.random(count) < share, width, writes)
        for width, count in ((1, 128), (2, 128), (4, 64), (8, 32), (32, 8))
        for span in (1, 40, 4000)
        for share in (0, 0.5, 1)
        for writes in (False, True)
    ]
    assert indexed_cycles(load_chip().vector.indexed, accesses) == [reference(lanes) for lanes in accesses]


def test_the_cache_tells_calls_apart_and_lets_old_ones_go():
    timer, code = VectorTimer(load_chip().vector), Microcode((MicroOp("vgather2", "f16"),))
    for stride, latency in ((1, 21), (16, 51), (1, 21)):
        assert timer.cycles(code, {0: strided_lanes(stride, 128, False)}) == LOAD + latency + DRAIN
    old = weakref.ref(code)
    del code
    for _ in range(2000):
        timer.cycles(Microcode(()))
    gc.collect()
    assert old() is None


@pytest.mark.parametrize(
    ("name", "dtype", "latency"),
    [
        ("vabs", "f16", 5),
        ("vabs", "s8", 7),
        ("vcmax", "u16", 17),
        ("vsel", "hif8", 6),
        ("vcvt", "f32>bf16", 7),
        ("vcvt", "s32>s64", 7),
        ("vcvt", "f8e4m3>f32", 8),
        ("vexpdif", "f16>f32", 19),
        ("pand", "b8", 7),
        ("plt", "s64", 6),
    ],
)
def test_types_find_their_row(name, dtype, latency):
    assert cycles(op(name, "v", dtype=dtype)) == COMPUTE + latency + DRAIN


@pytest.mark.parametrize(
    ("instruction", "message"),
    [
        (MicroOp("vtan", "f32"), "vtan on f32"),
        (MicroOp("vexp", "s32"), "vexp on s32"),
        (MicroOp("vmax", "f64"), "vmax on f64"),
        (barrier("all"), "mem_bar 'all'"),
    ],
)
def test_what_has_no_data_is_named(instruction, message):
    with pytest.raises(Fault, match=message):
        cycles(instruction)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("instructions.vsel", ["adder", 6, 1], "runs on 'adder'"),
        ("registers.mask.physical", 8, "more physical registers"),
        ("call.overlap", 100, "cannot exceed"),
    ],
)
def test_an_impossible_unit_is_refused(key, value, message):
    with pytest.raises(ConfigError, match=message):
        load_chip(overrides={f"vector.{key}": value})
