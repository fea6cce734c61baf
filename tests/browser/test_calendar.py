from playwright.sync_api import expect

from tests.browser.reading import cell, column, downloaded_csv, records, visit

CALENDAR = "last-30-days/deliveries.html"
LOOK = """(cell) => {
  const { backgroundColor, backgroundImage, borderStyle } = getComputedStyle(cell);
  return [cell.className, cell.textContent, [backgroundColor, backgroundImage, borderStyle].join()];
}"""


def test_each_kind_of_cell_has_its_own_look_and_is_in_the_legend(page, odd_site):
    visit(page, odd_site, CALENDAR)
    kinds = {
        "Sun 25 Oct": ["cell none", "–"],
        "Mon 26 Oct": ["cell good", "100"],
        "Tue 27 Oct": ["cell missing", "–"],
        "Wed 28 Oct": ["cell unreadable", "?"],
        "Thu 29 Oct": ["cell na", "n/a"],
        "Fri 30 Oct": ["cell warn", "50"],
        "Mon 2 Nov": ["cell bad", "75"],
        "Tue 3 Nov": ["cell good missed", "100"],
    }
    seen = {day: cell(page, f"Alder, {day}").evaluate(LOOK) for day in kinds}
    assert {day: look[:2] for day, look in seen.items()} == kinds
    assert len({look[2] for look in seen.values()}) == len(kinds)
    assert {each.evaluate(LOOK)[2] for each in page.locator(".legend .cell").all()} == {s[2] for s in seen.values()}


def test_hover_and_focus_show_the_numbers(page, site):
    tooltip = visit(page, site, CALENDAR).locator(".tooltip")
    cell(page, "Riskmere, Tue 3 Nov").hover()
    expect(tooltip).to_have_text("Riskmere, Tue 3 Nov: 13 of 17 sent, 4 waiting.")
    page.hover("h1")
    expect(tooltip).to_be_hidden()
    cell(page, "Dealspan · POWER, Tue 3 Nov").focus()
    expect(tooltip).to_be_visible()
    expect(tooltip).to_contain_text("16 of 18 sent, 1 failed, 1 no data. Cutoff missed at 09:30.")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()


def test_a_cell_opens_and_closes_the_items_not_sent(page, site):
    drill_down = visit(page, site, CALENDAR).locator(".drill-down")
    cell(page, "Dealspan · POWER, Tue 3 Nov").click()
    expect(drill_down.get_by_role("status")).to_have_text("2 rows")
    assert column(drill_down, "Status") == ["failed", "no data"]
    assert {(row["Day"], row["Item"]) for row in records(downloaded_csv(page)[1])} == {
        ("2026-11-03", "Belgian power peak"),
        ("2026-11-03", "Italian power baseload"),
    }
    cell(page, "Riskmere, Tue 3 Nov").click()
    expect(drill_down.get_by_role("status")).to_have_text("4 rows")
    cell(page, "Ledgerwick, Tue 3 Nov").click()
    expect(drill_down).to_contain_text("12 of 12 sent")
    expect(drill_down.locator("table")).to_be_hidden()
    cell(page, "Ledgerwick, Tue 3 Nov").click()
    expect(drill_down).to_be_hidden()


def test_the_drill_down_works_in_one_system_and_an_earlier_block(page, site):
    visit(page, site, "last-90-days/deliveries.riskmere.html")
    cell(page, "Riskmere, Wed 12 Aug").click()
    expect(page.locator(".drill-down tbody tr")).to_be_in_viewport()
    assert column(page.locator(".drill-down"), "Item") == ["French hourly power shape"]
    page.get_by_role("link", name="Open this day").click()
    expect(page.locator(".panel:target")).to_contain_text("held back")


def test_the_calendar_works_by_keyboard(page, site):
    visit(page, site, CALENDAR).evaluate("tablesLoaded")
    page.locator(".month .scroller").focus()
    steps = [
        ("Tab Tab", "Dealspan · GAS, Thu 5 Nov"),  # Past the row's name, which is a link too.
        ("Tab Tab", "Dealspan · POWER, Thu 5 Nov"),
        ("ArrowLeft", "Dealspan · POWER, Wed 4 Nov"),
        ("ArrowDown", "Ledgerwick, Wed 4 Nov"),
        ("ArrowUp", "Dealspan · POWER, Wed 4 Nov"),
        ("ArrowRight", "Dealspan · POWER, Thu 5 Nov"),
        ("Enter", "Dealspan · POWER, Thu 5 Nov"),
    ]
    for keys, reached in steps:
        for key in keys.split():
            page.keyboard.press(key)
        expect(cell(page, reached)).to_be_focused()
    expect(page.locator(".drill-down tbody tr")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page.locator(".drill-down")).to_be_hidden()


def test_a_long_period_shows_each_day_once_with_the_latest_weeks_first(page, site):
    visit(page, site, "last-90-days/deliveries.riskmere.html")
    blocks = [block.locator(".cell").count() for block in page.locator(".month").all()]
    assert blocks == [25, 28, 28, 9]
    assert page.locator(".month .cell").first.get_attribute("aria-label").startswith("Riskmere, Mon 12 Oct")


def test_a_phone_shows_the_latest_day_beside_the_labels(new_page, site):
    page = visit(new_page(viewport={"width": 360, "height": 1400}), site, CALENDAR)
    expect(cell(page, "Riskmere, Thu 5 Nov")).to_be_in_viewport()
    expect(page.get_by_role("rowheader", name="Riskmere")).to_be_in_viewport(ratio=0.9)
