"""Accesses past a tile, and undefined data."""

import pytest
from twins import check_twins, findings

COPY = """
    @pl.vector_function
    def double(source, result, lanes):
        every, mask = vf.create_mask(dtype=pl.DT_FP32), vf.update_mask(lanes, dtype=pl.DT_FP32)
        value = vf.load_align(source, 0)  {load}
        value = vf.muls(value, 2.0, every)
        vf.store_align(result, value, mask)  {store}
    ---
    source = locked(0, 0, (1, {sizes[0]}))
    neighbour = locked({sizes[0]} * 4, 1)
    result = locked(1024, 2, (1, {sizes[1]}))
    pl.load(source, x, [0, 0])
    pl.expands(neighbour, 1.0)
    double(source, result, 24)  #-
    double(source, result, 16)  #+
"""


def test_a_register_store_past_its_tile():
    text = COPY.format(load="", store="#!", sizes=(64, 16))
    check_twins(text, "out-of-bounds", "the store writes up to 32 B past tile result", "which has 64 B")


def test_a_register_load_past_its_tile_counts_only_if_those_lanes_are_stored():
    check_twins(COPY.format(load="#!", store="", sizes=(16, 64)), "out-of-bounds", "the load", "past tile source")


def test_unused_lanes_past_a_tile_do_not_race_with_its_neighbour():
    text = COPY.format(load="", store="", sizes=(16, 64)).replace("result, 24", "result, 16")
    text = text.replace("pl.expands(neighbour, 1.0)", "pl.load(neighbour, x, [1, 0])")
    assert findings(text) == findings(text, timing_only=True) == []


def test_a_gather_past_its_table():
    text = """
        @pl.vector_function
        def look_up(table, indices, result, lanes):
            mask = vf.update_mask(lanes, dtype=pl.DT_FP32)
            index = vf.load_align(indices, 0)
            value = vf.gather(table, index, mask)  #!
            vf.store_align(result, value, mask)
        ---
        table = locked(0, 0, (1, 32))
        indices = locked(128, 1, dtype=pl.DT_INT32)
        pl.load(table, x, [0, 0])
        pl.load(indices, n, [0, 0])
        look_up(table, pl.reinterpret(indices, dtype=pl.DT_UINT32), locked(512, 2), 33)  #-
        look_up(table, pl.reinterpret(indices, dtype=pl.DT_UINT32), locked(512, 2), 32)  #+
    """
    check_twins(text, "out-of-bounds", "the gather has an active lane that reaches 4 B past tile table")


@pytest.mark.parametrize(
    ("faulty", "right", "phrase"),
    [
        ("data[2, 0] = 1.0", "data[1, 63] = 1.0", "4 B past"),
        ("pl.setval(data, 128, 1.0)", "pl.setval(data, 127, 1.0)", "element 128"),
        ("pl.expands(view, 1.0)", "pl.expands(data[1:2, :], 1.0)", "256 B past"),
    ],
)
def test_subscripts_and_views_past_a_tile(faulty, right, phrase):
    text = f"""
        data = tile(0, (2, 64))
        view = data[1:2, :]
        pl.set_validshape(view, [2, 64])
        {faulty}  #-!
        {right}  #+
    """
    check_twins(text, "out-of-bounds", phrase)


@pytest.mark.parametrize("pointers", ["bias + 16, staged", "bias, staged + 16"])
def test_a_pointer_past_its_tile(pointers):
    text = f"""
        staged, bias = tile(0, memory=Memory.Mat), tile(0, memory=Memory.Bias)
        asc.copy_l12bt({pointers}, 256)  #-!
        asc.copy_l12bt({pointers}, 192)  #+
    """
    check_twins(text, "out-of-bounds", "64 B past", side="cube")


def test_whole_rows_may_be_copied_as_one():
    assert findings("pl.load(tile(0, (1, 256)), x, [4, 0])\n") == []


def test_undefined_data_is_followed_through_copies_and_arithmetic():
    text = """
        data = locked(0, 0, (4, 64))
        copy, result = locked(1024, 1, (4, 64)), locked(2048, 2, (4, 64))
        pl.load(data[0:3, :], x, [0, 0])  #-
        pl.load(data, x, [0, 0])  #+
        pl.move(copy, data)  #!
        pl.exp(result, copy)
        pl.store(y, result[0:3, :], [8, 0])
        pl.store(y, result, [0, 0])  #!
    """
    check_twins(text, "uninitialized", "64 of 256 elements, starting at [3, 0]", "bytes 768 to 1024 of tile data")


def test_the_padding_of_a_load_is_undefined_unless_the_tile_has_a_pad():
    text = """
        data = locked(0, 0, (1, 8))  #-
        data = locked(0, 0, (1, 8), pad=pl.TilePad.zero)  #+
        pl.load(data[:, 0:5], x, [0, 0])  #!
        pl.store(y, data, [0, 0])  #!
    """
    check_twins(text, "uninitialized", "3 of 8 elements", "padding")


def test_a_row_sum_is_undefined_only_for_rows_with_undefined_elements():
    text = """
        data, scratch, sums = locked(0, 0, (8, 64)), locked(2048, 1, (8, 64)), locked(4096, 2, (8, 1))
        pl.load(data[0:5, :], x, [0, 0])
        pl.row_sum(sums, data, scratch)  #!
        row = pl.reinterpret(sums, shape=[1, 8], layout=pl.ND)
        pl.store(y, row[:, 0:6], [0, 0])  #-!
        pl.store(y, row[:, 0:5], [0, 0])  #+
    """
    check_twins(text, "uninitialized", "1 of 6 elements")


@pytest.mark.parametrize(("loaded", "stored", "undefined"), [("48, 64", "48, 64", 1024), ("64, 48", "0, 0", 4096)])
def test_a_matmul_tail(loaded, stored, undefined):
    """Missing rows of the left operand spoil those rows of the result, and missing columns all of it."""
    fix = f"pl.set_validshape(total, [{stored}])" if undefined < 4096 else "pass"
    shorter = "pl.set_validshape(left, [64, 48]); pl.set_validshape(right, [48, 64])" if undefined == 4096 else "pass"
    text = f"""
        staged = locked(8192, 0, (64, 64), pl.DT_FP16, Memory.Mat)
        left, right = operands(h)
        total = locked(0, 1, (64, 64), memory=Memory.Acc)
        pl.set_validshape(staged, [{loaded}])
        pl.load(staged, h, [0, 0])
        pl.set_validshape(staged, [64, 64])
        system.bar_mte1()
        {shorter}  #+
        pl.move(left, staged)  #!
        pl.move(right, locked(0, 20, (64, 64), pl.DT_FP16, Memory.Mat))
        pl.matmul(total, left, right)
        {fix}  #+
        pl.store(y, total, [0, 0])  #!
    """
    check_twins(text, "uninitialized", f"{undefined} of 4096 elements", side="cube")


def through_registers(*statements):
    """`value` has 40 defined lanes of 64, and is stored whole."""
    body = "".join(f"    {statement}\n" for statement in statements)
    return (
        "@pl.vector_function\ndef work(data, result):\n"
        "    every, some = vf.create_mask(dtype=pl.DT_FP32), vf.update_mask(40, dtype=pl.DT_FP32)\n"
        "    zero = vf.full(0.0, every, dtype=pl.DT_FP32)\n"
        f"    value = vf.load_align(data, 0)  #!\n{body}    vf.store_align(result, value, every)\n---\n"
        "data, result = locked(0, 0), locked(256, 1)\npl.load(data[:, 0:40], x, [0, 0])\n"
        "work(data, result)  #!\npl.store(y, result, [0, 0])  #!\n"
    )


@pytest.mark.parametrize(
    ("faulty", "right", "undefined"),
    [
        ("value = vf.exp(value, every)", "value = vf.exp(value, some)", 24),
        ("value = vf.select(zero, value, some)", "value = vf.select(value, zero, some)", 24),
        ("value = vf.reduce_max(value, every)", "value = vf.reduce_max(value, some)", 2),
        ("value = vf.muls(value, 0.0, every)", "value = vf.full(value, every)", 24),
        ("_, value = vf.interleave(value, zero)", "value, _ = vf.interleave(value, zero)", 24),
    ],
)
def test_lanes_that_are_masked_off_or_selected_away_are_clean(faulty, right, undefined):
    check_twins(through_registers(f"{faulty}  #-", f"{right}  #+"), "uninitialized", f": {undefined} of 64")


def test_a_mask_from_undefined_lanes_makes_a_select_undefined():
    text = through_registers(
        "chosen = vf.gt(value, zero, every)  #-",
        "chosen = vf.gt(value, zero, some)  #+",
        "one = vf.adds(zero, 1.0, every)",
        "value = vf.select(one, zero, chosen)",
    )
    check_twins(text, "uninitialized", "24 of 64")


def test_a_register_that_was_never_written():
    text = """
        @asc.simd_vf
        def fill(result):
            value, every = asc.Reg.RegTensor(pl.DT_FP32), asc.Reg.CreateMask(pl.DT_FP32, pl.MaskPattern.ALL)
            asc.Reg.LoadAlign(value, result)  #+
            asc.Reg.StoreAlign(result, value, every)  #!
        ---
        result = locked(0, 0)
        pl.expands(result, 1.0)
        fill(result)
        pl.store(y, result, [0, 0])  #!
    """
    check_twins(text, "uninitialized", "a register that was never written")


@pytest.mark.parametrize("read", ["vf.load_align(second, 0)", "vf.gather(second, lanes, every)"])
def test_the_access_that_brings_undefined_data_into_a_vector_function_is_named(read):
    """Two others read undefined bytes too, but masked off or after the function has written them."""
    text = f"""
        @pl.vector_function
        def work(tail, spare, second, result):
            every, some = vf.create_mask(dtype=pl.DT_FP32), vf.update_mask(40, dtype=pl.DT_FP32)
            lanes = vf.arange(0, dtype=pl.DT_UINT32)
            value = vf.load_align(tail, 0)
            vf.store_align(spare, vf.abs(value, some), every)
            vf.mem_bar()
            kept = vf.load_align(spare, 0)
            other = {read}  #!
            vf.store_align(result, vf.add(kept, other, every), every)
        ---
        tail, spare, second, result = locked(0, 0), locked(256, 1), locked(512, 2), locked(768, 3)
        pl.load(tail[:, 0:40], x, [0, 0])
        pl.load(second, x, [1, 0])  #+
        work(tail, spare, second, result)  #!
        pl.store(y, result, [0, 0])  #!
    """
    check_twins(text, "uninitialized", "calls a vector function that at k.py:", "bytes 0 to 256 of tile second")


def test_an_undefined_index_steers_a_gather():
    text = """
        @pl.vector_function
        def look_up(table, indices):
            every = vf.create_mask(dtype=pl.DT_FP32)
            index, low = vf.load_align(indices, 0), vf.full(63, every, dtype=pl.DT_UINT32)  #!
            index = vf.and_(index, low, every)
            value = vf.gather(table, index, every)  #!
        ---
        table, indices = locked(0, 0), locked(256, 1, dtype=pl.DT_UINT32)
        pl.load(table, x, [0, 0])
        pl.expands(indices, 3)  #+
        look_up(table, indices)  #!
    """
    check_twins(text, "uninitialized", "steers the addresses")


def with_scalar(use, dtype="pl.DT_INT32"):
    return f"""
        data, other = locked(0, 0, dtype={dtype}), locked(256, 1, dtype={dtype})
        pl.expands(data, 1)  #+
        value = data[0, 0] + 1  #!
        {use}
    """


@pytest.mark.parametrize(
    ("use", "phrase"),
    [
        ("if value > 3: pass", "decides a branch"),
        ("pl.load(other, n, [value & 7, 0])", "steers"),
        ("pl.load(other, n, [pl.min(pl.max(value, 0), 7) % 4, 0])", "an undefined scalar"),
        ("for _ in pl.range(value & 1): pass", "steers a bound of pl.range"),
        ("n[0, 0] = value", "is written to tensor n"),
        ("pl.expands(other, value)", "is used as an operand"),
    ],
)
def test_an_undefined_scalar_is_reported_where_it_is_used(use, phrase):
    check_twins(with_scalar(f"{use}  #!"), "uninitialized", phrase)


def test_an_undefined_float_as_an_operand():
    check_twins(with_scalar("pl.expands(other, value)  #!", "pl.DT_FP32"), "uninitialized", "operand")


@pytest.mark.parametrize("use", ["other[0, 0] = value * 2", "unused = value // 2 % 3", "unused = pl.max(value, 0) / 2"])
def test_an_undefined_scalar_that_decides_nothing_is_harmless(use):
    assert findings(with_scalar(use)) == []


def test_an_undefined_scalar_stays_undefined_in_a_tile():
    text = with_scalar("other[0, 0] = value  #!\n        pl.store(n, other[:, 0:1], [0, 0])  #!")
    check_twins(text.replace("+ 1  #!", "+ 1"), "uninitialized", "stores an undefined scalar")
