"""Writes the pictures in docs/images from the sample.

usage: python -m tests.browser.screenshots
"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.fixtures import launch
from tests.browser.reading import cell, visit
from tests.commands import ROOT, SAMPLE, run

IMAGES = ROOT / "docs/images"


def main():
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder) / "site"
        run("build", SAMPLE, "--out", site)
        with sync_playwright() as playwright, launch(playwright) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            visit(page, site, "index.html").screenshot(path=IMAGES / "overview.png")
            cell(visit(page, site, "last-30-days/deliveries.html"), "Dealspan · POWER, Tue 3 Nov").click()
            page.wait_for_selector(".drill-down tbody tr")
            page.hover("h1")
            page.screenshot(path=IMAGES / "calendar.png")


if __name__ == "__main__":
    main()
