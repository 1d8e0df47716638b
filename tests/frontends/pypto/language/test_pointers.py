"""Pointers, views made of them, strides and single elements."""

import numpy as np
import pytest
from harness import junk, on_tiles, refused, source_of

import hwmodel
from hwmodel import pl


def copy_2x8(target, source, offsets):
    tile = pl.make_tile_group(type=pl.TileType([2, 8], pl.DT_INT32), addrs=0, mutex_ids=[0]).next()
    pl.load(tile, source, offsets)
    pl.store(target, tile, [0, 0])


@pl.jit
def window(data: pl.Ptr[pl.DT_UINT8], skip: pl.DT_INT32, out: pl.Tensor[[2, 8], pl.DT_INT32]):
    words = pl.make_ptr(data + 32, dtype=pl.DT_INT32)
    with pl.section_vector():
        copy_2x8(out, pl.make_tensor(pl.addptr(words, skip), [4, 16], [24, 1]), [1, 3])


def test_a_strided_view_of_a_pointer():
    data, out = np.arange(200, dtype=np.int32), junk((2, 8), np.int32)
    assert window(data[100:], 5, out).findings == []
    np.testing.assert_array_equal(out, data[113:185].reshape(3, 24)[1:, 3:11])


@pytest.mark.parametrize("name", ["data", "out"])
def test_a_transposed_array_is_reported_as_a_pointer_and_as_a_tensor(name):
    data, out = np.arange(200, dtype=np.int32).reshape(10, 20), junk((2, 8), np.int32)
    (finding,) = (window(data.T, 0, out) if name == "data" else window(data, 0, np.asfortranarray(out))).findings
    assert (finding.kind, finding.severity) == ("invalid-argument", "warning")
    assert finding.message.startswith(f"{name} is not contiguous")


def test_a_view_is_checked_against_the_tensor_that_was_passed():
    (finding,) = window(np.arange(200, dtype=np.int32)[:70], 5, junk((2, 8), np.int32)).findings
    assert finding.kind == "out-of-bounds"
    assert "ends 8 B past the tensor passed for data" in finding.message


def test_set_stride_moves_the_rows_but_not_the_start_and_is_private_to_a_core():
    @pl.jit
    def gather_rows(x: pl.Tensor[[10, 8], pl.DT_INT32], out: pl.Tensor[[2, 2, 8], pl.DT_INT32]):
        with pl.section_vector():
            if pl.get_block_idx() == 0:
                pl.set_stride(x, [40, 1])
            copy_2x8(pl.make_tensor(pl.make_ptr(out) + 16 * pl.get_block_idx(), [2, 8]), x, [2, 0])

    x, out = np.arange(80, dtype=np.int32).reshape(10, 8), junk((2, 2, 8), np.int32)
    gather_rows[2](x, out)
    np.testing.assert_array_equal(out, [x[[2, 7]], x[[2, 3]]])


@pl.jit
def optional(bias: pl.Ptr[pl.DT_FP32], checked: pl.DT_BOOL, out: pl.Tensor[[1], pl.DT_FP32]):
    view = pl.make_tensor(bias, [1])
    with pl.section_vector():
        out[0] = -1.0 if checked and bias is None else view[0]


def test_none_is_a_null_pointer():
    out = np.zeros(1, np.float32)
    optional(np.float32([4]), True, out)
    assert out[0] == 4
    optional(None, True, out)
    assert out[0] == -1
    with refused("invalid-argument", "bias is read, but the launch passed None", at="view[0]"):
        optional(None, False, out)


def test_getval_and_setval_count_elements():
    @pl.jit
    def kernel(x: pl.Tensor[[3, 4], pl.DT_INT8]):
        with pl.section_vector():
            pl.setval(x, 11, pl.getval(x, 6) * 30)

    def in_a_tile(tile):
        pl.setval(tile, 17, pl.getval(tile, 3) + tile[1, 0])

    x, values = np.arange(12, dtype=np.int8).reshape(3, 4), np.arange(32, dtype=np.float16).reshape(2, 16)
    kernel(x)
    on_tiles(in_a_tile, values)
    assert (x[2, 3], values[1, 1]) == (180 - 256, 19)


def test_an_element_past_a_tile_warns():
    def body(first, second):
        pl.setval(first, 64, 1.0)

    second = np.zeros(64, np.float32)
    (finding,) = on_tiles(body, junk(64, np.float32), second).findings
    assert (finding.kind, source_of(finding.lines[0]), second[0]) == ("out-of-bounds", "pl.setval(first, 64, 1.0)", 1)


def test_a_subscript_follows_strides_and_names_the_difference():
    @pl.jit
    def kernel(x: pl.Ptr[pl.DT_INT32]):
        with pl.section_vector():
            pl.make_tensor(x, [2, 2], [4, 1])[1, 0] = 9

    x = np.zeros(8, np.int32)
    (finding,) = kernel(x).findings
    assert finding.kind == "not-portable" and "ignores its strides" in finding.message
    assert x.nonzero()[0].tolist() == [4]


@pytest.mark.parametrize(
    "misuse, message",
    [
        (lambda x: pl.addptr(x, 1), "addptr takes a pointer"),
        (lambda x: pl.make_ptr(x) + 1.5, "must be an integer"),
        (lambda x: pl.make_ptr(x, pl.DT_INT4) + 2, "DT_UINT8"),
        (lambda x: pl.make_ptr(4096), "a pointer or a tensor"),
        (lambda x: pl.make_tensor(x, 4), "list of integers"),
        (lambda x: pl.make_tensor(x, [2, 2], [1]), "list of 2 integers"),
        (lambda x: pl.set_stride(x, [1]), "list of 2 integers"),
        (lambda x: pl.getval(pl.make_ptr(x), 0), "pl.make_tensor makes"),
        (lambda x: pl.setval(x, 0, x), "expected a scalar"),
        (lambda x: x[0:1, 0], "cannot be sliced"),
        (lambda x: x[0], "list of 2 integers"),
    ],
)
def test_misuse_is_refused(misuse, message):
    @pl.jit
    def kernel(x: pl.Tensor[[2, 2], pl.DT_INT32]):
        with pl.section_vector():
            misuse(x)

    with pytest.raises(hwmodel.KernelError, match=message):
        kernel(np.zeros((2, 2), np.int32))
