"""Names and options that PyPTO Pro gained after 883e7df."""

import functools
import importlib

import numpy as np
import pytest
from harness import in_section

import hwmodel
from hwmodel import pl

ATOMICS = "add sub and or xor min max inc dec exch cas"
WARPS = "all any ballot active_mask reduce_add shfl"
NOT_MODELLED = [
    *("img2col", "Img2ColConfig", "atomic_load", "atomic_store", "atomic_add", "MemDsb", "tensor_view", "distribute"),
    *("system.dsb", "system.nop", "simt.nop", "simt.syncthreads", "simt.threadfence", "simt.threadfence_block"),
    *(f"simt.atomic_{name}" for name in ATOMICS.split()),
    *(f"simt.warp_{name}" for name in WARPS.split()),
    *(f"simt.{name}" for name in ("lane_id", "lanemask_lt", "exp", "log", "sqrt", "sin", "tanh", "fma", "cast")),
]


@pytest.mark.parametrize("name", NOT_MODELLED)
def test_a_name_that_is_not_modelled_is_refused_by_that_name(name):
    def body():
        functools.reduce(getattr, name.split("."), pl)

    with pytest.raises(hwmodel.KernelError, match=f"pl.{name} is not modelled"):
        in_section("vector", body)


@pytest.mark.parametrize("layout", ["NC1HWC0", "NDC1HWC0"])
def test_so_is_a_layout(layout):
    with pytest.raises(hwmodel.KernelError, match=f"{layout} is not modelled"):
        in_section("vector", lambda: getattr(pl.TensorLayout, layout))


def test_so_are_a_mode_and_a_module():
    with pytest.raises(hwmodel.KernelError, match="mode= of a kernel is not modelled"):
        pl.jit(mode="aicpu_kernel")
    with hwmodel.simulate(), pytest.raises(ImportError, match="pypto_pro.language.distribute"):
        importlib.import_module("pypto_pro.language.distribute")


@pytest.mark.parametrize("arch", ["3510", "a5"])
def test_both_names_of_the_architecture_give_a_kernel(arch):
    @pl.jit(arch=arch)
    def kernel(unused: pl.DT_INT32):
        pl.system.bar_all()

    assert kernel(0).cycles > 0


@pytest.mark.parametrize(
    "name", ["NotSupported", "InvalidArgument", "InvalidOperation", "InvalidShape", "InvalidType", "InvalidVal"]
)
def test_each_error_class_catches_a_broken_rule_but_no_deadlock(name):
    def waits():
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)

    with hwmodel.simulate():
        error = getattr(importlib.import_module("pypto_pro._errors"), name)
    with pytest.raises(error):
        in_section("vector", lambda: pl.TileType(shape=[0, 8], dtype=pl.DT_FP32))
    with pytest.raises(error):
        in_section("vector", lambda: pl.const(1, pl.DT_INT4))
    with pytest.raises(hwmodel.KernelError, match="deadlock") as caught:
        in_section("vector", waits)
    assert not isinstance(caught.value, error)


@pytest.mark.parametrize(("sanitizer", "kinds"), [(True, {"race"}), (False, set())])
def test_the_sanitizer_checks_its_kernel_in_a_run_without_the_checker(sanitizer, kinds):
    @pl.jit(sanitizer=sanitizer)
    def racing(x: pl.Tensor[[1, 64], pl.DT_FP32]):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType(shape=[1, 64], dtype=pl.DT_FP32), addr=0)
            pl.load(tile, x, [0, 0])
            pl.exp(tile, tile)

    with hwmodel.simulate(check=False):
        assert {finding.kind for finding in racing(np.zeros((1, 64), np.float32)).findings} == kinds
