from playwright.sync_api import expect

from generator.reports.executions.paging import EXECUTIONS_A_PAGE
from tests.browser.reading import visit
from tests.builders import execution


def test_a_link_to_a_day_that_has_since_been_split_opens_its_execution(content, page):
    earlier = (execution(f"e{number}", created="2026-11-03T08:00:00Z") for number in range(EXECUTIONS_A_PAGE))
    content.executions(execution("shared", "Error", errors=["No such table"]), *earlier)
    content.build()
    visit(page, content.site, "executions/2026-11-03.html#shared")
    expect(page.get_by_text("No such table")).to_be_visible()
    assert page.url.endswith("2026-11-03-10h.html#shared")
