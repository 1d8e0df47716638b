import numpy as np
import pytest
from harness import junk, random_array, refused
from numpy.testing import assert_array_equal
from tile_rig import Left, Mat, Vec, launch, tile

from hwmodel import pl
from hwmodel.base.dtypes import UINT4
from hwmodel.base.layout import Format, index_of, matrix_layout
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import pattern

HALF = pl.DT_FP16


def test_a_view_is_clipped_to_the_valid_shape():
    x, y = random_array(np.random.default_rng(0), (8, 64), np.float16), np.zeros((8, 64), np.float16)

    def vector(x, y):
        whole = tile(x.shape, x.dtype, valid_shape=[6, 40])
        pl.load(whole, x, [0, 0])
        pl.store(y, whole[1:, 16:99][1:3, :], [0, 0])

    launch(x, y, vector=vector)
    assert_array_equal(y, np.pad(x[2:4, 16:40], [(0, 6), (0, 40)]))


@pytest.mark.parametrize(
    "memory, index, kind, message",
    [
        (Mat, np.s_[:, :], "invalid-argument", "only an ND or DN tile in Vec"),
        (Vec, np.s_[1, :], "invalid-argument", "two slices"),
        (Vec, np.s_[::2, :], "invalid-argument", "without steps"),
        (Vec, np.s_[17:, :], "invalid-argument", "from 0 to 16"),
        (Vec, np.s_[:-1, :], "invalid-argument", "at least 0"),
        (Vec, np.s_[:, 3:], "misaligned", "aligned to 32 B"),
    ],
)
def test_bad_views(memory, index, kind, message):
    def vector(y):
        pl.store(y, tile([16, 16], HALF, memory)[index], [0, 0])

    with refused(kind, message, at="[index]"):
        launch(junk((16, 16), np.float16), vector=vector)


def test_a_reinterpreted_group_has_the_same_bytes_locks_and_cursor():
    x, y = random_array(np.random.default_rng(0), (6, 16), np.int32), junk((3, 128), np.uint8)

    def vector(x, y):
        words = pl.make_tile_group(type=pl.TileType([2, 16], x.dtype), addrs=0, mutex_ids=[0, 1])
        bytes = pl.reinterpret(words, dtype=y.dtype, shape=[1, 128])
        for row in pl.range(3):
            pl.load(words.next(), x, [2 * row, 0])
            pl.store(y, bytes.current(), [row, 0])

    launch(x, y, vector=vector)
    assert y.tobytes() == x.tobytes()


@pytest.mark.parametrize(
    "options, message", [({"dtype": pl.DT_FP32}, "needs a shape"), ({"shape": [2, 32]}, "only 64")]
)
def test_bad_reinterpretations(options, message):
    def vector():
        pl.reinterpret(tile([2, 16], HALF), **options)

    with refused("invalid-argument", message, at="pl.reinterpret"):
        launch(vector=vector)


def test_the_slots_of_a_group_have_a_byte_for_each_4_bit_element():
    addresses = []

    def cube():
        slots = pl.make_tile_group(type=pl.TileType([16, 64], pl.DT_FP4E2M1, Left), addrs=0, depth=2)
        addresses.append(slots[1].address)

    launch(cube=cube)
    assert addresses == [1024]


def test_automatic_ids_are_shared_by_overlapping_tiles_alone():
    seen = []

    def vector():
        kind = pl.TileType([1, 16], HALF)
        pl.make_tile_group(type=kind, addrs=1024, mutex_ids=[31])
        slots = pl.make_tile_group(type=kind, addrs=0, mutex_ids="auto", depth=3)
        tiles = [slots[0], slots[1], slots[2], tile([2, 16], HALF), tile([1, 16], HALF, Vec, 1024)]
        seen.extend(set(each.mutex_ids) for each in tiles)

    launch(vector=vector)
    first, second, third, over_two, over_numbered = seen
    assert len(first | second | third | {31}) == 4
    assert (over_two, over_numbered) == (first | second, {31})


@pytest.mark.parametrize("numbered", [0, 32])
def test_automatic_ids_are_reused_evenly(numbered):
    x, y, seen = np.arange(70 * 16, dtype=np.float16).reshape(70, 16), junk((70, 16), np.float16), []

    def vector(x, y):
        kind = pl.TileType([1, 16], HALF)
        if numbered:
            pl.make_tile_group(type=kind, addrs=0x1000, mutex_ids=list(range(numbered)))
        slots = pl.make_tile_group(type=kind, addrs=0, mutex_ids="auto", depth=70)
        for slot in pl.range(70):
            pl.load(slots[slot], x, [slot, 0])
        for slot in pl.range(70):
            pl.store(y, slots[slot], [slot, 0])
            seen.extend(slots[slot].mutex_ids)

    launch(x, y, vector=vector)
    assert np.array_equal(y, x)
    assert len(seen) == 70 and {seen.count(id) for id in range(32)} == {2, 3}


def test_the_cube_has_a_pool_of_ids_of_its_own():
    seen = []

    def vector():
        pl.make_tile_group(type=pl.TileType([16, 16], HALF, Mat), addrs=0, mutex_ids=list(range(16)))
        pl.make_tile_group(type=pl.TileType([1, 16], HALF), addrs=0x1000, mutex_ids=list(range(16, 32)))
        slots = pl.make_tile_group(type=pl.TileType([1, 16], HALF), addrs=0, mutex_ids="auto", depth=16)
        seen.extend(id for slot in range(16) for id in slots[slot].mutex_ids)

    launch(vector=vector)
    assert sorted(seen) == list(range(16))


@pytest.mark.parametrize(
    "options, message",
    [
        ({"mutex_ids": "auto"}, "or a depth"),
        ({"mutex_ids": "all", "depth": 2}, 'must be "auto" or a list'),
        ({"mutex_ids": np.arange(2)}, 'must be "auto" or a list'),
        ({"mutex_ids": [0, [1, 2]]}, "same number of mutex ids"),
        ({"depth": 2, "fwd_ids": [0]}, "for each of the group's 2 tiles"),
        ({"depth": 2, "bwd_ids": [0, 16]}, "from 0 to 15"),
    ],
)
def test_bad_groups(options, message):
    def vector():
        pl.make_tile_group(type=pl.TileType([1, 16], HALF), addrs=0, **options)

    with refused("invalid-argument", message, at="pl.make_tile_group"):
        launch(vector=vector)


@pytest.mark.parametrize(
    "memory, options, message",
    [
        (Left, {"layout": pl.ZZ}, "must be NZ"),
        (Mat, {"layout": pl.ZZ}, "holds MX scales"),
        (Mat, {"fractal": 32}, "fractal is 32"),
        (Left, {"compact": 2}, "compact=2"),
        (Vec, {"compact": 3}, "from 0 to 2"),
    ],
)
def test_bad_tile_types(memory, options, message):
    with pytest.raises(ValueError, match=message):
        pl.TileType([16, 16], HALF, memory, **options)


@pytest.mark.parametrize("format", [Format.ND, Format.DN, Format.NZ, Format.ZN])
def test_windows_of_4_bit_elements(format):
    rng, layout = np.random.default_rng(0), matrix_layout(format, 128, 128, 64)
    for trial in range(16):
        step = 1 + trial % 2  # even windows take the quick way
        origin, shape = (tuple((rng.integers(low, 32, 2) * step).tolist()) for low in (0, 1))
        origin = (origin[0] + 40 * (step == 1), origin[1] + 40 * (step == 1))
        nibbles = rng.integers(0, 16, 128 * 128, np.uint8)
        buffer = Buffer(Space.L1, nibbles[0::2] | nibbles[1::2] << 4, "L1")
        places = [[index_of((origin[0] + i, origin[1] + j), layout) for j in range(shape[1])] for i in range(shape[0])]
        region = Region(buffer, 0, UINT4, pattern(layout, origin, shape, 4))
        assert_array_equal(region.read(), nibbles[places])
        nibbles[places] = codes = rng.integers(0, 16, shape, np.uint8)
        region.write(codes)
        assert_array_equal(buffer.data, nibbles[0::2] | nibbles[1::2] << 4)
