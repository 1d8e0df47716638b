"""The language's extensions in all their spellings, with either compiler, and what is refused."""

import shutil

import numpy as np
import pytest
from ascendc_programs import Kernels, built
from harness import refused

import hwmodel
from hwmodel.frontends.ascendc.building.compiler import CompileError, Compiler
from hwmodel.frontends.ascendc.building.rewrite import rewritten
from hwmodel.frontends.ascendc.program import run_main

COMPILERS = [each for each in ("g++", "clang++") if shutil.which(each)]
SOURCE = r"""
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#define ON_DEVICE __aicore__ inline
#define LAUNCH(kernel, blocks, ...) kernel<<<blocks, nullptr, stream>>>(__VA_ARGS__)

template <typename T> struct Box { T value; };
constexpr __aicore__ int sum(int n) { int total = 0; for (int i = 0; i < n; ++i) total += i; return total; }

class Counter {
public:
    ON_DEVICE Counter(int start) : count{start}, other(1) { for (int i = 0; i < 2; ++i) count += other; }
    int count, other;
};

ON_DEVICE int first(__ubuf__ int32_t*);
ON_DEVICE int first(__ubuf__ int32_t* values) { return values[0]; }

extern "C" __global__ __aicore__ __attribute__((unused)) void forms(__gm__ int32_t* __restrict__ out) {
    static_assert(sum(4) == 6, "a string with <<<1>>>( and __global__ in it");
    __ubuf__ int32_t table[2][8], more[8];
    extern __ubuf__ int32_t rest[];
    int passes = 0;
    do { ++passes; } while (passes < 2);
    while (passes < 4) if (passes++ == 2) continue; else break;
    if (passes == 4) for (;;) break; else passes = 100;
    for (int each : {1, 2}) passes += each;
    while (int left = 9 - passes) ++passes;
    table[1][0] = passes, more[0] = 1'000, rest[0] = Counter(3).count;
    out[0] = first(reinterpret_cast<__ubuf__ int32_t*>(32));
    out[1] = *(const __ubuf__ int32_t*)(uint64_t)more;
    out[2] = *((__ubuf__ int32_t*)0 + 24);
    int32_t pair[2];
    memcpy(pair, out, sizeof pair);
    memcpy(out + 3, pair, sizeof pair);
    if (out[0]) return;
    out[0] = -1;
}

template <typename T, int scale = 2>
__vector__ __global__ void scaled(__gm__ T* out, T value = 5, unsigned = 0) {
    value += block_idx;
    out[16 * block_idx] = value * scale;
}

__global__ __mix__(1, 2) void sides(__gm__ int32_t* out) {
    if ASCEND_IS_AIC { out[32] = 7; }
    if ASCEND_IS_AIV { out[16 * AscendC::GetBlockIdx()] = 8; }
}

__global__ __vector__ void spins(__gm__ int32_t*) { for (int i = 0; i != 1; i += 2) {} }
__global__ __vector__ void recurses(__gm__ int32_t* out) {
    struct Deep { static int down(volatile int n) { return down(n + 1) + n; } };
    out[0] = Deep::down(0);
}
__global__ __vector__ void leaves(__gm__ int32_t* out) { AscendC::PipeBarrier<PIPE_ALL>(); out[0] = out[1]; exit(3); }

inline void launches(int32_t* out) {
    aclrtStream stream = nullptr;
    scaled<<<1>>>(out);
    scaled<int32_t, 3>
        <<<sizeof(Box<Box<short>>), 0, stream>>>(
            out, 6);
    if (!out) LAUNCH(forms, 1, out); else LAUNCH(scaled, 1 > 0 ? 3 : 1, out, 1);
}
"""
KERNELS = Kernels(SOURCE, dict.fromkeys(["forms", "sides", "spins", "recurses", "leaves"], 1))
MAIN = "int main() { int32_t* out; aclrtMalloc((void**)&out, 256, ACL_MEM_MALLOC_HUGE_FIRST); launches(out); }"


def test_no_line_moves():
    source = f'# 1 "k.asc"\n{SOURCE}'
    result = rewritten(source, "/ours/")
    assert result.count("\n") == source.count("\n")
    assert '"a string with <<<1>>>( and __global__ in it"' in result


def test_the_compilers_agree_on_values_and_on_every_event(monkeypatch):
    events = []
    for compiler in COMPILERS:
        monkeypatch.setenv("CXX", compiler)
        built.cache_clear()
        launch = KERNELS.launch("forms", out := np.zeros(8, np.int32))
        assert (out[:5].tolist(), launch.findings) == ([9, 1000, 5, 9, 1000], [])
        events.append(launch.events.assign(line=launch.events.line.str.rpartition(":")[2]).astype(str))
    assert all(each.equals(events[0]) for each in events)


def test_both_sides_of_a_mixed_kernel_run_its_body():
    KERNELS.launch("sides", out := np.zeros(48, np.int32))
    assert out[::16].tolist() == [8, 8, 7]


def test_every_form_of_launch():
    with hwmodel.simulate() as run:
        assert run_main(built(f'#include "acl/acl.h"\n#include "kernel_operator.h"{SOURCE}{MAIN}'), "test") == 0
    assert [launch.summary().split(":")[0] for launch in run.launches] == [
        f"scaled on ascend950pr, {blocks}" for blocks in ("1 block", "2 blocks", "3 blocks")
    ]


@pytest.mark.parametrize(
    ("kernel", "kind", "message", "at"),
    [
        ("spins", "deadlock", "endless", "i != 1"),
        ("recurses", "out-of-bounds", "core0.veccore0", "down(n + 1)"),
        ("leaves", "invalid-argument", "ended the program with status 3", "exit(3)"),
    ],
)
def test_a_kernel_that_never_returns_is_an_error_at_its_line(kernel, kind, message, at):
    with hwmodel.simulate(max_steps=5000) as run, refused(kind, message, at=at):
        KERNELS.launch(kernel, np.zeros(8, np.int32))
    assert len(run.launches) == 1


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "AscendC::Matmul<int> product;",
            "AscendC::Matmul is not modelled: it belongs to the high-level Matmul library",
        ),
        (
            "using namespace AscendC; void f() { Tanh(1); }",
            "Tanh is not modelled: it belongs to the high-level libraries",
        ),
        ("__simt_vf__ inline void f() {}", "__simt_vf__ is not modelled: it belongs to SIMT"),
        (
            '#include "aclnnop/aclnn_add.h"',
            "aclnnop/aclnn_add.h is not modelled: it belongs to the aclnn operator library",
        ),
        ("void f() { AscendC::Unheard(); }", "AscendC::Unheard is not modelled, or is misspelt"),
        ("void f() { misspelt(); }", None),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(code, expected, compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    (path := tmp_path / "k.asc").write_text(f"namespace AscendC {{}}\n{code}\n")
    with pytest.raises(CompileError) as caught:
        Compiler().executable([str(path)])
    message = str(caught.value)
    assert message == f"{path}:2: {expected}" if expected else f"{path}:2:" in message and "not modelled" not in message
