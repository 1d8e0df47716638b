import io
import json
import os
import re
import signal
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout

import pytest

import hwmodel
from hwmodel.commands.cli import main

HEADER = """\
import sys
import numpy as np
import pypto_pro.language as pl

@pl.jit
def copy(x: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[1, 64], pl.DT_FP32]):
    with pl.section_vector():
        tile = pl.make_tile_group(type=pl.TileType([1, 64], pl.DT_FP32), addrs=0, mutex_ids=[0]).current()
        pl.load(tile, x, [0, 0])
        {}
        pl.store(y, tile, [0, 0])

x, y = np.ones((1, 64), np.float32), np.zeros((1, 64), np.float32)
"""


@pytest.fixture
def program(tmp_path):
    def write(host="copy(x, y)\nassert (y == 1).all()", statement="pass", encoding="utf-8", newline="\n"):
        path = tmp_path / "my program.py"
        path.write_text(HEADER.format(statement) + textwrap.dedent(host) + "\n", encoding=encoding, newline=newline)
        return str(path)

    return write


def test_run_prints_a_summary_and_show_repeats_it(program, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["run", program(), "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("copy on ascend950pr", "cycles", " us", "bottleneck: MTE2", "MTE3"))
    (launch,) = json.loads((out / "summary.json").read_text())["launches"]
    assert {"trace.json", "timeline.png", "PipeUtilization.csv"} <= {
        path.name for path in (out / launch["dir"]).iterdir()
    }
    assert hwmodel.load(out).cycles == launch["cycles"]
    for saved in (out, out / "summary.json", out / launch["dir"] / "record.npz"):
        assert main(["show", str(saved)]) == 0
        assert printed.splitlines()[0] in capsys.readouterr().out
    assert "pypto_pro" not in sys.modules


def test_the_chip_and_its_figures_can_be_chosen(program, capsys):
    host = "print('took', copy(x, y).cycles)"
    cycles = []
    for overhead in (0, 500):
        assert main(["run", program(host), "--chip", "ascend950dt", "--set", f"launch_overhead={overhead}"]) == 0
        printed = capsys.readouterr().out
        assert "on ascend950dt" in printed
        cycles.append(int(printed.split("took")[1].split()[0]))
    assert cycles[1] - cycles[0] == 500


def test_a_program_gets_its_arguments_and_its_siblings(program, tmp_path, capsys):
    (tmp_path / "sibling_of_the_program.py").write_text("NAME = 'found'")
    host = "import sibling_of_the_program as s\nprint(s.NAME, sys.argv[1:], __name__)"
    assert main(["run", program(host), "--", "--out", "a b"]) == 0
    printed = capsys.readouterr()
    assert "found ['--out', 'a b'] __main__" in printed.out and "launched no kernel" in printed.err


def test_a_launch_under_the_programs_own_simulate_is_reported_too(program, capsys):
    assert main(["run", program("import hwmodel\nwith hwmodel.simulate(): copy(x, y)"), "--chip", "ascend950dt"]) == 0
    assert "copy on ascend950dt" in capsys.readouterr().out


def test_a_file_saved_on_windows_runs(program):
    assert main(["run", program(statement="pass  # 注释", encoding="utf-8-sig", newline="\r\n")]) == 0


@pytest.mark.parametrize(
    ("statement", "host", "line", "message"),
    [
        ("pl.fft(tile)", "copy(x, y)", 10, "pl.fft is not modelled"),
        ("pl.make_tile(tile.type, addr=8)", "copy(x, y)", 10, "at byte 8 (0x8), but must be aligned to 32 B"),
        ("pl.make_tile(tile.type, addr=262016)", "copy(x, y)", 10, "holds only 262144 B"),
        ("tile = tile * tile", "copy(x, y)", 10, "do not compute on a tile: call an operation"),
        ("tile = 1 / tile", "copy(x, y)", 10, "do not compute on a tile"),
        ("tile = -tile", "copy(x, y)", 10, "do not compute on a tile"),
        ("tile = tile > 0", "copy(x, y)", 10, "do not compute on a tile"),
        ("y = x + x", "copy(x, y)", 10, "do not compute on a tensor: pl.load"),
        ("pl.TileType([1, 8], np.float32)", "copy(x, y)", 10, "such as pl.DT_FP32"),
        ("pl.add(tile, tile, x)", "copy(x, y)", 10, "tensor x"),
        ("pl.system.sync_dst(pl.PipeType.V, pl.PipeType.MTE3, 0)", "copy(x, y)", 10, "MTE3 waits for flag"),
        ("pass", "copy(x.astype(np.float16), y)", 14, "float16, but its annotation says DT_FP32"),
        ("pass", "copy(x, y[:, :32])", 14, "shape [1, 32], but its annotation says [1, 64]"),
        ("pass", "copy[0](x, y)", 14, "is 0, but must be from 1"),
        ("pass", "pl.TileType([0, 8], pl.DT_FP32)", 14, "is 0, but must be at least 1"),
        ("pass", "pl.get_block_idx()", 14, "only inside a kernel"),
    ],
)
def test_a_fault_names_the_users_line_and_shows_no_traceback(program, tmp_path, capsys, statement, host, line, message):
    path = program(host, statement)
    assert main(["run", path, "--out", str(tmp_path / "out")]) == 1
    error = capsys.readouterr().err
    assert message in error and f"{path}:{line}" in error and "Traceback" not in error
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["format"] == 1


def test_a_python_error_in_a_kernel_shows_only_the_users_frames(program, capsys):
    path = program(statement="print(undefined_name)")
    assert main(["run", path]) == 1
    error = capsys.readouterr().err
    assert [line.split(",")[:2] for line in error.splitlines() if "File" in line] == [
        [f'  File "{path}"', f" line {number}"] for number in (14, 10)
    ]
    assert "NameError" in error


@pytest.mark.parametrize("fault", [{"statement": "pl.fft(tile)"}, {"host": "copy(x, y)\ncopy(x)"}])
def test_a_log_of_both_streams_shows_an_error_once(program, tmp_path, fault):
    with (tmp_path / "log").open("w") as log, redirect_stdout(log), redirect_stderr(log):
        assert main(["run", program(**fault)]) == 1
    assert (tmp_path / "log").read_text().count("error [invalid-argument]") == 1


def test_a_summary_wraps_a_finding_but_not_its_source(program, capsys):
    statement = f"pl.load(tile, x, [0, 0])  # {'a long remark ' * 10}".strip()
    path = program("print(copy(x, y).findings[0].message, file=sys.stderr)", statement)
    assert main(["run", path]) == 0
    printed, message = capsys.readouterr()
    assert max(map(len, message.splitlines())) > 120 and " ".join(message.split()) in " ".join(printed.split())
    assert [line for line in printed.splitlines() if len(line) > 102 and path not in line] == []
    assert f"  {path}:10: {statement}\n" in printed


def test_a_reader_that_leaves_early_costs_no_traceback_and_no_saved_run(program, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    for arguments, status in [(["run", program(), "--out", tmp_path / "out"], 0), (["show", tmp_path / "out"], 141)]:
        done = subprocess.run([sys.executable, "-m", "hwmodel", *arguments], stdout=writer, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (status, b"")
    os.close(writer)


def test_show_points_to_a_saved_run_one_folder_down(tmp_path, capsys):
    (tmp_path / "best").mkdir()
    (tmp_path / "best/summary.json").touch()
    assert main(["show", str(tmp_path)]) == 2
    assert f"such as {tmp_path / 'best'}" in capsys.readouterr().err


def test_strict_fails_on_a_warning(program):
    path = program("copy(x[:, :32].copy(), y)")
    assert (main(["run", path]), main(["run", path, "--strict"])) == (0, 1)


def test_a_failed_check_is_expected_only_after_a_timing_only_launch(program, capsys):
    assert main(["run", program(), "--timing-only"]) == 0
    assert "values are not computed" in capsys.readouterr().err
    assert main(["run", program("assert False"), "--timing-only"]) == 1
    assert main(["run", program("copy(x, y)\nassert False")]) == 1
    assert main(["run", program("import hwmodel\nwith hwmodel.simulate(timing_only=True): copy(x, y)\nassert 0")]) == 1


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_timing_only_goes_on_past_checks_of_values_to_a_later_fault(program, tmp_path, capsys):
    host = "from numpy.testing import assert_allclose\ncopy(x, y)\nassert_allclose(y, x)\ncopy(x[:, :32].copy(), y)"
    assert main(["run", program(host), "--timing-only", "--strict", "--out", str(tmp_path / "out")]) == 1
    printed = capsys.readouterr().out
    assert "warning [out-of-bounds]" in printed and "skipped 1 check of them" in printed
    saved = summary(tmp_path / "out")
    assert (len(saved["launches"]), saved["incomplete"], saved["skipped_checks"]) == (2, False, 1)


@pytest.mark.parametrize(
    ("statement", "status", "why"),
    [
        ("assert np.allclose(y, x)", 0, "stopped at a failed check"),
        ("np.testing.assert_allclose(y, x.T)", 1, "stopped at a failed check"),
        ("sys.exit(2)", 1, "exited with 2"),
        ("json.loads('')", 1, "raised JSONDecodeError"),
        ("copy(x)", 1, "stopped at a kernel's error"),
        ("raise KeyboardInterrupt", 130, "was interrupted"),
    ],
)
def test_a_run_that_is_cut_short_says_where_and_passes_no_gate(program, tmp_path, capsys, statement, status, why):
    old, new = tmp_path / "old", tmp_path / "new"
    assert main(["run", program("copy(x, y)"), "--out", str(old)]) == 0
    path = program(f"import json\ncopy(x, y)\n{statement}\ncopy(x, y)")
    assert main(["run", path, "--timing-only", "--out", str(new)]) == status
    assert summary(new)["incomplete"] and summary(new)["stopped"] == f"the program {why} ({path}:16)"
    assert main(["show", str(new)]) == 0
    assert capsys.readouterr().out.count("INCOMPLETE") == 2
    assert main(["run", path, "--timing-only", "--strict"]) == (status or 1)
    assert main(["compare", str(old), str(new), "--max-slowdown", "100"]) == 1


@pytest.mark.parametrize("host", ["def broken(:", "import nonesuch", "copy(x, x.T)", "sys.exit(0)"])
def test_a_run_that_launches_nothing_leaves_the_earlier_one_and_fails(program, tmp_path, capsys, host):
    out = tmp_path / "out"
    assert main(["run", program(), "--out", str(out)]) == 0
    before = summary(out)
    assert main(["run", program(host), "--out", str(out)]) == 1
    assert "still holds the earlier run" in capsys.readouterr().err
    assert summary(out) == before and hwmodel.load(out).cycles == before["cycles"]


def test_a_loop_is_warm_by_default_and_is_printed_and_saved_once(program, tmp_path, capsys):
    path, out = program("for _ in range(20): copy(x, y)"), tmp_path / "out"
    for options, different in [([], 2), (["--l2", "cold"], 1)]:
        assert main(["run", path, "--out", str(out), *options]) == 0
        printed, cycles = capsys.readouterr().out, [launch["cycles"] for launch in summary(out)["launches"]]
        assert printed.count("bottleneck:") == len(list(out.glob("launch*"))) == len(set(cycles)) == different
        assert len(cycles) == 20 and summary(out)["cycles"] == sum(cycles) and cycles[0] == max(cycles)
        assert f"total 20 {sum(cycles):,}" in " ".join(printed.split())


def test_one_fault_of_many_launches_is_printed_once(program, tmp_path, capsys):
    path, out = program("for n in (8, 16, 24): copy(x[:, :n].copy(), y)"), str(tmp_path / "out")
    assert main(["run", path, "--strict", "--out", out]) == 1
    printed, errors = capsys.readouterr()
    assert re.search("--strict fails on the .* above", errors) and main(["show", out]) == 0
    for text in (printed, capsys.readouterr().out):
        assert text.count("[out-of-bounds]") == len(re.findall("out-of-bounds .* in 3 launches", text)) == 1


@pytest.mark.parametrize(
    ("host", "is_early"),
    [
        ("if not y.all():\n    sys.exit()\ncopy(x, y)", True),
        ("def main():\n    if not y.all():\n        sys.exit(0)\nmain()\ncopy(x, y)", True),
        ("for _ in range(2):\n    copy(x, y)\n    y.all() or sys.exit()", True),
        ("def main():\n    return 0\nif __name__ == '__main__':\n    sys.exit(main())", False),
        ("def main():\n    copy(x, y)\n    sys.exit()\nmain()", False),
    ],
)
def test_an_early_exit_without_values_leaves_the_run_incomplete(program, tmp_path, host, is_early):
    path = program(f"copy(x, y)\n{host}")
    assert main(["run", path, "--timing-only", "--out", str(tmp_path / "out")]) == 0
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["incomplete"] == is_early


def test_strict_lets_advice_pass(tmp_path, capsys):
    (tmp_path / "advised.py").write_text(
        "from handmade import small_add\nfrom hwmodel import Finding\nfrom hwmodel.host.listeners import announce\n"
        "announce(small_add(findings=[Finding('race', 'advice', 'mild', ['k.py:1'])])._record)"
    )
    assert main(["run", str(tmp_path / "advised.py"), "--strict"]) == 0
    assert "advice [race]: k.py:1: mild" in capsys.readouterr().out


@pytest.mark.parametrize(("host", "status"), [("sys.exit()", 0), ("sys.exit(3)", 1), ("def broken(:", 1)])
def test_exit_status(program, host, status):
    assert main(["run", program(host)]) == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--chip", "ascend951"], "ascend950pr"),
        (["--set", "gm.bandwith=1"], "bandwidth"),
        (["--set", "clock"], "KEY=VALUE"),
    ],
)
def test_a_bad_chip_is_refused_before_the_program_runs(program, capsys, arguments, message):
    assert main(["run", program("print('ran')"), *arguments]) == 2
    printed = capsys.readouterr()
    assert message in printed.err and "ran" not in printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--rows", "3"], "go after --"), (["--max-steps", "nan"], "not a number"), (["--max-events", "1,5"], "5e6")],
)
def test_a_bad_command_line_says_what_to_write(program, capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        main(["run", program(), *arguments])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("limit", ["1,000", "1000", "1e3"])
def test_a_limit_may_be_written_as_the_help_writes_it(program, capsys, limit):
    assert main(["run", program(statement="for _ in pl.range(2000): pass"), "--max-steps", limit]) == 1
    assert "has taken 1,000 instructions" in capsys.readouterr().err


def test_a_chips_name_needs_no_more_than_an_ascii_terminal(tmp_path):
    (tmp_path / "chip.yaml").write_text("name: 昇腾\n", "utf-8")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as terminal:
        assert main(["chips", str(tmp_path / "chip.yaml")]) == 0
    assert terminal.buffer.getvalue().startswith(rb"\u6607\u817e")


def test_a_chained_error_shows_only_the_programs_frames(program, capsys):
    host = "try:\n    copy(1, y)\nexcept TypeError as error:\n    raise RuntimeError('mine') from error"
    assert main(["run", program(host)]) == 1
    text = capsys.readouterr().err
    assert "but is of type int" in text and text.count('File "') == text.count('my program.py"') == 2


def test_missing_inputs(tmp_path, capsys):
    assert main(["run", str(tmp_path / "none.py")]) == main(["show", str(tmp_path)]) == 2
    assert "none.py" in capsys.readouterr().err


def test_chips(capsys):
    assert main(["chips"]) == main(["chips", "ascend950pr-28"]) == 0
    printed = capsys.readouterr().out
    assert "ascend950dt" in printed and "gm.bandwidth" in printed


def test_a_long_launch_shows_progress_and_ctrl_c_ends_it(program, tmp_path):
    endless = "for _ in pl.range(10**9): pl.add(tile, tile, 1.0)"
    command = [sys.executable, "-m", "hwmodel", "run", program(statement=endless), "--out", str(tmp_path / "out")]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore) as process:
        assert b"copy: 0/1 blocks done" in process.stderr.read(22)
        process.send_signal(signal.SIGINT)
        error = process.stderr.read().decode()
    assert process.returncode == 130
    assert "interrupted" in error and "Traceback" not in error
    assert (tmp_path / "out" / "summary.json").exists()


def test_importing_hwmodel_loads_no_heavy_library():
    heavy = {"torch", "matplotlib", "pandas", "pypto_pro"}
    check = f"import sys, hwmodel.commands.cli; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"
