"""The README's headline figures are those in the manual's tables."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
with_figures = runpy.run_path(str(ROOT / "docs/generators/make_readme.py"))["with_figures"]

README = 'It is [1%][error] off.\n\n```\nx = [1][0]\n```\n\n[error]: page.md "Copies | Mean"\n'
TABLE = "| Kernels | Worst | Mean |\n|---|---|---|\n| Sums | 9% | 8% |\n| Copies | 7% | 2% |\n"


def test_the_readme_is_current():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert readme == with_figures(readme), "run python docs/generators/make_readme.py"


def test_a_figure_follows_its_cell(tmp_path):
    (tmp_path / "page.md").write_text(TABLE)
    assert with_figures(README, tmp_path) == README.replace("[1%]", "[2%]")


@pytest.mark.parametrize("page", [TABLE.replace("Copies", "Loads"), f"{TABLE}\n{TABLE}"], ids=["nowhere", "twice"])
def test_a_figure_must_stand_once(tmp_path, page):
    (tmp_path / "page.md").write_text(page)
    with pytest.raises(LookupError, match="one figure in the row 'Copies' and the column 'Mean'"):
        with_figures(README, tmp_path)
