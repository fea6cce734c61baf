import pytest
from playwright.sync_api import expect

from tests.browser.fixtures import accessibility_violations
from tests.browser.reading import visit


def search(page, text):
    page.get_by_label("Search the site").fill(text)
    page.get_by_label("Search the site").press("Enter")
    return page.locator(".found")


def test_an_item_shows_each_day_and_leads_to_it(page, site):
    found = search(visit(page, site, "last-7-days/corrections.html"), "belgian power peak")
    expect(found.get_by_role("listitem").filter(has_text="failed on 6 days")).to_be_visible()
    assert accessibility_violations(page) == []
    found.get_by_label("28 Oct 2026: sent").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Wednesday 28 Oct 2026")
    page.go_back()
    expect(found.get_by_label("29 Oct 2026: failed")).to_be_visible()


def test_an_item_comes_with_its_corrections(page, site):
    found = search(visit(page, site, "index.html"), "KQ.GAS.TTF:MA")
    expect(found.locator(".days-by-month").first).to_be_visible()
    expect(found.get_by_text("waiting for approval")).to_have_count(5)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("riskm", "Riskmere"),
        ("dealspan power", "Dealspan · POWER"),
        ("settle_invoices", "settle_invoices"),
        ("post_invoices", "settle_invoices"),
        ("Deals to Ledgerwick", "Deals to Ledgerwick"),
        ("Zs7LwQ5eTi2CvH9xUb4nFA", "3 Nov 2026"),
        ("KQ-26110203", "Flow events"),
    ],
)
def test_each_kind_of_name_leads_to_its_page(page, site, text, title):
    search(visit(page, site, "help.html"), text).locator("h2 a").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)


def test_a_part_of_many_names_lists_them_and_nothing_says_so(page, site):
    found = search(visit(page, site, "index.html"), "volatility")
    found.get_by_role("link", name="NBP implied volatility").click()
    expect(found.locator(".days-by-month")).to_have_count(1)
    search(page, "<b>no such thing")
    expect(page.get_by_role("status")).to_have_text("Nothing in this site has this name or id.")
