"""The main journeys in Firefox, from file://."""

import pytest

from tests.browser.firefox import firefox_tab

STATUS = "main > .table [role=status]"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox_tab(tmp_path_factory.mktemp("profile")) as own:
        yield own


def choose(tab, control, choice):
    tab.click(f'[data-control="{control}"] summary')
    tab.click(f'[data-control="{control}"] a', choice)


def test_from_the_verdict_to_a_findings_rows_a_system_and_back(tab, site):
    tab.visit(f"{site.as_uri()}/index.html")
    tab.click(".findings a", "5 corrections for Dealspan")
    tab.shows("main > .table tbody .pill.warn:is(a *)", ["waiting for approval"] * 5)
    tab.back()
    tab.shows(".verdict.bad", 1)
    choose(tab, "system", "Ledgerwick")
    tab.shows("h1", ["Overview · Ledgerwick"])
    tab.back()
    tab.shows("h1", ["Overview"])


def test_filter_sort_change_the_period_and_undo_each_step(tab, site):
    tab.visit(f"{site.as_uri()}/last-30-days/deliveries-by-day.html")
    tab.click('.table [name="q"]')
    tab.type("riskmere")
    tab.shows(STATUS, ["21 of 86 rows match"])
    tab.click("th button", "Share sent")
    choose(tab, "period", "Last 7 days")
    tab.shows(STATUS, ["5 of 20 rows match"])
    tab.shows("th[aria-sort]", ["Share sent"])
    tab.back()
    tab.shows(STATUS, ["21 of 86 rows match"])
    tab.back()
    tab.shows("th[aria-sort]", [])
    tab.back()
    tab.shows(STATUS, ["86 rows"])


def test_a_custom_period_a_cell_and_plotly(tab, site):
    tab.visit(f"{site.as_uri()}/last-30-days/deliveries.html")
    tab.click('[data-control="period"] summary')
    tab.evaluate('document.querySelector(".custom-period input").value = "2026-11-02"')
    tab.click(".custom-period button")
    tab.shows(".card:first-child strong", ["16"])
    tab.shows(".month .cell", 16)
    tab.click('.cell[aria-label^="Dealspan · POWER, Tue 3 Nov"]')
    tab.shows(".drill-down tbody tr", 2)
    tab.back()
    tab.shows(".drill-down", 0)
    tab.click(".tabs a", "By day")
    tab.shows(STATUS, ["16 rows"])
    tab.click(".explore")
    tab.shows(".chart.drawn", 1)
    tab.frame().shows(".xtick", ["2 Nov", "3 Nov", "4 Nov", "5 Nov"])


def test_one_flow_a_trace_key_and_an_execution(tab, site):
    tab.visit(f"{site.as_uri()}/last-30-days/flow-events-trace.html#flow=Deals%20to%20Ledgerwick&key=KQ-26110203")
    tab.shows(".trace [role=status]", ["6 events, 1 error."])
    tab.shows(".card strong.bad", ["12"])
    tab.visit(f"{site.as_uri()}/executions/2026-10-26.html#Hq4nVd0sTzK8mBw2LxYe7A")
    tab.shows(".tree > .current > summary strong", ["Meter readings"])
