"""Trends, the pages of subjects, and tables and calendars that are too large for a screen."""

import pytest
from playwright.sync_api import expect

from generator.rendering.compact import compacted
from tests.browser.reading import column, settle, visit
from tests.subjects.stories import days, feed

LAPTOP = {"width": 1300, "height": 900}


def test_trends_sort_by_a_month_and_filter_by_kind(page, site):
    settle(visit(page, site, "last-30-days/trends.html"))
    table = page.locator(".table").last
    table.get_by_label("Kind").select_option("feed")
    table.get_by_role("button", name="Oct 2026").click()
    expect(table.locator("th[aria-sort]")).to_have_text("Oct 2026")
    expect(table.locator("tbody tr")).to_have_count(4)
    shares = [float(text.rstrip("%")) for text in table.locator("td:nth-child(3)").all_inner_texts()]
    assert shares == sorted(shares, reverse=True)


def test_a_flows_page_claims_nothing_about_due_days(page, site):
    visit(page, site, f"flows/{next((site / 'flows').glob('deals-to-ledgerwick*.html')).name}")
    months = page.locator(".table", has_text="By month")
    expect(months.locator("th")).to_have_text(["Month", "Share", "Went well", "Of"])


def test_a_problem_item_leads_to_its_status_on_each_day(page, site):
    visit(page, site, "last-30-days/deliveries-problem-items.html")
    name = column(page, "Item")[0]
    page.locator("tbody a").first.click()
    expect(page.locator(".found .box:has(.days-by-month) h2").first).to_contain_text(name)


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize("tab", ["executions", "incidents", "deliveries-not-sent", "flow-events-errors"])
def test_a_wide_table_fits_a_laptop_until_all_its_columns_are_asked_for(new_page, site, tab, scripts):
    page = visit(new_page(viewport=LAPTOP, java_script_enabled=scripts), site, f"last-30-days/{tab}.html")
    expect(page.locator(".table th").last).to_be_hidden()
    assert page.locator(".table table").bounding_box()["width"] < page.locator(".table").bounding_box()["width"]
    page.get_by_label("All columns").check()
    expect(page.locator(".table :is(th, td):not(:visible)")).to_have_count(0)


def test_the_last_row_of_a_tall_calendar_lines_up_with_its_days_on_a_phone(content, page):
    page.set_viewport_size({"width": 360, "height": 800})
    for number in range(51):
        feed(content, days("2026-10-07", "2026-11-04"), f"Shop {number}")
    content.build()
    settle(visit(page, content.site, "last-30-days/deliveries.html"))
    cell, head = page.locator(".tall tbody td").last, page.locator(".tall thead th").last
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(cell).to_be_in_viewport()
    assert cell.bounding_box()["x"] == head.bounding_box()["x"]


def test_a_compacted_page_is_the_same_document(page, site):
    def parsed(html):
        script = "html => new DOMParser().parseFromString(html, 'text/html').documentElement.outerHTML"
        return page.evaluate(script, html).replace("\n", "")

    for path in (site / "last-7-days").glob("*.html"):
        html = path.read_text(encoding="utf-8")
        assert len(compacted(html)) < len(html)
        assert parsed(compacted(html)) == parsed(html), path.name
