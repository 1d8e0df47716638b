"""Sweeps of Ascend C programs."""

import shutil

import pytest
from distributed import LocalCluster

import hwmodel
from hwmodel.commands.sweep.driver import carry_out
from hwmodel.commands.sweep.spec.reading import read_sweep
from hwmodel.frontends.ascendc.building.constants import constant_names, with_constants

pytestmark = pytest.mark.usefixtures("no_pictures")

PROGRAM = r"""
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include "acl/acl.h"
#include "../common/sizes.h"

constexpr int PASSES = 1;  // not TILES
static_assert(PASSES < 9, "too many passes");

__global__ __vector__ void count(__gm__ int32_t* x) {
    for (int pass = 0; pass < PASSES * STEP; ++pass) x[pass] = pass;
}

int main() {
    std::ofstream("runs.txt", std::ios::app) << "ran\n";
    int32_t *x, status = 0;
    aclrtMalloc((void**)&x, 256, ACL_MEM_MALLOC_HUGE_FIRST);
    count<<<1, nullptr>>>(x);
    std::ifstream("status.txt") >> status;
#ifdef SPOIL
    status += SPOIL;
#endif
    return status + bool(std::getenv("SPOIL_IT"));
}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in {"code/p/count.asc": PROGRAM, "code/common/sizes.h": "#define STEP 1\n"}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def sweep(**keys):
    return hwmodel.run_sweep({"program": "code/p/count.asc", **keys}, out="out", jobs=1)


def test_names_reach_constants_and_macros_and_each_ending_has_its_status(folder):
    points = {"base": {}, "longer": {"PASSES": 2, "STEP": 4}, "spoilt": {"SPOIL": 3}, "many": {"PASSES": 9}}
    results = sweep(strategies=points | {"fraction": {"PASSES": 1.5}}).set_index("strategy")
    assert results.status.to_dict() == {
        "base": "ok",
        "longer": "ok",
        "spoilt": "wrong",
        "many": "infeasible",
        "fraction": "infeasible",
    }
    assert "PASSES cannot hold 1.5" in results.reason["fraction"]
    assert results.cycles["base"] < results.cycles["longer"]
    assert results.reason["spoilt"] == "the program exited with status 3"
    assert results.reason["many"].startswith("count.asc:9: error: static") and "too many" in results.reason["many"]
    assert f"{folder}/code/p/count.asc:12" in set(hwmodel.load("out/best").events.line)


def test_resuming_notices_data_variables_and_headers(folder, monkeypatch):
    def again():
        return sweep().status[0], (folder / "runs.txt").read_text().count("ran")

    assert [again(), again()] == [("ok", 1), ("ok", 1)]
    (folder / "status.txt").write_text("2")
    assert again() == ("wrong", 2)
    (folder / "code/common/sizes.h").write_text("#define STEP 1  // edited\n")
    assert again() == ("wrong", 3)
    monkeypatch.setenv("SPOIL_IT", "1")
    assert again() == ("wrong", 4)


def test_dasks_workers_need_none_of_the_files(folder):
    read = read_sweep({"program": ["code/p/count.asc"], "grid": {"STEP": [1]}})
    shutil.rmtree(folder / "code")
    address = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **address) as cluster:
        assert carry_out(read, folder / "out", None, cluster.scheduler_address).best
    assert hwmodel.load(folder / "out/best").kernel == "count"


def test_a_python_program_that_compiles_is_run_again_when_its_source_changes(folder):
    (folder / "p.py").write_text(
        "import hwmodel, numpy\n"
        "def run():\n"
        "    print(file=open('runs.txt', 'a'))\n"
        "    hwmodel.compile('code/p/count.asc').count(numpy.zeros(8, 'i4'))\n"
    )
    first, same = (sweep(program="p.py:run").cycles[0] for _ in range(2))
    (folder / "code/common/sizes.h").write_text("#define STEP 8\n")
    assert first == same < sweep(program="p.py:run").cycles[0]
    assert (folder / "runs.txt").read_text() == "\n\n"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"grid": {"PASES": [1]}}, "never mention this name; did you mean 'PASSES'"),
        ({"fixed": {"TILES": 1}}, "never mention this name"),
        ({"fixed": {"STEP": [1, 2]}}, "a number, a bool or a string of C"),
        ({"program": "code/p/count.asc:main"}, "write only code/p/count.asc"),
        ({"program": "gone.asc"}, "cannot read .*gone.asc"),
    ],
)
def test_a_mistake_shows_before_anything_runs(folder, keys, message):
    with pytest.raises(hwmodel.ConfigError, match=message):
        sweep(**keys)


def test_only_top_level_constants_are_replaced_and_lines_stay():
    text = """\
#define A (1 + \\
    2)  // a
#define F(x) x
// constexpr int B = 0;
constexpr int f(int B = 2) { constexpr int C = 1; return C; }
struct S { static constexpr int C = 1; };
namespace n { extern "C" {
static constexpr auto B = Max<1, 2>::value,
    C{sizeof(";")}, D = 1'000;
} }
template <int C = 1> constexpr int E = C;
constexpr int table[] = {1};
"""
    assert constant_names(text) == ["A", "B", "C", "D"]
    changed = with_constants(text, dict.fromkeys("ABCEF", "x")).split("\n")
    assert {at: line for at, line in enumerate(changed) if line != text.split("\n")[at]} == {
        0: "#define A x",
        1: "  // a",
        7: "static constexpr auto B = x,",
        8: "    C = x, D = 1'000;",
    }


def test_a_search_stops_slow_programs_and_passes_over_a_wrong_winner(folder):
    text = PROGRAM.replace("PASSES * STEP; ++pass) x[pass]", "PASSES * STEP; ++pass) x[pass % 64]")
    (folder / "code/p/count.asc").write_text(text.replace("return status +", "return (PASSES * STEP == 1) + status +"))
    keys = {"cases": {"one": {"PASSES": 1}}, "grid": {"STEP": [2, 3, 4, 1, 900, 2000]}, "search": {"top": 1}}
    results = hwmodel.run_sweep({"program": "code/p/count.asc", **keys}).set_index("STEP")
    assert (results.index[0], results.status[2], results.status[1]) == (2, "ok", "wrong")
    assert results.reason[[900, 2000]].str.startswith("stopped past").any()
