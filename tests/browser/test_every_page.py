"""What holds for every kind of page, wherever and however it is opened."""

import pytest
from playwright.sync_api import expect

from tests.browser.fixtures import accessibility_violations, serve
from tests.browser.reading import cell, choose, filter_by, requests_of, rows, settle, visit
from tests.browser.sites import KINDS_OF_PAGE

PHONE = {"width": 360, "height": 740}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Refused", "SecurityError"); } });"""


def complaints_of(page):
    complaints = []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    # Leaving a page aborts what it was still loading.
    page.on("requestfailed", lambda request: "ABORTED" not in request.failure and complaints.append(request.url))
    return complaints


def violations_in_light_and_dark(page):
    violations = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        violations += [f"{scheme}: {violation}" for violation in accessibility_violations(page)]
    return violations


@pytest.mark.parametrize("path", KINDS_OF_PAGE)
def test_a_page_is_accessible_fits_a_phone_and_stays_in_its_folder(page, site, path):
    requests, complaints = requests_of(page), complaints_of(page)
    settle(visit(page, site, path))
    if path == "sources.html":
        filter_by(page, "executions")  # axe takes long over 200 like rows.
    assert violations_in_light_and_dark(page) == []
    page.set_viewport_size(PHONE)
    page.wait_for_function(f"{OVERFLOW} === 0")
    assert [address for address in requests if not address.startswith(f"{site.as_uri()}/")] == []
    assert not any(address.endswith("plotly.min.js") for address in requests)
    assert complaints == []


def test_the_banner_an_open_drill_down_and_an_open_menu_are_accessible(page, odd_site):
    visit(page, odd_site, "last-30-days/deliveries.html")
    expect(page.locator(".banner")).to_contain_text("INTEGRATION_ALDER_2026-10-28.json")
    cell(page, "Alder, Mon 2 Nov").click()
    expect(page.locator(".drill-down tbody tr")).to_have_count(1)
    assert violations_in_light_and_dark(page) == []
    page.set_viewport_size(PHONE)
    page.click('[data-control="period"] summary')
    assert page.evaluate(OVERFLOW) == 0


def test_the_site_works_under_a_sub_path(page, site):
    requests, complaints = requests_of(page), complaints_of(page)
    with serve(site) as address:
        page.goto(f"{address}index.html")
        page.get_by_role("link", name="Flow events", exact=True).first.click()
        filter_by(page, "2026-11-02")
        assert [row["Day"] for row in rows(page)] == ["2 Nov 2026"]
        page.get_by_role("link", name="Trace a record").click()
        page.get_by_label("Trace key").fill("KQ-26110203")
        expect(page.get_by_role("status")).to_have_text("6 events, 1 error.")
    assert [request for request in requests if not request.startswith(address)] == []
    assert complaints == []


@pytest.mark.parametrize("jenkins", [False, True], ids=["scripts off", "the policy of Jenkins"])
def test_the_site_reads_in_full_without_scripts(new_page, site, jenkins):
    page = new_page(java_script_enabled=jenkins)
    complaints = complaints_of(page)
    with serve(site, jenkins=jenkins) as address:
        page.goto(f"{address}last-30-days/deliveries.html")
        red = cell(page, "Dealspan · POWER, Tue 3 Nov")
        expect(red).to_have_css("background-color", "rgb(196, 48, 42)")
        red.focus()
        assert "16 of 18 sent" in red.evaluate("cell => getComputedStyle(cell, '::after').content")
        red.click()
        expect(page.locator(".panel:target")).to_contain_text("Dealspan has no product mapped")

        page.goto(f"{address}last-30-days/deliveries-by-day.html")
        choose(page, "period", "Last 90 days")
        expect(page.locator(".plot path.good")).to_be_visible()
        expect(page.locator("tbody tr")).to_have_count(200)
        expect(page.get_by_role("status")).to_have_text("The first 200 of 250 rows. The CSV file has them all.")
        expect(page.get_by_label("Filter the rows")).to_be_hidden()

        page.goto(f"{address}executions/2026-10-26.html#Hq4nVd0sTzK8mBw2LxYe7A")
        expect(page.get_by_text("Starting check-readings")).to_be_visible()
        page.goto(f"{address}last-30-days/flow-events-trace.html")
        expect(page.get_by_text("This search needs scripts")).to_be_visible()
    assert [complaint for complaint in complaints if "script" not in complaint and "site.js" not in complaint] == []


def test_the_controls_work_with_storage_refused(page, site):
    page.add_init_script(REFUSE_STORAGE)
    choose(visit(page, site, "last-30-days/deliveries-by-group.html"), "system", "Riskmere")
    filter_by(page, "volatilities")
    assert [row["Group"] for row in rows(page)] == ["Volatilities"]
    assert visit(page, site, "index.html").inner_text("h1") == "Overview"


def test_the_controls_keep_the_tab_and_each_other(page, site):
    visit(page, site, "last-30-days/deliveries-by-group.html")
    choose(page, "system", "Riskmere")
    choose(page, "period", "Last month")
    assert page.inner_text(".tabs [aria-current]") == "By group"
    assert page.inner_text(".heading p").startswith("1 Oct to 31 Oct 2026")
    assert {row["System"] for row in rows(page)} == {"Riskmere"}


def test_the_controls_are_remembered(page, site):
    visit(page, site, "index.html")
    choose(page, "period", "Last week")
    choose(page, "system", "Dealspan")
    visit(page, site, "help.html").get_by_role("link", name="Corrections").click()
    expect(page).to_have_url(f"{site.as_uri()}/last-week/corrections.dealspan.html")
    assert visit(page, site, "index.html").inner_text("h1") == "Overview"
    page.get_by_role("link", name="Your last view: Dealspan, Last week").click()
    expect(page).to_have_url(f"{site.as_uri()}/last-week/index.dealspan.html")


def test_back_from_a_system_returns_to_the_verdict_on_all_systems(page, site):
    choose(visit(page, site, "index.html"), "system", "Ledgerwick")
    page.go_back()
    settle(page)
    expect(page).to_have_url(f"{site.as_uri()}/index.html")
    expect(page.locator(".verdict.bad")).to_be_visible()


def test_an_environment_is_a_control_that_keeps_the_tab(page, site):
    visit(page, site, "last-30-days/flow-events-runs.html")
    assert "sandbox" not in page.inner_text(".masthead")
    choose(page, "environment", "sandbox")
    expect(page).to_have_url(f"{site.as_uri()}/last-30-days/flow-events_sandbox-runs.html")
    assert page.inner_text(".masthead [aria-current]") == "Flow events"


def test_a_menu_closes_on_escape_and_on_a_click_elsewhere(page, site):
    menu = visit(page, site, "index.html").locator('[data-control="period"] ul')
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.click("h1")):
        page.click('[data-control="period"] summary')
        expect(menu).to_be_visible()
        close()
        expect(menu).to_be_hidden()


def test_the_single_file_is_accessible_and_fits_a_phone(page, single_file):
    page.goto(single_file.as_uri())
    # axe takes long over thousands of like cells.
    page.evaluate("document.querySelectorAll('.table tbody tr:nth-child(n + 4)').forEach((row) => row.remove())")
    assert violations_in_light_and_dark(page) == []
    page.set_viewport_size(PHONE)
    assert page.evaluate(OVERFLOW) == 0


def test_the_single_file_prints_in_light_colours_with_nothing_cut_off(new_page, single_file):
    a4_landscape_less_margins = {"width": 1032, "height": 703}
    page = new_page(viewport=a4_landscape_less_margins, color_scheme="dark")
    page.goto(single_file.as_uri())
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(27, 34, 48)")
    assert page.evaluate(OVERFLOW) == 0
    answer = page.locator(".answer").bounding_box()
    assert answer["y"] + answer["height"] < a4_landscape_less_margins["height"]
    assert 10 < page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") < 50
