import textwrap

import pytest

KERNELS = """\
import numpy as np
import pypto_pro.language as pl

Row = pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32]


def doubling(tile, buffers=1, n=1024):
    @pl.jit
    def double(x: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32]):
        with pl.section_vector():
            kind = pl.TileType(shape=[1, tile], dtype=pl.DT_FP32)
            tiles = pl.make_tile_group(type=kind, addrs=0, mutex_ids=list(range(buffers)))
            for start in pl.range(0, n, tile):
                part = tiles.next()
                pl.load(part, x, [0, start])
                pl.add(part, part, part)
                pl.store(y, part, [0, start])

    return double


def doubled(tile, buffers=1, n=1024):
    double = doubling(tile, buffers, n)
    x = np.arange(n, dtype=np.float32).reshape(1, n)
    y = np.zeros_like(x)
    launch = double(x, y)
    assert (y == 2 * x).all()
    return launch
"""


class Project:
    """A user's folder, which starts with kernels.py. A program calls `note(x)` to show that it ran."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder.parent / "the results"
        self._log = folder.parent / "log"
        self.write("kernels.py", KERNELS + f"\n\ndef note(x):\n    print(x, file=open({str(self._log)!r}, 'a'))\n")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def noted(self):
        return sorted(self._log.read_text().split()) if self._log.exists() else []

    def take_noted(self):
        notes = self.noted()
        self._log.unlink(missing_ok=True)
        return notes


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my kernels")


@pytest.fixture
def no_pictures(monkeypatch):
    """Drawing takes most of the time of a small sweep."""
    monkeypatch.setattr("hwmodel.commands.sweep.output._write_plots", lambda table, folder: None)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, path, **options: path.touch())
    monkeypatch.setattr("hwmodel.report.plots.timeline.Timeline.draw", lambda timeline, ax, *others: ax)
