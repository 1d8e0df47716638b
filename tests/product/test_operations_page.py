import runpy
from pathlib import Path

import pytest

from hwmodel.frontends.pypto.running.registry import PL, Description

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "docs/generators/make_operations.py"))


def test_the_page_is_current():
    assert GENERATOR["PAGE"].read_text("utf-8") == GENERATOR["page"](), "run python docs/generators/make_operations.py"


def test_an_operation_without_timing_data_is_named(monkeypatch):
    monkeypatch.setitem(PL.instructions, "novel", Description("VECTOR", (), "vadd, vnovel"))
    with pytest.raises(LookupError, match="novel is timed as vnovel"):
        GENERATOR["page"]()
