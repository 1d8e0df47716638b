import os
import sys

import pytest

from hwmodel.commands.sweep import run_sweep

pytestmark = pytest.mark.usefixtures("no_pictures")

PROGRAM = """\
import glob, importlib, os, pathlib, shutil, subprocess, tempfile
from kernels import doubled, note


def run(use):
    note(use)
    try:
        exec(USES[use])
    except ImportError:
        pass
    doubled(1024)
"""
USES = {
    "glob": "glob.glob('cases/*.npy')",
    "rglob": "list(pathlib.Path('tree').rglob('*.npy'))",
    "listdir": "os.listdir('listed')",
    "scandir": "[entry.stat().st_size for entry in os.scandir('scanned')]",
    "exists": "os.path.exists('flag')",
    "is_dir": "pathlib.Path('folder').is_dir()",
    "size": "os.path.getsize('sized')",
    "append": "open('appended', 'a').close(); open('appended').read()",
    "import": "importlib.import_module('optional')",
    "getenv": "os.getenv('SIZE')",
    "environ": "[name for name in os.environ if name.startswith('SI')]",
    "scratch": "with tempfile.TemporaryDirectory() as d:\n open(a := d + '/a', 'w'); shutil.copy2(a, a + 'b')",
    "nothing": "",
}


@pytest.fixture
def ran(project, monkeypatch):
    """Sweeps over these uses, and returns those that had to run."""
    monkeypatch.chdir(project.folder)

    def ran(uses):
        project.write("p.py", f"{PROGRAM}\nUSES = {uses!r}")
        sweep = {"program": f"{project.folder}/p.py:run", "grid": {"use": list(uses)}}
        results = run_sweep(sweep, out=project.folder / "out", jobs=1)
        assert set(results.status) == {"ok"}, results
        return set(project.take_noted())

    return ran


def test_a_point_runs_again_if_and_only_if_something_that_it_looked_at_has_changed(project, ran, monkeypatch):
    for name in ("cases/a.npy", "tree/deep/a.npy", "listed/a", "scanned/a", "sized", "appended"):
        project.write(name, "1")
    assert ran(USES) == set(USES)
    project.write("notes.txt", "")
    assert ran(USES) == set()
    for name in ("cases/b.npy", "tree/deep/b.npy", "listed/b", "scanned/a", "flag", "folder/a", "sized", "appended"):
        project.write(name, "22")
    project.write("optional.py", "")
    monkeypatch.setenv("SIZE", "a secret")
    assert ran(USES) == set(USES) - {"scratch", "nothing"}
    assert not any("a secret" in path.read_text() for path in project.folder.glob("out/points/*/*.json"))


def test_another_folder_another_library_and_what_cannot_be_followed(project, ran, monkeypatch, tmp_path):
    uses = {"nothing": "", "here": "os.path.abspath('x')", "child": f"subprocess.run([{sys.executable!r}, '-V'])"}
    monkeypatch.syspath_prepend(libraries := tmp_path / "site-packages")
    (record := libraries / "mine-1.0.dist-info/RECORD").parent.mkdir(parents=True)
    record.write_text("mine.py,sha256=a,1")
    ran(uses)
    os.chdir(tmp_path)
    assert ran(uses) == {"here", "child"}
    record.write_text("mine.py,sha256=b,1")
    assert ran(uses) == set(uses)
