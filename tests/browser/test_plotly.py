"""Plotly's chart, in its frame."""

import pytest
from playwright.sync_api import expect

from tests.browser.fixtures import accessibility_violations, serve
from tests.browser.reading import ask_for_plotly, visit
from tests.builders import execution

BY_DAY = "last-7-days/deliveries-by-day.html"
WEEK = ["30 Oct", "31 Oct", "1 Nov", "2 Nov", "3 Nov", "4 Nov", "5 Nov"]


def test_plotly_runs_in_a_process_of_its_own_and_not_in_the_page(page, site):
    ask_for_plotly(visit(page, site, BY_DAY))
    targets = page.context.new_cdp_session(page).send("Target.getTargets")["targetInfos"]
    assert [target["url"] for target in targets if target["type"] == "iframe"] == ["about:srcdoc"]
    assert page.evaluate("typeof Plotly") == "undefined"
    assert accessibility_violations(page) == []


def test_the_legend_the_pointer_and_the_zoom_work_and_a_click_closes_an_open_menu(page, site):
    plot = ask_for_plotly(visit(page, site, BY_DAY))
    page.click('[data-control="period"] summary')
    plot.locator(".legendtoggle").first.click()
    expect(plot.locator(".barlayer .trace")).to_have_count(4)
    expect(page.locator("details.control[open]")).to_have_count(0)
    box = plot.locator(".nsewdrag").bounding_box()
    plot.locator(".nsewdrag").hover(position={"x": box["width"] * 3.1 / 7, "y": 50})
    expect(plot.locator(".hoverlayer")).to_contain_text("2 NovFailed : 1")
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 5 / 7, box["y"] + 50, steps=3)
    page.mouse.up()
    expect(plot.locator(".xtick")).to_have_text(["2 Nov", "3 Nov"])


def test_the_pointer_gives_a_long_name_whole(page, content):
    content.executions(execution("a"), execution("b", "Complete with Error"))
    content.build()
    plot = ask_for_plotly(visit(page, content.site, "last-30-days/executions-by-day.html"))
    box = plot.locator(".nsewdrag").bounding_box()
    plot.locator(".nsewdrag").hover(position={"x": box["width"] * 27.5 / 30, "y": 50})
    expect(plot.locator(".hoverlayer")).to_contain_text("Complete with Error : 1")


def test_the_chart_follows_the_period_the_colours_and_the_width(page, site):
    plot = ask_for_plotly(visit(page, site, BY_DAY))
    expect(plot.locator(".xtick")).to_have_text(WEEK)
    page.evaluate("location.hash = 'from=2026-11-03&to=2026-11-05'")
    expect(plot.locator(".xtick")).to_have_text(WEEK[-3:])
    page.emulate_media(color_scheme="dark")
    expect(plot.locator(".main-svg").first).to_have_css("background-color", "rgb(26, 30, 38)")
    page.get_by_role("button", name="Plain chart").click()
    expect(page.locator(".live-chart iframe")).to_be_hidden()
    page.set_viewport_size({"width": 700, "height": 700})
    page.go_back()
    ask_for_plotly(page)
    expect(plot.locator(".xtick")).to_have_text(WEEK)
    width = page.locator(".live-chart").evaluate("(holder) => holder.clientWidth")
    expect(plot.locator(".main-svg").first).to_have_attribute("width", str(width))


def test_a_second_click_and_a_custom_period_while_it_loads(page, site):
    visit(page, site, BY_DAY).locator(".explore").dblclick()
    page.evaluate("location.hash = 'from=2026-11-03&to=2026-11-05'")
    expect(page.locator(".explore")).to_have_text("Plain chart", timeout=15_000)
    expect(page.frame_locator(".live-chart iframe").locator(".xtick")).to_have_text(WEEK[-3:])


@pytest.mark.parametrize(
    ("policy", "is_framed"),
    [
        (None, True),
        ("script-src 'self' 'unsafe-inline' blob:; frame-src 'none'; frame-ancestors 'none'", True),
        ("script-src 'self' 'unsafe-inline'", False),
        ("script-src 'self'", False),
    ],
)
def test_it_draws_under_any_policy_that_allows_the_sites_scripts(page, site, policy, is_framed):
    with serve(site, policy=policy) as address:
        page.goto(address + BY_DAY)
        framed = ask_for_plotly(page)
        expect((framed if is_framed else page).locator(".xtick")).to_have_text(WEEK)
