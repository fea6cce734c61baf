"""What is due when nothing is declared."""

import tomllib

import pytest

from tests.commands import assert_holds, run
from tests.subjects.stories import days, feed, is_weekday, job

OCTOBER = ("--period", "2026-10")


def test_days_with_no_report_miss_the_target_and_leave_the_vendors_cards_alone(content):
    feed(content, days("2026-08-03", "2026-10-06", is_weekday) + days("2026-10-28", "2026-11-04", is_weekday))
    content.settings("[targets]\nmin_sent_percent = 99")
    summary = content.figures(*OCTOBER)
    figures = {"sent_percent": 100, "due_days": 22, "missing_days": 15, "unreported": 30, "delivered_percent": 31.82}
    assert_holds(summary["deliveries"], figures | {"on_time_days": 7, "on_time_percent": 31.82})
    assert [target["met"] for target in summary["targets"] if target["key"] == "min_sent_percent"] == [False]


def test_a_monthly_feed_that_missed_two_reports_missed_two(content):
    feed(content, days("2026-01-01", "2026-08-31", lambda day: day.day == 12))
    (finding,) = (each for each in content.figures()["findings"] if each["subject"])
    assert finding["details"] == [
        "2 reports were due since then, on Sat 12 Sep and Mon 12 Oct.",
        "It normally reports on the 12th of each month. That is inferred from its reports.",
    ]


def test_a_healthy_rare_feed_passes_in_a_week_in_which_nothing_was_due(content):
    feed(content, days("2026-01-05", "2026-10-27", lambda day: day.toordinal() % 14 == 1))
    content.settings("[targets]\nmin_sent_percent = 99")
    assert "Nothing needs attention: nothing was due." in run("check", content.path, "--period", "last-7-days").stdout


@pytest.mark.parametrize("write", [feed, job])
def test_a_stopped_subject_fails_check_until_the_lines_that_its_finding_gives_retire_it(content, write):
    write(content, days("2026-01-01", "2026-03-31"))
    feed(content, days("2026-10-01", "2026-11-04"), "Other")
    run("check", content.path, expect=4)
    (finding,) = content.figures()["findings"]
    assert (finding["since"], finding["level"]) == ("2026-04-01", "ongoing")
    assert tomllib.loads(finding["setting"])["expect"][0]["schedule"] == "daily"
    content.settings(finding["setting"].replace("# To retire it, add: ", ""))
    assert "Nothing needs attention" in run("check", content.path).stdout


def test_it_leaves_the_findings_with_the_400_days(content):
    feed(content, days("2025-08-01", "2025-09-30"))
    feed(content, days("2026-10-01", "2026-11-04"), "Other")
    assert content.findings() == []


def test_a_subject_with_no_rhythm_is_found_only_after_a_silence_far_longer_than_any_before(content):
    irregular = [
        day for at, day in enumerate(days("2026-01-01", "2026-11-04")) if at * at % 29 in (1, 7, 13) or at % 31 == 0
    ]
    feed(content, days("2026-10-01", "2026-11-04"), "Other")
    feed(content, irregular, file="shop")
    assert content.findings() == []
    feed(content, [day for day in irregular if day.month < 8], file="shop")
    assert [each["kind"] for each in content.figures()["findings"]] == ["silent-feed"]


def test_a_feed_that_reports_less_is_missing_days_until_the_new_rhythm_has_lasted(content):
    feed(content, days("2026-06-01", "2026-11-04", lambda day: day.month < 10 or is_weekday(day)), file="shop")
    assert content.figures()["deliveries"]["missing_days"] == 8
    feed(content, days("2026-06-01", "2026-11-04", lambda day: day.month < 9 or is_weekday(day)), file="shop")
    assert content.findings() == []


def test_a_nightly_job_that_slips_past_midnight_misses_nothing(content):
    nights = days("2026-09-01", "2026-11-03")
    job(content, [day for day in nights if day.toordinal() % 3], at=("23:50",))
    job(content, [day for day in days("2026-09-02", "2026-11-04") if day.toordinal() % 3 == 1], at=("00:10",))
    job(content, days("2026-11-04", "2026-11-04"), at=("23:40",))
    assert content.findings() == []


def test_trouble_that_ended_after_the_period_is_marked_as_resolved(content):
    feed(content, days("2026-09-01", "2026-10-28") + days("2026-11-02", "2026-11-04"))
    (finding,) = content.figures(*OCTOBER)["findings"]
    assert (finding["level"], finding["resolved"]) == ("earlier", "2026-11-02")
    assert finding["text"] == "Shop stored no report on 3 days, most recently 31 Oct."


def test_a_failure_stays_a_finding_when_it_leaves_the_period(content):
    job(content, days("2026-08-10", "2026-08-10"), status="failed")
    job(content, days("2026-10-01", "2026-11-04"), "other")
    assert content.findings() == ["load did not complete its latest run, on Mon 10 Aug."]


def test_a_failure_on_a_holiday_is_a_finding_and_a_lack_of_data_is_none(content):
    feed(content, days("2026-10-01", "2026-11-03"))
    content.settings("holidays = [2026-11-04]")
    feed(content, days("2026-11-04", "2026-11-04"), status="no data", file="holiday")
    assert content.findings() == []
    feed(content, days("2026-11-04", "2026-11-04"), status="failed", file="holiday")
    assert content.findings() == ["Shop was short on its latest report day, Wed 4 Nov."]


@pytest.mark.parametrize(
    ("later", "found"),
    [
        ({"items": ["orders"]}, ["Shop no longer reports stock, last seen on 20 Oct."]),
        ({"items": ["orders", "stock v2"]}, []),
        ({"items": ["orders", "stock"], "group": "Renamed"}, []),
    ],
)
def test_a_regular_item_that_stops_is_found_unless_something_takes_its_place(content, later, found):
    feed(content, days("2026-09-01", "2026-10-20"))
    feed(content, days("2026-10-21", "2026-11-04"), **later)
    assert content.findings() == found


def test_a_group_that_stops_is_found_and_a_weekly_item_in_a_daily_feed_is_not(content):
    feed(content, days("2026-07-01", "2026-11-04"), group="Sales")
    feed(content, days("2026-07-01", "2026-11-04", lambda day: day.weekday() == 4), items=["weekly"], group="Sales")
    feed(content, days("2026-07-01", "2026-10-20"), items=["fx"], group="Rates")
    assert content.findings() == ["Shop no longer reports the group Rates, last seen on 20 Oct."]


def test_a_feed_whose_groups_were_deleted_is_retired(content):
    content.healthy("2026-01-05", "2026-01-19", system="Old")
    content.healthy()
    old = {"_id": "G0", "integration": {"system": "Old", "report": "OLD"}, "goneSince": "2026-01-21T03:00:00Z"}
    content.write("groups.json", [old])
    assert "Nothing needs attention" in run("check", content.path).stdout
