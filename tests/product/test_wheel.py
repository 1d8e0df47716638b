"""A wheel holds the whole product. Nothing is downloaded: it borrows this environment's dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def package_files(folder):
    files = (path for path in (folder / "hwmodel").rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


def test_an_example_runs_from_the_wheel_without_torch(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "hwmodel", source / "hwmodel", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("README.md", "pyproject.toml", "setup.cfg"):
        shutil.copy(ROOT / name, source)

    def run(*command):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *command], cwd=tmp_path, env=environment, text=True)

    offline = ("--no-index", "--no-deps", "--disable-pip-version-check")
    run("-m", "pip", "wheel", *offline, "--no-build-isolation", source)
    run("-m", "pip", "install", *offline, "--no-compile", "--target", site, *tmp_path.glob("*.whl"))
    assert package_files(site) == package_files(source)

    (site / "torch.py").write_text("raise ImportError('torch is optional')")
    program = (ROOT / "examples/first.py").read_text() + "import hwmodel\nprint(hwmodel.__file__)\n"
    (tmp_path / "first.py").write_text(program)
    printed = run(site / "bin/hwmodel", "run", "first.py", "--strict", "--out", "out")
    assert "exp on ascend950pr" in printed and str(site / "hwmodel/__init__.py") in printed
    assert (tmp_path / "out/launch000_exp/timeline.png").exists()

    shutil.copy(ROOT / "examples/add.asc", tmp_path)
    printed = run(site / "bin/hwmodel", "run", "add.asc", "--strict")
    assert "add on ascend950pr" in printed and "The sums are right." in printed
