"""CTRL. The expected values are those of the Ascend C manual's tables of results at the limits."""

import ml_dtypes
import numpy as np
import pytest
from harness import in_section, junk, on_tiles, random_array, refused
from numpy.testing import assert_array_equal
from tile_rig import launch, product, tile

from hwmodel import pl, vf

Flag, ON, OFF = pl.SaturationFlagMode, pl.SaturateMode.ON, pl.SaturateMode.OFF
E4M3, HALF_MAX, INF, NAN = ml_dtypes.float8_e4m3fn, 65504, np.inf, np.nan


def repeated(values, dtype, count=None):
    return np.resize(np.array(values, dtype), count or 256 // np.dtype(dtype).itemsize)


def under(bits, action):
    def steered(*operands):
        for bit, value in bits.items():
            pl.set_ctrl_spr(bit, bit, value)
        action(*operands)

    return steered


def in_registers(name, *more, **options):
    @pl.vector_function
    def body(out, *sources):
        every = vf.create_mask(dtype=pl.DT_UINT8)
        result = getattr(vf, name)(*[vf.load_align(each, 0) for each in sources], *more, every, **options)
        vf.store_align(out, result, every)

    return body


def test_bits_are_written_read_and_reset():
    seen = []

    def body():
        seen.append(pl.get_ctrl_spr(0, 63))
        pl.set_ctrl_spr(6, 10, 0b10011)
        pl.set_ctrl_spr(60, 60, 0)
        pl.set_mask_count()
        seen.extend([pl.get_ctrl_spr(6, 8), pl.get_ctrl_spr(9, 10), pl.get_ctrl_spr(56, 60)])
        pl.set_mask_norm()
        for start, end in (6, 10), (48, 48), (60, 60):
            pl.reset_ctrl_spr(start, end)
        seen.append(pl.get_ctrl_spr(0, 63))

    in_section("vector", body)
    assert seen == [0x1001000000000008, 3, 2, 1, 0x1000000000000008]


@pytest.mark.parametrize("flag, bit, on", [("FLOAT", 48, 0), ("FLOAT8", 50, 0), ("INT", 53, 1), ("CAST", 59, 0)])
def test_a_flag_is_a_bit(flag, bit, on):
    seen = []

    def body():
        for enable in True, False:
            pl.set_saturation_flag(Flag[flag], enable)
            seen.append((pl.get_saturation_flag(Flag[flag]), pl.get_ctrl_spr(bit, bit)))

    in_section("cube", body)
    assert seen == [(True, on), (False, 1 - on)]


def test_each_core_and_each_launch_starts_afresh():
    seen = []

    def body():
        seen.append(pl.get_saturation_flag(Flag.INT))
        pl.set_saturation_flag(Flag.INT, True)

    in_section("vector", body, blocks=3)
    in_section("vector", body)
    assert seen == [False] * 4


@pytest.mark.parametrize(
    "statement, message",
    [
        (lambda: pl.set_ctrl_spr(49, 49, 1), "cannot write bits 49 to 49"),
        (lambda: pl.reset_ctrl_spr(59, 60), "cannot write bits 59 to 60"),
        (lambda: pl.set_ctrl_spr(48, 48, 2), "from 0 to 1"),
        (lambda: pl.get_ctrl_spr(10, 6), "from 10 to 63"),
        (lambda: pl.set_saturation_flag(48, True), "must be a SaturationFlagMode"),
    ],
)
def test_bad_arguments(statement, message):
    with refused("invalid-argument", message, at="lambda"):
        in_section("vector", statement)


@pytest.mark.parametrize("add", [pl.add, in_registers("add")], ids=["tiles", "registers"])
def test_the_same_call_obeys_the_flag_of_its_own_moment(add):
    def body(a, b, before, during, after):
        add(before, a, b)
        pl.set_saturation_flag(Flag.FLOAT, True)
        add(during, a, b)
        pl.system.bar_all()
        add(after, a, b)
        pl.system.bar_all()
        pl.set_saturation_flag(Flag.FLOAT, False)
        add(after, a, b)

    a, b = repeated([HALF_MAX, -INF, NAN, 1], np.float16), repeated([HALF_MAX, 1, 1, 2], np.float16)
    before, during, after = junk((3, 128), np.float16)
    on_tiles(body, a, b, before, during, after)
    assert_array_equal(during[:4], [HALF_MAX, -HALF_MAX, 0, 3])
    assert_array_equal([before[:4], after[:4]], [[INF, -INF, NAN, 3]] * 2)


@pytest.mark.parametrize("bits, dtype", [({48: 0}, np.float32), ({48: 0, 60: 0}, np.float16)])
@pytest.mark.parametrize("exp", [pl.exp, in_registers("exp")])
def test_only_fp16_saturates_and_only_under_the_global_switch(exp, bits, dtype):
    out = junk(128, dtype)
    on_tiles(under(bits, exp), out, repeated([1000], dtype, 128))
    assert out[0] == INF


@pytest.mark.parametrize("dtype", [np.int16, np.uint16, np.int32, np.uint32])
@pytest.mark.parametrize("name, exactly", [("add", np.add), ("sub", np.subtract), ("mul", np.multiply)])
@pytest.mark.parametrize("level", [lambda name: getattr(pl, name), in_registers], ids=["tiles", "registers"])
def test_integer_arithmetic_saturates(level, name, exactly, dtype):
    (a, b), limits = (
        random_array(np.random.default_rng(0), (2, 256 // np.dtype(dtype).itemsize), dtype),
        np.iinfo(dtype),
    )
    b[::2] %= 2
    out = junk(a.shape, dtype)
    on_tiles(under({53: 1}, level(name)), out, a, b)
    assert_array_equal(out, np.clip(exactly(a.astype(object), b.astype(object)), limits.min, limits.max))


@pytest.mark.parametrize("adds", [lambda out, x: pl.adds(out, x, 100), in_registers("adds", 100)])
def test_a_scalar_operand_saturates_too(adds):
    out = junk(256, np.int8)
    on_tiles(under({53: 1}, adds), out, repeated([100, -100], np.int8))
    assert_array_equal(out[:2], [127, 0])


def test_an_accumulator_saturates_at_each_pass():
    @pl.vector_function
    def total(out, terms):
        every = vf.create_mask(dtype=pl.DT_INT16)
        so_far = vf.full(0, dtype=pl.DT_INT16)
        for row in pl.range(12):
            term = vf.load_align(terms, [row, 0])
            so_far = vf.add(so_far, term, every)
        vf.store_align(out, so_far, every)

    out, terms = junk(128, np.int16), np.full((12, 128), 20000, np.int16)
    terms[-1] = -7
    on_tiles(under({53: 1}, total), out, terms)
    assert_array_equal(out, 32760)


def test_counting_is_left_alone():
    def body(index, x, spare):
        pl.col_argmax(index, x, spare)

    x, index = random_array(np.random.default_rng(2), (4, 64), np.int32), junk(64, np.int32)
    on_tiles(under({53: 1}, body), index, x, x.copy())
    assert_array_equal(index, x.argmax(0))


def test_a_reduction_in_registers_saturates():
    out = junk(128, np.float16)
    on_tiles(under({48: 0}, in_registers("reduce_sum")), out, repeated([HALF_MAX], np.float16))
    assert out[0] == HALF_MAX


@pytest.mark.parametrize(
    "bits, asked, expected",
    [
        ({}, OFF, 1),
        ({}, ON, 255),
        ({59: 0}, None, 255),
        ({60: 1}, None, 255),
        ({59: 1}, None, 1),
        ({59: 1}, ON, 1),
        ({59: 1, 60: 0}, ON, 255),
        ({59: 0, 60: 0}, OFF, 1),
    ],
)
def test_who_decides_a_cast_to_integers(bits, asked, expected):
    out, cast = junk(256, np.uint8), in_registers("astype", dtype=pl.DT_UINT8, saturate=asked)
    findings = on_tiles(under(bits, cast), out, repeated([257], np.float16)).findings
    assert out[0] == expected
    assert [each.message[:22] for each in findings] == ["saturate has no effect"] * (bits == {59: 1} and asked is ON)


@pytest.mark.parametrize(
    "bits, expected",
    [({48: 0}, [448, -448, 0, 2]), ({48: 0, 50: 1}, [448, -448, NAN, 2]), ({48: 1}, [NAN, NAN, NAN, 2])],
)
@pytest.mark.parametrize("cast, step", [(pl.cast, 1), (in_registers("astype", dtype=pl.DT_FP8E4M3FN), 4)])
def test_casts_to_fp8(cast, step, bits, expected):
    out = junk(64 * step, E4M3)
    assert not on_tiles(under(bits, cast), out, repeated([1e3, -INF, NAN, 2], np.float32)).findings
    assert_array_equal(out[::step][:4].astype(np.float32), expected)


def test_a_tile_cast_to_fp16_saturates():
    out = junk(64, np.float16)
    on_tiles(under({48: 0}, pl.cast), out, repeated([1e6, -INF, NAN, 2], np.float32))
    assert_array_equal(out[:4], [HALF_MAX, -HALF_MAX, 0, 2])


def test_a_tile_cast_to_integers_keeps_the_choice_of_the_tile_library_and_says_so():
    out = junk(128, np.uint8)
    (finding,) = on_tiles(under({59: 0}, pl.cast), out, repeated([257], np.float16)).findings
    assert (out[0], finding.severity) == (1, "advice")
    assert finding.message.startswith("CTRL[59] has no effect")


@pytest.mark.parametrize(
    "bits, dtype, body",
    [
        ({48: 0}, np.float16, lambda out, x: pl.rsqrt(out, x)),
        ({48: 0}, np.float16, lambda out, x: pl.row_sum(tile([1, 16], x.dtype, address=4096), x, out)),
        ({53: 1}, np.int64, lambda out, x: pl.add(out, x, x)),
        ({53: 1}, np.int32, in_registers("neg")),
        ({53: 1}, np.int32, in_registers("reduce_sum")),
    ],
)
def test_what_the_manual_leaves_open_is_refused(bits, dtype, body):
    with refused("invalid-argument", r"is not modelled while CTRL\[", at=""):
        on_tiles(under(bits, body), repeated([1], dtype), repeated([1], dtype))


def stored_product(bits, value, operand, result, **options):
    """Of two matrices of 32 x 32 that hold `value` in one corner."""
    a, out = np.zeros((32, 32), operand), junk((32, 32), result)
    a[0, 0] = value
    launch(a, a, out, cube=under(bits, lambda a, b, c: pl.store(c, product(a, b), [0, 0], **options)))
    return float(out[0, 0])


def test_the_cube_saturates():
    assert stored_product({}, 1e30, np.float32, np.float32) == INF
    assert stored_product({48: 0}, 1e30, np.float32, np.float32) == np.finfo(np.float32).max
    assert stored_product({48: 0}, NAN, np.float32, np.float32) == 0


def test_the_cube_reads_fp8_as_hif8():
    two_in_hif8 = np.uint8(0x10).view(E4M3)
    assert stored_product({45: 1}, two_in_hif8, E4M3, np.float32) == 4
    assert stored_product({45: 0}, two_in_hif8, E4M3, np.float32) == float(two_in_hif8) ** 2


@pytest.mark.parametrize(
    "bits, options, expected",
    [({}, {}, INF), ({48: 0}, {}, HALF_MAX), ({}, {"scale": 2.0}, HALF_MAX), ({48: 1}, {"scale": 2.0}, INF)],
)
def test_fixpipe(bits, options, expected):
    assert stored_product(bits, 1000, np.float16, np.float16, **options) == expected


@pytest.mark.parametrize("operation, meet", [(0, np.add), (1, np.maximum), (2, np.minimum)])
def test_the_atomic_bits_steer_a_store_that_was_issued_before(operation, meet):
    x, present = random_array(np.random.default_rng(1), (2, 3, 64), np.float32)
    out = present.copy()

    def vector(x, out):
        row = tile([1, 64], pl.DT_FP32)
        for i in range(3):
            pl.set_ctrl_spr(6, 10, operation << 3 | int(i == 1))
            pl.load(row, x, [i, 0])
            pl.store(out, row, [i, 0])

    launch(x, out, vector=vector)
    assert_array_equal(out, [x[0], meet(x[1], present[1]), x[2]])


def test_an_atomic_store_saturates_and_then_clears_the_atomic_bits():
    x, out = np.full((2, 2, 128), 60000, np.float16)

    def vector(x, out):
        row = tile([1, 128], pl.DT_FP16)
        pl.load(row, x, [0, 0])
        pl.set_ctrl_spr(48, 48, 0)
        pl.set_ctrl_spr(6, 8, 2)
        pl.store(out, row, [0, 0], atomic=pl.AtomicType.AtomicAdd)
        pl.store(out, row, [1, 0])

    launch(x, out, vector=vector)
    assert_array_equal(out[:, 0], [HALF_MAX, 60000])


@pytest.mark.parametrize("kind, message", [(2, "atomic in DT_FP16"), (7, "name no atomic type")])
def test_an_atomic_type_that_does_not_fit_is_refused(kind, message):
    def vector(x):
        pl.set_ctrl_spr(6, 8, kind)
        pl.store(x, tile([1, 64], pl.DT_FP32), [0, 0])

    with refused("invalid-argument", message, at="pl.store"):
        launch(np.zeros((1, 64), np.float32), vector=vector)
