import copy
import io
from types import SimpleNamespace

import en_dtypes
import numpy as np
import pytest
import torch

from hwmodel.base.findings import Fault
from hwmodel.host import torch_npu
from hwmodel.host.aliases import installed
from hwmodel.host.tensors import host_tensor


@pytest.fixture(autouse=True)
def chip():
    chip = SimpleNamespace(name="ascend950pr", ai_cores=28)
    with installed({}, lambda: chip), torch.npu.device(0):
        yield chip


def test_the_device_describes_the_current_chip(chip):
    properties = torch.npu.get_device_properties(0)
    assert (properties.name, properties.cube_core_num, properties.vector_core_num) == ("Ascend950PR", 28, 56)
    chip.name = "mine"
    assert "Ascend950" in torch.npu.get_device_name()
    with pytest.raises(AttributeError, match="torch.npu.make_graphed_callables is not modelled"):
        torch.npu.make_graphed_callables()


@pytest.mark.parametrize("device", ["npu", "npu:0", 0])
def test_every_way_of_reaching_the_device(device):
    host = torch.ones(2)
    there = host.to(device)
    for tensor in [
        there,
        host.npu(),
        host.to(device=device, dtype=torch.int8),
        host.to(there),
        host.type_as(there),
        torch.tensor([1], device=device),
        torch.zeros_like(there),
        torch.empty(0, device=there.device),
        there.new_ones(1),
        torch.cat([there, there]).sort().values,
        there[1:].view(torch.int32),
        there * torch.tensor(2),
        copy.deepcopy(there),
    ]:
        assert tensor.device == torch.device("npu:0")
        assert tensor.is_npu and not tensor.is_cpu
    assert host.is_cpu and torch.zeros_like(there, device="cpu").is_cpu


def test_changing_sides_copies_and_staying_does_not():
    array = np.zeros(2, np.float32)
    host = torch.from_numpy(array)
    for there in (host.to("npu"), torch.as_tensor(array, device="npu"), torch.as_tensor(host, device="npu")):
        back = there.cpu()
        host_tensor(there).storage.view(np.float32)[:] = 3
        assert (there.tolist(), back.tolist(), host.tolist()) == ([3, 3], [0, 0], [0, 0])
        assert there.to("npu") is there and host.cpu() is host
    assert host.copy_(there).is_cpu
    with pytest.raises(AssertionError, match="device"):
        torch.testing.assert_close(host, there)


def test_the_current_and_default_devices():
    torch.npu.set_device("npu:3")
    with torch.device("npu"):
        assert torch.ones(1).device.index == torch.npu.current_device() == 3
    assert torch.ones(1).is_cpu
    with pytest.raises(ValueError, match="expected an npu device"):
        torch.npu.set_device("cpu")


def test_streams():
    first, second = torch.npu.current_stream(), torch.npu.Stream()
    with torch.npu.stream(second):
        assert torch.npu.current_stream() is second
    assert torch.npu.current_stream() is first


def test_seeds_and_generators():
    torch.npu.manual_seed(4)
    generator = torch.Generator(device="npu").manual_seed(4)
    assert isinstance(generator, torch.Generator)
    assert torch.equal(torch.rand(3, device="npu"), torch.rand(3, device="npu", generator=generator))


def test_modules_learn_and_save():
    layer = torch.nn.Linear(2, 1).npu()
    layer(torch.ones(3, 2, device="npu")).sum().backward()
    assert layer.weight.is_npu and layer.weight.grad.is_npu and layer.weight.grad.tolist() == [[3, 3]]
    file = io.BytesIO()
    torch.save(layer.weight, file)
    file.seek(0)
    assert torch.load(file).tolist() == layer.weight.tolist()
    assert layer.cpu().weight.is_cpu


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_products_go_through_fp32(dtype):
    a, b = torch.randn(2, 64, 64, generator=torch.Generator().manual_seed(0)).to("npu", dtype)
    for product in (a @ b, torch.matmul(a, other=b), a.mm(b), torch.einsum("ik,kj->ij", a, b)):
        torch.testing.assert_close(product, (a.float() @ b.float()).to(dtype), rtol=0, atol=0)


def test_quantisation_parameters():
    scale = torch.tensor([[2.0, -(1 + 2**-10 + 2**-11)]], device="npu")
    plain = torch_npu.npu_trans_quant_param(scale)
    assert plain.is_npu and plain.tolist() == [[0x4000_4000_0000, 0x4000_BF80_2000]]
    shifted = torch_npu.npu_trans_quant_param(scale, torch.tensor([-1.2, 999], device="npu"))
    assert ((shifted ^ plain) >> 37).tolist() == [[0x1FF, 255]]
    with pytest.raises(TypeError, match="float32 scale"):
        torch_npu.npu_trans_quant_param(scale.half())
    with pytest.raises(Fault, match="round_mode=1 is not modelled"):
        torch_npu.npu_trans_quant_param(scale, round_mode=1)


def test_nz_tensors_are_fractals_to_a_kernel_and_matrices_to_torch():
    plain = torch.arange(2 * 20 * 40, dtype=torch.int16, device="npu").reshape(2, 20, 40)
    nz = torch_npu.npu_format_cast(plain, 29)
    assert (torch_npu.get_npu_format(plain), torch_npu.get_npu_format(nz)) == (2, 29)
    seen = host_tensor(nz).storage.view(np.int16).reshape(2, 3, 32, 16)
    assert nz.shape == plain.shape
    for batch, row, col in np.ndindex(2, 32, 48):
        assert seen[batch, col // 16, row, col % 16] == (batch * 800 + row * 40 + col if row < 20 and col < 40 else 0)
    seen[1, 2, 19, 3] = plain[1, 19, 35] = -1
    assert torch.equal(nz.cpu(), plain.cpu())
    assert torch_npu.get_npu_format(torch_npu.npu_format_cast(nz, 2)) == 2
    with pytest.raises(Fault, match="format 3 is not modelled"):
        torch_npu.npu_format_cast(plain, 3)


def test_hifloat8_travels_as_uint8():
    values = torch.linspace(-40, 40, 641, device="npu")
    expected = values.cpu().numpy().astype(en_dtypes.hifloat8)
    codes = torch_npu.npu_dtype_cast(values, torch_npu.hifloat8)
    assert codes.is_npu and codes.tolist() == expected.view(np.uint8).tolist()
    back = torch_npu.npu_dtype_cast(codes, torch.float16, input_dtype=torch_npu.hifloat8)
    assert back.dtype == torch.float16 and back.tolist() == expected.astype(np.float32).tolist()
