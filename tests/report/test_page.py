"""report.html, in headless Chromium."""

import os
import shutil
from pathlib import Path

import gelu
import handmade
import pytest
from playwright.sync_api import expect, sync_playwright
from stalling_kernels import accumulators, run
from twins import launch as launch_of
from twins import program

import hwmodel
from hwmodel.commands.cli import main
from hwmodel.report.launch import load_all
from hwmodel.report.page import content
from hwmodel.report.page.page import Page

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = "</script><img src=x onerror=document.title='broken'><b>&amp;$x$"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file or a text. Afterwards no script may have failed, and nothing may have been asked for."""
    tab, trouble = browser.new_page(viewport={"width": 1400, "height": 800}, offline=True), []
    tab.on("pageerror", trouble.append)
    tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    tab.on("request", lambda request: request.url.endswith(".html") or trouble.append(request.url))

    def open_page(page, in_frame=False):
        if isinstance(page, str):
            (tmp_path / "page.html").write_text(page, "utf-8")
        tab.goto((tmp_path / "page.html" if isinstance(page, str) else page).as_uri())
        (tab.frame_locator("iframe") if in_frame else tab).locator("body[data-ready]").wait_for()
        return tab

    yield open_page
    tab.close()
    assert not trouble


def shown_range(tab):
    return tab.evaluate("byId('timeline').layout.xaxis.range")


def boxes(tab, name):
    x = tab.evaluate("name => byId('timeline').data.find(trace => trace.name === name).x", name)
    return [tuple(x[at : at + 2]) for at in range(0, len(x), 6)]


def pixel_of(tab, event):
    """Found from Plotly's own axes and labels, apart from the page's arithmetic."""
    area, (left, right) = tab.locator(".nsewdrag").bounding_box(), shown_range(tab)
    label = tab.locator(".ytick text", has_text=event["pipe"]).first.bounding_box()
    return area["x"] + area["width"] * (event.start + 20 - left) / (right - left), label["y"] + label["height"] / 2


def number(line):
    return line.rpartition(":")[2]


@pytest.fixture(scope="module")
def launch():
    return gelu.run(n=1 << 16, tile=8192, buffers=1, cores=1)


def test_hovering_over_a_bar_tells_what_it_is_and_what_it_waited_for(visit, launch):
    tab, load = visit(launch.explore().html()), launch.events.query("op == 'load'").iloc[2]
    tab.mouse.move(*pixel_of(tab, load))
    for words in (
        "load x",
        f"gelu.py:{number(load.line)}",
        "32,768 B",
        f"{load.waited:,} cycles for {load.waited_for}",
    ):
        expect(tab.locator("#tooltip")).to_contain_text(words)


def test_a_bar_selects_its_line_and_one_can_step_through_the_executions(visit, launch):
    tab, stores = visit(launch.explore().html()), launch.events.query("op == 'store'")
    spans = list(zip(stores.start, stores.end, strict=True))
    tab.mouse.click(*pixel_of(tab, stores.iloc[2]))
    expect(tab.locator("tr.selected")).to_contain_text("pl.store(y, result")
    assert (boxes(tab, "marked"), boxes(tab, "current")) == (spans, [spans[2]])
    for press, at in (("n", 3), ("p", 2), ("p", 1), ("p", 0), ("p", 7), ("n", 0)):
        tab.keyboard.press(press)
        expect(tab.locator("#selection")).to_contain_text(f"execution {at} of 0 to 7")
        left, right = shown_range(tab)
        assert boxes(tab, "current") == [spans[at]] and left <= spans[at][0] < spans[at][1] <= right


def test_a_line_has_its_cycles_and_marks_its_bars(visit, launch):
    tab, events = visit(launch.explore().html()), launch.events
    inside = launch.vector_lines.set_index("operations").loc["vexp"]
    for text, op, cycles in (
        ("pl.load(source", "load", launch.lines.set_index("op").busy_cycles["load"]),
        ("vf.exp(t", "gelu_tile", inside.cycles),
    ):
        row = tab.locator("#source tr", has_text=text)
        expect(row.locator("td").nth(1)).to_have_text(f"{cycles:,}")
        row.click()
        assert boxes(tab, "marked") == list(events[events.op == op][["start", "end"]].itertuples(index=False))


def test_the_wheel_zooms_and_a_drag_pans(visit, launch):
    tab, span = visit(launch.explore().html()), launch.events.end.max()
    x, y = pixel_of(tab, launch.events.query("op == 'load'").iloc[4])
    tab.mouse.move(x, y)
    tab.mouse.wheel(0, -400)
    tab.wait_for_function(f"() => byId('timeline').layout.xaxis.range[1] < {span}")
    left, right = shown_range(tab)
    tab.mouse.down()
    tab.mouse.move(x - 100, y, steps=4)
    tab.mouse.up()
    assert shown_range(tab)[0] > left > 0 and shown_range(tab)[1] - shown_range(tab)[0] == pytest.approx(right - left)
    assert not tab.locator("tr.selected").count()
    tab.click("#whole")
    assert shown_range(tab) == [0, span]


def test_a_finding_marks_its_bars_on_whichever_core(visit):
    text = "a = tile(0)\npl.load(a, x, [0, 0])\nif pl.get_block_idx() in (9, 21):\n    pl.exp(a, a)"
    launch = launch_of(program(text), blocks=32)
    tab, (race,) = visit(launch.explore().html()), [each for each in launch.findings if each.kind == "race"]
    tab.select_option("#cores", "core0")
    tab.locator("#findings button", has_text="[race]").click()
    expect(tab.locator("tr.selected")).to_have_count(2)
    at_fault = launch.events.loc[race.events].query("core == 'core4.veccore1'")
    assert sorted(boxes(tab, "marked")) == sorted(zip(at_fault.start, at_fault.end, strict=True)) != []


def test_a_run_saves_a_page_with_its_launches_end_to_end(visit, tmp_path):
    lines = ["import gelu", "gelu.run(n=8192, cores=1)", "gelu.run(n=1 << 16, cores=2)"]
    (tmp_path / "two.py").write_text("\n".join(lines))
    assert main(["run", str(tmp_path / "two.py"), "--out", str(tmp_path / "out")]) == 0
    tab, launches = visit(tmp_path / "out/report.html"), load_all(tmp_path / "out")
    first, second = tab.locator("#launches button").all()
    ratio = first.bounding_box()["width"] / second.bounding_box()["width"]
    assert ratio == pytest.approx(launches[0].cycles / launches[1].cycles, rel=0.01)
    expect(tab.locator("#headline")).to_contain_text("2 blocks")
    first.click()
    expect(tab.locator("#headline")).to_contain_text(f"1 block: {launches[0].cycles:,} cycles")


def test_a_notebook_shows_the_same_page_in_a_frame(visit):
    with hwmodel.simulate() as program:
        launch = run(accumulators(1), calls=2)[0]
        program.launches.append(launch)
    frame = visit(program.explore()._repr_html_(), in_frame=True).frame_locator("iframe")
    expect(frame.locator("#source tr", has_text="vf.add(s0")).to_contain_text("dependency")
    expect(frame.locator("#details")).to_contain_text("carried to the next pass")


def test_names_and_source_stay_text(visit):
    rows = [handmade.row("MTE2", "<b>op</b>", 0, 900, tensor="<i>&amp;", line=f"{MARKUP}:1", waited_for=MARKUP)]
    record = handmade.record(rows, kernel=MARKUP, sources={MARKUP: [MARKUP + "\n"]}, notes=[MARKUP])
    tab = visit(Page([record]).html())
    for place in ("#headline", "#launches", "#source", "#summary"):
        expect(tab.locator(place)).to_contain_text(MARKUP)
    expect(tab.locator(".textpoint")).to_have_text("<b>op</b> <i>&amp; :1")
    assert not tab.locator("img, b, i").count() and tab.title() != "broken"


def many_events(count, cores):
    rows = [
        handmade.row("VECTOR", "add", 10 * (n // cores), 10 * (n // cores) + 5, core=f"core{n % cores}.veccore0")
        for n in range(count)
    ]
    return handmade.record(rows)


def test_what_is_drawn_does_not_grow_with_the_events(visit):
    tab = visit(Page([many_events(200_000, 32)]).html())
    tab.select_option("#cores", "all 32")
    assert tab.evaluate("byId('timeline').data.reduce((sum, trace) => sum + trace.x.length, 0)") < 10_000
    expect(tab.locator("#left-out")).to_be_empty()
    expect(tab.locator(".xtitle")).to_contain_text("too dense for bars")


@pytest.mark.parametrize(
    "most, words", [(500, "500 of 1,000 events: it has the first of 5 of 10"), (50, "950 of 1,000")]
)
def test_it_says_what_it_leaves_out(visit, monkeypatch, most, words):
    monkeypatch.setattr(content, "MOST_EVENTS", most)
    expect(visit(Page([many_events(1000, 10)]).html()).locator("#left-out")).to_contain_text(words)


def test_it_opens_for_an_old_run_an_empty_launch_and_no_launch(visit):
    old = hwmodel.load(Path(__file__).parent / "format1")
    expect(visit(old.explore().html()).locator("#source")).to_contain_text("The source was not saved")
    expect(visit(Page([handmade.record([])]).html()).locator("#headline")).to_contain_text("add on toy")
    expect(visit(Page([]).html()).locator("main")).to_have_text("The run launched no kernel.")
