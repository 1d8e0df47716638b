"""What a vector function may be given, and that a recording is reused only where nothing could differ."""

import numpy as np
import pytest
from harness import in_section, junk, on_tiles, refused

from hwmodel import pl, vf


@pl.vector_function
def put(dst, value):
    r = vf.full(value, dtype=pl.DT_INT32)
    vf.store(dst, r, 1, post_update=True)


def test_a_struct_is_read_as_it_is_at_each_call():
    @pl.vector_function
    def put_field(dst, state):
        put(dst + state.at, state.values[1])

    def body(dst):
        state = pl.struct("State", at=0, values=[0, 7])
        put_field(dst, state)
        state.at = 1
        put_field(dst, state)
        state.values[1] = 9
        put_field(dst, state)

    out = junk(2, np.int32)
    on_tiles(body, out)
    assert out.tolist() == [7, 9]


def test_a_function_that_changes_a_struct_does_so_at_every_call():
    @pl.vector_function
    def bump(state):
        state.n = state.n + 1

    def body():
        for _ in range(2):
            state = pl.struct("State", n=0)
            bump(state)
            seen.append(state.n)

    seen = []
    in_section("vector", body)
    assert seen == [1, 1]


@pytest.mark.parametrize("named", [False, True])
def test_a_group_keeps_turning(named):
    @pl.vector_function
    def add_one(given):
        tile = (given.slots if named else given).next()
        every = vf.create_mask()
        r = vf.load_align(tile)
        r = vf.adds(r, 1, every)
        vf.store_align(tile, r, every)

    def body(_):
        group = pl.make_tile_group(type=pl.TileType([1, 64], pl.DT_INT32), addrs=0, mutex_ids=[0, 1])
        for _ in range(5):
            add_one(pl.make_tuple(slots=group) if named else group)

    out = np.zeros((2, 64), np.int32)
    on_tiles(body, out)
    np.testing.assert_array_equal(out, [[3] * 64, [2] * 64])


def test_a_tile_in_a_tuple_is_read_with_its_present_valid_shape():
    @pl.vector_function
    def put_width(given):
        put(given.tile, given.tile.valid_shape[1])

    def body(tile):
        given = pl.make_tuple(tile=tile)
        put_width(given)
        pl.set_validshape(tile, [1, 5])
        put_width(given)

    out = junk(8, np.int32)
    on_tiles(body, out)
    assert out[0] == 5


def test_a_tensor_gives_its_shape_but_not_its_elements():
    @pl.vector_function
    def put_about(dst, tensor, element):
        put(dst, tensor[0, 0] if element else tensor.shape[1])

    @pl.jit
    def kernel(out: pl.Tensor[[1, pl.DYNAMIC], pl.DT_INT32], element: pl.DT_INT32):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType([1, 8], pl.DT_INT32), addr=0)
            put_about(tile, out, element)
            pl.system.bar_all()
            pl.set_validshape(tile, [1, 1])
            pl.store(out, tile, [0, 0])

    out = junk((1, 24), np.int32)
    kernel(out, 0)
    assert out[0, 0] == 24
    with refused("invalid-argument", "inside a vector function", at="tensor[0, 0]"):
        kernel(out, 1)


def test_two_tiles_at_one_address_have_a_cursor_each():
    @pl.vector_function
    def put_both(first, second):
        put(first, 1)
        put(second, 2)

    def body(tile):
        put_both(tile, tile)
        put_both(tile, pl.make_tile(pl.TileType([1, 8], pl.DT_INT32), addr=0))

    out = np.zeros(8, np.int32)
    on_tiles(body, out)
    assert out[:3].tolist() == [2, 2, 0]


def test_other_arguments_and_operations_outside_a_vector_function_are_refused():
    with refused("invalid-argument", "takes tiles, scalars", at="put(tile, {})"):
        on_tiles(lambda tile: put(tile, {}), junk(8, np.int32))
    with refused("invalid-argument", "only inside a vector function", at="vf.load_align"):
        on_tiles(lambda tile: vf.load_align(tile), junk(64, np.int32))
