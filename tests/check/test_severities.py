"""Which races and flags are only advice."""

import pytest
from twins import check_twins, findings, launch, program

import hwmodel.chip

ONE_CORE = hwmodel.chip.load_chip("ascend950pr", {"ai_cores": 1})


def graded(text, **options):
    return [(finding.kind, finding.severity) for finding in findings(text, **options)]


def stores(value, statement="pl.store(y, part, [0, 0])"):
    return f"block, part = pl.get_block_idx(), locked(0, 0)\npl.expands(part, {value})\n{statement}\n"


@pytest.mark.parametrize("chip", ["ascend950pr", ONE_CORE])
@pytest.mark.parametrize("odd_one", [None, 0, 1, 4])
def test_cores_that_store_equal_bytes_get_advice_unless_any_differs(odd_one, chip):
    (finding,) = findings(stores(f"2.0 if block == {-1 if odd_one is None else odd_one} else 1.0"), blocks=5, chip=chip)
    assert (finding.kind, finding.severity) == ("race", "advice" if odd_one is None else "warning")
    assert finding.count >= 4 and ("equal values" in finding.message) == (odd_one is None)


def test_only_the_shared_bytes_have_to_be_equal():
    text = stores("1.0", "pl.store(y, part[:, 0:32], [0, 16 * block])")
    assert graded(text, blocks=3) == [("race", "advice")]


def test_without_values_equal_stores_stay_a_warning():
    (finding,) = findings(stores("1.0"), blocks=2, timing_only=True)
    assert finding.severity == "warning" and "timing-only launch cannot tell" in finding.message


def test_a_timing_only_launch_says_what_the_checker_left_out():
    summaries = [launch(program(stores("1.0")), timing_only=each).summary() for each in (False, True)]
    assert ["neither undefined data" in " ".join(summary.split()) for summary in summaries] == [False, True]


def test_a_store_that_equals_the_latest_one_still_differs_from_an_earlier():
    text = stores("1.0 if block == 0 else 2.0", "\n".join(f"if block == {n}: pl.store(y, part, [0, 0])" for n in "012"))
    assert sorted(severity for _, severity in graded(text, blocks=3)) == ["advice", "warning", "warning"]


def test_equal_stores_hide_no_other_fault():
    assert graded(stores("1.0", "for _ in pl.range(2): pl.store(y, part, [0, 0])"), blocks=2) == [("race", "warning")]
    undefined = graded("pl.store(y, tile(0), [0, 0])\n", blocks=2)
    assert sorted(undefined) == [("race", "advice"), ("uninitialized", "warning")]


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("n[0, i] = 7", "advice"),
        ("n[0, i] = pl.get_block_idx()", "warning"),
        ("n[0, 2 * pl.get_block_idx() + i] = 7", "warning"),
    ],
)
def test_scalars_of_several_cores_in_one_cache_line_are_one_finding(body, severity):
    assert graded(f"for i in pl.range(2): {body}\n", blocks=3) == [("race", severity)]


def test_a_later_block_on_the_same_core_does_not_hide_an_earlier_blocks_read():
    text = """
        part = locked(0, 0)
        if pl.get_block_idx() % 2 == 0:
            pl.load(part, y, [0, 0])  #!
        if pl.get_block_idx() == 2:
            pl.store(y, part, [0, 0])  #!
    """
    for reader in (0, 1):
        (finding,) = findings(
            text.replace("== 0", f"== {reader}").replace("== 2", f"== {2 + reader}"), blocks=4, chip=ONE_CORE
        )
        assert finding.severity == "warning" and f"blocks {reader} and {reader + 2}" in finding.message


def threads(*statements):
    body = "".join(f"    {statement}\n" for statement in statements)
    head = "@pl.simt.function(max_threads=8)\ndef work(out):\n    i = pl.simt.linear_thread_idx()\n"
    return f"{head}{body}---\nwork[8](n)\n"


@pytest.mark.parametrize(
    ("statements", "severity", "phrase"),
    [
        (["out[0, i] = out[0, i] + 1", "out[0, i] = out[0, i] * out[1, 0]"], None, ""),
        (["out[0, 0] = out[0, 0] + 1"], "warning", "bytes 0 to 4 of tensor n"),
        (["out[0, i] = out[0, i + 1]"], "warning", "reads them and thread 1"),
        (["out[0, i + 1] = out[0, i]"], "warning", "writes them and thread 1"),
        (["out[0, 3] = 9"], "advice", "equal values"),
        (["out[0, 3] = 9 + i // 7"], "warning", "bytes 12 to 16"),
    ],
)
def test_threads_of_one_call_that_share_an_element(statements, severity, phrase):
    found = findings(threads(*statements))
    assert [(finding.kind, finding.severity) for finding in found] == [("race", severity)] * bool(severity)
    assert all(phrase in finding.message for finding in found)


@pytest.mark.parametrize(("value", "severity"), [("i + 100", "advice"), ("pl.simt.block_idx().x", "warning")])
def test_threads_of_two_cores_that_write_the_same_elements(value, severity):
    assert graded(threads(f"out[0, i] = {value}"), blocks=2) == [("race", severity)]


def test_a_second_set_that_only_timing_keeps_behind_the_first_wait_is_advice():
    text = """
        pl.expands(tile(512), 1.0)
        flag(V, MTE2)  #+
        pl.load(tile(0), x, [0, 0])
        system.sync_src(MTE2, V, 0)  #!
        system.sync_dst(MTE2, V, 0)
        pl.load(tile(256), x, [1, 0])
        system.sync_src(MTE2, V, 0)  #!
        system.sync_dst(MTE2, V, 0)
    """
    check_twins(text, "unpaired-flag", "if the waiting pipe fell behind", severity="advice")


def test_a_second_set_is_found_after_the_trace_is_cut():
    text = """
        for _ in pl.range(20):
            flag(V, MTE2)
            flag(MTE2, V)
        for _ in pl.range(2):
            system.sync_src(V, MTE3, 0)
        for _ in pl.range(2):
            system.sync_dst(V, MTE3, 0)
    """
    assert graded(text, max_events=10) == graded(text) == [("unpaired-flag", "warning")]


def test_a_missing_wait_in_a_loop_is_one_finding():
    text = "for _ in pl.range(5):\n    system.sync_src(V, MTE2, 0)  #!\n    system.sync_dst(V, MTE2, 0)  #+\n"
    check_twins(text, "unpaired-flag", "set 5 times and awaited 0 times", "a wait for each set")
