"""`hwmodel run`, `compare` and `calibrate` on an Ascend C program."""

import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

import hwmodel
from hwmodel.commands.cli import main

MAIN = r"""
#include <csignal>
#include <cstdio>
#include <cstring>
#include <unistd.h>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "count.h"
using namespace AscendC;

const char* greeting();

__global__ __vector__ void copy(__gm__ float* x, __gm__ float* y) {
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer(x);
    out.SetGlobalBuffer(y);
    LocalTensor<float> row = LocalMemAllocator<>().Alloc<float, COUNT>();
    DataCopy(row, in, COUNT);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, row, COUNT);
}

int main(int count, char** words) {
    auto asks = [&](const char* word) { return count > 1 && !std::strcmp(words[1], word); };
    float values[COUNT] = {FIRST}, *x, *y;
    aclrtMalloc((void**)&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
    std::printf("%s before\n", greeting());
    for (int at = 0; at <= asks("twice"); ++at) copy<<<1, nullptr>>>(x, asks("null") ? nullptr : y);
    aclrtMemcpy(values, sizeof values, y, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%g after\n", values[0]);
    std::fflush(stdout);
    if (asks("crash")) *(volatile int*)8 = 1;
    if (asks("term")) std::raise(SIGTERM);
    if (asks("wait")) sleep(600);
    return asks("three") ? 3 : values[0] != FIRST;
}
"""
HEAD = '#define COUNT 64\n#define FIRST 5\nconst char* greeting() { return ""; }\n'
COMPILERS = [name for name in ("g++", "clang++") if shutil.which(name)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my program")
    (folder / "headers").mkdir()
    (folder / "headers/count.h").write_text("constexpr int COUNT = 64;\n")
    (folder / "first.h").write_text("#define FIRST 5\n")
    (folder / "main.asc").write_text(MAIN)
    (folder / "other.cpp").write_text("const char* greeting() { return WORDS; }\n")
    return folder


@pytest.fixture
def command(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return ["run", "main.asc", '-DWORDS="a=b c"', "-Iheaders", "other.cpp", "-include", "first.h"]


def test_the_programs_output_and_its_launches_come_in_order_and_are_saved(command, tmp_path, capsys):
    assert main([*command, "--strict", "--out", str(tmp_path / "old")]) == 0
    printed = capsys.readouterr().out
    assert printed.index("a=b c before") < printed.index("copy on ascend950pr") < printed.index("5 after")
    assert f"{os.path.abspath('main.asc')}:18" in set(hwmodel.load(tmp_path / "old").events.line)
    assert main([*command, "--out", str(tmp_path / "new"), "--", "twice"]) == 0
    gate = ["compare", "--max-slowdown", "1", str(tmp_path / "old")]
    assert [main([*gate, str(tmp_path / name)]) for name in ("old", "new")] == [0, 1]


@pytest.mark.parametrize(
    ("extra", "said", "stopped"),
    [
        (["--", "three"], "the program exited with status 3", "exited with status 3"),
        (["--", "term"], "the program was killed by signal 15", "killed by signal 15"),
        (["--", "crash"], "main.asc:34: if (asks", "stopped at"),
        (["--", "null"], "this pointer is null", "stopped at a kernel's error"),
        (["--timing-only"], "Under --timing-only values are not computed", "exited with status 1"),
    ],
)
def test_a_failure_is_told_and_the_record_so_far_is_kept(command, tmp_path, capsys, extra, said, stopped):
    assert main([*command, "--out", str(tmp_path), *extra]) == 1
    assert said in capsys.readouterr().err
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert len(summary["launches"]) == 1 and stopped in json.dumps(summary)


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false", "'"])
def test_without_a_compiler_the_status_is_2(command, monkeypatch, capsys, compiler):
    monkeypatch.setenv("CXX", compiler)
    assert main(command) == 2
    assert "needs a C++ compiler" in capsys.readouterr().err


def test_mistakes_in_the_command_are_named(command, capsys):
    assert main(["run", "main.asc", "three"]) == main([*command, "gone.cc"]) == 2
    printed = capsys.readouterr().err
    assert "three. Those of the program go after --" in printed and "gone.cc: there is no such" in printed


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_compile_error_quotes_the_users_own_line(tmp_path, monkeypatch, capsys, compiler):
    monkeypatch.setenv("CXX", compiler)
    lines = [
        'template <int n> void deep() { static_assert(n < 2, "too many"); }',
        "__global__ __vector__ void k(__gm__ int* x) { for (int i = 0; i < lenght; ++i) {} }",
        "int main() { deep<2>(); int* p = half(1); }",
    ]
    (path := tmp_path / "bad.cc").write_text("\n".join(lines))
    assert main(["run", str(path)]) == 1
    printed = capsys.readouterr().err
    assert f"{path}:2: error: " in printed and "too many" in printed and f"required from {path}:3" in printed
    assert all(line in printed for line in lines) and "half" in printed.replace(lines[2], "") and "hw::" not in printed


def test_a_missing_function_is_named_without_our_files(command, capsys):
    assert main([word for word in command if word != "other.cpp"]) == 1
    printed = capsys.readouterr().err
    assert "greeting()" in printed and os.environ["HWMODEL_CACHE"] not in printed


def test_sources_without_a_main_are_pointed_to_python(command, capsys):
    assert main(["run", "other.cpp", '-DWORDS=""']) == 1
    assert "no source defines `main`" in capsys.readouterr().err


def test_an_interrupt_saves_the_run_and_leaves_no_process(command, tmp_path):
    words = [sys.executable, "-m", "hwmodel", *command, "--out", tmp_path, "--", "wait"]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job does not
    with psutil.Popen(words, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as process:
        assert "5 after\n" in process.stdout
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert children and not any(child.is_running() for child in children)
    assert hwmodel.load(tmp_path).kernel == "copy"


def test_calibrate_finds_a_figure_from_an_ascend_c_program(tmp_path):
    (program := tmp_path / "whole.asc").write_text(MAIN.replace('#include "count.h"\n', HEAD))
    assert main(["run", str(program), "--set", "gm.latency=2000", "--out", str(tmp_path / "card")]) == 0
    (table := tmp_path / "t.csv").write_text(f"Name,Duration(us)\ncopy,{hwmodel.load(tmp_path / 'card').time_us}\n")
    options = ["--fit", "gm.latency", "--timing-only", "--out", str(tmp_path / "card.yaml")]
    assert main(["calibrate", str(program), str(table), *options]) == 0
    assert hwmodel.load_chip(tmp_path / "card.yaml").gm.latency == pytest.approx(2000, rel=0.01)
