"""A tile operation costs what its register-level form does."""

import re

import numpy as np
from accuracy.vector.cases import TILE_OPS, score_vector_cases
from harness import in_section, on_tiles

from hwmodel import pl, vf
from hwmodel.chip import load_chip


def vector_cycles(launch):
    work = launch.events.query("pipe == 'VECTOR' and ops > 0")
    return (work.end - work.start).tolist()


def tile(shape, dtype=pl.DT_FP32, slot=0, **type):
    return pl.make_tile(pl.TileType(shape, dtype, **type), addr=slot * 0xE000)


def cycles(body):
    (alone,) = vector_cycles(in_section("vector", body))
    return alone


def test_sweeps_take_as_long_as_the_loops_of_the_vendors_library():
    compared = 0
    for case in score_vector_cases(TILE_OPS, load_chip()):
        form = re.fullmatch(r"t(add|exp)_f(\d+)_(?:(3|10)x(\d+)|(\d+)_post)", case.id)
        if form and int(form[3] or 1) * int(form[4] or 1) <= 100:
            dtype, lanes = getattr(pl, f"DT_FP{form[2]}"), 2048 // int(form[2])
            rows, cols = int(form[3] or 1), lanes * int(form[4] or form[5])

            def body(op=form[1], shape=(rows, cols + 2 * lanes), valid=(rows, cols), dtype=dtype):
                getattr(pl, op)(*[tile(shape, dtype, slot, valid_shape=valid) for slot in range(2 + (op == "add"))])

            assert cycles(body) == case.predicted, case.id
            compared += 1
    assert compared > 25


def test_a_row_sum_costs_about_what_the_same_vector_function_does():
    @pl.vector_function
    def sum_rows(out, src):
        mask = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
        for row in pl.range(0, 64):
            total = vf.full(0.0, dtype=pl.DT_FP32)
            for col in pl.range(0, 256, 64):
                terms = vf.load_align(src, row * 256 + col)
                part = vf.reduce_sum(terms, mask)
                total = vf.add(total, part, mask)
            vf.store_align(out + row * 64, total, mask)

    by_hand = cycles(lambda: sum_rows(tile([64, 64]), tile([64, 256], slot=1)))
    whole = cycles(lambda: pl.row_sum(tile([64, 1]), tile([64, 256], slot=1), tile([1, 8])))
    assert 0.9 < whole / by_hand < 1.25


def test_the_cost_follows_the_valid_shape():
    full, half = (cycles(lambda r=r: pl.exp(*[tile([64, 128], valid_shape=[r, 128])] * 2)) for r in (64, 32))
    assert full - half == 64 * 2  # registers, at one in 4 cycles on each of 2 ports


def test_a_gather_pays_for_the_conflicts_of_its_indices():
    def gather(stride):
        table, indices = np.zeros(8192, np.float32), np.arange(1024, dtype=np.int32) * stride % 8192
        return vector_cycles(on_tiles(pl.gather, np.zeros(1024, np.float32), table, indices))[0]

    assert gather(32) > 4 * gather(1)


def test_padding_the_rows_eases_a_transpose():
    def transpose(pitch):
        return cycles(lambda: pl.transpose(tile([64, 64]), tile([64, pitch], slot=1, valid_shape=[64, 64])))

    assert transpose(64) > 2 * transpose(72)


def test_storing_fractals_conflicts_unless_their_height_is_odd():
    def to_nz(rows):
        return cycles(lambda: pl.move(tile([rows, 128], pl.DT_FP16, layout=pl.NZ), tile([rows, 128], pl.DT_FP16, 1)))

    assert to_nz(64) > 2 * to_nz(65)
