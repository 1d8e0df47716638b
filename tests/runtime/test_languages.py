"""Findings are worded for the language of the launch, and need no declared tile."""

import dataclasses
import pickle
import zipfile

import numpy as np
import pytest
from raw_kernels import call, floats, load, peek, poke, run, start, store

import hwmodel
from hwmodel.base import fixes
from hwmodel.base.dtypes import FP32, UINT32
from hwmodel.frontends.pypto.language import PYPTO
from hwmodel.isa import copies
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.memory import Space
from hwmodel.isa.scalar import read_element
from hwmodel.isa.vector import gather, transfers
from hwmodel.isa.vector.alignment import LoadAlignment, StoreAlignment, Tail
from hwmodel.isa.vector.steps import Window
from hwmodel.machine.chip import Machine
from hwmodel.runtime import Language, Reach

A, B, C = "k.cc:1", "k.cc:2", "k.cc:3"
SHOUTING = Language(lambda fix: f"SetFlag<{fix.source}_{fix.target}>({fix.id})" if type(fix) is fixes.Flag else None)


def no_flag(core, x, y):
    load(core, x, A)
    store(core, y, B)


def two_loads(core, x, y):
    load(core, x, A)
    load(core, y, B)


def copy_through(core, x, y):
    load(core, x, A)
    core.barrier_all(B)
    store(core, y, C)


def left_locked(core, x, y):
    core.lock(Pipe.MTE2, 3, A)


def set_twice(core, x, y):
    for step in (core.set_flag, core.set_flag, core.wait_flag, core.wait_flag):
        step(Pipe.MTE2, Pipe.VECTOR, 0, A)


def stale_line(core, x, y):
    peek(core, y, "k.cc:4")
    copy_through(core, x, y)
    core.barrier_all(B)
    peek(core, y, "k.cc:5")


def shared_line(core, x, y):
    poke(core, y, A, 4 * core.block)


def on_both_sides(core, x, y):
    if not core.sub_block:
        poke(core, y, A)


def never_written(core, x, y):
    store(core, y, A)


def absent_cube(core, x, y):
    core.meet(True, True, A)


def one_vector_core(core, x, y):
    if core.is_cube:
        core.wait_cross_core(Pipe.SCALAR, 0, Reach.OTHER_SIDE, A)
    elif core.sub_block == 0:
        core.set_cross_core(Pipe.SCALAR, 0, Reach.OTHER_SIDE, B)


def between_vector_cores(core, x, y):
    if core.sub_block:
        copy_through(core, x, y)
    elif not core.is_cube:
        load(core, y, "k.cc:4")


def in_a_function(record):
    def body(core, x, y):
        load(core, x, C)
        core.barrier_all(C)
        call(core, record, C)

    return body


@in_a_function
def no_memory_barrier(recorder):
    recorder.line = A
    recorder.store(256, Window(), recorder.load(0, Window()))
    recorder.line = B
    recorder.store(512, Window(), recorder.load(256, Window()))


@in_a_function
def not_primed(recorder):
    LoadAlignment(recorder).pass_over(4, 256)


@in_a_function
def not_flushed(recorder):
    StoreAlignment(recorder).pass_over(Tail(0), Tail(4))


@pytest.mark.parametrize(
    ("body", "launched", "fix", "plain", "in_pypto"),
    [
        (no_flag, (), fixes.Flag("MTE2", "MTE3", A, B, 0), "set flag MTE2->MTE3 0 after k.cc:1", "event_id=0) after"),
        (two_loads, (), fixes.PipeBarrier("MTE2", B), "a barrier of MTE2 before k.cc:2:", "bar_mte2() before k.cc:2:"),
        (left_locked, (), fixes.Unlock(), "Fix: unlock it", "Fix: mutex_unlock on"),
        (set_twice, (), fixes.AnotherFlagId(), "another id for", "another event_id for"),
        (stale_line, (), fixes.FlushCache("y"), "flush tensor y from", "pl.system.dcci(y) before k.cc:5"),
        (shared_line, ("vector", 2), fixes.CopyInstead(), "with a copy from UB", "with pl.store from"),
        (copy_through, ("vector", 2), fixes.OwnBytes((0, 1), "copy_out"), "an atomic add", "bytes of their own."),
        (on_both_sides, ("mixed",), fixes.KeepToOneSide(), "to one kind of core", "line: put it in a section."),
        (never_written, (), fixes.WriteFirst(), "a smaller extent", "pl.set_validshape"),
        (absent_cube, (), fixes.MeetOnlyLaunchedCores(), "launch both kinds", "give sync_all the"),
        (one_vector_core, ("mixed",), fixes.AwaitEachVectorCore(16), "by the id + 16", "by event_id + 16"),
        (between_vector_cores, ("mixed",), fixes.CrossCoreFlag("MTE3", "MTE2", C, "k.cc:4", True), "pair", "SUBBLOCK"),
        (no_memory_barrier, (), fixes.MemoryBarrier("vst_vld", B), "a vst_vld memory barrier", "MemBarMode.VST_VLD"),
        (not_flushed, (), fixes.MissingAlignmentFlush(), "no flush of", "no store_unalign_post follows"),
    ],
)
def test_a_finding_carries_its_fix_and_the_language_spells_it(body, launched, fix, plain, in_pypto):
    launch = run(body, *launched)
    (finding,), (spelled,) = launch.findings, run(body, *launched, language=PYPTO).findings
    assert finding.fixes == spelled.fixes == (fix,)
    assert plain in finding.message and "pl." not in finding.message
    assert in_pypto in spelled.message and plain not in spelled.message
    assert finding.kind in launch.summary()


def test_the_fix_of_a_fault_is_spelled_in_the_error():
    with pytest.raises(hwmodel.KernelError, match="needs its alignment register primed"):
        start(not_primed)
    with pytest.raises(hwmodel.KernelError, match="load_unalign needs load_unalign_pre") as caught:
        start(not_primed, language=PYPTO)
    assert pickle.loads(pickle.dumps(caught.value)).findings[0].fixes == (fixes.PrimeAlignment(),)


def test_a_fix_that_a_language_does_not_spell_keeps_the_hardwares_words():
    assert "Fix: SetFlag<MTE2_MTE3>(0)." in run(no_flag, language=SHOUTING).findings[0].message
    assert run(two_loads, language=SHOUTING).findings == run(two_loads).findings


@pytest.mark.parametrize("kind", fixes.Fix.__subclasses__())
def test_pypto_spells_every_fix(kind):
    examples = {"pipe": "CUBE", "source": "CUBE", "target": "FIXP", "blocks": (0, 1), "copy": "store"}
    examples |= {"between_vectors": True}
    fix = kind(**{field.name: examples.get(field.name, "x") for field in dataclasses.fields(kind)})
    assert PYPTO.spell(fix) not in (None, str(fix))


def test_a_reused_launch_is_worded_for_its_own_language(monkeypatch):
    simulated, machine_run = [], Machine.run
    monkeypatch.setattr(Machine, "run", lambda *arguments: simulated.append(machine_run(*arguments)))
    for language, words in [(SHOUTING, "SetFlag<"), (PYPTO, "sync_src"), (Language(), "set flag")]:
        for _ in range(3):
            simulated.clear()
            (finding,) = start(no_flag, language=language).findings
            assert words in finding.message and finding.fixes
        assert not simulated


def test_only_the_words_of_a_fix_are_saved(tmp_path):
    launch = run(no_flag, language=SHOUTING)
    launch.save(tmp_path / "run")
    assert b"fixes" not in zipfile.ZipFile(tmp_path / "run" / "record.npz").read("record.json")
    assert hwmodel.load(tmp_path / "run").findings == launch.findings
    assert "fixes" not in dataclasses.asdict(launch.findings[0])


@pytest.mark.parametrize(
    ("source", "language", "silenced"),
    [
        ("in(); // hwmodel: ignore[race]\nout();", Language(), True),
        ("in();\nout(); /* hwmodel: ignore[misaligned, race] */", Language(), True),
        ("in(); // hwmodel: ignore[misaligned]\nout();", Language(), False),
        ("in();\nout();\n// hwmodel: ignore[race]", Language(), False),
        (
            "in();\nout();\n// hwmodel: ignore[race]",
            Language(comments=lambda text: [(text.splitlines()[2], range(9))]),
            True,
        ),
        ("a = 1 // hwmodel: ignore[race]\nb = 2\n", PYPTO, False),
        ("a()\nb(\n)  # hwmodel: ignore[race]\n", PYPTO, True),
    ],
)
def test_the_language_says_which_lines_a_comment_silences(tmp_path, source, language, silenced):
    (path := tmp_path / "kernel").write_text(source)

    def body(core, x, y):
        load(core, x, f"{path}:1")
        store(core, y, f"{path}:2")

    assert [each.kind for each in run(body, language=language).findings] == ([] if silenced else ["race"])


def everything(recorder):
    mask = recorder.register(FP32, is_mask=True)
    mask.value = recorder.constant(np.ones(1, np.uint8))
    return mask


def past_its_operand(recorder):
    recorder.line, recorder.tile = A, range(512, 640)
    recorder.store(512, Window(), recorder.scalar(1, FP32))


def gather_at(element):
    def record(recorder):
        result, index = recorder.register(FP32), recorder.register(UINT32)
        recorder.line, index.value = A, recorder.scalar(element, UINT32)
        gather.gather_elements(recorder, result, 0, FP32, index, None)
        transfers.store(recorder, 512, result, everything(recorder), 4)

    return record


def masked_by_data_at_the_end(recorder):
    recorder.line, data = A, recorder.load(0, Window())
    recorder.store(recorder.ub.size - 32, Window(), data, data, 1)


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (past_its_operand, "128 B past its operand (UB 0x200), which has 128 B"),
        (gather_at(1 << 16), "UB"),
        (masked_by_data_at_the_end, "UB"),
    ],
)
def test_an_overrun_that_matches_no_tile_is_a_finding(record, words):
    (finding,) = run(in_a_function(record)).findings
    assert finding.kind == "out-of-bounds" and words in finding.message


def test_an_overrun_that_matches_no_tile_is_found_without_values():
    with hwmodel.simulate(timing_only=True):
        (finding,) = start(in_a_function(past_its_operand)).findings
    assert "past its operand" in finding.message


def test_undefined_data_is_followed_through_a_function_without_tiles():
    def body(core, x, y):
        call(core, gather_at(8), B)
        core.barrier_all(B)
        store(core, y, C, 512)

    (finding,) = run(body).findings
    assert "reads bytes 0x20 to 0x24 of UB, which are in no tile" in finding.message


def test_a_needless_barrier_and_a_needless_lock_need_no_tiles():
    def body(core, x, y):
        for address, buffer in enumerate((x, y)):
            core.work(copies.copy("in", floats(core.buffer(Space.UB), 256 * address), floats(buffer)), A, (0,))
            core.barrier(Pipe.MTE2, B)
        core.work(core.vector_call("nothing", None, lambda _: True), C, (0,))

    launch = run(body)
    assert launch.findings == [] and "this barrier orders no conflicting accesses" in launch.explain()


@pytest.mark.parametrize("op", ["dump_data", "anything"])
def test_it_is_not_its_name_that_keeps_a_read_from_the_checker(op):
    def reading(how):
        def body(core, x, y):
            load(core, x, A)
            how(core, floats(core.buffer(Space.UB), count=1))

        return [each.kind for each in run(body).findings]

    assert reading(lambda core, element: core.inspect(op, element, B)) == []
    assert reading(lambda core, element: core.work(read_element(op, element), B)) == ["race"]
