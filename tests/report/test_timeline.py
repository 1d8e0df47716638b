import io

import gelu
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from handmade import VEC0, record, row, small_add
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.launch import Launch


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
    assert ">$x$&lt;b&gt; on toy" in picture.getvalue() and r">$\bad$ :1<" in picture.getvalue()


@pytest.mark.filterwarnings("error")
def test_saving_is_quiet_and_independent_of_pyplot(tmp_path):
    launch = small_add(kernel="加")
    launch.save(tmp_path / "plain")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        launch.save(tmp_path / "styled")
    assert (tmp_path / "plain/timeline.png").read_bytes() == (tmp_path / "styled/timeline.png").read_bytes()
    assert not plt.get_fignums()


def test_wide_bars_carry_their_tensor_and_line():
    launch = gelu.run(n=1 << 14, tile=8192, buffers=1, cores=1)
    line = launch.events.query("op == 'load'").line.iloc[0].rpartition(":")[2]
    assert [text.get_text() for text in launch.plot().texts].count(f"load x :{line}") == 2


@pytest.mark.parametrize("execution", [0, 5, -1])
@pytest.mark.parametrize("cores, core", [(None, "core0.veccore0"), ("core3.veccore1", "core3.veccore1")])
def test_it_goes_to_an_execution_of_a_line(execution, cores, core):
    launch = gelu.run(n=1 << 17, tile=1024, cores=8)
    store = launch.events.query("op == 'store' and core == @core").iloc[execution]
    for line in (int(store.line.rpartition(":")[2]), store.line.rpartition("/")[2], store.line):
        ax = launch.plot(line=line, execution=execution, cores=cores)
        (left, right), frame = ax.get_xlim(), ax.collections[-1].get_paths()[0].get_extents()
        assert left < store.start == frame.x0 and frame.x1 == store.end < right < left + 2000
        assert f"on {core}, execution {execution % 16} of 0 to 15" in ax.get_title("left")


@pytest.mark.parametrize(
    "options, words",
    [
        ({"line": 1}, r"line 1 issued no instruction: choose from gelu.py:\d+, \d+, \d+$"),
        ({"line": 38, "execution": 2}, "execution must be from 0 to 1 for gelu.py:38"),
        ({"line": 38, "execution": 0.5}, "not 0.5"),
        ({"execution": 1}, "give `line` too"),
    ],
)
def test_an_execution_that_did_not_happen_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        gelu.run(n=1 << 14, tile=8192, cores=1).plot(**options)
