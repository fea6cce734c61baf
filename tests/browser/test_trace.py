import pytest
from playwright.sync_api import expect

from tests.browser.reading import column, requests_of, rows, visit
from tests.browser.sites import HOSTILE, ODD_KEYS

TRACE = "last-30-days/flow-events-trace.html"


def test_a_key_shows_its_path_and_the_address_keeps_it(page, site):
    visit(page, site, TRACE).get_by_label("Trace key").fill(" KQ-26110203 ")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("6 events, 1 error.")
    assert column(page, "Type") == ["export", "lookup", "import", "export", "lookup", "error"]
    last = rows(page)[-1]
    assert (last["Time"], last["Step"], last["Code"]) == (
        "2 Nov 2026 19:00:02.526",
        "Post journal",
        "COST_CENTRE_CLOSED",
    )


@pytest.mark.parametrize("key", ODD_KEYS)
def test_an_awkward_key_is_found_in_one_file_of_the_index(page, odd_site, key):
    requests = requests_of(page)
    visit(page, odd_site, TRACE).get_by_label("Trace key").fill(key)
    expect(page.get_by_role("status")).to_have_text("1 event, 1 error.")
    assert [(row["Code"], row["Message"]) for row in rows(page)] == [(f"E{ODD_KEYS.index(key)}", HOSTILE)]
    assert len(list(odd_site.glob("trace/[0-9]*.js"))) > 2
    assert len([address for address in requests if "/trace/" in address and "index.js" not in address]) == 1


def test_environments_are_not_mixed(page, site):
    visit(page, site, f"{TRACE}#key=TEST-110401")
    expect(page.get_by_role("status")).to_contain_text("None of the events")
    expect(page.get_by_role("status")).to_contain_text("Other environments have 2 events")
    expect(page.locator(".trace table")).to_be_hidden()
    visit(page, site, "last-30-days/flow-events_sandbox-trace.html#key=TEST-110401")
    expect(page.locator(".trace tbody tr")).to_have_count(2)
