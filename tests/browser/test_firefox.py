"""The main journeys in Firefox as a system installs it, from file://. Playwright drives it by WebDriver BiDi."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.fixtures import find_browser
from tests.browser.reading import ask_for_plotly, cell, column, visit


@pytest.fixture(scope="module")
def browser():
    program = find_browser("Firefox", ["firefox-esr", "firefox"])
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(channel="moz-firefox", executable_path=program) as own,
    ):
        yield own


@pytest.fixture
def page(new_page):
    """Emulates no media feature, since Firefox ESR lacks the command for that."""
    return new_page(**dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null"))


def back(page):
    page.evaluate("setTimeout(() => history.back())")


def pick(page, control, choice):
    page.click(f'[data-control="{control}"] summary')
    page.locator(f'[data-control="{control}"] a', has_text=choice).click()


def test_from_the_verdict_to_a_findings_rows_a_system_and_back(page, site):
    assert "Firefox" in visit(page, site, "index.html").evaluate("navigator.userAgent")
    page.locator(".findings").get_by_role("link", name="5 corrections for Dealspan").click()
    expect(page.locator(".table [role=status]")).to_contain_text("5 ")
    expect(page.locator("tbody tr")).to_have_count(5)
    back(page)
    expect(page.locator(".verdict.bad")).to_be_visible()
    pick(page, "system", "Ledgerwick")
    expect(page.locator("h1")).to_have_text("Overview · Ledgerwick")
    back(page)
    expect(page.locator("h1")).to_have_text("Overview")


def test_filter_sort_change_period_and_undo_each_step(page, site):
    visit(page, site, "last-30-days/deliveries-by-day.html").get_by_label("Filter the rows").fill("riskmere")
    status = page.locator(".table [role=status]")
    expect(status).to_have_text("21 of 86 rows match")
    page.get_by_role("button", name="Share sent").click()
    pick(page, "period", "Last 7 days")
    expect(status).to_have_text("5 of 20 rows match")
    assert column(page, "Share sent")[0] == "100%"
    back(page)
    expect(status).to_have_text("21 of 86 rows match")
    back(page)
    expect(page.locator("th[aria-sort]")).to_have_count(0)
    back(page)
    expect(status).to_have_text("86 rows")
    expect(page.get_by_label("Filter the rows")).to_have_value("")


def test_a_custom_period_a_cell_and_plotly(page, site):
    visit(page, site, "last-30-days/deliveries.html").click('[data-control="period"] summary')
    page.get_by_label("First day").fill("2026-11-02")
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page.locator(".narrowed .card strong").first).to_have_text("16")
    expect(page.locator(".month .cell:visible")).to_have_count(16)
    cell(page, "Dealspan · POWER, Tue 3 Nov").click()
    expect(page.locator(".drill-down tbody tr")).to_have_count(2)
    back(page)
    expect(page.locator(".drill-down")).to_be_hidden()
    page.locator(".tabs").get_by_role("link", name="By day").click()
    expect(page.locator(".table [role=status]")).to_have_text("16 rows")
    ask_for_plotly(page)
    assert page.locator(".live-chart").evaluate("(chart) => chart.data[0].x.length") == 4


def test_one_flow_a_trace_key_and_an_execution(page, site):
    visit(page, site, "last-30-days/flow-events-trace.html#flow=Deals%20to%20Ledgerwick&key=KQ-26110203")
    expect(page.locator(".trace [role=status]")).to_have_text("6 events, 1 error.")
    expect(page.locator('.controls [name="flow"]')).to_have_value("Deals to Ledgerwick")
    visit(page, site, "executions/2026-10-26.html#Hq4nVd0sTzK8mBw2LxYe7A")
    expect(page.locator(".tree > .current")).to_contain_text("Meter readings")
    expect(page.get_by_text("Starting check-readings")).to_be_visible()
