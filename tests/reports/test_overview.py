"""What needs attention, what raises no false alarm, and the targets."""

import pytest

from generator.service.attention import MOST_FINDINGS
from tests.builders import correction, event, execution, item, weekdays
from tests.commands import SAMPLE, figures, run


def test_the_sample_tells_each_of_its_stories_and_no_more():
    assert [finding["text"] for finding in figures(SAMPLE)["findings"]] == [
        "Dealspan · POWER has been short every report day since 29 Oct.",
        "A new error appeared in Deals to Ledgerwick on 2 Nov, 12 times so far.",
        "5 corrections for Dealspan are waiting for approval, the oldest since 2 Nov.",
        "An execution of Nightly valuation has been stuck in progress since 3 Nov.",
        "Riskmere confirms late: items have been waiting every report day since 3 Nov.",
        "Meter readings had a run that did not complete on 4 days, most recently 4 Nov.",
        "Riskmere stored no report on Wed 14 Oct.",
        "Dealspan · GAS missed its cutoff on Tue 20 Oct.",
        "positions build had a run that did not complete on Wed 21 Oct.",
        "settle_invoices had a run that did not complete on Wed 28 Oct.",
    ]


def test_the_sample_shows_owners_and_a_ticket():
    findings = figures(SAMPLE)["findings"]
    assert [each["owner"] for each in findings[:2]] == ["Market data", "Finance systems"]
    assert [(each["system"], each["ticket"]) for each in findings if each["known"]] == [
        ("Riskmere", "https://changes.example.com/2291")
    ]


def test_a_healthy_period_says_so_and_lists_nothing():
    summary = figures(SAMPLE, "--period", "2026-09")
    assert summary["verdict"].startswith("Nothing needs attention: all ")
    assert summary["findings"] == []


@pytest.mark.parametrize(("first", "since"), [("2026-10-12", "12 Oct"), ("2026-07-01", "1 Jul")])
def test_a_short_run_is_dated_from_before_the_period_with_its_items(content, first, since):
    content.healthy("2026-07-01")
    for day in weekdays(first, "2026-11-05"):
        content.report(day, "sent", item("failed", "GB power", message="No product"))
    (finding,) = content.figures("--period", "last-7-days")["findings"]
    assert finding["text"] == f"Alpha has been short every report day since {since}."
    assert finding["details"] == ["GB power (failed): No product"]


def test_a_feed_that_falls_silent_fails_check_by_default(content):
    content.healthy(last="2026-11-02")
    assert content.findings() == ["Alpha has stored no report since 2 Nov."]
    assert "MISSED" in run("check", content.path, expect=4).stdout


@pytest.mark.parametrize("holidays", ["holidays = [2026-11-04]", "[systems.alpha]\nholidays = [2026-11-04]"])
def test_a_holiday_and_a_day_that_is_not_due_raise_no_alarm(content, holidays):
    content.healthy(last="2026-11-03")
    content.settings(holidays)
    assert content.findings() == []
    run("check", content.path)


def test_another_systems_holiday_is_no_excuse(content):
    content.healthy(skip=["2026-10-21"])
    content.settings("[systems.Beta]\nholidays = [2026-10-21]")
    assert content.findings() == [
        "[systems.Beta] in site.toml matches no system.",
        "Alpha stored no report on Wed 21 Oct.",
    ]


def test_a_feed_that_reports_the_morning_after_or_once_a_week_is_not_silent(content):
    for day in weekdays("2026-10-01", "2026-11-03"):
        content.report(day, "sent", updated=f"{day}T23:30:00-08:00")
    for monday in weekdays("2026-09-07", "2026-11-05")[::5]:
        content.report(monday, "sent", system="Weekly")
    assert content.findings() == []


def test_items_waiting_on_the_as_of_day_are_not_overdue(content):
    content.healthy()
    content.report("2026-11-05", "sent", "waiting")
    assert "none of the rest is overdue" in content.figures()["verdict"]


def test_a_period_before_with_no_data_gives_no_comparison(content):
    content.healthy("2026-10-07")
    content.report("2026-10-08", "failed")
    text = run("check", content.path).stdout
    assert "no data to compare" in text
    assert "▲" not in text
    content.healthy("2026-09-07", "2026-10-06")
    assert "▲ 1" in run("check", content.path).stdout
    content.write("deliveries/INTEGRATION_ALPHA_2026-09-08.json", "{")
    assert "▲" not in run("check", content.path, expect=3).stdout


def test_an_empty_period_is_never_healthy_and_says_what_the_content_covers(content):
    content.healthy("2026-03-02", "2026-03-06")
    assert "The content covers 2 Mar to 6 Mar 2026." in content.build().stdout
    assert "The content covers 2 Mar to 6 Mar 2026." in content.page("index.html")
    assert "There is no data for this period" in run("check", content.path, expect=4).stdout


def test_a_period_before_all_the_content_blames_no_feed():
    assert [finding["kind"] for finding in figures(SAMPLE, "--period", "2025-01")["findings"]] == ["no-data"]


def test_an_empty_deliveries_folder_does_not_fail_those_who_have_only_executions(content):
    (content.path / "deliveries").mkdir()
    content.executions(execution("a"))
    assert "Nothing needs attention" in run("check", content.path).stdout


def test_content_with_no_report_at_all_fails_check(content):
    assert "no data" in run("check", content.path, expect=4).stdout


def test_only_a_reason_that_earlier_days_lacked_is_new(content):
    days = [f"2026-{day}T12:00:00Z" for day in ("10-28", "10-29", "10-30", "10-31", "11-01")]
    old = [event(day, type="error", code="OLD", message=f"Retry {number}") for number, day in enumerate(days)]
    content.events("a.csv", [*old, event(days[-1], type="error", code="NEW", message="Closed")])
    found = content.figures("--from", "2026-10-28", "--to", "2026-11-01")["findings"]
    assert [(each["kind"], each["details"]) for each in found] == [("new-error", ["NEW: Closed"])]


def test_many_new_reasons_in_one_flow_are_one_finding(content):
    quiet = [event(f"2026-10-{day}T12:00:00Z") for day in (28, 29, 30)]
    errors = [event("2026-10-31T12:00:00Z", type="error", message=f"No {name}", _flowId="Orders") for name in "vwxyz"]
    content.events("a.csv", quiet + errors)
    (finding,) = content.figures("--from", "2026-10-28", "--to", "2026-10-31")["findings"]
    assert finding["text"] == "5 new errors appeared in Orders from 31 Oct, 5 times so far."
    assert finding["details"][-1] == "And 2 more new reasons."


def test_a_day_on_which_a_flow_mostly_fails_is_found_even_for_an_old_reason(content):
    content.events("a.csv", [event("2026-11-03T12:00:00Z", type="error", _flowId="Orders")] * 12)
    assert content.findings("--from", "2026-11-03", "--to", "2026-11-03") == [
        "Orders had many errors on its latest day, Tue 3 Nov."
    ]


def test_an_execution_is_stuck_only_after_an_hour(content):
    content.executions(execution("fresh", "In Progress", "2026-11-04T23:30:00Z"))
    assert content.findings() == []
    content.executions(execution("later", created="2026-11-05T02:00:00Z"), name="more.json")
    assert content.findings() == ["An execution of t-1 has been stuck in progress since 4 Nov."]


def test_many_troubles_give_a_short_list_that_keeps_each_kind(content):
    for number in range(30):
        content.report("2026-11-04", "failed", system=f"System{number}")
    content.log("2026-11-03", correction("waiting for approval"), group="Of no system")
    listed = [
        line for line in run("check", content.path, "--format", "markdown").stdout.split("\n") if line[:2] == "1."
    ]
    assert len(content.findings()) == 31
    assert len(listed) <= MOST_FINDINGS
    assert "waiting for approval" in listed[-1]


@pytest.mark.parametrize(
    ("targets", "code"),
    [
        ("[targets]\nmin_sent_percent = 75", 0),
        ("[targets]\nmin_sent_percent = 75.001", 4),
        ("[systems.Alpha.targets]\nmin_sent_percent = 100", 0),
        ("[systems.Beta.targets]\nmin_sent_percent = 75", 4),
        ("[systems.Misspelt.targets]\nmin_sent_percent = 0", 4),
        ("[targets]\nmax_cutoff_missed = 5", 4),
        ("[targets]\nmax_executions_failed = 5", 4),
    ],
)
def test_check_enforces_targets_and_no_data_meets_none(content, targets, code):
    content.report("2026-11-05", "sent", "sent")
    content.report("2026-11-05", "sent", "failed", system="Beta")
    content.settings(targets)
    run("check", content.path, expect=code)
    content.write("deliveries/broken.json", "{")
    assert "broken.json" in run("check", content.path, expect=code or 3).stderr


def test_notes_show_on_the_overview_and_their_days_for_their_system(content):
    content.healthy()
    content.healthy(system="Beta")
    content.write("notes/a.md", '+++\nfrom = 2026-10-20\nto = 2026-10-21\nsystem = "Beta"\n+++\nA *planned* outage')
    content.build()
    pages = ["index.html", "last-30-days/index.beta.html", "days/2026-10-21.html"]
    others = ["last-30-days/index.alpha.html", "days/2026-10-22.html"]
    assert ["A <em>planned</em> outage" in content.page(name) for name in pages + others] == [True] * 3 + [False] * 2


def test_the_bank_holiday_in_the_sample_raises_no_alarm():
    findings = figures(SAMPLE, "--period", "2026-08")["findings"]
    assert [each["text"] for each in findings] == ["Riskmere was short on Wed 12 Aug."]
