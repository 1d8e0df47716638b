"""Kernels of every ratio, code that differs between the sides, and the options of the vendor's compiler."""

import shutil

import numpy as np
import pytest
from harness import refused

import hwmodel
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.building.options import for_the_host
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.units import Unit
from hwmodel.frontends.ascendc.program import run_main

COMPILERS = [each for each in ("g++", "clang++") if shutil.which(each)]
RATIOS = r"""
#include "kernel_operator.h"
using namespace AscendC;

// A row of `out` for each core: the cubes, and then the vector cores.
__aicore__ inline void tell(__gm__ int32_t* out) {
    int row = 4 + GetBlockIdx();
    if ASCEND_IS_AIC { row -= 4; }
    out += 16 * row;
    out[0] = block_idx, out[1] = GetSubBlockIdx(), out[2] = GetSubBlockNum(), out[3] = GetBlockNum();
}
template <int cubes, int vectors>
__schedmode__(1) __global__ __mix__(cubes, vectors) void places(__gm__ int32_t* out) { tell(out); }
__global__ __mix__(1, 2) void one_two(__gm__ int32_t* out) { tell(out); }
__global__ __mix__(1, 1) void one_one(__gm__ int32_t* out) { tell(out); }
__global__ __mix__(1, 0) void one_none(__gm__ int32_t* out) { tell(out); }
__global__ __mix__(0, 1) void none_one(__gm__ int32_t* out) { tell(out); }
__global__ __mix__(2, 1) void two_one(__gm__ int32_t* out) { tell(out); }

__global__ __mix__(1, 1) void relay(__gm__ int32_t* x) {
    __gm__ int32_t* own = x + 16 * block_idx;
    if (g_coreType == AIV) {
        WriteGmByPassDCache(own, int32_t(block_idx + 1));
        PipeBarrier<PIPE_ALL>();
        CrossCoreSetFlag<1, PIPE_MTE3>(2);
        CrossCoreWaitFlag(2);
        CrossCoreSetFlag<2, PIPE_MTE3>(3);
    } else {
        CrossCoreWaitFlag(3);
        WriteGmByPassDCache(own, 10 * ReadGmByPassDCache(own));
    }
    SyncAll<false>();
    if ASCEND_IS_AIV { WriteGmByPassDCache(own + 8, ReadGmByPassDCache(x + 16 * (2 - block_idx))); }
}
__global__ __mix__(1, 1) void chosen() { CrossCoreSetFlag<4, PIPE_MTE3>(0); }

template <typename T> struct OnCube { __aicore__ void Run(); };
template <typename T> __aicore__ void OnCube<T>::Run() { LocalTensor<T> left(TPosition::A2, 0, 256); }
struct OnVector {
    __aicore__ OnVector() : count{8} {}
    __aicore__ void Run() { LocalTensor<float> tile(TPosition::VECCALC, 0, count); }
    uint32_t count;
};
using Product = OnCube<half>;
__global__ __aicore__ void unstated_scalar(__gm__ int32_t* out) { tell(out); }
__global__ __aicore__ void unstated_vector(__gm__ int32_t* out) { OnVector().Run(), tell(out); }
__global__ __aicore__ void unstated_cube(__gm__ int32_t* out) { Product().Run(), tell(out); }
__global__ __aicore__ void unstated_both(__gm__ int32_t* out) { Product().Run(), OnVector().Run(), tell(out); }

__global__ __vector__ void first(__gm__ int32_t* x) {
    GlobalTensor<int32_t> in;
    in.SetGlobalBuffer(x);
    LocalTensor<int32_t> tile(TPosition::VECCALC, 254 * 1024 - 32, 8);
    DataCopy(tile, in, 8);
    x[16] = tile.GetValue(0);
    x[17] = ASC_UB_SIZE >> 10;
}
"""
SIDES = r"""
#include <cstdio>
#include <string>
#include "acl/acl.h"
#include "kernel_operator.h"

#if defined(__DAV_CUBE__) && defined(__DAV_C310_CUBE__) && defined(SPLIT_CORE_CUBE)
using Number = int8_t;
#elif defined(__DAV_VEC__) && defined(__DAV_C310_VEC__) && defined(SPLIT_CORE_VEC)
using Number = int64_t;
#else
using Number = int16_t;
#endif
struct Holder {
    __aicore__ __attribute__((noinline)) Holder() : size(sizeof(Number)) {}
    static constexpr int table[] = {g_coreType, 10 * g_coreType};
    int size;
};
struct Cube { static constexpr int only = 5; };
struct Vector { static constexpr int other = 6; };
template <typename T>
__aicore__ inline auto pick() {
    if ASCEND_IS_AIC { return T::only; } else { return T::other; }
}
__aicore__ int outside(int factor);
std::string greeting = (puts("constructed"), std::string(40, 'x'));
int offset = 100;

template <int scale>
static __global__ __mix__(1, 2) void both(__gm__ int32_t* out, long one, unsigned two, int at) {
    out += 16 * (g_coreType == AscendC::AIC ? 0 : 1 + AscendC::GetSubBlockIdx());
    if constexpr (g_coreType == AscendC::AIC) out[0] = two * scale; else out[0] = one * scale;
    out[1] = Holder().size, out[2] = Holder::table[at], out[3] = __NPU_ARCH__;
    out[4] = pick<std::conditional_t<ASCEND_IS_AIC, Cube, Vector>>(), out[5] = outside(3), out[6] = offset;
#ifdef __DAV_CUBE__
    out[400] = 0;  // past the end
#endif
}

int main() {
    int32_t *out, got[48];
    aclrtMalloc((void**)&out, sizeof got, ACL_MEM_MALLOC_HUGE_FIRST);
    both<2><<<1>>>(out, 3, 4, 1);
    aclrtMemcpy(got, sizeof got, out, sizeof got, ACL_MEMCPY_DEVICE_TO_HOST);
    for (int at = 0; at < 48; ++at) if (at % 16 < 7) printf("%d ", got[at]);
#ifndef __NPU_ARCH__
    printf("host %zu", sizeof(Number));
#endif
}
"""
OUTSIDE = r"""
#ifdef __DAV_CUBE__
inline __attribute__((noinline)) __aicore__ int base() { return 7; }
#else
inline __attribute__((noinline)) __aicore__ int base() { return 9; }
#endif
__aicore__ int outside(int factor) { return factor * base(); }
"""


def written(folder, text, name="k.asc"):
    (folder / name).write_text(text)
    return str(folder / name)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return written(tmp_path_factory.mktemp("ratios"), RATIOS)


@pytest.fixture(scope="module")
def kernels(source):
    return hwmodel.compile(source)


@pytest.mark.parametrize(
    ("name", "cubes", "vectors"),
    [
        *[("one_two", 1, 2), ("one_one", 1, 1), ("one_none", 1, 0), ("none_one", 0, 1), ("places<1, 1>", 1, 1)],
        *[("unstated_scalar", 0, 1), ("unstated_vector", 0, 1), ("unstated_cube", 1, 0), ("unstated_both", 1, 2)],
    ],
)
def test_each_core_knows_its_place(kernels, name, cubes, vectors):
    launch = kernels[name][3](out := np.full((10, 16), -1, np.int32))
    expected = np.full((10, 4), -1)
    for block in range(3 * cubes):
        expected[block] = block, 0, 1, 3
    for index in range(3 * vectors):
        expected[4 + index] = *divmod(index, vectors), vectors, 3
    assert out[:, :4].tolist() == expected.tolist() and launch.findings == []
    assert launch.events.core.nunique() == 3 * (cubes + vectors)
    assert ("states no core type" in launch.summary()) == (name in ("unstated_cube", "unstated_both"))


def test_flags_and_barriers_of_one_to_one_await_one_vector_core(kernels):
    launch = kernels.relay[3](x := np.zeros((3, 16), np.int32))
    assert (x[:, 0].tolist(), x[:, 8].tolist(), launch.findings) == ([10, 20, 30], [30, 20, 10], [])


def test_what_a_ratio_lacks_is_refused(kernels):
    with refused("invalid-argument", "needs a kernel with two", at="void chosen"):
        kernels.chosen()
    with pytest.raises(hwmodel.KernelError, match=r"__mix__\(2, 1\) is no ratio of this chip"):
        kernels.two_one(np.zeros(160, np.int32))


def test_the_vendors_options_take_effect(kernels, source):
    usual = kernels.first(x := np.arange(7, 39, dtype=np.int32))
    assert (x[16], x[17], [each.kind for each in usual.findings]) == (7, 248, ["capacity"])
    assert "wait_flag" in set(usual.events.op) and "fusion" not in usual.summary()
    options = ["--cce-auto-sync=off", "--cce-simd-vf-fusion=true", "--cce-disable-vf-stack-reserved-ubuf", "-O3"]
    launch = hwmodel.compile(source, options=options).first(x)
    kinds = {each.kind for each in launch.findings}
    assert "race" in kinds and "capacity" not in kinds and x[17] == 254
    assert "wait_flag" not in set(launch.events.op) and "fusion of vector functions" in launch.summary()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--npu-arch=dav-3510", "--npu-arch=dav-2201"], "dav-2201 is not modelled"),
        (["--npu-soc", "Ascend910B1"], "Ascend910B1 is not modelled"),
        (["--cce-auto-sync=maybe"], "must be one of on, true, off, false"),
        (["--cce-unheard"], "--cce-unheard is not modelled, or is misspelt"),
    ],
)
def test_a_bad_option_is_refused(source, options, message):
    with pytest.raises(hwmodel.ConfigError, match=message):
        hwmodel.compile(source, options=options)


def test_options_that_change_nothing_here_are_dropped():
    given = "-DA=1 --npu-arch=dav-2201 --npu-arch dav-3510 -dc -x asc -O0 -g -mllvm -cce-any --sanitizer -std=c++20"
    assert for_the_host(given.split()) == ["-DA=1", "-std=c++20"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_side_runs_its_own_compilation(compiler, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CXX", compiler)
    sources = [written(tmp_path, SIDES), written(tmp_path, OUTSIDE, "outside.asc")]
    with hwmodel.simulate() as run:
        assert run_main(Compiler().executable(sources), "test") == 0
    cube, vector = "8 1 10 3510 5 21 100 ", "6 8 20 3510 6 27 100 "
    assert capsys.readouterr().out == f"constructed\n{cube}{vector}{vector}host 2"
    (finding,) = run.launches[0].findings
    assert finding.kind == "out-of-bounds" and "// past the end" in str(finding)


def test_a_branch_for_the_other_side_is_discarded_where_it_must_be(tmp_path):
    text = """#include "ascendc/system.h"
        template <typename T> __aicore__ inline int pick() { if ASCEND_IS_AIC { return T::missing; } return 4; }
        __global__ __vector__ void k(__gm__ int32_t* out) { out[0] = pick<int>(); }"""
    hwmodel.compile(written(tmp_path, text)).k(out := np.zeros(1, np.int32))
    assert out[0] == 4


def test_a_template_is_found_in_the_namespace_of_its_argument(tmp_path):
    text = """namespace lib { struct Tag {}; template <int value> int get(Tag) { return value; } }
        __global__ __vector__ void k(__gm__ int32_t* out) { out[0] = get<4>(lib::Tag{}); }"""
    hwmodel.compile(written(tmp_path, text)).k(out := np.zeros(1, np.int32))
    assert out[0] == 4
    with pytest.raises(hwmodel.CompileError, match="k.asc:2: error: .*'got'"):
        hwmodel.compile(written(tmp_path, text.replace("= get", "= got")))


KERNEL = "__global__ {} void k() {{\n{}\n}}\nint main() {{ k<<<1>>>();\n{}\n}}"
FOR_THE_CUBE = "#ifdef __DAV_CUBE__\nint a;\n#endif"


@pytest.mark.parametrize(
    ("qualifier", "in_kernel", "in_main", "sides"),
    [
        ("__mix__(1, 2)", "if ASCEND_IS_AIC {} else if (g_coreType == 2 && block_idx) {}", "", [None]),
        ("__mix__(1, 2)", "#if __NPU_ARCH__ == 3510\nint a;\n#endif", "", [None]),
        ("__mix__(1, 2)", "// __DAV_CUBE__", "", [None]),
        ("__vector__", FOR_THE_CUBE, "", [Side.VECTOR]),
        ("__cube__", FOR_THE_CUBE, "", [Side.CUBE]),
        ("__mix__(1, 1)", FOR_THE_CUBE, "", [Side.VECTOR, Side.CUBE]),
        ("__mix__(1, 2)", "if constexpr (g_coreType == 1) {}", "", [Side.VECTOR, Side.CUBE]),
        ("__vector__", "", "#ifdef __NPU_ARCH__\nreturn 1;\n#endif", [Side.HOST, Side.VECTOR]),
    ],
)
def test_a_source_is_compiled_no_more_often_than_it_needs(qualifier, in_kernel, in_main, sides, tmp_path):
    path = written(tmp_path, '#include "ascendc/system.h"\n' + KERNEL.format(qualifier, in_kernel, in_main))
    assert [each.split and each.split.side for each in Unit(Compiler().preprocessed(path, [])).variants()] == sides
