"""The notebooks assert their own claims, so running them is the test."""

import json
import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from reviews import PORTABLE_ONLY

ROOT = Path(__file__).resolve().parents[2]
refresh = runpy.run_path(str(ROOT / "notebooks" / "refresh.py"))
each_notebook = pytest.mark.parametrize("path", refresh["NOTEBOOKS"], ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def complaints(notebook):
    return [output for output in outputs(notebook) if output.output_type == "error" or output.get("name") == "stderr"]


@each_notebook
def test_it_runs_without_a_warning(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, new_code_cell(PORTABLE_ONLY))
    assert not complaints(refresh["execute"](notebook))


@each_notebook
def test_it_is_stored_with_clean_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1)), "run notebooks/refresh.py"
    assert not complaints(notebook)
    text, pictures = refresh["PNG"].subn("", json.dumps(outputs(notebook)))
    assert pictures and path.stat().st_size < 200_000
    assert not re.findall(r"(?<![\w.])/\w+/\w+|ipykernel|\\r", text), "a path of this machine, or a progress bar"
    assert not any(cell.metadata for cell in notebook.cells), "such as the times of a run"


def test_editing_a_function_of_another_cell_changes_a_sweep(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "3_double_buffering.ipynb", as_version=4)
    cells = {cell.id: cell.source for cell in notebook.cells}
    store = "        vf.store_align("
    slower = cells["activation"].replace(store, "        y = vf.muls(y, 1.0, inside)\n" * 16 + store)
    # Both sweeps use one folder, so the second would resume from the first if it missed the edit.
    sweep = cells["sweep"].replace("jobs=2", f"jobs=2, out={str(tmp_path)!r}")
    assert slower != cells["activation"] and sweep != cells["sweep"]
    report = """
        passed = results[results.status == "ok"].sort_values(["tile", "buffers"])
        here = [run(tile=int(point.tile), buffers=int(point.buffers)).cycles for point in passed.itertuples()]
        print([passed.cycles.tolist(), here])
    """
    sources = [cells["activation"], cells["kernel"], sweep, report, slower, sweep, report]
    done = refresh["execute"](new_notebook(cells=[new_code_cell(source) for source in sources]))

    reports = [json.loads(cell.outputs[0].text) for cell in done.cells if cell.source == report]
    (before, before_here), (after, after_here) = reports
    assert before and (before, after) == (before_here, after_here)
    assert all(old < new for old, new in zip(before, after, strict=True))


def test_lines_are_named_by_their_cell():
    kernel = """\
@pl.jit
def racy(x: pl.Tensor[[1, 8], pl.DT_INT32]):
    with pl.section_vector():
        tile = pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_INT32), addr=0)
        pl.load(tile, x, [0, 0])
        pl.add(tile, tile, 1)"""
    setup = "import numpy as np, hwmodel\nfrom hwmodel import pl\nx = np.zeros((1, 8), np.int32)"
    show = "launch = racy(x)\nprint(launch.findings[0], *launch.events.line, sep='\\n')"
    refused = "try:\n    racy(x.T)\nexcept hwmodel.KernelError as error:\n    print(error.findings[0].lines)"
    sweep = "print(hwmodel.run_sweep({'program': lambda n: racy(x), 'grid': {'n': [1]}}, jobs=1).reason[0])"
    sources = [setup, kernel, show, kernel, show, refused, sweep]
    done = refresh["execute"](new_notebook(cells=[new_code_cell(source) for source in sources]))

    first, again, error, reason = (output.text for output in outputs(done))
    assert "In[2]:5: pl.load(tile, x, [0, 0])" in first and ".py" not in first
    assert again == first.replace("In[2]", "In[4]")
    assert error.strip() == "['In[6]:2', 'In[4]:2']"
    assert reason.startswith("In[4]:5, In[4]:6: race")
