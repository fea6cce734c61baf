"""Habits that are no fault, and faults that a habit must not hide."""

import json
import random
import tomllib
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim

from tests.subjects.stories import days, feed, is_weekday, job

AMERICAN_HOLIDAYS = {"01-01", "01-19", "02-16", "05-25", "06-19", "07-03", "09-07", "10-12"}


def arrived(content, arrivals):
    rows = [f"Shop,{day},orders,sent,{arrival}T09:00" for day, arrival in arrivals.items()]
    content.write("deliveries/shop.csv", "\n".join(["system,ondate,item,status,time", *rows]))


def test_a_calendar_that_a_subject_keeps_is_inferred_and_excuses_no_other_day(content):
    off = AMERICAN_HOLIDAYS | {"10-20"}
    feed(content, days("2026-01-02", "2026-11-04", lambda day: is_weekday(day) and f"{day:%m-%d}" not in off))
    (finding,) = content.figures()["findings"]
    assert finding["text"] == "Shop stored no report on Tue 20 Oct."
    assert finding["details"][0].startswith("It normally reports on weekdays, except on the holidays of US.")
    assert tomllib.loads(finding["setting"])["expect"][0]["calendar"] == "US"


def test_a_holiday_is_missed_by_a_subject_that_works_on_the_others(content):
    off = {"02-03", "03-10", "04-14", "06-09", "10-12"}
    feed(content, days("2026-01-02", "2026-11-04", lambda day: is_weekday(day) and f"{day:%m-%d}" not in off))
    assert content.findings() == ["Shop stored no report on Mon 12 Oct."]


def test_a_weekly_job_that_often_comes_a_day_later_is_given_that_day_and_no_more(content):
    mondays = days("2026-05-04", "2026-10-26", lambda day: day.weekday() == 0)
    job(content, [day + timedelta(str(day) in ("2026-05-25", "2026-09-07", "2026-10-12")) for day in mondays])
    assert content.findings("--as-of", "2026-11-03") == []
    assert content.findings("--as-of", "2026-11-04") == ["load has not run since 26 Oct."]


def test_a_backfill_does_not_put_off_the_deadline(content):
    on_the_day = {day: day for day in days("2026-09-01", "2026-10-11")}
    arrived(content, on_the_day | dict.fromkeys(days("2026-10-12", "2026-10-31"), date(2026, 10, 31)))
    assert content.findings() == ["Shop has stored no report since 31 Oct."]


def test_a_report_that_always_takes_more_than_a_week_is_waited_for(content):
    thursdays = days("2026-06-01", "2026-10-22", lambda day: day.weekday() == 3)
    arrived(content, {day: day + timedelta(8) for day in thursdays})
    assert content.findings() == []
    assert content.findings("--as-of", "2026-11-07") == ["Shop has stored no report since 22 Oct."]


def test_one_run_in_the_evening_does_not_move_a_job_of_the_small_hours(content):
    job(content, days("2026-09-01", "2026-11-04", is_weekday), at=("01:00",))
    job(content, days("2026-10-17", "2026-10-17"), at=("22:30",))
    assert content.findings() == []


def test_a_run_that_starts_after_midnight_meets_its_cron_line_of_the_evening_before(content):
    job(content, [day + timedelta(1) for day in days("2026-09-01", "2026-11-04", is_weekday)], at=("00:02",))
    content.settings('[[expect]]\njob = "load"\nschedule = "59 23 * * 1-5"')
    assert content.findings() == content.findings("--period", "2026-09") == []


@pytest.mark.parametrize(("line", "zone"), [("30 23 * * *", "UTC"), ("0 8 * * 1-5", "Asia/Tokyo")])
def test_a_dag_misses_nothing_when_the_sites_clocks_move_it_across_midnight(content, line, zone):
    times = CronSim(line, datetime(2026, 10, 1, tzinfo=ZoneInfo(zone)))
    slots = [next(times).isoformat() for _ in range(36)]
    run = {"dag_id": "load", "run_type": "scheduled", "state": "success"}
    runs = [run | {"dag_run_id": at, "run_after": at, "start_date": at, "end_date": at} for at in slots]
    dag = {"dag_id": "load", "is_paused": False, "timetable_summary": line, "timezone": zone}
    content.write("executions/airflow.jsonl", "\n".join(map(json.dumps, [dag, *runs])))
    assert content.findings() == []


def test_a_repeating_cron_line_owes_no_run_in_the_hour_that_the_clocks_skip(content):
    hours = [f"{hour:02}:15" for hour in range(0, 24, 2)]
    job(content, days("2026-03-06", "2026-03-10", lambda day: day.day != 8), at=hours)
    job(content, days("2026-03-08", "2026-03-08"), at=[each for each in hours if each != "02:15"])
    content.settings('[[expect]]\njob = "load"\nschedule = "15 */2 * * *"', "America/New_York")
    assert content.findings("--as-of", "2026-03-11") == []


@pytest.mark.parametrize(
    ("daily", "stopped", "named"),
    [("x_{:%Y%m%d}.csv", "stock", "stock"), ("invoice {:%j}", "stock", "stock"), ("stock", "x_{:%F}", "x_{date}")],
)
def test_names_that_change_each_day_hide_no_item_that_stops(content, daily, stopped, named):
    rows = [f"Shop,{day},{daily.format(day)},sent" for day in days("2026-10-01", "2026-11-04")]
    rows += [f"Shop,{day},{stopped.format(day)},sent" for day in days("2026-10-01", "2026-10-20")]
    content.write("deliveries/shop.csv", "\n".join(["system,ondate,item,status", *rows]))
    assert content.findings() == [f"Shop no longer reports {named}, last seen on 20 Oct."]


@pytest.mark.parametrize(("goes_on", "named"), [([], "the group US"), (["orders"], "stock in US")])
def test_an_item_of_the_same_name_in_another_group_hides_none_that_stops(content, goes_on, named):
    feed(content, days("2026-10-01", "2026-11-05"), group="EU", file="eu")
    feed(content, days("2026-10-01", "2026-10-20"), group="US", file="us")
    for item in goes_on:
        feed(content, days("2026-10-21", "2026-11-05"), items=[item], group="US")
    assert content.findings() == [f"Shop no longer reports {named}, last seen on 20 Oct."]


def test_runs_by_hand_hide_no_monthly_rhythm(content):
    by_hand = {"2025-11-03", "2025-12-18", "2026-01-27", "2026-03-05", "2026-04-22", "2026-06-30", "2026-07-21"}
    job(content, days("2025-10-12", "2026-08-31", lambda day: day.day == 12 or str(day) in by_hand))
    (finding,) = (each for each in content.figures()["findings"] if each["subject"])
    assert finding["details"][0] == "2 runs were due since then, on Sat 12 Sep and Mon 12 Oct."


def test_a_job_that_runs_on_any_half_of_the_weekdays_is_not_due_on_them(content):
    for seed in range(20):
        chance = random.Random(seed)
        weekdays = days("2025-10-02", "2026-11-03", is_weekday)
        job(content, [*(day for day in weekdays if chance.random() < 0.5), date(2026, 11, 4)], f"job{seed}")
    assert content.findings() == []


@pytest.mark.parametrize(
    ("fields", "missed"),
    [
        ({"timetable_summary": "0 2 * * *", "start_date": "2026-11-03T00:00:00Z"}, 2),
        ({"timetable_summary": "0 2 * * *", "start_date": "2026-12-01T00:00:00Z"}, 0),
        ({"timetable_summary": "0 2 * * *", "start_date": "1970-01-01T00:00:00Z"}, 4),
        ({"timetable_summary": "Asset"}, 0),
    ],
)
def test_a_dag_that_has_never_run_owes_only_what_airflow_would_have_run(content, fields, missed):
    job(content, days("2026-11-01", "2026-11-04"))
    content.write("executions/dags.json", {"dags": [{"dag_id": "new", "is_paused": False} | fields]})
    assert content.figures("--from", "2026-11-01", "--to", "2026-11-04")["executions"]["missed_runs"] == missed


@pytest.mark.parametrize(("schedule", "missed"), [("", 0), ("weekdays", 0), ("0 2 * * 1-5", 1)])
def test_the_sites_holidays_excuse_a_job_unless_a_scheduler_starts_it_regardless(content, schedule, missed):
    job(content, days("2026-09-01", "2026-11-04", lambda day: is_weekday(day) and day != date(2026, 11, 2)))
    declared = f'[[expect]]\njob = "load"\nschedule = "{schedule}"' if schedule else ""
    content.settings(f"holidays = [2026-11-02]\n{declared}")
    assert content.figures()["executions"]["missed_runs"] == missed
