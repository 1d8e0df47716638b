"""A project that is written for the vendor's toolkit builds and runs by its own CMake files."""

import json
import os
import subprocess

import pytest

from hwmodel.commands.cli import main
from hwmodel.commands.cmake.package import package_folder

FILES = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(sample LANGUAGES ASC CXX)
add_library(kernels SHARED kernel.asc)
add_library(helpers STATIC helper.asc)
set_target_properties(helpers PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(kernels PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-3510 -O3 -dc ${MORE}>)
target_link_libraries(kernels PRIVATE helpers)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernels ascendcl runtime platform tiling_api m dl)
""",
    "step.h": "constexpr int STEP = 5;\n",
    "helper.asc": '#include "step.h"\n__aicore__ int stepped(int value) { return value + STEP; }\n',
    "kernel.asc": """#include "kernel_operator.h"
__aicore__ int stepped(int value);
__global__ __vector__ void step(__gm__ int32_t* x) {
    AscendC::GlobalTensor<int32_t> in;
    in.SetGlobalBuffer(x);
    AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECCALC, 0, 8);
    AscendC::DataCopy(tile, in, 8);
    x[16] = stepped(tile.GetValue(0));
}
void launch(void* x) { step<<<1, 0>>>((int32_t*)x); }
""",
    "main.cpp": """#include <cstdio>
#include <cstdlib>
#include "acl/acl.h"
void launch(void* x);
int main(int count, char** words) {
    int32_t values[32] = {2};
    void* x;
    aclrtMalloc(&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
    launch(x);
    aclrtMemcpy(values, sizeof values, x, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("result %d\\n", values[16]);
    return count > 1 ? atoi(words[1]) : 0;
}
""",
}


def run(*command, **variables):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=os.environ | variables)
    return done.returncode, " ".join(done.stdout.decode().split())


def written(folder):
    (source := folder / "my project").mkdir()
    for name, text in FILES.items():
        (source / name).write_text(text)
    return source


def build(source, *options):
    status, printed = run(
        "cmake", "-S", source, "-B", source / "out", f"-DCMAKE_PREFIX_PATH={package_folder()}", *options
    )
    return (status, printed) if status else run("cmake", "--build", source / "out")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    status, printed = build(source := written(tmp_path_factory.mktemp("cmake")))
    assert status == 0, printed
    return source / "out/demo"


def test_the_command_prints_the_package(capsys):
    assert main(["cmake-dir"]) == 0
    assert os.listdir(capsys.readouterr().out.removesuffix("\n")) == ["ASCConfig.cmake"]


def test_a_program_starts_the_model_and_keeps_its_arguments_and_status(demo):
    status, printed = run(demo, "3")
    assert status == 3 and "result 7" in printed and "step on ascend950pr, 1 block" in printed


def test_the_options_of_a_run_reach_it_either_way(demo, tmp_path, capsys):
    assert run(demo, HWMODEL_OPTIONS=f"--strict --out '{tmp_path}/a b'")[0] == 0
    assert main(["run", str(demo), "--strict", "--out", str(tmp_path / "c")]) == 0
    first, second = (json.loads((tmp_path / name / "summary.json").read_text()) for name in ("a b", "c"))
    assert first["cycles"] == second["cycles"] > 0 and "result 7" in capsys.readouterr().out


@pytest.mark.parametrize(("options", "words"), [("--fast", "--fast"), ("--out 'a", "cannot be split")])
def test_bad_options_are_named(demo, options, words):
    status, printed = run(demo, HWMODEL_OPTIONS=options)
    assert status == 2 and "HWMODEL_OPTIONS" in printed and words in printed and "result" not in printed


def test_edits_and_options_take_effect_and_mistakes_are_named(tmp_path):
    source = written(tmp_path)
    status, printed = build(source, "-DCMAKE_ASC_ARCHITECTURES=dav-2201")
    assert status and "dav-2201, which is not modelled" in printed
    status, printed = build(source, "-DCMAKE_ASC_ARCHITECTURES=dav-3510", "-DMORE=--npu-arch=dav-2201")
    assert status and "--npu-arch=dav-2201 is not modelled" in printed

    (source / "step.h").write_text("constexpr int STEP = missing;\n")
    status, printed = build(source, "-DMORE=--cce-auto-sync=off")
    assert status and "step.h:1: error:" in printed

    (source / "step.h").write_text("constexpr int STEP = 6;\n")
    assert build(source)[0] == 0
    status, printed = run(source / "out/demo", HWMODEL_OPTIONS="--strict")
    assert status == 1 and "[race]" in printed and "kernel.asc:8" in printed
