import ctypes
import gc
import mmap

import ml_dtypes
import numpy as np
import pytest
import torch

from hwmodel.base import dtypes as dt
from hwmodel.base.findings import Fault
from hwmodel.host.tensors import host_tensor


@pytest.mark.parametrize("value", [None, 3, [1.0], b"ab", np.float32(1)])
def test_other_values_are_not_tensors(value):
    assert host_tensor(value) is None


@pytest.mark.parametrize("zeros", [lambda shape: np.zeros(shape, np.float32), torch.zeros])
def test_views_share_the_whole_allocation(zeros):
    base = zeros((4, 6))
    whole, row, column = host_tensor(base), host_tensor(base[2]), host_tensor(base[1:, 2])
    assert whole.allocation == row.allocation == column.allocation != host_tensor(zeros((4, 6))).allocation
    assert (row.offset, row.shape, row.contiguous, row.dtype) == (48, (6,), True, dt.FP32)
    assert (column.offset, column.contiguous, column.storage.shape) == (32, False, (96,))
    row.storage.view(np.float32)[1] = 5
    assert base[0, 1] == 5
    assert (host_tensor(zeros(())).shape, host_tensor(zeros(())).storage.size) == ((), 4)
    assert host_tensor(zeros((0, 3))).storage.size == 0


def test_odd_numpy_views_find_their_owner():
    base = np.zeros((4, 6), np.int16, order="F")
    strided = np.lib.stride_tricks.as_strided(base[1:], (2,), (4,))
    for view, offset in [(base[::-1], 6), (strided, 2), (np.asarray(memoryview(base[:, 1])), 8)]:
        assert (host_tensor(view).allocation, host_tensor(view).offset) == (host_tensor(base).allocation, offset)


@pytest.mark.parametrize("make", [bytearray, lambda size: mmap.mmap(-1, size), ctypes.create_string_buffer])
def test_foreign_buffers_are_whole_allocations(make):
    buffer = make(64)
    part = host_tensor(np.frombuffer(memoryview(buffer)[8:], np.int32, count=2, offset=8))
    assert (part.storage.size, part.offset) == (64, 16)
    assert part.allocation is host_tensor(np.frombuffer(buffer, np.uint8)).allocation
    part.storage[0] = 7
    assert bytes(buffer)[0] == 7


def test_an_array_over_a_torch_tensor_shares_its_allocation():
    tensor = torch.zeros(8)
    assert host_tensor(tensor[2:].numpy()).allocation == host_tensor(tensor).allocation


def test_storage_is_writable_only_where_the_array_is():
    assert not host_tensor(np.frombuffer(b"abcd", np.uint8)).storage.flags.writeable
    assert not host_tensor(np.broadcast_to(np.zeros(2), (2, 2))).storage.flags.writeable


def test_storage_keeps_its_array_alive():
    storage = host_tensor(np.full(1 << 20, 3, np.uint8)[5:]).storage
    gc.collect()
    assert (storage == 3).all()


@pytest.mark.parametrize(
    ("value", "dtype", "name"),
    [
        (np.zeros(2, ml_dtypes.bfloat16), dt.BF16, "bfloat16"),
        (np.zeros(2, ml_dtypes.float8_e8m0fnu), dt.FP8E8M0, "float8_e8m0fnu"),
        (np.zeros(2, ml_dtypes.int4), None, "int4"),
        (np.zeros(2, np.uint8), dt.UINT8, "uint8"),
        (np.zeros(2, np.int8), dt.INT8, "int8"),
        (np.zeros(2), None, "float64"),
        (np.zeros(2, ">f4"), None, ">f4"),
        (torch.zeros(2, dtype=torch.bool), dt.BOOL, "torch.bool"),
        (torch.zeros(2, dtype=torch.float8_e4m3fn), dt.FP8E4M3FN, "torch.float8_e4m3fn"),
        (torch.zeros(2, dtype=torch.bfloat16, requires_grad=True), dt.BF16, "torch.bfloat16"),
    ],
)
def test_dtypes(value, dtype, name):
    tensor = host_tensor(value)
    assert (tensor.dtype, tensor.dtype_name) == (dtype, name)


@pytest.mark.parametrize(
    "value", [np.array([None]), torch.eye(2).to_sparse(), torch.empty(2, device="meta"), torch.tensor([1j]).conj().imag]
)
def test_tensors_without_plain_bytes_are_refused(value):
    with pytest.raises(Fault, match="cannot be passed to a kernel"):
        host_tensor(value)
