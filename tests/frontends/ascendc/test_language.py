"""Findings speak Ascend C, and its comments can silence them."""

import dataclasses

import pytest

from hwmodel.base import fixes
from hwmodel.base.findings import Finding
from hwmodel.frontends.ascendc.language import ASCEND_C

FIELDS = {"source": "MTE2", "target": "VECTOR", "pipe": "CUBE", "kind": "vst_vld", "blocks": (0, 1), "id": 2}


@pytest.mark.parametrize("kind", fixes.Fix.__subclasses__())
def test_every_fix_is_spelled(kind):
    fix = kind(**{field.name: FIELDS.get(field.name, field.name) for field in dataclasses.fields(kind)})
    spelling = ASCEND_C.spell(fix)
    assert spelling and spelling != str(fix) and "pl." not in spelling


@pytest.mark.parametrize(
    ("fix", "words"),
    [
        (fixes.Flag("VECTOR", "SCALAR", "a", "b", 1), "SetFlag<HardEvent::V_S>(EVENT_ID1) after a and WaitFlag<"),
        (fixes.MemoryBarrier("vld_vst", "b"), "LocalMemBar<Reg::MemType::VEC_LOAD, Reg::MemType::VEC_STORE>()"),
        (fixes.CrossCoreFlag("MTE3", "MTE2", "a", "b", True), "CrossCoreSetFlag<1, PIPE_MTE3>(N) after a"),
    ],
)
def test_a_fix_names_its_pipes(fix, words):
    assert words in ASCEND_C.spell(fix)


SOURCE = """\
#include "kernel_operator.h"
void f() {  // hwmodel: ignore[race]
    DataCopy(a, b,
             Params{1, 2},  // hwmodel: ignore[race, misaligned]
             {3});
    next("// hwmodel: ignore[race]");
    for (int i = 0;
         i < 2; ++i) {  /* hwmodel: ignore[race] */
        inside();
    }
    Params p{1,
             2};  // hwmodel: ignore[race]
    // hwmodel: ignore[race]
    after();  // hwmodel: ignore[capacity]
}
"""


def test_a_comment_speaks_for_its_whole_statement_and_no_other(tmp_path):
    (path := tmp_path / "k.asc").write_text(SOURCE)
    silenced = [line for line in range(1, 16) if ASCEND_C.silences(Finding("race", "warning", "", [f"{path}:{line}"]))]
    assert silenced == [2, 3, 4, 5, 7, 8, 11, 12, 13]
