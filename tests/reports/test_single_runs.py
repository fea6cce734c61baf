"""Runs that a job's good and bad days do not show: stuck ones, long ones, and misdated ones."""

import pytest

from tests.commands import run
from tests.run_builders import dag_run, lineage

HEADER = "job,started,ended,status,message\n"
WEEK = ("--period", "2026-W45")


def findings_of_kind(content, kind, *arguments):
    return [finding for finding in content.figures(*arguments)["findings"] if finding["kind"] == kind]


def test_each_jobs_stuck_runs_are_a_finding_with_its_owner(content):
    content.settings('[[expect]]\njob = "load"\nowner = "Ann"\n[[expect]]\njob = "send"\nowner = "Bo"')
    starts = ["load,2026-11-02T02:00", "load,2026-11-03T02:00", "send,2026-11-03T02:00"]
    content.write("executions/runs.csv", HEADER + "".join(f"{start},,running,\n" for start in starts))
    assert [(each["owner"], each["text"]) for each in findings_of_kind(content, "stuck-executions")] == [
        ("Ann", "2 executions of load are stuck in progress, the oldest since 2 Nov."),
        ("Bo", "An execution of send has been stuck in progress since 3 Nov."),
    ]


def test_a_stream_that_fails_long_after_it_began_is_a_finding_of_that_period(content):
    events = [lineage("START", "2026-09-01T10:00:00Z"), lineage("FAIL", "2026-11-04T10:00:00Z", error="Disk full")]
    for event in events:
        event["job"]["facets"] = {"jobType": {"processingType": "STREAMING"}}
    content.executions(*events)
    assert "The run of orders from 1 Sep ended on 4 Nov without completing." in content.findings()
    content.build()
    assert "Disk full" in content.page("last-30-days/index.html")


@pytest.mark.parametrize(("good_day", "level"), [("2026-11-02", "ongoing"), ("2026-11-05", "earlier")])
def test_a_long_run_that_failed_in_the_period_is_not_hidden_by_other_runs(content, good_day, level):
    content.write("executions/long.csv", HEADER + "load,2026-09-01T10:00,2026-11-04T10:00,failed,Disk full\n")
    content.write("executions/short.csv", HEADER + f"load,{good_day}T01:00,{good_day}T02:00,ok,\n")
    (finding,) = findings_of_kind(content, "earlier-run-failed", *WEEK)
    assert finding["level"] == level
    assert not findings_of_kind(content, "earlier-run-failed", "--period", "2026-W44")


def test_a_backfill_that_fails_in_the_period_is_a_finding_though_its_slot_is_earlier(content):
    backfill = dag_run("failed", run="old", run_type="backfill", run_after="2026-09-01T02:00:00Z")
    content.executions(backfill, dag_run(start="08:00", end="08:05"))
    assert content.findings(*WEEK) == ["The run of orders from 1 Sep ended on 3 Nov without completing."]


def test_a_failure_that_the_jobs_own_finding_tells_of_is_told_once(content):
    content.write("executions/long.csv", HEADER + "load,2026-11-01T23:00,2026-11-02T01:00,failed,\n")
    kinds = {finding["kind"] for finding in content.figures(*WEEK)["findings"]}
    assert kinds == {"no-data", "failing-job"}


@pytest.mark.parametrize("file", ["runs.csv", "runs-2062-11-04.csv"])
def test_a_mistyped_year_is_reported(content, file):
    good, mistyped = "load,2026-11-03T02:00,,ok,\n", "load,2062-11-04T02:00,,failed,\n"
    content.write("executions/runs.csv", HEADER + good)
    content.write(f"executions/{file}", HEADER + (good + mistyped if file == "runs.csv" else mistyped))
    output = run("check", content.path, expect=3).output
    assert f"executions/{file}" in output
    assert "4 Nov 2062" in output


def test_records_of_the_years_after_an_earlier_as_of_day_are_no_fault(content):
    content.write("executions/runs.csv", HEADER + "load,2021-03-01T02:00,,ok,\nload,2026-11-04T02:00,,ok,\n")
    assert content.figures("--as-of", "2021-03-02")["complete"]
