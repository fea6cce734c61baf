"""A custom period, and the choice of one flow or job. Each is held against what Python builds."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import (
    ask_for_plotly,
    card,
    cell,
    choose,
    column,
    downloaded_csv,
    records,
    rows,
    settle,
    visit,
)
from tests.commands import SAMPLE

FIRST, LAST = "2026-10-13", "2026-11-02"
RANGE = f"from={FIRST}&to={LAST}"
BUILT = f"{FIRST}-to-{LAST}"
COMMAND = f"tallybook build --from {FIRST} --to {LAST}"
CARDS = """(cards) => cards.map((card) => [...card.children].map((part) => part.textContent)
  .concat(card.querySelector("strong").className))"""
PLOT = """(plot) => [...plot.querySelectorAll("path, text")].map((part) => [part.classList.value,
  part.textContent || part.getAttribute("d").replace(/[\\d.]+/g, (number) => Number(number).toFixed(2))])
  .filter(([, drawn]) => drawn)"""


@pytest.fixture(scope="module")
def custom_site(built):
    return built("custom", "build", SAMPLE, "--from", FIRST, "--to", LAST)


@pytest.fixture
def both(new_page, site, custom_site):
    """Opens a tab twice: narrowed by the script, and as it was built for the same days."""

    def open_tab(tab):
        narrowed = visit(new_page(), site, f"last-90-days/{tab}.html#{RANGE}")
        expect(narrowed.locator(".narrowed .cards")).to_be_visible()
        settle(narrowed)
        return narrowed, visit(new_page(), custom_site, f"{BUILT}/{tab}.html")

    return open_tab


def set_range(page, first, last):
    page.click('[data-control="period"] summary')
    page.get_by_label("First day").fill(first)
    page.get_by_label("Last day").fill(last)
    page.get_by_role("button", name="Show", exact=True).click()


@pytest.mark.parametrize(
    ("tab", "not_added_up"),
    [
        ("deliveries-by-day", []),
        ("deliveries-by-day.dealspan", []),
        ("corrections", []),
        ("corrections.dealspan", []),
        ("flow-events", ["Median time"]),
        ("executions-by-day", ["Usually took"]),
    ],
)
def test_cards_and_chart_are_those_of_a_build_for_the_same_days(both, tab, not_added_up):
    narrowed, built = both(tab)
    shown, expected = (page.locator(".card:visible").evaluate_all(CARDS) for page in (narrowed, built))
    assert [label for label, _, note, _ in shown if note == "not added up"] == not_added_up
    for (label, text, note, tone), own in zip(shown, expected, strict=True):
        if label in not_added_up:
            assert text == "–"
            expect(narrowed.locator(".narrowed .not-added-up")).to_contain_text(COMMAND)
        else:
            assert [label, text, tone] == [own[0], own[1], own[3]]
            assert note == own[2] or own[2].startswith("usually in")  # A median.
    assert narrowed.locator(".plot").evaluate(PLOT) == built.locator(".plot").evaluate(PLOT)
    assert (
        narrowed.locator(".chart .legend li").all_inner_texts() == built.locator(".chart .legend li").all_inner_texts()
    )


@pytest.mark.parametrize(
    "tab",
    [
        *("deliveries-by-day", "deliveries-not-sent.dealspan"),
        *("flow-events", "flow-events-runs", "flow-events-errors", "flow-events-reports"),
        *("executions", "executions-by-day"),
    ],
)
def test_rows_are_those_of_a_build_for_the_same_days(both, custom_site, tab):
    narrowed, _ = both(tab)
    expected = records((custom_site / BUILT / f"{tab}.csv").read_bytes())
    assert expected
    assert records(downloaded_csv(narrowed)[1]) == expected


@pytest.mark.parametrize("tab", ["deliveries-by-group", "corrections", "flow-events-flows", "executions-by-trigger"])
def test_a_grouped_table_is_added_up_again_and_leaves_out_what_cannot_be(both, tab):
    narrowed, built = both(tab)
    expect(narrowed.locator(".table .not-added-up")).to_contain_text(COMMAND)
    shown = rows(narrowed)
    assert 5 < len(shown[0]) < len(rows(built)[0])
    expected = [{heading: row[heading] for heading in shown[0]} for row in rows(built)]
    assert sorted(shown, key=str) == sorted(expected, key=str)


@pytest.mark.parametrize("tab", ["deliveries-send-times", "deliveries-reasons", "flow-events-steps"])
def test_a_table_that_cannot_be_added_up_gives_way_to_the_command(page, site, tab):
    settle(visit(page, site, f"last-90-days/{tab}.html#{RANGE}"))
    expect(page.locator(".table .not-added-up")).to_contain_text(COMMAND)
    expect(page.locator(".table :is(td, .csv):visible")).to_have_count(0)


@pytest.mark.parametrize(("first", "last"), [("2026-10-20", "2026-10-23"), ("2026-10-23", "2026-10-26")])
def test_a_correction_has_the_status_of_its_last_log_in_the_custom_period(page, built, site, first, last):
    """The sample has a correction that failed in these days, and was sent after them."""
    own = built(f"custom-{first}", "build", SAMPLE, "--from", first, "--to", last) / f"{first}-to-{last}"
    cards = visit(page, own, "corrections-list.html").locator(".card").evaluate_all(CARDS)
    settle(visit(page, site, f"last-30-days/corrections-list.html#from={first}&to={last}"))
    expected = records((own / "corrections-list.csv").read_bytes())
    assert records(downloaded_csv(page)[1]) == expected
    failed = [own[1:3] for own in cards if own[0] == "Failed"]
    assert [list(card(page, "Failed"))] == failed != [["0", "could not be sent"]]


def test_the_calendar_has_the_cells_of_a_build_for_the_same_days(both):
    cells = "(cells) => cells.map((cell) => cell.ariaLabel).sort()"
    narrowed, built = (page.locator(".month .cell:visible").evaluate_all(cells) for page in both("deliveries"))
    assert len(narrowed) == 4 * 21
    assert narrowed == built


def test_the_overview_gives_no_verdict_on_a_custom_period(page, site):
    set_range(visit(page, site, "index.html"), FIRST, LAST)
    expect(page.locator(".narrowed .cards")).to_have_count(4)
    expect(page.locator(":is(.verdict, .findings, .figures, .calendar):visible")).to_have_count(0)
    page.locator(".narrowed p > a").click()
    expect(page.locator(".verdict")).to_be_visible()


def test_custom_moves_to_a_period_that_holds_its_days_and_stays_across_tabs_and_reports(page, site):
    set_range(visit(page, site, "last-7-days/deliveries.html"), FIRST, LAST)
    expect(page).to_have_url(f"{site.as_uri()}/last-30-days/deliveries.html#{RANGE}")
    expect(page.locator(".chosen").first).to_have_text("Custom")
    expect(cell(page, "Riskmere, Tue 3 Nov")).to_be_hidden()
    page.locator(".narrowed").get_by_role("link", name="Failed").click()
    expect(page).to_have_url(f"{site.as_uri()}/last-30-days/deliveries-not-sent.html#{RANGE}&status=failed")
    page.locator(".masthead").get_by_role("link", name="Flow events").click()
    expect(page).to_have_url(f"{site.as_uri()}/last-30-days/flow-events.html#{RANGE}")
    choose(page, "period", "Last week")
    expect(page).to_have_url(f"{site.as_uri()}/last-week/flow-events.html")


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [("2026-01-01", LAST, "build --from 2026-01-01"), (LAST, FIRST, "before the first"), ("", LAST, "Give a first")],
)
def test_days_that_the_site_lacks_are_refused_in_the_control_and_in_an_address(page, site, first, last, message):
    set_range(visit(page, site, "last-7-days/deliveries-by-day.html"), first, last)
    expect(page.get_by_role("alert")).to_contain_text(message)
    visit(page, site, f"last-30-days/deliveries-by-day.html#from={first}&to={last}")
    expect(page.locator(".refusal")).to_contain_text(message)
    expect(page.locator(":is(.card, td, .plot):visible")).to_have_count(0)


def test_days_with_nothing_stored_do_not_look_like_days_without_trouble(page, site):
    visit(page, site, "last-30-days/deliveries.html#from=2026-10-24&to=2026-10-25")
    expect(page.locator(".narrowed")).to_have_text("No daily reports are stored for 24 Oct to 25 Oct 2026.")


def test_cards_chart_and_days_follow_the_choice_of_a_flow(page, site):
    settle(visit(page, site, "last-30-days/flow-events-flows.html"))
    page.get_by_label("Flow", exact=False).and_(page.locator("select")).select_option("Deals to Ledgerwick")
    expect(page.locator(".narrowed .cards")).to_be_visible()
    (flow,) = rows(page)
    assert [card(page, label)[0] for label in ("Events", "Runs", "Errors")] == [
        flow["Events"],
        flow["Runs"],
        flow["Errors"],
    ]
    page.get_by_role("link", name="By day").click()
    expect(page.locator(".table .not-added-up")).to_be_visible()
    expect(page.locator(".table tbody tr")).to_have_count(30)
    events = int(flow["Events"].replace(",", ""))
    assert sum(int(text or 0) for text in column(page, "Events")) == events
    bars = "(chart) => chart.data.filter((trace) => trace.base === undefined).flatMap(({ y }) => y)"
    assert sum(filter(None, ask_for_plotly(page).evaluate(bars))) == events


def test_cards_and_calendar_follow_the_choice_of_a_job(page, site):
    settle(visit(page, site, "last-30-days/executions-by-trigger.html"))
    page.select_option('.controls [name="job"]', "Meter readings")
    expect(page.locator(".narrowed .cards")).to_be_visible()
    (job,) = rows(page)
    assert [card(page, label)[0] for label in ("Complete", "Errors")] == [job["Share complete"], job["Errors"]]
    page.locator(".tabs").get_by_role("link", name="Calendar").click()
    expect(page.locator(".month tbody th:visible")).to_have_text(["Meter readings"])


def test_a_day_that_was_not_downloaded_is_marked_in_the_chart(new_page, odd_site):
    page = visit(new_page(java_script_enabled=False), odd_site, "last-30-days/flow-events.html")
    expect(page.locator(".chart .legend")).to_contain_text("Not downloaded")
    # One band for the 28 days before the one download, and one for the day after it.
    assert column(page, "Coverage").count("not downloaded") == 29
    assert re.findall(r"M(\d+) 0H(\d+)", page.get_attribute(".plot path.unknown", "d")) == [("0", "28"), ("29", "30")]
