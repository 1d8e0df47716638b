"""The files here have the layout, the columns and the quirks that the profilers' sources give them."""

import pytest
from handmade import record, row

from hwmodel.report.launch import Launch, OutputError
from hwmodel.report.profiles.kernel_names import kernels_named
from hwmodel.report.profiles.measured import DURATION, Figure
from hwmodel.report.profiles.pairing import pair_tasks
from hwmodel.report.profiles.reading import is_measurement, read_profile

MTE2 = Figure("vector", "MTE2", False)
BASIC = "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n"
PIPES = "block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_mte2_time(us),\n"
SHAPED = "Op Name,Input Shapes,Output Shapes,Task Duration(us)\n"
PLAIN = "Name,Duration(us)\n"


def launch(kernel="exp", rows=16, us=2, **others):
    event = row("MTE2", "load", 0, us * 1000 - 1000, bytes=rows * 64)
    return record([event], **{"kernel": kernel, "shapes": [[rows, 64], [rows, 64]]} | others)


SMALL, LARGE = launch(), launch(rows=256, us=12)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def pairing(records, path):
    return pair_tasks(records, read_profile(path), path)


def durations(records, path):
    return {pair.number: pair.figures[DURATION] for pair in pairing(records, path).pairs}


@pytest.mark.parametrize(
    "name",
    [
        *("add_rows", "ADD_ROWS", "AddRows", "add_rows_0_mix_aic", "PYPTO_add_rows", "auto_gen_add_rows_kernel"),
        *("AddRows_3f2a9c0d1e4b5a6f7c8d9e0f1a2b3c4d_high_performance_210000000", "add_rows_fp16_1"),
        *(
            "_Z8add_rowsPfS_i",
            "_Z8add_rowsIDhLi128EEvPh_mix_aiv",
            "_ZN4mine8add_rowsEPf",
            "void mine::add_rows<half>(int)",
        ),
    ],
)
def test_a_kernel_is_known_under_what_compilers_make_of_its_name(name):
    assert kernels_named([name, "Cast"], ["add", "add_rows", "rows"]) == {name: "add_rows"}


@pytest.mark.parametrize("name", ["expand", "exp_backward", "log_exp", "aclnnExp_ExpAiCore_Exp", "_Z4exp2Pf", "_Z99"])
def test_a_name_that_only_holds_a_kernels_is_another(name):
    assert kernels_named([name], ["exp"]) == {}


def test_the_nearest_spelling_and_the_longest_kernel_win():
    assert kernels_named(["Add", "add_0"], ["add"]) == {"add_0": "add"}
    assert kernels_named(["step_1_mix_aic", "step_7"], ["step", "step_1"]) == {
        "step_1_mix_aic": "step_1",
        "step_7": "step",
    }


def test_rows_pair_by_shape_in_any_order(write):
    rows = ['exp,"""256,64;;""","""256,64""",11', 'Cast,"16,64",,50', 'exp,"16,64",,3', 'exp,"256,64",N/A,13']
    assert durations([SMALL, LARGE], write("t.csv", SHAPED + "\n".join(rows))) == {0: 3, 1: 12}


def test_the_order_of_shapes_and_the_blocks_tell_launches_apart(write):
    launches = [launch(shapes=[[4, 8], [8, 4]]), launch(shapes=[[8, 4], [4, 8]], us=3)]
    assert durations(launches, write("t.csv", SHAPED + 'exp,"4,8;8,4",,7')) == {0: 7}
    launches = [launch(block_dim=8), launch(block_dim=1, us=9)]
    assert durations(launches, write("t.csv", "Name,Block Num,Duration(us)\nexp,8,7")) == {0: 7}


def test_without_shapes_rows_pair_in_the_order_in_which_they_ran(write):
    text = "Name,Start Time(us),Duration(us)\nexp,1700000000000300.5\t,13\nexp,1700000000000100.5\t,3\n"
    assert durations([SMALL, LARGE], write("kernel_details.csv", text)) == {0: 3, 1: 13}
    released = [launch(shapes=[]), launch(rows=256, us=12, shapes=[])]
    assert durations(released, write("t.csv", SHAPED + 'exp,"16,64",,3\nexp,"256,64",,13')) == {0: 3, 1: 13}


def test_the_first_launch_of_a_loop_is_not_mixed_with_those_that_find_l2_warm(write):
    loop = [launch(us=9), launch(), launch()]
    assert durations(loop, write("t.csv", PLAIN + "exp,10\nexp,2\nexp,4")) == {0: 10, 2: 3}
    assert durations(loop, write("t.csv", PLAIN + "exp,2\nexp,4")) == {2: 3}
    assert durations(loop, write("t.csv", BASIC + "exp,vector,10,1,NA,0,7,1000,1000,")) == {0: 10}


def test_a_file_that_does_not_say_stands_for_the_last_launch_if_its_time_agrees(write):
    found = pairing([SMALL, LARGE], write("t.csv", PLAIN + "exp,11"))
    assert [pair.number for pair in found.pairs] == [1] and "taken as the last" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "matmul,30", "measures matmul, but the program launches exp"),
        (SHAPED + 'exp,"8,64",,1', r"measures exp\(8x64\), but the program launches exp\(16x64, 16x64\) and exp\(256"),
        (
            PLAIN + "exp,2.5",
            r"t.csv:2: cannot tell which launch .* 1 launch of exp in the file, against 2 .*16x64.*256x64",
        ),
        (PLAIN + "exp,2\nexp,12\nexp,12", "cannot tell which launch"),
        (PLAIN + "exp,5.5", "cannot tell which launch"),  # barely nearer to the last
        (PIPES + "0,vector0,NA,1.1,1,", "cannot tell which launch"),
    ],
)
def test_what_cannot_be_paired_is_named(write, text, message):
    with pytest.raises(OutputError, match=message):
        pairing([SMALL, LARGE], write("t.csv", text))


def test_what_differs_from_the_program_is_noted(write):
    notes = pairing([SMALL], write("t.csv", SHAPED + 'exp,"16,64",,3\nexp,"8,64",,1')).notes
    assert len(notes) == 1 and "no launch of exp(8x64)" in notes[0]
    notes = pairing([SMALL], write("t.csv", BASIC + "exp,vector,10,8,NA,0,7,800,1000,")).notes
    assert "measured on 8 blocks" in notes[0] and "800 MHz" in notes[1]


@pytest.mark.parametrize("cell", ['"1,211.5"', '"1.211,5"', '"1\xa0211,5"', "１２１１．５", "1211.5\t"])
def test_numbers_as_spreadsheets_write_them(write, cell):
    assert durations([SMALL], write("t.csv", f"{PLAIN}exp,{cell}")) == {0: 1211.5}


def test_a_file_that_has_lost_a_column(write):
    assert durations([SMALL], write("t.csv", "OP Type,Task Duration(us)\nCast,9\nExp,3")) == {0: 3}
    (task,) = read_profile(write("t.csv", "block_id,aiv_mte2_time(us)\n0,1\n0,2\n1,6"))
    assert task.figures() == {MTE2: 3}


def test_other_rows_do_no_harm(write):
    text = "Name,Accelerator Core,Duration(us),aiv_vec_ratio\nCast,AI_CORE,1,7\nsum,AI_CPU,90,N/A\nsum,AI_CORE,3,0.5\n"
    assert durations([launch("sum")], write("t.csv", text + "Total,,94,")) == {0: 3}


@pytest.mark.parametrize("stamp", ["", "_20260101120000123"])
def test_the_two_files_of_msprof_op_are_one_launch(write, tmp_path, stamp):
    basic = write(f"OPPROF_1_A/OpBasicInfo{stamp}.csv", BASIC + "_Z3expPfS_,vector,3.5,1,NA,0,7,1000,1000,\n")
    pipes = write(f"OPPROF_1_A/PipeUtilization{stamp}.csv", PIPES + "0,vector0,NA,2,1,\n0,vector1,NA,2,2,\n")
    write("OPPROF_1_A/Memory.csv", "block_id,aiv_time(us)\n0,99\n")
    for path in (basic, pipes, pipes.parent, tmp_path):
        (pair,) = pairing([SMALL, launch("log")], path).pairs
        assert is_measurement(path) and (pair.number, pair.figures[DURATION], pair.figures[MTE2]) == (0, 3.5, 1.5)


def test_a_folder_of_msprof_op_with_many_launches(write, tmp_path):
    for number in range(11):
        text = f"{BASIC}exp,vector,{number + 1},1,NA,0,7,1000,1000,\n"
        write(f"OPPROF_1_A/exp/{number}/OpBasicInfo_2026010112000{number:04}.csv", text)
    launches = [launch(rows=rows) for rows in range(1, 12)]
    assert durations(launches, tmp_path) == {number: number + 1 for number in range(11)}
    write("OPPROF_2_B/OpBasicInfo.csv", text)
    with pytest.raises(OutputError, match="holds 2 profiles: name one, such as .*OPPROF_2_B"):
        read_profile(tmp_path)


def test_the_folders_of_msprof_and_of_torch(write, tmp_path):
    summary = write("a_ascend_pt/PROF_1/mindstudio_profiler_output/op_summary_20260101.csv", PLAIN + "exp,3")
    write("a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", PLAIN + "exp,4")
    assert (durations([SMALL], summary.parents[1]), durations([SMALL], tmp_path)) == ({0: 3}, {0: 4})


def test_our_own_output_is_no_measurement(tmp_path):
    Launch(SMALL).save(tmp_path / "best")
    assert not is_measurement(tmp_path) and not is_measurement(tmp_path / "best")
    with pytest.raises(OutputError, match="holds no PipeUtilization"):
        read_profile(tmp_path)
