"""Incidents, their owners and notes, and the pages of subjects."""

import re

from tests.builders import event, read_csv
from tests.commands import assert_holds
from tests.subjects.stories import days, feed, job, note


def outage_then_failure(content):
    feed(content, days("2026-08-01", "2026-10-11") + days("2026-10-15", "2026-11-01"))
    feed(content, days("2026-11-02", "2026-11-04"), items=["orders"], status="failed")
    feed(content, days("2026-11-02", "2026-11-04"), items=["stock"])


def test_an_incident_runs_from_its_first_bad_day_to_its_recovery(content):
    outage_then_failure(content)
    content.settings('[systems.Shop]\nowner = "Retail"')
    failing, outage = content.figures()["incidents"]
    assert_holds(outage, {"state": "missing", "start": "2026-10-12", "end": "2026-10-15", "days": 3, "count": 6})
    assert_holds(failing, {"state": "short", "start": "2026-11-02", "end": None, "count": 3, "earlier": 1})
    assert (failing["cause"], failing["owner"]) == ("orders (failed)", "Retail")
    content.build()
    assert [row["Status"] for row in content.table("incidents")] == ["still open", "recovered"]


def test_ids_stay_the_same_from_night_to_night_and_in_every_period(content):
    outage_then_failure(content)
    content.settings('[[expect]]\njob = "never"\nschedule = "daily"')
    views = [
        ("--as-of", "2026-11-03"),
        ("--as-of", "2026-11-04", "--period", "last-7-days"),
        ("--period", "this-month"),
    ]
    summaries = [content.figures(*view) for view in views]
    for part, is_live in (
        ("incidents", lambda each: not each["end"]),
        ("findings", lambda each: each["level"] == "ongoing"),
    ):
        ids = [sorted(each["id"] for each in summary[part] if is_live(each)) for summary in summaries]
        assert len(ids[0]) == 2
        assert ids[0] == ids[1] == ids[2]


def test_a_job_that_is_run_again_recovers_on_the_same_day(content):
    job(content, days("2026-10-01", "2026-11-04"), at=("09:00",))
    job(content, days("2026-10-20", "2026-10-20"), status="failed")
    (incident,) = content.figures()["incidents"]
    assert_holds(incident, {"state": "failing", "start": "2026-10-20", "end": "2026-10-20", "count": 1})


def test_a_known_incident_ranks_below_new_ones_until_its_day_and_still_misses_its_target(content):
    outage_then_failure(content)
    job(content, days("2026-11-04", "2026-11-04"), status="failed")
    content.settings("[targets]\nmin_sent_percent = 99")
    note(content, date="2026-11-03", system='"Shop"', ticket='"https://example.com/T-1"', known_until="2026-11-05")
    summary = content.figures()
    assert [(each["subject"], each["known"]) for each in summary["findings"][:2]] == [("load", False), ("Shop", True)]
    assert [each["ticket"] for each in summary["incidents"]] == [None, "https://example.com/T-1", None]
    assert not summary["targets"][0]["met"]
    content.build()
    assert 'href="https://example.com/T-1"' in content.page("index.html")
    assert not any(each["known"] for each in content.figures("--as-of", "2026-11-06")["findings"])


def test_a_note_on_an_earlier_incident_does_not_make_a_new_one_known(content):
    outage_then_failure(content)
    note(content, date="2026-10-13", system='"Shop"', known_until="2026-12-31")
    assert not any(each["known"] for each in content.figures()["findings"])


def test_a_flow_has_incidents_and_an_owner(content):
    content.events("a.csv", [event("2026-11-03T12:00:00Z", type="error", _flowId="Orders")] * 12)
    content.settings('[[expect]]\nflow = "Orders"\nowner = "Web team"')
    (incident,) = content.figures()["incidents"]
    assert_holds(incident, {"subject": "Orders", "owner": "Web team", "count": 12, "end": None})


def test_a_subjects_page_has_its_schedule_and_all_its_months(content):
    outage_then_failure(content)
    content.build()
    link = content.figures()["incidents"][0]["link"]
    assert "It normally reports every day. That is inferred from its reports." in content.page(link)
    months = read_csv(content.site / link.replace(".html", ".months.csv"))
    assert [(row["Month"], row["Went well"], row["Of"]) for row in months] == [
        ("Nov 2026", "5", "8"),
        ("Oct 2026", "56", "62"),
        ("Sep 2026", "60", "60"),
        ("Aug 2026", "62", "62"),
    ]


def test_trends_count_the_months_below_a_target(content):
    outage_then_failure(content)
    job(content, days("2026-11-01", "2026-11-04"))
    content.write("site.toml", "as_of = 2026-11-05\n[targets]\nmin_sent_percent = 95")
    content.build()
    below = {row["Subject"]: (row["Target (%)"], row["Months below"]) for row in content.table("trends")}
    assert below == {"Shop": ("95", "2"), "load": ("", "")}


def test_trends_put_the_biggest_mover_first_and_the_scorecard_the_worst_system(content):
    outage_then_failure(content)
    feed(content, days("2026-08-01", "2026-11-04", lambda day: str(day) != "2026-09-20"), "Bank")
    content.build()
    assert [(row["Subject"], row["Moved"]) for row in content.table("trends-movers")] == [
        ("Shop", "worse"),
        ("Bank", "better"),
    ]
    assert [row["Sep 2026 (%)"] for row in content.table("trends")] == ["100", "96.67"]
    assert [(row["System"], row["Verdict"]) for row in content.table("scorecard")] == [
        ("Shop", "needs attention"),
        ("Bank", "all well"),
    ]


def test_a_share_with_a_target_says_how_much_of_its_allowance_is_used(content):
    feed(content, days("2026-08-01", "2026-11-05", lambda day: str(day) != "2026-10-20"))
    content.settings("[targets]\nmin_sent_percent = 90")
    content.build()
    assert re.search(r"\b33% of its allowance", content.page("index.html"))
