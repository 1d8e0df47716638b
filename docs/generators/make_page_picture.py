"""Takes the manual's picture of report.html. It needs Chromium on PATH."""

import shutil
import tempfile
from pathlib import Path

from make_readme import ROOT, hwmodel
from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = ROOT / "docs/images/page.png"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    hwmodel("run", "examples/attention.py", "--out", folder)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    tab = browser.new_page(viewport={"width": 1400, "height": 560})
    tab.goto(Path(folder, "report.html").as_uri())
    tab.wait_for_selector("body[data-ready]")
    tab.select_option("#cores", "core31")
    tab.locator("#source tr", has_text="vf.exp").first.click()
    for _ in range(4):
        tab.click("#next")
    tab.locator(".textpoint", has_text="softmax_step").nth(1).hover(force=True)
    tab.screenshot(path=PICTURE)
Image.open(PICTURE).convert("RGB").quantize().save(PICTURE, optimize=True)
