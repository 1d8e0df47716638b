import runpy
from pathlib import Path

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "docs/generators/make_names.py"))


def test_the_page_is_current():
    assert GENERATOR["PAGE"].read_text("utf-8") == GENERATOR["page"](), "run python docs/generators/make_names.py"
