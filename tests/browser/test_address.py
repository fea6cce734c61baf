"""What a reader has chosen is in the address, and picks exactly the rows that it names."""

import csv

import pytest
from playwright.sync_api import expect

from generator.outputs.navigation import MOST_SYSTEMS_IN_A_MENU
from generator.reports.links import filtered
from tests.browser.reading import cell, choose, column, filter_by, rows, settle, visit
from tests.browser.test_links import faults

NOT_SENT = "last-7-days/deliveries-not-sent.html"
ITEMS = [
    "Item 10",
    "apple",
    "Item 2",
    "Item 1",
    "Orders 8",
    "Orders 80",
    "Orders 18",
    "Orders|Refunds",
    "Orders",
    "Refunds",
]


def _content(folder):
    """More systems than a menu holds, names that are parts of each other, a long day, and a key with many events."""
    systems = ["SAP", "SAP BW", "Missed Calls", *(f"Shop {number}" for number in range(MOST_SYSTEMS_IN_A_MENU))]
    items = [(system, "2026-11-04", "orders", "sent", "") for system in systems]
    items += [("SAP", "2026-11-02", item, "failed", "Refused 8 times") for item in ITEMS]
    items += [("SAP BW", "2026-11-03", f"part {number}", "failed", "Refused") for number in range(350)]
    events = [("K1", 1793805603000 + at, "error" if at == 3 else "export", "run", "step", 5) for at in range(600)]
    tables = {
        "deliveries/items.csv": [("system", "ondate", "item", "status", "message"), *items],
        "flow-events/production/events.csv": [
            ("traceKey", "time", "type", "_flowJobId", "_exportId", "timeTaken"),
            *events,
            ("SPACED ", 1793805603000, "export", "run", "step", 5),
        ],
    }
    for name, lines in tables.items():
        (folder / name).parent.mkdir(parents=True)
        with (folder / name).open("w", newline="") as stream:
            csv.writer(stream).writerows(lines)
    (folder / "corrections").mkdir()
    (folder / "site.toml").write_text('timezone = "UTC"\nas_of = 2026-11-05\n')
    return folder


@pytest.fixture(scope="module")
def crowded(built):
    return built("crowded", "build", _content, "--period", "last-7-days")


def test_filters_and_order_stay_across_tabs_periods_systems_reloads_and_the_skip_link(page, site):
    filter_by(visit(page, site, "last-30-days/deliveries-not-sent.html"), "power")
    page.get_by_label("Status").select_option("failed")
    page.get_by_role("button", name="Item", exact=True).click()
    state = "#q=power&status=failed&sort=item"
    page.get_by_role("link", name="Problem items").click()
    choose(page, "period", "Last 7 days")
    choose(page, "system", "Dealspan")
    page.reload()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page).to_have_url(f"{site.as_uri()}/last-7-days/deliveries-problem-items.dealspan.html{state}")
    expect(page.locator("th[aria-sort]")).to_have_text("Item")
    assert [(row["Item"], row["Status"]) for row in rows(page)] == [("Belgian power peak", "failed")]


def test_back_undoes_one_step_and_a_typed_word_is_one(page, site):
    settle(visit(page, site, "last-30-days/deliveries-not-sent.html"))
    status = page.locator(".table [role=status]")
    whole = status.inner_text()
    page.get_by_label("Filter the rows").press_sequentially("belgian")
    page.get_by_label("Status").select_option("waiting")
    expect(status).to_contain_text("0 of")
    page.go_back()
    expect(status).to_contain_text("6 of")
    expect(page.get_by_label("Status")).to_have_value("")
    page.go_back()
    expect(status).to_have_text(whole)


def test_an_open_cell_is_in_the_address(page, site):
    cell(visit(page, site, "last-90-days/deliveries.html"), "Riskmere, Wed 12 Aug").click()
    page.reload()
    expect(page.locator(".drill-down tbody tr")).to_contain_text(["French hourly power shape"])
    page.go_back()
    expect(page.locator(".drill-down")).to_be_hidden()


def test_the_address_follows_the_execution_that_is_opened(page, site):
    first, second = visit(page, site, "executions/2026-10-26.html").locator(".tree > details").all()[:2]
    for execution in (first, second):
        execution.locator("summary").first.click()
        assert page.url.endswith("#" + execution.locator("> div").get_attribute("id"))
    page.go_back()
    expect(second.locator("> div")).to_be_hidden()
    expect(first.locator("> div")).to_be_visible()


@pytest.mark.parametrize(
    ("typed", "days"), [("20 Oct 2026", {"20 Oct 2026"}), ("2 nov", {"2 Nov 2026"}), ("24 Oct", set())]
)
def test_a_date_in_the_filter_is_one_term(page, site, typed, days):
    filter_by(
        visit(page, site, "last-90-days/executions.html" if days else "last-90-days/deliveries-by-day.html"), typed
    )
    assert {row["Created"].rpartition(" ")[0] for row in rows(page)} == days


@pytest.mark.parametrize(
    ("typed", "items"),
    [
        ("Orders 8", ["Orders 8"]),
        ("refused orders 80", ["Orders 80"]),
        ('"s|r"', ["Orders|Refunds"]),
        ("apple 8", ["apple"]),
    ],
)
def test_a_name_with_a_number_is_one_term(page, crowded, typed, items):
    filter_by(visit(page, crowded, NOT_SENT), typed)
    assert column(page, "Item") == items


@pytest.mark.parametrize(
    ("wanted", "items"),
    [
        ({"report": "SAP"}, ITEMS),
        ({"item": "Orders|Refunds"}, ["Orders|Refunds"]),
        ({"item": ["Orders", "apple"], "day": "2026-11-02"}, ["Orders", "apple"]),
        ({"report": "Missed Calls"}, []),
    ],
)
def test_a_link_names_exact_values_of_any_column(page, crowded, wanted, items):
    settle(visit(page, crowded, filtered(NOT_SENT, **wanted)))
    assert sorted(column(page, "Item")) == sorted(items)
    for _ in wanted:
        page.locator(".chip").first.click()
    expect(page.locator(".table [role=status]")).to_contain_text("360 rows;")


def test_text_sorts_as_people_sort_it(page, crowded):
    settle(visit(page, crowded, f"{NOT_SENT}#report=SAP&sort=item"))
    assert column(page, "Item")[:4] == ["apple", "Item 1", "Item 2", "Item 10"]


def test_all_of_a_long_day_is_within_reach(page, crowded):
    panel = visit(page, crowded, "days/2026-11-03.html").locator(".panel", has_text="SAP BW").first
    panel.get_by_role("button", name="Show more").click()
    expect(panel.locator("tbody tr")).to_have_count(350)
    filter_by(page, "part 349")
    assert column(panel, "Item") == ["part 349"]


def test_the_trace_search_lists_an_early_error_and_ignores_spaces(page, crowded):
    visit(page, crowded, "last-7-days/flow-events-trace.html#key=K1")
    expect(page.locator(".trace tbody tr")).to_have_count(501)
    assert column(page.locator(".trace"), "Type")[0] == "error"
    page.locator(".trace").get_by_role("button", name="Show all").click()
    expect(page.locator(".trace tbody tr")).to_have_count(600)
    page.get_by_label("Trace key").fill("SPACED")
    expect(page.locator(".trace [role=status]")).to_have_text("1 event, 0 errors.")


@pytest.mark.parametrize("scripts", [False, True])
def test_many_systems_have_a_page_for_a_menu_which_keeps_the_tab(new_page, crowded, scripts):
    page = visit(new_page(java_script_enabled=scripts), crowded, f"{NOT_SENT}#q=apple")
    page.click('[data-control="system"]')
    page.get_by_role("link", name="SAP", exact=True).click()
    expect(page.locator("h1")).to_have_text("Deliveries · SAP")
    expect(page.locator(".table tbody tr")).to_have_count(1 if scripts else len(ITEMS))
    assert "Shop" not in page.content()


def test_no_link_of_a_site_with_many_systems_is_dead_and_an_empty_report_is_in_no_menu(page, crowded):
    assert faults(crowded, list(crowded.rglob("*.html"))) == []
    assert (crowded / "last-7-days/corrections.html").exists()
    assert "Corrections" not in visit(page, crowded, "index.html").inner_text(".masthead")


def test_a_phone_shows_a_rows_status_and_message(new_page, site):
    page = visit(new_page(viewport={"width": 360, "height": 2000}, java_script_enabled=False), site, NOT_SENT)
    for part in (".pill", ".prose"):
        expect(page.locator(f".table tbody {part}").first).to_be_in_viewport(ratio=1)


def test_print_shows_findings_that_are_folded_away(page, site):
    visit(page, site, "index.html")
    page.evaluate(
        "document.querySelector('.findings').outerHTML = '<details class=more><summary>1 more</summary><p id=x>x'"
    )
    expect(page.locator("#x")).to_be_hidden()
    page.emulate_media(media="print")
    assert page.locator("details.more:has(#x)").evaluate("(folded) => folded.innerText") == "x"


def test_all_columns_is_kept_in_the_address_and_the_others_fit_a_laptop(new_page, site):
    page = visit(new_page(viewport={"width": 1280, "height": 800}), site, "last-30-days/corrections-list.html")
    assert page.locator(".table .scroller").evaluate("(box) => box.scrollWidth - box.clientWidth") == 0
    file = page.get_by_role("columnheader", name="File")
    page.get_by_label("All columns").check()
    assert page.url.endswith("#columns=all")
    expect(
        visit(new_page(), site, "last-30-days/corrections-list.html#columns=all").get_by_label("All columns")
    ).to_be_checked()
    choose(page, "period", "Last 7 days")
    expect(file).to_be_visible()
    page.go_back()
    page.go_back()
    expect(file).to_be_hidden()
