"""What [[expect]] and planned notes declare."""

import pytest

from tests.commands import assert_holds, run
from tests.subjects.stories import days, feed, is_weekday, job, note

OCTOBER = ("--period", "2026-10")


def expect(content, *lines, subject='system = "Shop"'):
    content.settings("\n".join(["[[expect]]", subject, *lines]))


def test_a_declared_schedule_needs_no_history(content):
    feed(content, days("2026-10-29", "2026-10-29"))
    expect(content, 'schedule = "weekdays"', "from = 2026-10-26")
    assert_holds(content.figures(*OCTOBER)["deliveries"], {"due_days": 5, "missing_days": 4, "unreported": 8})


def test_a_subject_that_never_reported_is_missing_and_gets_the_nearest_name(content):
    job(content, days("2026-10-01", "2026-11-04"), "orders_daily")
    expect(content, subject='job = "order_daily"')
    (finding,) = content.figures()["findings"]
    assert finding["text"] == "order_daily has not run, though site.toml expects it."
    assert finding["details"][-1] == "Did you mean 'orders_daily'?"
    run("check", content.path, expect=4)


def test_a_declared_subject_is_missing_even_if_its_folder_is(content):
    feed(content, days("2026-10-01", "2026-11-04"))
    expect(content, 'schedule = "daily"', subject='job = "load"')
    assert content.figures()["executions"]["missed_runs"] == 29


def test_a_system_that_matches_nothing_gets_the_nearest_name(content):
    feed(content, days("2026-10-01", "2026-11-04"))
    content.settings("[systems.Shopp]")
    (finding,) = content.figures()["findings"]
    assert (finding["kind"], finding["details"]) == ("unknown-name", ["Did you mean 'Shop'?"])


@pytest.mark.parametrize(("terms", "on_time"), [('due = "06:00"', 21), ('due = "06:00"\ndays_after = 1', 22)])
def test_a_day_is_on_time_if_all_was_sent_by_the_time_it_is_due(content, terms, on_time):
    feed(content, days("2026-10-01", "2026-11-04", lambda day: is_weekday(day) and day.day != 20))
    feed(content, days("2026-10-20", "2026-10-20"), at="06:01")
    expect(content, 'schedule = "weekdays"', terms)
    summary = content.figures(*OCTOBER)
    assert_holds(summary["deliveries"], {"due_days": 22, "on_time_days": on_time})
    assert [each["text"] for each in summary["findings"]] == ["Shop was late on Tue 20 Oct."][: 22 - on_time]


def test_a_report_that_is_due_on_the_next_working_day_is_not_missing_over_the_weekend(content):
    feed(content, days("2026-10-01", "2026-10-29", is_weekday))
    expect(content, 'schedule = "weekdays"', "days_after = 1")
    assert content.findings("--as-of", "2026-11-02") == []
    assert content.findings("--as-of", "2026-11-03") == ["Shop has stored no report since 29 Oct."]


@pytest.mark.parametrize(("calendar", "missing"), [("GB-ENG", 0), ("GB-SCT", 1), ("XNYS", 1)])
def test_nothing_is_due_on_a_holiday_of_its_calendar(content, calendar, missing):
    feed(content, days("2026-08-03", "2026-08-28", is_weekday))
    expect(content, 'schedule = "weekdays"', f'calendar = "{calendar}"')
    assert content.figures("--period", "2026-08")["deliveries"]["missing_days"] == missing


@pytest.mark.parametrize("last", ["2026-10-30", "2026-10-31"])
def test_month_end_is_met_on_the_last_day_or_the_last_working_day(content, last):
    feed(content, days("2026-09-30", "2026-09-30") + days(last, last))
    expect(content, 'schedule = "month-end"')
    assert_holds(content.figures(*OCTOBER)["deliveries"], {"due_days": 1, "missing_days": 0})


def test_a_job_owes_a_run_for_each_time_that_its_cron_line_names(content):
    job(content, days("2026-10-01", "2026-11-04"), at=("06:00", "18:00"))
    job(content, days("2026-10-01", "2026-11-04", lambda day: day.day != 20), at=("12:00",))
    content.settings('[targets]\nmax_missed_runs = 0\n[[expect]]\njob = "load"\nschedule = "0 6,12,18 * * *"')
    assert content.findings() == ["load missed 1 run on Tue 20 Oct."]
    assert content.figures()["incidents"][0]["cause"] == "Fewer runs are stored than were due"
    assert "MISSED  Runs missed: 1" in run("check", content.path, expect=4).stdout


def test_a_declared_item_that_is_not_reported_counts_as_unreported(content):
    feed(content, days("2026-10-01", "2026-10-29"))
    feed(content, days("2026-10-30", "2026-11-04"), items=["orders"])
    expect(content, 'items = ["orders", "stock"]')
    assert_holds(content.figures(*OCTOBER)["deliveries"], {"expected": 60, "unreported": 2, "on_time_days": 29})
    assert content.figures()["findings"][0]["details"] == ["stock (never reported)"]


@pytest.mark.parametrize(("write", "key"), [(feed, "system"), (job, "job")])
def test_a_renamed_subject_keeps_its_history(content, write, key):
    write(content, days("2026-05-01", "2026-10-15"), "Old")
    write(content, days("2026-10-17", "2026-11-04"), "New")
    expect(content, 'was = "Old"', subject=f'{key} = "New"')
    assert [(each["subject"], each["since"]) for each in content.figures()["findings"]] == [("New", "2026-10-16")]


def test_a_subject_on_demand_may_be_silent(content):
    feed(content, days("2026-09-01", "2026-09-30"))
    expect(content, 'schedule = "none"')
    assert "Nothing needs attention" in run("check", content.path).stdout


def test_planned_days_are_out_of_targets_and_findings_and_every_output_says_so(content, tmp_path):
    feed(content, days("2026-09-01", "2026-10-19") + days("2026-10-23", "2026-11-04"))
    feed(content, days("2026-10-22", "2026-10-22"), status="failed")
    content.settings("[targets]\nmin_sent_percent = 100\nmin_on_time_percent = 100")
    note(content, from_="2026-10-20", to="2026-10-22", system='"Shop"', planned="true")
    said = "Planned work is left out (Shop, 20 Oct to 22 Oct 2026)."
    summary = content.figures()
    assert (summary["findings"], summary["incidents"], summary["deliveries"]["failed"]) == ([], [], 2)
    assert said in run("check", content.path).stdout
    content.build()
    assert said in content.page("index.html")
    run("email", content.path, "--period", "last-30-days", "--out", tmp_path / "mail.eml")
    assert said in (tmp_path / "mail.eml").read_text().replace("=\n", "")


def test_planned_work_on_one_system_excuses_no_other(content):
    for system in ("Shop", "Bank"):
        feed(content, days("2026-09-01", "2026-11-04", lambda day: day.day != 20), system)
    note(content, date="2026-10-20", system='"Shop"', planned="true")
    assert content.findings() == ["Bank stored no report on Tue 20 Oct."]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('schedule = "weekday"', "Did you mean 'weekdays'?"),
        ('schedule = "61 * * * *"', "a cron line of five fields"),
        ('due = "6am"', 'such as "06:00"'),
        ('calendar = "GB-ENGL"', "Did you mean 'GB-ENG'?"),
        ('job = "load"', "name one subject"),
        ("untill = 2026-01-01", "Did you mean 'until'?"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(content, line, message):
    expect(content, line)
    assert message in run("check", content.path, expect=2).stderr


def test_from_counts_for_an_inferred_rhythm_too(content):
    job(content, days("2026-10-26", "2026-11-04"))
    expect(content, "from = 2026-10-12", subject='job = "load"')
    assert content.figures()["executions"]["missed_runs"] == 14


def test_a_good_run_during_planned_work_ends_earlier_trouble(content):
    job(content, days("2026-10-01", "2026-10-31") + days("2026-11-02", "2026-11-04"))
    job(content, days("2026-11-01", "2026-11-01"), status="failed")
    note(content, from_="2026-11-02", to="2026-11-08", job='"load"', planned="true")
    assert content.findings() == ["load had a run that did not complete on Sun 1 Nov."]
    assert [each["end"] for each in content.figures()["incidents"]] == ["2026-11-02"]


def test_a_run_that_is_stuck_since_planned_work_is_in_no_finding_or_target(content):
    job(content, days("2026-10-01", "2026-11-03"))
    content.write("executions/stuck.csv", "job,started,status\nload,2026-11-04T02:00,running")
    content.settings("[targets]\nmax_executions_stuck = 0")
    run("check", content.path, expect=4)
    note(content, date="2026-11-04", job='"load"', planned="true")
    assert "Nothing needs attention" in run("check", content.path).stdout


@pytest.mark.parametrize(("was", "is_hinted"), [("nightly-laod", True), ("nightly-load", False), ("long-gone", False)])
def test_an_old_name_that_matches_nothing_is_pointed_out_only_beside_a_silent_near_namesake(content, was, is_hinted):
    rows = [f"nightly-load,2026-10-{day:02}T02:00,ok" for day in range(1, 32)]
    rows += [f"ingest,2026-11-{day:02}T02:00,ok" for day in range(1, 6)]
    content.write("executions/runs.csv", "\n".join(["job,started,status", *rows]))
    content.settings(f'[[expect]]\njob = "ingest"\nwas = "{was}"')
    findings = content.figures()["findings"]
    assert [each["kind"] for each in findings] == ([] if was == "nightly-load" else ["silent-job"])
    assert any(was in detail for each in findings for detail in each["details"]) == is_hinted
