import json
import re
from typing import get_args

import pytest
from handmade import small_add
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from hwmodel import Finding, Run
from hwmodel.base.findings import Kind
from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.files.runs import ORDINARY
from hwmodel.report.launch import write_run
from hwmodel.report.plots.run_plot import CORES_COLOUR
from hwmodel.report.text.narration import Narration
from hwmodel.report.text.summary import summary_text

ADVICE = Finding("race", "advice", "equal bytes\n  Fix: a barrier", ["dir/k.py:8"], events=[6])


@pytest.fixture
def ax():
    return Figure(figsize=(12, 4)).add_subplot()


def narrated(launches):
    narration = Narration(summary_text)
    return "\n".join([*(narration.launch(launch._record) for launch in launches), narration.ending(ORDINARY)])


def table(text):
    return [re.split(" {2,}", line.strip()) for line in text.partition("Launches:\n")[2].splitlines()[1:]]


def test_a_run_adds_up_its_launches():
    run = Run([small_add(cycles=3000), small_add(), small_add()])
    assert (run.cycles, run.time_us, repr(run)) == (7000, 7.0, "<Run of 3 launches: 7,000 cycles, 7.00 us>")
    assert (Run().cycles, Run().time_us) == (0, 0)


def test_the_plot_sets_launches_end_to_end(ax):
    assert Run([small_add(kernel="$a^$"), small_add(kernel="b", cycles=4000), small_add(kernel="$a^$")]).plot(ax) is ax
    assert ax.get_xlim() == (0, 8000)
    lanes = {label.get_text(): label.get_position()[1] for label in ax.get_yticklabels()}
    assert list(lanes) == ["$a^$ (2)", "b", "SCALAR", "MTE2", "VECTOR", "MTE3"]
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    points = [(500, 0), (1500, 0), (3000, 0), (3000, 1), (5500, 1), (7500, 0)]
    points += [(7500, lanes["MTE2"]), (7500, lanes["MTE3"])]  # busy for 60% and 30%
    pixels = canvas.buffer_rgba()
    colours = [[pixels[-int(y), int(x), part] / 255 for part in range(3)] for x, y in ax.transData.transform(points)]
    assert [to_hex(colour).upper() for colour in colours] == [
        *(WAIT_COLOUR, CORES_COLOUR, "#FFFFFF", WAIT_COLOUR, CORES_COLOUR, CORES_COLOUR),
        *(PIPE_COLOURS["MTE2"], RUNNING_COLOUR),
    ]
    with pytest.raises(ValueError, match="launched no kernel"):
        Run().plot(ax)


def test_a_loop_is_printed_once_and_has_a_row_for_each_time():
    text = narrated([small_add(cycles=4000), *[small_add(kernel=kernel) for kernel in ("add", "mul") * 4]])
    assert text.count("bottleneck:") == 3
    assert table(text) == [
        ["add", "1", "1", "4,000", "4,000", "4.00", "20.0%", "MTE2"],
        ["add", "1", "4", "2,000", "8,000", "8.00", "40.0%", "MTE2"],
        ["mul", "1", "4", "2,000", "8,000", "8.00", "40.0%", "MTE2"],
        ["total", "9", "20,000", "20.00"],
    ]


def test_a_loop_of_different_launches_stays_short_but_hides_no_fault():
    late = small_add(findings=[Finding("race", "warning", "a late one", ["k.py:7"])])
    text = narrated([*(small_add(cycles=2001 + extra) for extra in range(99)), late])
    assert text.count("bottleneck:") == 10 and text.count("Further launches of add") == text.count("a late one") == 1
    assert table(text)[0][:5] == ["add", "1", "100", "2,000 to 2,099", f"{sum(range(2000, 2100)):,}"]


def test_a_fault_is_printed_once_whatever_its_sizes_and_others_on_its_line_are_kept():
    def overrun(message, line="k.py:3"):
        return Finding("out-of-bounds", "warning", message, [line])

    findings = [[overrun("by 8 B")], [overrun("by 16 B")], [overrun("by 4 B"), overrun("of y"), overrun("z", "k.py:4")]]
    text = narrated([small_add(findings=each) for each in findings])
    assert re.findall(r"\[out-of-bounds\]: (.*)", text) == ["by 8 B", "of y", "z"]
    assert re.findall(r"out-of-bounds +(\S+) +in (\d) launches", text) == [("k.py:3", "3")]


def test_advice_is_brief_until_it_is_asked_for(tmp_path):
    launch = small_add(findings=[Finding("race", "warning", "loud", ["k.py:7"]), ADVICE])
    assert "\n  advice [race]: k.py:8: equal bytes\nwarning [race]: loud" in launch.summary()
    assert "Fix: a barrier" in launch.explain()
    write_run(tmp_path, [launch], "toy")
    (entry,) = json.loads((tmp_path / "summary.json").read_text())["launches"]
    assert [[each["severity"] for each in entry[key]] for key in ("findings", "advice")] == [["warning"], ["advice"]]


def test_every_kind_has_a_marker_of_its_own_and_advice_a_quiet_one(ax):
    small_add(findings=[*(Finding(kind, "warning", "", events=[5]) for kind in get_args(Kind)), ADVICE]).plot(ax)
    marks = {line.get_label(): line for line in ax.lines}
    assert len({marks[kind].get_marker() for kind in get_args(Kind)}) == len(get_args(Kind))
    assert marks["race (advice)"].get_markersize() < marks["race"].get_markersize()


def test_what_will_not_compile_is_marked_at_its_lines_events(ax):
    small_add(findings=[Finding("not-portable", "warning", "", ["k.py:4"])]).plot(ax)
    assert [list(line.get_xdata()) for line in ax.lines if line.get_label() == "not-portable"] == [[50]]


@pytest.mark.parametrize(("size", "told"), [(0, False), (64, False), (4096, True)])
def test_the_summary_says_what_earlier_launches_left_in_l2(size, told):
    assert ("left in L2 by earlier launches" in " ".join(small_add(l2_inherited=size).summary().split())) == told
