"""Reading a page as its user does."""

import csv
import io
from pathlib import Path


def visit(page, site, path):
    """`path` is from the top of the site, and may have a fragment."""
    page.goto(f"{site.as_uri()}/{path}")
    return page


def settle(page):
    """Waits for what loads after the page is usable."""
    page.evaluate("tablesLoaded")


def ask_for_plotly(page):
    """Returns the element that Plotly has drawn in."""
    page.get_by_role("button", name="Zoom and compare").click()
    page.wait_for_selector(".chart.drawn")
    return page.frame_locator(".live-chart iframe").locator(".js-plotly-plot")


def requests_of(page):
    """A list that gains the address of each request."""
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    return addresses


def rows(scope):
    """The rows now in the first table of a page or locator, by their headings."""
    return scope.locator(".scroller table").first.evaluate(
        """(table) => [...table.tBodies[0].rows].map((row) => Object.fromEntries(
          [...row.cells].map((cell, at) =>
            [table.tHead.querySelectorAll("th:not([hidden])")[at].textContent, cell.textContent])))"""
    )


def column(scope, heading):
    return [row[heading] for row in rows(scope)]


def card(page, label):
    """Its figure and its note."""
    own = page.locator(".card:visible").filter(has=page.locator(f'.label:text-is("{label}")'))
    return own.locator("strong").inner_text(), own.locator(".muted").inner_text()


def cell(page, start):
    """The calendar's cell whose description starts so."""
    return page.locator(f'.month .cell[aria-label^="{start}"]')


def filter_by(page, words):
    settle(page)
    page.get_by_label("Filter the rows").fill(words)


def choose(page, control, choice):
    page.click(f'[data-control="{control}"] summary')
    with page.expect_navigation():
        page.locator(f'[data-control="{control}"] a', has_text=choice).click()


def downloaded_csv(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def records(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
