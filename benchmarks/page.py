"""Times the writing of report.html, and its drawing in Chromium, for a small and a large run of the attention."""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import hwmodel

sys.path.append(str(Path(__file__).parents[1] / "examples"))

import attention

KEYS = 2048, 19456  # for about 20,000 and 200,000 events
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Each step is timed until the frame that shows it has been painted.
ZOOM = """async () => {
    const times = [];
    const [left, right] = byId("timeline").layout.xaxis.range;
    for (let part = 1; part > 0.001; part *= 0.7) {
        const start = performance.now();
        const middle = (left + right) / 2, half = (part * (right - left)) / 2;
        await Plotly.relayout("timeline", { "xaxis.range": [middle - half, middle + half] });
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        times.push(performance.now() - start);
    }
    return times;
}"""


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for keys in KEYS:
            start = time.process_time()
            with hwmodel.simulate(timing_only=True) as run:
                attention.run(keys=keys)
            simulated, file = time.process_time(), Path(folder, "report.html")
            file.write_text(run.explore().html(), "utf-8")
            written = time.process_time()
            print(
                f"{len(run.launches[0].events):,} events: {simulated - start:.2f} s to run, "
                f"{written - simulated:.2f} s to write {file.stat().st_size / 1e6:.1f} MB"
            )
            tab = browser.new_page(viewport={"width": 1400, "height": 900})
            tab.goto(file.as_uri())
            tab.wait_for_selector("body[data-ready]")
            for choice, cores in enumerate(["two AI cores", "all cores"]):
                tab.select_option("#cores", index=choice)
                tab.click("#whole")
                times = tab.evaluate(ZOOM)
                print(f"  a step of zoom on {cores}: {statistics.median(times):.0f} ms, at most {max(times):.0f}")


if __name__ == "__main__":
    main()
