import base64
import io
import re

import matplotlib
import numpy as np
import pytest
from explained_kernels import mixed
from handmade import VEC0, VEC1, record, row, small_add
from matplotlib.figure import Figure
from matplotlib.quiver import Quiver

from hwmodel import pl
from hwmodel.base.findings import Finding
from hwmodel.report.launch import Launch
from hwmodel.report.plots import style
from hwmodel.trace.record import TileUse

PLOTS = ["plot", "plot_cores", "plot_utilization", "plot_buffers", "plot_roofline"]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    return Figure(figsize=(12, 4)).add_subplot()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("make", [mixed, lambda: Launch(record([], tiles=[]))], ids=["mixed", "empty"])
def test_each_plot_draws_on_the_given_axes_and_keeps_users_text(ax, plot, make):
    launch = make()
    launch._record.kernel = r"$\bad$<b>"
    launch._record.tiles[:1] = [TileUse("UB", 0, 2**17, r"$\bad$.py:1")] * bool(launch._record.tiles)
    assert getattr(launch, plot)(ax) is ax
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    assert r">$\bad$&lt;b&gt; on " in picture.getvalue()


def test_the_critical_path_runs_under_its_lanes(ax):
    (line,) = small_add().plot(ax).lines
    assert list(line.get_xdata()) == [0, 10, 10, 610, 610, 700, 700, 1000]
    assert list(np.floor(line.get_ydata())) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert not small_add().plot(Figure().add_subplot(), critical_path=False).lines


def test_arrows_join_sets_to_waits_until_they_are_too_many(ax):
    (arrows,) = small_add().plot(ax, arrows=True).findobj(Quiver)
    assert np.column_stack([arrows.X, arrows.Y, arrows.V]).tolist() == [[610, 1, 1], [700, 2, 1]]
    rows = [
        row(*[("MTE2", "load"), ("VECTOR", "add")][n % 2], 2 * n, 2 * n + 1, waited=1, signal=n - 1, cause=n - 1)
        for n in range(1000)
    ]
    crowded = Launch(record(rows)).plot(Figure().add_subplot(), arrows=True)
    assert not crowded.findobj(Quiver)
    assert legend(crowded)[-2:] == [
        "critical path (darker: more of it)",
        "999 arrows left out: choose a smaller window",
    ]


def test_findings_are_marked_at_their_events(ax):
    rows = small_add().events.query("line in ['k.py:4', 'k.py:7'] and op != 'issue'").index.tolist()
    findings = [Finding("race", "warning", "", events=rows), Finding("misaligned", "warning", "", ["k.py:5"])]
    (marks,) = small_add(findings=findings).plot(ax, critical_path=False).lines
    assert marks.get_xydata().round().tolist() == [[50, 1], [610, 2]] and legend(ax)[-1] == "race"


def test_the_map_shows_a_core_that_ends_early_and_leaves_an_unused_one_blank(ax):
    other = "core1.veccore0"
    rows = [row("MTE2", "load", 0, end, core=core) for core, end in [(VEC0, 100), (VEC1, 50), (other, 25)]]
    shares = Launch(record(rows)).plot_cores(ax).images[0].get_array()
    assert shares[[1, 5]].tolist() == [[1, 0.25], [0.5, None]]


def test_utilization_over_time_is_the_mean_of_the_cores(ax):
    rows = [row("MTE2", "load", 0, 400, bytes=102400, detail="GM->UB"), row("MTE2", "load", 0, 200, core=VEC1)]
    strips = [patch.get_data() for patch in Launch(record(rows)).plot_utilization(ax).patches]
    heights = [(strip.baseline - strip.values[[0, -1]]) / 0.84 for strip in strips]
    np.testing.assert_allclose(heights, [[0, 0], [1, 0.5], [0, 0], [0, 0], [0.25, 0.25]], atol=1e-9)


def test_tiles_that_share_bytes_are_both_seen(ax):
    tiles = [TileUse("UB", 0, 2**17, "a/k.py:2"), TileUse("UB", 2**16, 2**17, "a/k.py:3")]
    first, second = (text for text in small_add(tiles=tiles).plot_buffers(ax).texts if "k.py" in text.get_text())
    assert (first.get_text(), first.get_position()[0], second.get_position()[0]) == ("k.py:2\n128 KiB", 0.25, 0.5)
    assert first.get_position()[1] != second.get_position()[1]


def test_the_rooflines_point(ax):
    roof, _, point = small_add().plot_roofline(ax).lines
    assert point.get_xydata().tolist() == [[48 / 12288, 48 / 2000]]
    assert roof.get_ydata()[-1] == pytest.approx(64 * 48 / 90)


@pytest.mark.parametrize(("copies", "text"), [(1, "no arithmetic"), (0, "no traffic to GM")])
def test_a_roofline_with_no_point_says_why(ax, copies, text):
    @pl.jit
    def kernel(x: pl.Tensor[[1, 64], pl.DT_FP32]):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType([1, 64], pl.DT_FP32), addr=0)
            if copies:
                pl.load(tile, x, [0, 0])
            else:
                pl.expands(tile, 0.0)

    assert kernel[None, 1](np.ones((1, 64), np.float32)).plot_roofline(ax).texts[0].get_text().startswith(text)


def test_a_notebook_shows_the_summary_as_text_and_the_timeline():
    page = small_add(kernel="<b>", notes=["</pre><script>"])._repr_html_()
    assert re.findall("<(/?\\w+)", page) == ["pre", "/pre", "img"] and "&lt;b&gt; on toy" in page
    assert base64.b64decode(re.search('base64,(.*)"', page)[1]).startswith(b"\x89PNG")


def test_a_saved_picture_takes_missing_characters_from_an_installed_font(monkeypatch, caplog):
    """STIX, which comes with matplotlib, stands in for a Chinese font."""

    def picture(text, *fonts):
        monkeypatch.setattr(style, "_CHINESE_FONTS", fonts)
        with style.drawing_png(file := io.BytesIO(), (1, 1)) as ax:
            ax.set_title(text)
        return file.getvalue()

    assert picture("\U0001d49c", "Not Installed", "STIXGeneral") != picture("\U0001d49c")
    assert picture("A", "STIXGeneral") == picture("A") and not caplog.records
