"""The questions that each report is for, and the stories of the sample, answered as a reader would."""

import pytest
from playwright.sync_api import expect

from tests.browser.reading import ask_for_plotly, card, cell, column, filter_by, records, rows, visit

FAILED_EXECUTION = "Hq4nVd0sTzK8mBw2LxYe7A"


@pytest.fixture
def tab(page, site):
    """Goes from the front page to a report and one of its tabs."""

    def go(report, title):
        visit(page, site, "index.html").locator(".masthead").get_by_role("link", name=report, exact=True).click()
        page.locator(".tabs").get_by_role("link", name=title, exact=True).click()
        page.wait_for_load_state()
        page.evaluate("tablesLoaded")

    return go


STORIES = {
    "POWER has been short every report day since 29 Oct": (".panel:target tbody tr", 2, "power"),
    "A new error appeared in Deals to Ledgerwick on 2 Nov": ("tbody tr", 12, "COST_CENTRE_CLOSED"),
    "5 corrections for Dealspan are waiting for approval": ("tbody tr", 5, "KQ.GAS.TTF:MA"),
    "Nightly valuation has been stuck in progress since 3 Nov": (":target", 1, "Zs7LwQ5eTi2CvH9xUb4nFA"),
    "Riskmere confirms late": (".panel:target tbody tr", 4, "implied volatility"),
    "Meter readings had a run that did not complete": (".tree > .current", 1, "Meter readings"),
    "Riskmere stored no report on Wed 14 Oct": ("main .findings", 1, "stored no report on Wed 14 Oct"),
    "GAS missed its cutoff on Tue 20 Oct": (".panel:target", 1, "everything was sent by 20 Oct 2026 09:44"),
}


@pytest.mark.parametrize("story", STORIES)
def test_a_story_is_one_click_from_its_rows_and_on_the_first_screen_while_it_lasts(new_page, site, story):
    page = visit(new_page(viewport={"width": 1280, "height": 800}), site, "index.html")
    link = page.locator(".findings").get_by_role("link", name=story)
    if link.locator("xpath=ancestor::li").locator(".pill").inner_text() != "Earlier":
        expect(link).to_be_in_viewport(ratio=1)
    link.click()
    selector, count, text = STORIES[story]
    expect(page.locator(selector)).to_have_count(count)
    expect(page.locator(selector)).to_contain_text([text] * count)
    expect(page.locator(selector).first).to_be_in_viewport()


def test_has_everything_reached_a_system_every_day_this_month(page, site):
    assert card(visit(page, site, "this-month/deliveries.ledgerwick.html"), "Days all sent") == (
        "4",
        "of 4 report days",
    )
    assert card(visit(page, site, "this-month/deliveries.dealspan.html"), "Days all sent") == ("4", "of 8 report days")


def test_which_days_fell_short_and_what_was_not_sent(page, tab):
    tab("Deliveries", "Calendar")
    expect(page.locator(".month .cell.bad")).to_have_count(6)
    cell(page, "Dealspan · POWER, Thu 29 Oct").click()
    expect(page.locator(".drill-down tbody tr")).to_contain_text(["no product mapped", "No curve was built"])


def test_how_often_did_a_report_miss_its_cutoff(page, tab):
    tab("Deliveries", "By day")
    assert card(page, "Cutoff missed") == ("7", "of 65 checked")
    filter_by(page, "missed")
    assert column(page, "Report") == ["Dealspan · POWER"] * 6 + ["Dealspan · GAS"]


def test_which_group_sends_least_reliably(page, tab):
    tab("Deliveries", "By group")
    assert column(page, "Group")[:2] == ["Volatilities", "Continental power"]
    assert column(page, "Share sent")[:3] == ["90.5%", "94.5%", "100%"]


def test_what_was_corrected_last_month_and_was_it_all_sent(page, site):
    filter_by(visit(page, site, "last-month/corrections-list.html"), "EUA:FUT 2026-10-21")
    (row,) = rows(page)
    assert (row["Status"], row["Sent"][:11]) == ("sent", "27 Oct 2026")
    assert [card(page, label)[0] for label in ("Waiting for approval", "To send", "Failed")] == ["0", "0", "0"]


def test_which_corrections_wait_for_approval(page, tab):
    tab("Corrections", "Corrections")
    page.get_by_label("Status").select_option("waiting for approval")
    assert sorted(column(page, "Ondate")) == [f"{day} Oct 2026" for day in range(26, 31)]
    approve = page.get_by_role("link", name="waiting for approval", exact=True).first.get_attribute("href")
    assert approve.startswith("https://data.example.com/integrations/DEALSPAN_EU_GAS/corrections?")


def test_how_long_does_a_correction_take(page, tab):
    tab("Corrections", "By group")
    assert card(page, "Sent") == ("20", "usually in 13 min 32 s")
    assert sum(filter(None, ask_for_plotly(page).evaluate("(chart) => chart.data[0].y"))) == 20


def test_which_data_items_are_corrected_most_often(page, tab):
    tab("Corrections", "By data item")
    assert (column(page, "Data item")[0], column(page, "Corrections")[:2]) == ("KQ.GAS.TTF:MA", ["5", "4"])


def test_which_events_ran_through_the_flows_on_a_day(page, site, tab):
    tab("Flow events", "By day")
    filter_by(page, "2026-11-02")
    (day,) = rows(page)
    events = records((site / "last-30-days" / page.get_attribute("tbody a", "href")).read_bytes())
    assert len(events) == int(day["Events"])
    assert [event["traceKey"] for event in events].count("KQ-26110203") == 6


def test_which_flows_ran_in_a_child_integration(page, tab):
    tab("Flow events", "By flow")
    page.select_option('select[name="child"]', "Scheduling")
    assert sorted(column(page, "Flow")) == ["Gas nominations", "Power schedules"]


def test_which_event_reports_are_stored(page, tab):
    tab("Flow events", "Stored reports")
    latest = rows(page)[0]
    assert (latest["Integration"], latest["From"], latest["Status"]) == (
        "Trade operations",
        "5 Nov 2026 17:00",
        "completed",
    )
    page.get_by_role("link", name=latest["File"]).click()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert len(column(page, "SHA-256")[0]) == 64


def test_an_execution_is_found_by_its_id_and_opens_into_tasks_logics_and_logs(page, tab):
    tab("Executions", "History")
    filter_by(page, FAILED_EXECUTION)
    page.get_by_role("link", name=FAILED_EXECUTION, exact=True).click()
    execution = page.locator(":target")
    expect(execution.locator("summary strong")).to_have_text(["Load readings", "fetch-file", "check-readings", "store"])
    expect(execution.get_by_text("Starting check-readings")).to_be_visible()
    expect(execution.locator(".extra .log")).to_be_visible()
    expect(execution.locator(".extra .log")).to_contain_text("50 half-hours")
    rerun = execution.get_by_role("link", name="Run it again").get_attribute("href")
    assert rerun == f"https://loc.example.com/executions/{FAILED_EXECUTION}/tasks/N6-cSrifPopen5qzXWUyag"


def test_an_execution_has_an_address_and_its_ids_copy_in_one_click(new_page, site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    expect(visit(page, site, "executions/2026-10-26.html").locator(f"#{FAILED_EXECUTION}")).to_be_hidden()
    visit(page, site, f"executions/2026-10-26.html#{FAILED_EXECUTION}")
    for pid in ("1611fd30-a740-5727-b414-2455dd53eba0", "51ffd44f-80c6-5511-a161-d20ddedc196f"):
        button = page.locator(":target").get_by_role("button", name=pid)
        button.click()
        expect(button).to_have_attribute("data-copied", "copied")
        assert page.evaluate("navigator.clipboard.readText()") == pid
