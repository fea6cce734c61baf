"""The published folder and the archive's index, in Chromium."""

import pytest

from tests.browser.fixtures import accessibility_violations, browser, new_page, page, serve
from tests.publishing.test_publish import folder_of
from tests.sealing.support import seal, write

__all__ = ["browser", "new_page", "page"]


@pytest.fixture
def published(sftp, sites, archive):
    for source in (sites[10], archive, sites[12]):
        sftp.publish(source)
    return sftp.folder


def watch(page):
    """Collects every request that fails, and everything that a policy blocks."""
    faults = []
    page.on(
        "response", lambda reply: reply.status < 400 or reply.url.endswith("/favicon.ico") or faults.append(reply.url)
    )
    page.on("console", lambda message: "inline" in message.text and faults.append(message.text))
    return faults


def test_the_stable_address_and_the_index_lead_to_the_reports(published, sites, page):
    faults = watch(page)
    with serve(published) as address:
        page.goto(f"{address}latest.html")
        page.wait_for_url(f"{address}{folder_of(sites[12])}/**")
        assert "Overview" in page.locator("h1").inner_text()
        page.goto(f"{address}index.html")
        page.get_by_role("link", name="September 2020").first.click()
        page.wait_for_url(f"{address}2020-09-r1/data/site/**")
        assert "Sep 2020" in page.locator("main").inner_text()
    assert faults == []


def test_the_pages_work_under_the_policy_of_jenkins(published, sites, page):
    faults = watch(page)
    with serve(published, jenkins=True) as address:
        page.goto(f"{address}latest.html")
        page.get_by_role("link", name="All reports").click()
        assert page.locator(".cards").evaluate("cards => getComputedStyle(cards).display") == "flex"
        page.go_back()
        page.get_by_role("link", name="Open the report").click()
        page.wait_for_url(f"{address}{folder_of(sites[12])}/**")
    assert faults == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_index_shows_every_revision_and_the_trend_on_a_phone(archive, new_page, scheme):
    page = new_page(color_scheme=scheme, viewport={"width": 360, "height": 700})
    page.goto((archive / "index.html").as_uri())
    seals = page.get_by_role("region", name="Every seal").locator("tbody tr").all_inner_texts()
    assert [("October" in row, "superseded" in row) for row in seals] == [(True, False), (True, True), (False, False)]
    assert page.get_by_role("region", name="Months").locator("tbody tr").count() == 2
    assert page.locator(".trend svg").first.locator("circle").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert accessibility_violations(page) == []


def test_a_title_stays_text(content, tmp_path, page):
    title = '<img src=x> & href="gone.html"'
    write(content / "site.toml", f"title = '{title}'\n")
    seal(content, tmp_path / "archive")
    page.goto((tmp_path / "archive/index.html").as_uri())
    assert page.locator(".brand").inner_text() == title
