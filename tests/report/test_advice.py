"""Advice is tested by following it: the gain must be real, and within the stated bound."""

import re

import gelu
import matmul
import numpy as np
import pytest
from stalling_kernels import accumulators, dividing, fenced, gathered, run, same_banks, strided, unrolled

import hwmodel
from hwmodel import pl


def limit_of(launch, kind):
    (limit,) = [limit for limit in launch.limits if limit.kind == kind]
    assert " ".join(limit.message.split()) in " ".join(launch.summary().split())
    return limit


def follow(kind, lines, cure, gain, same_values=True):
    """`cure` makes the arguments of the twin from the advice."""
    before, values, marked = run(lines)
    limit = limit_of(before, kind)
    assert int(re.search(r"k\.py:(\d+)", limit.message)[1]) in marked
    after, cured_values, _ = run(*cure(limit.message))
    assert limit.least_cycles <= after.cycles <= before.cycles / gain
    assert not same_values or (values == cured_values).all()
    return limit.message, after


def kinds(launch):
    return [limit.kind for limit in launch.limits]


def test_a_carried_dependency_is_cured_by_accumulators():
    def cure(advice):
        return [accumulators(int(re.search(r"more accumulators, up to (\d+) times", advice)[1]))]

    advice, _ = follow("dependency", accumulators(1), cure, gain=3)
    assert "dependency chain" in advice and "a pass takes 3 cycles where the ports need 0.5" in advice


def test_a_dependency_within_short_calls_is_cured_by_longer_calls():
    def rows(count):
        steps = ["x = vf.load_align(a, at)", "x = vf.reduce_sum(x, every)", "x = vf.exp(x, every)"]
        body = [f"    {step}  # !" for step in (*steps, "vf.store_align(out + at, x, every)")]
        return [f"for at in pl.range(0, {64 * count}, 64):", *body]

    before, after = run(rows(1), calls=512)[0], run(rows(32), calls=16)[0]
    limit = limit_of(before, "dependency")
    assert "Give each call several rows" in limit.message
    assert limit.least_cycles <= after.cycles <= before.cycles / 3


@pytest.mark.parametrize(
    "kernel, unit, stride", [(strided, 32, 16), (strided, 32, 8), (gathered, 4, 64), (gathered, 4, 16)]
)
def test_a_bank_conflict_is_cured_by_the_stride_that_is_named(kernel, unit, stride):
    def cure(advice):
        return [kernel(int(re.search(r"Pad it to ([\d,]+) B", advice)[1].replace(",", "")) // unit)]

    advice, after = follow("bank-conflict", kernel(stride), cure, gain=1.4, same_values=False)
    assert f"a stride of {stride * unit} B" in advice and "Pad it" not in after.summary()


def test_tiles_on_the_same_banks_are_cured_by_the_address_that_is_named():
    def cure(advice):
        return same_banks(), 131072 + int(re.search(r"address by (\d+) B", advice)[1])

    assert "bank-conflict" not in kinds(follow("bank-conflict", same_banks(), cure, gain=1.25)[1])


def test_a_barrier_in_each_pass_is_cured_by_splitting_the_loop():
    advice, after = follow("barrier", fenced(each_pass=True), lambda _: [fenced(each_pass=False)], gain=3)
    assert "the mem_bar at k.py:10" in advice and "barrier" not in kinds(after)


def test_spills_are_cured_by_unrolling_less():
    advice, after = follow("spill", unrolled(48), lambda _: [unrolled(24)], gain=1.2)
    assert "48 vector and 1 mask registers live" in advice and "spill" not in kinds(after)


def test_a_busy_unit_is_cured_by_a_cheaper_instruction():
    advice, _ = follow("pipe", dividing(by_reciprocal=False), lambda _: [dividing(by_reciprocal=True)], gain=1.4)
    assert "special unit" in advice and "port" in advice


def test_the_vector_roof_is_the_same_for_the_same_work_whatever_it_stalls():
    slow, fast = (run(strided(blocks))[0].roofline.set_index("resource").loc["VECTOR"] for blocks in (16, 17))
    assert slow.least_cycles == fast.least_cycles and slow.ratio < fast.ratio / 2


@pytest.mark.parametrize(
    "n, tile, cores", [(1 << 13, 1024, 4), (1 << 14, 256, 8), (1 << 15, 512, 16), (1 << 12, 512, 4)]
)
def test_more_cores_are_not_advised_where_they_are_slower(n, tile, cores):
    launch = gelu.run(n=n, tile=tile, cores=cores)
    assert all(gelu.run(n=n, tile=tile, cores=more).cycles > 0.9 * launch.cycles for more in (2 * cores, 64))
    assert "cores" not in kinds(launch)


@pytest.mark.parametrize(
    "n, tile, cores", [(1 << 17, 1024, 1), (1 << 18, 2048, 2), (1 << 19, 4096, 4), (1 << 16, 512, 1)]
)
def test_the_number_of_cores_that_is_advised_gains(n, tile, cores):
    launch = gelu.run(n=n, tile=tile, cores=cores)
    limit = limit_of(launch, "cores")
    advised = gelu.run(n=n, tile=tile, cores=int(re.search(r"over about (\d+)", limit.message)[1]))
    assert limit.least_cycles <= advised.cycles <= min(launch.cycles / 1.3, gelu.run(n=n, tile=tile, cores=64).cycles)


@pl.jit
def copy(x: pl.Tensor[[pl.DYNAMIC, 8192], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, 8192], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, 8192], dtype=pl.DT_FP32)
        tiles = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1, 2, 3])
        for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
            tile = tiles.next()
            pl.load(tile, x, [row, 0])
            if row < y.shape[0]:
                pl.store(y, tile, [row, 0])


def copied(rows, cores, stored):
    x = np.zeros((rows, 8192), np.float32)
    with hwmodel.simulate(timing_only=True, check=False):
        return copy[None, cores](x, np.zeros((stored, 8192), np.float32))


@pytest.mark.parametrize("cores", [4, 5, 6])
def test_a_pipe_is_promised_no_more_than_the_roofline_allows(cores):
    launch = copied(512, cores, stored=1)
    pipe = limit_of(launch, "pipe")
    assert "MTE2 is saturated" in pipe.message and pipe.least_cycles >= launch.roofline.least_cycles.max()


def test_what_is_left_unwritten_in_l2_is_named():
    assert "ends with 64 MiB still unwritten in L2" in " ".join(copied(2048, 64, 2048).summary().split())
    assert "unwritten" not in copied(8, 8, 8).summary()


def test_the_rates_are_those_worked_out_by_hand():
    with hwmodel.simulate() as program:
        launch = matmul.run(m=512, n=512, k=256, tile_m=128, tile_n=128, tile_k=128, cores=16)
    loaded, distinct = 16 * (2 * 128 * 256 * 2 + 128 * 4), 2 * 512 * 256 * 2 + 512 * 4
    rates, seconds = program.launches[0].rates, launch.time_us / 1e6
    assert rates.gb_per_s == pytest.approx((loaded + 512 * 512 * 2) / seconds / 1e9)
    assert rates.tflops == pytest.approx(2 * 512 * 512 * 256 / seconds / 1e12)
    assert rates.cube_share == pytest.approx(rates.tflops / (2 * 4096 * 32 * 1650e6 / 1e12))
    assert rates.l2_hit_rate == pytest.approx(1 - distinct / loaded)
    assert f"{rates.tflops:.3g} TFLOPS, {rates.cube_share:.1%} of the cube's peak" in launch.summary()
