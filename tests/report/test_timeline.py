import io

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from handmade import VEC0, record, row, small_add
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from hwmodel.report.launch import Launch
from hwmodel.report.plots.style import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR


@pytest.fixture
def ax():
    return Figure(figsize=(12, 4)).add_subplot()


def colours_at(ax, *points):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    return [to_hex(pixels[int(y), int(x)] / 255).upper() for x, y in ax.transData.transform(points)]


def shown_cores(ax):
    return [label.get_text().split()[0] for label in ax.get_yticklabels() if "core" in label.get_text()]


def whole_chip():
    cores = [f"core{number // 2}.veccore{number % 2}" for number in range(64)]
    blocks = [(core, block, 0, 200 if core == "core17.veccore0" else 100) for block, core in enumerate(cores)]
    return Launch(record([row("VECTOR", "add", 0, 100, core=core, block=block) for core, block, *_ in blocks], blocks))


def test_work_waiting_and_idling_look_different(ax):
    assert small_add().plot(ax) is ax
    assert [label.get_text().split()[-1] for label in ax.get_yticklabels()] == ["SCALAR", "MTE2", "VECTOR", "MTE3"]
    assert colours_at(ax, (650, 2.3), (300, 2), (300, 2.3), (900, 2), (300, 1.3)) == [
        *(PIPE_COLOURS["VECTOR"], WAIT_COLOUR, RUNNING_COLOUR, RUNNING_COLOUR, PIPE_COLOURS["MTE2"])
    ]


def test_a_dense_lane_shows_its_busy_share_by_height(ax):
    rows = [row("VECTOR", "add", start, start + (1 if start < 20_000 else 9)) for start in range(0, 40_000, 10)]
    Launch(record([columns | {"waited": 1} for columns in rows[1:]])).plot(ax)
    busy = PIPE_COLOURS["VECTOR"]
    assert colours_at(ax, (10_000, 2.36), (10_000, 2.28), (10_000, 2)) == [busy, WAIT_COLOUR, RUNNING_COLOUR]
    assert colours_at(ax, (30_000, 1.8), (30_000, 1.64)) == [busy, WAIT_COLOUR]
    assert sum(len(collection.get_paths()) for collection in ax.collections) < 10


def test_many_cores_show_the_first_and_the_slowest_and_say_so(ax):
    whole_chip().plot(ax)
    assert shown_cores(ax) == [VEC0, "core0.veccore1", "core17.veccore0", "core17.veccore1"]
    assert "showing 4 of 64 cores" in ax.get_title("left")


@pytest.mark.parametrize(("cores", "count"), [("all", 64), ("core3", 2), ("core3.veccore1", 1), (["core1", VEC0], 3)])
def test_choosing_cores(ax, cores, count):
    assert len(shown_cores(whole_chip().plot(ax, cores=cores))) == count


def test_a_window_has_its_own_busy_shares(ax):
    small_add().plot(ax, window=(600, 700))
    assert ax.get_xlim() == (600, 700)
    assert [text.get_text() for text in ax.texts if "%" in text.get_text()] == ["0%", "10%", "90%", "0%"]


@pytest.mark.parametrize(
    "options", [{"cores": "core9"}, {"cores": []}, {"cores": 3}, {"window": (5, 5)}, {"window": 9}], ids=str
)
def test_a_bad_option_is_named_and_opens_no_figure(options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} must be"):
        small_add().plot(**options)
    assert not plt.get_fignums()


def test_without_axes_the_figure_is_pyplots():
    figure = small_add().plot().figure
    assert plt.get_fignums() == [figure.number]
    plt.close(figure)


def test_users_text_stays_text(ax):
    Launch(record([row("VECTOR", r"$\bad$", 0, 9)], kernel="$x$<b>")).plot(ax)
    picture = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture, format="svg")
    assert ">$x$&lt;b&gt; on toy" in picture.getvalue() and r">$\bad$<" in picture.getvalue()


@pytest.mark.filterwarnings("error")
def test_saving_is_quiet_and_independent_of_pyplot(tmp_path):
    launch = small_add(kernel="加")
    launch.save(tmp_path / "plain")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        launch.save(tmp_path / "styled")
    assert (tmp_path / "plain/timeline.png").read_bytes() == (tmp_path / "styled/timeline.png").read_bytes()
    assert not plt.get_fignums()
