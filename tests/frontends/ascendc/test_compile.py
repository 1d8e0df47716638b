"""hwmodel.compile launches a source's kernels on the host's own arrays."""

import io
import pickle
import sys
from contextlib import redirect_stdout

import numpy as np
import psutil
import pytest
import torch
from harness import refused, source_of

import hwmodel
from hwmodel.frontends.ascendc.building.exports import kernels_in
from hwmodel.machine.chip import Machine

SOURCE = r"""
#include <cstdio>
#include <cstdlib>
#include "kernel_operator.h"
#include "step.h"
using namespace AscendC;

template <typename T, int length>
__global__ __vector__ void copy(__gm__ T* x, __gm__ T* y) {
    GlobalTensor<T> in, out;
    in.SetGlobalBuffer(x + length * GetBlockIdx());
    out.SetGlobalBuffer(y + length * GetBlockIdx());
    LocalTensor<T> row = LocalMemAllocator<>().Alloc<T, length>();
    DataCopy(row, in, length);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, row, length);
}

enum class Mode : uint8_t { off, on };
struct Tiling { int8_t small; int64_t large; };

extern "C" __global__ __vector__ void scalars(__gm__ float* out, uint16_t count, int64_t wide, half scale,
                                              double exact, bool flag, Mode mode, Tiling tiling, GM_ADDR optional) {
    const float values[] = {float(count), float(wide), scale, float(exact), float(flag), float(mode == Mode::on),
                            float(tiling.small), float(tiling.large), optional ? float(optional[1]) : -1.0f};
    for (int at = 0; at < 9; ++at) out[at] = values[at];
}

namespace inner {
__global__ __vector__ void step(__gm__ int32_t* from, __gm__ int32_t* to) { *to = *from + STEP * FACTOR; }
}

__global__ __vector__ void wild() { *(volatile int*)16 = 2; }
__global__ __vector__ void twice(int) {}
__global__ __vector__ void twice(float) {}

int greeting = std::fputs("to stdout: é\n", stdout) + std::fputs("to stderr\n", stderr);
int main() { std::abort(); }
"""
TILING = np.dtype([("small", np.int8), ("large", np.int64)], align=True)


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    (folder / "headers").mkdir()
    (folder / "headers/step.h").write_text("#define STEP 3\n")
    (folder / "kernels.asc").write_text(SOURCE, encoding="utf-8")
    (folder / "more.cc").write_text("__global__ __vector__ void one(__gm__ int32_t* x) { *x = UNITY; }\n")
    sources = [folder / "kernels.asc", str(folder / "more.cc")]
    return hwmodel.compile(sources, defines={"FACTOR": 2}, include=[folder / "headers"], options=["-DUNITY=1"])


def scalar_arguments(**changes):
    tiling = np.array([(-7, 1 << 40)], TILING)[0]
    given = {"out": np.zeros(9, np.float32), "count": 65535, "wide": np.int64(-(1 << 33)), "scale": 0.1}
    return given | {"exact": 2, "flag": True, "mode": 1, "tiling": tiling, "optional": None} | changes


@pytest.mark.parametrize("library", [np, torch])
def test_an_instance_works_on_the_hosts_own_memory(kernels, library):
    x, y = library.arange(256, dtype=library.float16), library.zeros(256, dtype=library.float16)
    with hwmodel.simulate() as run:
        launch = kernels["copy<half, 128>"][None, 2](x, y)
    assert y.tolist() == list(range(256))
    assert (run.launches, launch.kernel, launch.findings) == ([launch], "copy", [])
    assert "DataCopy(out, row, length);" in {source_of(line) for line in launch.events.line.unique() if line}


def test_scalars_structs_and_none_arrive_as_their_types(kernels):
    given = scalar_arguments()
    kernels.scalars(*given.values())
    assert given["out"].tolist() == [65535, -(2**33), float(np.float16(0.1)), 2, 1, 1, -7, 2**40, -1]
    given = scalar_arguments(tiling=np.array([(5, 6)], TILING).tobytes(), optional=b"\1\2", count=torch.tensor(4))
    kernels.scalars[1](**given)
    assert given["out"][[0, 6, 7, 8]].tolist() == [4, 5, 6, 2]


def test_views_of_one_array_keep_their_offsets_and_every_option_counts(kernels):
    x = np.int32([0, 10, 0, 0])
    kernels.step(x[1:], x[3:])
    kernels.one(x)
    assert x.tolist() == [1, 10, 0, 16]
    (finding,) = kernels["inner::step"](x[::2], x[2:]).findings
    assert "from of inner::step is not contiguous" in finding.message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"out": np.zeros(9)}, "out of scalars points to float32, but is given float64"),
        ({"out": [0.0]}, "must be a NumPy array, a torch tensor, a list of them or None, but is of type list"),
        ({"count": -1}, "count of scalars is -1, but a uint16 must be from 0 to 65535"),
        ({"count": 1.5}, "must be an integer, but is of type float"),
        ({"scale": np.ones(2)}, "must be a number, but is of type ndarray"),
        ({"tiling": np.zeros(1, "i1,i8")[0]}, "a struct of 16 B, but is given 9 B: make the record's dtype with align"),
        ({"tiling": (1, 2)}, "takes bytes or a NumPy record"),
        ({"cuont": 1}, "optional) has no cuont"),
    ],
)
def test_a_wrong_argument_is_named_at_the_callers_line(kernels, changes, message):
    with pytest.raises(TypeError) as raised:
        kernels.scalars(**scalar_arguments(**changes))
    (finding,) = raised.value.findings
    assert message in finding.message and source_of(finding.lines[0]).startswith("kernels.scalars(")


def test_wrong_counts_brackets_and_names_are_refused(kernels):
    with pytest.raises(TypeError, match=r"step\(from, to\) takes 2 arguments, but is given 1"):
        kernels.step(None)
    for brackets in (0, 1.5, (8, 8), (None, 8, 8), ()):
        with pytest.raises(hwmodel.KernelError, match="blocks"):
            kernels.step[brackets]
    for name, message in [
        ("scalar", "no kernel of kernels.asc, more.cc; did you mean 'scalars'"),
        ("copy", "is a template: name an instance"),
        ("wild<1>", "is no template"),
        ("twice", "is overloaded"),
    ]:
        with pytest.raises(KeyError, match=message):
            kernels[name]
    assert not hasattr(kernels, "main") and "step" in dir(kernels)
    with pytest.raises(hwmodel.CompileError, match="hlaf"):
        kernels["copy<hlaf, 128>"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"tiling_key": -1}, "tiling_key must be an integer from 0"),
        ({"defines": ["A"]}, "defines must be a dict"),
        ({"defines": {"A": [1]}}, "A must be a number"),
        ({"options": "-O2"}, "options must be a list"),
        ({}, "none.asc: there is no such source file"),
    ],
)
def test_a_wrong_option_is_refused(keywords, message):
    with pytest.raises(hwmodel.ConfigError, match=message):
        hwmodel.compile("none.asc", **keywords)


def test_a_macro_that_clashes_with_a_header_is_suspected(tmp_path):
    (path := tmp_path / "k.asc").write_text("")
    with pytest.raises(hwmodel.CompileError, match=r"(?s)device\.h:\d+: error.*enum class Space.*a macro of yours"):
        hwmodel.compile(path, defines={"L1": 1})


def test_a_write_to_what_is_read_only_is_refused(kernels):
    with refused("invalid-argument", "x is written, but the array passed for it is read-only", at="*x = UNITY"):
        kernels.one(bytes(4))


def test_a_failed_launch_leaves_no_process_and_the_next_one_runs(kernels):
    before, x = psutil.Process().children(), np.zeros(1, np.int32)
    with refused("out-of-bounds", "wild pointer", at="*(volatile int*)16"):
        kernels.wild()
    pickle.loads(pickle.dumps(kernels)).one(x)
    assert x == 1 and psutil.Process().children() == before


def test_what_it_prints_follows_pythons_streams(kernels, capsys):
    kernels.one(np.zeros(1, np.int32))
    assert capsys.readouterr() == ("to stdout: é\n", "to stderr\n")
    with redirect_stdout(io.StringIO()) as text:
        print("before")
        kernels.one(np.zeros(1, np.int32))
    assert text.getvalue() == "before\nto stdout: é\n"


def test_a_repeated_launch_is_reused_until_its_data_changes(kernels, monkeypatch):
    runs, run = [], Machine.run
    monkeypatch.setattr(Machine, "run", lambda *arguments: (runs.append(1), run(*arguments)))
    x, y, copy = np.ones(384, np.float16), np.zeros(384, np.float16), kernels["copy<half, 128>"][3]
    for _ in range(6):
        y[:] = 0
        copy(x, y)
        assert (y == 1).all()
    assert len(runs) == 2
    x[5] = 7
    copy(x, y)
    assert y[5] == 7


def test_it_launches_on_a_torch_stream_but_not_from_a_graph(kernels):
    with hwmodel.simulate():
        import torch_npu  # noqa: F401

        x = torch.zeros(1, dtype=torch.int32).npu()
        kernels.one[torch.npu.current_stream(), 1](x)
        assert x.cpu().item() == 1
        with torch.npu.graph(graph := torch.npu.NPUGraph()):
            kernels.one(x)
        with pytest.raises(hwmodel.KernelError, match="a graph that replays an Ascend C kernel"):
            graph.replay()


def test_kernels_are_found_whatever_surrounds_them():
    text = """# 1 "/k.asc"
    __global__ __aicore__ void declared(int);
    struct S { void f() {} };
    namespace a::b { namespace { extern "C" {
    __attribute__((unused)) __global__ __mix__(1, 2) void k(Pair<int, 2> pair, unsigned int, const T* __restrict p) {}
    } } }
    template <typename T, int n = (1 + 2)> __global__ __aicore__ void t(T x = 1 < 2, int y = 0) {}
    template <> __global__ __aicore__ void t<int>(int, int) {}
    """
    assert [each[:3] for each in kernels_in(text)] == [("a::b::k", False, ["pair", "", "p"]), ("t", True, ["x", "y"])]


def test_importing_hwmodel_loads_nothing_that_builds_or_runs_cpp():
    code = "import sys, hwmodel.commands.cli; print(*(each for each in sys.modules if '.ascendc.' in each))"
    with psutil.Popen([sys.executable, "-c", code], stdout=-1, text=True) as process:
        loaded = process.stdout.read()
    assert "errors" in loaded and ".running" not in loaded and ".compiler" not in loaded
