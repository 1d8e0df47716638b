import numpy as np
import pytest
from harness import in_section, junk, on_tiles, refused, source_of

import hwmodel
from hwmodel import pl
from hwmodel.chip import load_chip

rng = np.random.default_rng(0)
Floats, Integers = pl.Tensor[[pl.DYNAMIC], pl.DT_FP32], pl.Tensor[[pl.DYNAMIC], pl.DT_INT32]


@pl.simt.function
def halved(value: pl.DT_FP32):
    return value * 0.5


@pl.vector_function(mode="simt", max_threads=128)
def sum_segments(out, values, bounds, count: pl.DT_INT32):
    segment = pl.simt.block_idx().x * pl.simt.block_dim().x + pl.simt.thread_idx().x
    if segment < count:
        total = 0.0
        for i in pl.range(bounds[segment], bounds[segment + 1]):
            total = total + halved(values[i])
        out[segment] = total


@pl.jit
def segment_sums(out: Floats, values: Floats, bounds: Integers):
    with pl.section_vector():
        sum_segments[64](out, values, bounds, out.shape[0])


def test_threads_of_several_blocks_loop_and_add_in_fp32():
    bounds = np.cumsum([0, *rng.integers(1, 9, 100)]).astype(np.int32)
    values, out = rng.standard_normal(bounds[-1]).astype(np.float32), junk(100, np.float32)
    assert segment_sums[2](out, values, bounds).findings == []
    expected = [np.cumsum(part * np.float32(0.5))[-1] for part in np.split(values, bounds[1:-1])]
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("timing_only", [False, True])
def test_a_warp_takes_as_long_as_its_busiest_thread(timing_only):
    lengths = np.ones(40, np.int32)
    lengths[[3, 5, 35]] = 7, 4, 2
    bounds, out = np.cumsum([0, *lengths]).astype(np.int32), np.zeros(40, np.float32)
    with hwmodel.simulate(timing_only=timing_only):
        events = segment_sums(out, np.ones(bounds[-1], np.float32), bounds).events
    (call,) = events[events.op == "sum_segments"].itertuples()
    simt = load_chip().simt
    assert (call.pipe, call.end - call.start) == ("VECTOR", simt.launch + ((7 + 3) + (2 + 3)) * simt.warp_access)
    assert out.any() != timing_only


def test_three_dimensions_count_x_first():
    @pl.simt.function(max_threads=24)
    def place(out):
        thread = pl.simt.thread_idx()
        out[0, pl.simt.linear_thread_idx()] = pl.simt.warp_size() * 1000 + 100 * thread.z + 10 * thread.y + thread.x

    out = junk(24, np.int32)
    on_tiles(lambda tile: pl.simt.launch(place, threads=(4, 3, 2), args=(tile,)), out)
    z, y, x = np.indices((2, 3, 4)).reshape(3, -1)
    np.testing.assert_array_equal(out, 32000 + 100 * z + 10 * y + x)


@pl.simt.function(max_threads=64)
def mirror(target, source):
    i = pl.simt.linear_thread_idx()
    if i < source.valid_shape[1]:
        target[0, source.valid_shape[1] - 1 - i] = source[0, i]


@pl.jit
def mirror_rows(out: pl.Tensor[[4, 64], pl.DT_FP16], x: pl.Tensor[[4, 64], pl.DT_FP16]):
    with pl.section_vector():
        kind = pl.TileType([1, 64], pl.DT_FP16)
        source = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0]).next()
        target = pl.make_tile_group(type=kind, addrs=256, mutex_ids=[1]).next()
        for row in pl.range(4):
            pl.set_validshape(source, [1, 16 * (row + 1)])
            pl.set_validshape(target, [1, 16 * (row + 1)])
            pl.load(source, x, [row, 0])
            mirror[64](target, source)
            pl.store(out, target, [row, 0])


def test_a_call_is_locked_and_keeps_the_valid_shape_of_its_issue():
    x, out = rng.standard_normal((4, 64)).astype(np.float16), np.zeros((4, 64), np.float16)
    launch = mirror_rows(out, x)
    assert launch.findings == []
    for row in range(4):
        np.testing.assert_array_equal(out[row, : 16 * (row + 1)], x[row, : 16 * (row + 1)][::-1])
    with hwmodel.simulate(timing_only=True):
        assert mirror_rows(out, x).cycles == launch.cycles


@pl.simt.function(max_threads=8)
def look_up(tile):
    tile[0, 0] = tile[0, tile[0, pl.simt.linear_thread_idx()]]


def test_overruns_name_the_line_of_the_thread():
    findings = segment_sums(np.zeros(1, np.float32), np.ones(4, np.float32), np.array([0, 6], np.int32)).findings
    assert [(each.kind, each.count) for each in findings] == [("out-of-bounds", 2), ("uninitialized", 1)]
    assert "values[i]" in source_of(findings[0].lines[0])
    with refused("out-of-bounds", r"thread \(5, 0, 0\).*outside UB", at="tile[0, 0] ="):
        on_tiles(look_up[8], np.array([0, 0, 0, 0, 0, 1 << 20, 0, 0], np.int32))


@pytest.mark.parametrize(("valid", "kinds"), [(8, []), (9, ["race"])])
def test_the_checker_sees_exactly_the_bytes_that_threads_touch(valid, kinds):
    def mirror_then_set(source, target):
        pl.set_validshape(source, [1, valid])
        mirror[64](target, source)
        target[0, 8] = 1  # by the scalar unit, which nothing orders against the threads

    launch = on_tiles(mirror_then_set, np.ones(16, np.int32), np.ones(16, np.int32))
    assert [finding.kind for finding in launch.findings] == kinds


def test_timing_only_cannot_follow_an_uncomputed_index():
    with hwmodel.simulate(timing_only=True), refused("invalid-argument", "run with values", at="tile[0, 0] ="):
        on_tiles(look_up[8], np.zeros(8, np.int32))


@pl.simt.function(max_threads=1)
def misbehave(tile, how):
    if how == 0:
        pl.add(tile, tile, tile)
    if how == 1:
        pl.simt.atomic_add(tile, 1)
    if how == 2:
        tile[0] = 1
    if how == 3:
        look_up[1](tile)


@pl.simt.function(max_threads=1)
def wants_floats(tile: pl.Tile[[1, 8], pl.DT_FP32]):
    tile[0, 0] = 1.5


@pytest.mark.parametrize(
    ("body", "message", "at"),
    [
        (lambda tile: wants_floats[1](tile), "its annotation does not allow", "lambda"),
        (lambda tile: misbehave[1](tile, 0), "pl.add cannot be used in a SIMT function", "pl.add"),
        (lambda tile: misbehave[1](tile, 1), "pl.simt.atomic_add is not modelled", "atomic_add"),
        (lambda tile: misbehave[1](tile, 2), "with 2 integers", "tile[0] ="),
        (lambda tile: misbehave[1](tile, 3), "a thread cannot launch", "look_up[1]"),
        (lambda tile: look_up[3, 3](tile), "9 threads .* max_threads=8", "lambda"),
        (lambda tile: look_up[0](tile), "at least 1", "lambda"),
        (lambda tile: look_up[1](tile, 2), "takes 1 arguments", "lambda"),
        (lambda tile: look_up[1]([tile]), "scalars, tensors and tiles", "lambda"),
        (lambda tile: look_up(tile), "launch it", "lambda"),
        (lambda tile: halved[1](1.0), "is a helper", "lambda"),
        (lambda tile: pl.simt.thread_idx(), "only inside a SIMT function", "lambda"),
        (lambda tile: pl.simt.launch(look_up, threads=1, args=tile), "a tuple of arguments", "lambda"),
    ],
)
def test_misuse_is_refused_at_its_line(body, message, at):
    with refused("invalid-argument", message, at):
        on_tiles(body, np.zeros(8, np.int32))


def test_only_a_vector_core_runs_threads():
    with refused("invalid-argument", "vector core only", at="misbehave"):
        in_section("cube", lambda: misbehave[1](0, -1))


@pytest.mark.parametrize("options", [{"mode": "simt", "max_threads": 2049}, {"max_threads": 4}, {"mode": "mimd"}])
def test_bad_declarations(options):
    with pytest.raises(ValueError, match="max_threads|mimd"):
        pl.vector_function(**options)(source_of)


@pytest.mark.parametrize(("end", "kinds"), [(216 * 1024, []), (216 * 1024 + 32, ["capacity"])])
def test_threads_need_room_in_ub_for_their_cache(end, kinds):
    @pl.simt.function(max_threads=8)
    def fill(tile):
        tile[0, pl.simt.linear_thread_idx()] = 1.0

    def body():
        fill[8](pl.make_tile(pl.TileType([1, 8], pl.DT_FP32), addr=end - 32))

    assert [finding.kind for finding in in_section("vector", body).findings] == kinds


def test_a_race_between_threads_names_the_line_in_their_body():
    @pl.simt.function(max_threads=8)
    def clash(tile):
        tile[0, 0] = pl.simt.linear_thread_idx()

    (finding,) = on_tiles(lambda tile: clash[8](tile), np.zeros(8, np.int32)).findings
    assert finding.kind == "race" and source_of(finding.lines[0]).startswith("tile[0, 0] =")


def test_a_thread_computes_in_the_widths_of_its_elements():
    @pl.simt.function(max_threads=1)
    def subtract(operands, result):
        result[0, 0] = operands[0, 0] - operands[0, 1]

    @pl.jit
    def kernel(operands: pl.Tensor[[1, 2], pl.DT_UINT32], result: pl.Tensor[[1, 1], pl.DT_INT64]):
        with pl.section_vector():
            subtract[1](operands, result)

    result = np.zeros((1, 1), np.int64)
    kernel(np.uint32([[3, 5]]), result)
    assert result.item() == 2**32 - 2
