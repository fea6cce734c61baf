"""Filtering, sorting, CSV and charts."""

import pytest
from playwright.sync_api import expect

from tests.browser.reading import ask_for_plotly, column, downloaded_csv, filter_by, records, rows, settle, visit
from tests.browser.sites import HOSTILE

RUNS = "last-90-days/flow-events-runs"


@pytest.fixture
def runs(page, site):
    """Opens a table of more than 400 rows, and gives the rows of its CSV file."""
    settle(visit(page, site, f"{RUNS}.html"))
    return records((site / f"{RUNS}.csv").read_bytes())


def test_the_filter_finds_a_row_that_the_html_lacks(page, runs):
    last = runs[-1]["Run"]
    assert last not in page.content()
    filter_by(page, last.upper())
    assert column(page, "Run") == [last]
    expect(page.get_by_role("status")).to_have_text(f"1 of {len(runs)} rows match")


def test_every_word_must_match_and_the_csv_has_exactly_those_rows(page, runs):
    filter_by(page, " 2026-08  nominations")
    wanted = [run for run in runs if run["Flow"] == "Gas nominations" and run["First event"].startswith("2026-08")]
    name, data = downloaded_csv(page)
    assert len(wanted) > 10
    assert (name, records(data)) == ("flow-events-runs.csv", wanted)
    filter_by(page, "nominations nowhere")
    assert rows(page) == []


def test_show_more_reaches_the_last_row(page, runs):
    filter_by(page, "2026")
    expect(page.locator("tbody tr")).to_have_count(200)
    more = page.locator("button.more")
    more.click()
    expect(page.get_by_role("status")).to_have_text(f"{len(runs)} rows; the first 400 are shown")
    more.click()
    expect(more).to_be_hidden()
    assert column(page, "Run") == [run["Run"] for run in runs]


def test_a_heading_sorts_all_rows_by_value(page, runs):
    by_time = sorted(runs, key=lambda run: float(run["Lasted (s)"]))
    for order, expected in (("descending", by_time[::-1]), ("ascending", by_time)):
        page.get_by_role("button", name="Lasted").click()
        expect(page.locator("th[aria-sort]")).to_have_attribute("aria-sort", order)
        saved = records(downloaded_csv(page)[1])
        assert [run["Lasted (s)"] for run in saved] == [run["Lasted (s)"] for run in expected]
        assert column(page, "Run")[:20] == [run["Run"] for run in saved[:20]]


def test_menus_combine_with_the_filter_and_the_address_keeps_them(page, runs):
    page.select_option('select[name="child"]', "Back office")
    filter_by(page, "ledgerwick")
    wanted = [run for run in runs if run["Flow"] == "Deals to Ledgerwick"]
    page.reload()
    of_child = [run for run in runs if run["Child integration"] == "Back office"]
    expect(page.get_by_role("status")).to_have_text(f"{len(wanted)} of {len(of_child)} rows match")
    expect(page.locator('select[name="child"]')).to_have_value("Back office")
    page.select_option('select[name="child"]', "Scheduling")
    assert rows(page) == []


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("site", "last-90-days/executions"),
        ("site", "last-30-days/deliveries-not-sent.riskmere"),
        ("site", "last-30-days/corrections-list"),
        ("odd_site", "last-30-days/deliveries-not-sent"),
    ],
)
def test_the_script_gives_the_same_rows_and_csv_as_the_build(request, page, name, table):
    site = request.getfixturevalue(name)
    settle(visit(page, site, f"{table}.html"))
    markup = "[...document.querySelectorAll('tbody tr')].slice(0, 25).map((row) => row.outerHTML)"
    built = page.evaluate(markup)
    page.locator("tbody").evaluate("(body) => body.replaceChildren()")
    filter_by(page, " ")
    assert page.evaluate(markup) == built
    assert downloaded_csv(page)[1] == (site / f"{table}.csv").read_bytes()
    assert page.get_attribute("a.csv", "href").startswith("blob:")


def test_missing_files_leave_the_plain_table_and_chart(page, site):
    page.route("**/{deliveries-by-day.js,plotly.min.js}", lambda route: route.abort())
    visit(page, site, "last-7-days/deliveries-by-day.html")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    page.get_by_role("button", name="Zoom and compare").click()
    expect(page.locator(".explore")).to_contain_text("could not be loaded")
    expect(page.locator(".plot")).to_be_visible()
    assert len(rows(page)) == 20


def test_the_plain_chart_gives_a_bars_figures_under_the_pointer(page, site):
    plot = visit(page, site, "last-7-days/deliveries-by-day.html").locator(".plot")
    plot.hover(position={"x": plot.bounding_box()["width"] * 4.5 / 7, "y": 20})
    sent = sum(int(row["Sent"]) for row in rows(page) if row["Day"] == "3 Nov 2026")
    expect(page.locator(".tooltip")).to_contain_text(f"3 Nov 2026Sent: {sent}")


def test_plotly_draws_the_figures_of_the_table_and_paper_gets_the_plain_chart(page, site):
    plot = ask_for_plotly(visit(page, site, "last-7-days/deliveries-by-day.html"))
    expect(page.locator(".plain-chart")).to_be_hidden()
    drawn = plot.evaluate("(chart) => chart.data.map(({ name, y }) => [name, y])")
    assert plot.locator(".legendtext").all_text_contents() == [name for name, _ in drawn]
    assert len(drawn) == 5
    for name, values in drawn:
        assert sum(filter(None, values)) == sum(map(int, column(page, name)))
    page.emulate_media(media="print")
    expect(page.locator(".plain-chart")).to_be_visible()
    expect(page.locator(".live-chart")).to_be_hidden()


@pytest.mark.parametrize("tab", ["deliveries-not-sent", "flow-events-errors", "executions"])
def test_hostile_text_stays_text_in_filtered_rows(page, odd_site, tab):
    filter_by(visit(page, odd_site, f"last-30-days/{tab}.html"), "onerror")
    assert HOSTILE in rows(page)[0].values()
    expect(page.locator("main img, main b")).to_have_count(0)


def test_hostile_text_stays_text_in_a_chart_a_tooltip_and_a_tree(page, odd_site):
    plot = ask_for_plotly(visit(page, odd_site, "last-30-days/flow-events.html"))
    assert HOSTILE in plot.locator(".legendtext").all_text_contents()
    visit(page, odd_site, "last-30-days/deliveries.html").locator('.month .bad[aria-label*="onerror"]').focus()
    expect(page.locator(".tooltip")).to_contain_text(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator(".drill-title")).to_contain_text(HOSTILE)
    expect(page.locator("main img, main b")).to_have_count(0)
    expect(visit(page, odd_site, "executions/2026-11-04.html#odd").locator(".log")).to_contain_text(HOSTILE)
    expect(page.locator("main img, main b")).to_have_count(0)
