import shutil

import pytest

from tests.builders import event
from tests.commands import SAMPLE, figures

NOON = "2026-11-03T12:00:00Z"
THREE_DAYS = ["--from", "2026-11-02", "--to", "2026-11-04"]


def download(content, name, flows, start, end, **fields):
    record = {"_flowIds": flows, "_integrationId": "i1", "startTime": f"{start}:00:00Z", "endTime": f"{end}:00:00Z"}
    content.write(f"flow-events/production/{name}.download.json", record | fields)


def flow(flow_id, name, **fields):
    return {"_id": flow_id, "name": name, "_integrationId": "i1", "_exportId": f"step of {flow_id}"} | fields


def covers(content):
    content.build()
    return {row["Day"]: (row["Coverage"], row.get("Flows not covered", "")) for row in content.table("flow-events")}


def not_covered(summary):
    return summary["flow_events"]["production"]["days_not_covered"]


def test_no_events_is_told_from_not_downloaded(content):
    download(content, "quiet", ["f1", "f2"], "2026-10-30T00", "2026-11-01T12")
    download(content, "failed", ["f1", "f2"], "2026-11-02T00", "2026-11-03T00", status="failed")
    download(content, "whole", ["f1"], "2026-11-03T00", "2026-11-04T00", file="a.csv")
    download(content, "other", ["f2"], "2026-11-03T00", "2026-11-04T00", reportGenerationErrors=["x"])
    download(content, "no bytes", ["f1", "f2"], "2026-11-04T00", "2026-11-05T00", file="")
    content.events("a.csv", [event(NOON)])
    content.build()
    days = {
        row["Day"]: (row["Coverage"], row["Events"], row["Flows not covered"]) for row in content.table("flow-events")
    }
    assert [days[f"2026-{day}"] for day in ("10-29", "10-31", "11-01", "11-02", "11-03", "11-04")] == [
        ("not downloaded", "", ""),
        ("covered", "0", ""),
        ("partly downloaded", "0", "f1 and f2"),
        ("not downloaded", "", ""),
        ("partly downloaded", "1", "f2"),
        ("not downloaded", "", ""),
    ]
    assert [row["Flow"] for row in content.table("flow-events-flows")] == ["f1"]


def test_a_deleted_integration_is_no_longer_expected(content):
    download(content, "old", ["f9"], "2026-10-29T00", "2026-10-30T00", _integrationId="i9")
    download(content, "new", ["f1"], "2026-11-02T00", "2026-11-03T00")
    period = ["--from", "2026-10-29", "--to", "2026-11-02"]
    assert not_covered(content.figures(*period)) == 4
    content.write("flow-events/flows.json", [{"_id": "f9", "goneSince": "2026-10-31T02:00:00Z"}])
    assert not_covered(content.figures(*period)) == 3


def test_the_days_between_a_flows_last_download_and_its_deletion_are_not_covered(content):
    download(content, "both", ["f1", "f2"], "2026-11-02T00", "2026-11-03T00")
    download(content, "one", ["f1"], "2026-11-03T00", "2026-11-05T00")
    flows = [flow("f1", "Orders"), flow("f2", "Refunds", goneSince="2026-11-03T23:00:00Z")]
    content.write("flow-events/flows.json", flows)
    summary = content.figures(*THREE_DAYS)
    (finding,) = (each for each in summary["findings"] if each["kind"] == "not-downloaded")
    assert finding["details"][1:] == [
        "The downloads of 3 Nov 2026 lack some or all events of Refunds.",
        "Deleted since, so no pull can fill the gap: Refunds.",
    ]


@pytest.mark.parametrize("with_record", [True, False])
def test_a_day_of_the_sample_with_one_flows_download_names_the_other_flows(tmp_path, with_record):
    lost = ["events-2026-10-31.*", "events-2026-11-02.*", *([] if with_record else ["deals-*.json"])]
    shutil.copytree(SAMPLE / "flow-events", tmp_path / "flow-events", ignore=shutil.ignore_patterns(*lost))
    shutil.copy(SAMPLE / "site.toml", tmp_path)
    summary = figures(tmp_path, "--from", "2026-11-02", "--to", "2026-11-02")
    (finding,) = (each for each in summary["findings"] if each["kind"] == "not-downloaded")
    assert not_covered(summary) == 1
    assert "Exchange trades to Dealspan" in finding["details"][1]
    assert "Deals to Ledgerwick" not in finding["details"][1]


def test_a_listed_flow_is_expected_from_its_creation_and_a_template_never(content):
    instance = {"_id": "f2", "name": "Orders UK", "_abstractFlowId": "f0", "createdAt": "2026-11-03T09:00:00Z"}
    content.write("flow-events/flows.json", [flow("f0", "Template", isAbstract=True), flow("f1", "Stock"), instance])
    download(content, "one", ["f1"], "2026-11-02T00", "2026-11-04T00")
    days = covers(content)
    assert (days["2026-11-02"], days["2026-11-03"]) == (("covered", ""), ("partly downloaded", "Orders UK"))


def test_downloads_by_hand_are_only_presumed_to_cover_and_only_their_own_flows(content):
    content.write("flow-events/flows.json", [flow(name, name) for name in ("Orders", "Stock", "Returns", "Unwanted")])
    for day, flows in {1: ["Orders", "Stock", "Returns"], 2: ["Orders", "Stock"], 3: ["Orders"]}.items():
        content.events(f"{day}.csv", [event(f"2026-11-0{day}T12:00:00Z", _flowId=name) for name in flows])
    days = covers(content)
    assert [days[f"2026-11-0{day}"] for day in "123"] == [
        ("presumed covered", ""),
        ("presumed covered", ""),
        ("partly downloaded", "Returns and Stock"),
    ]


@pytest.mark.parametrize("named", [{}, {"_flowId": "f1"}])
def test_a_download_by_hand_does_not_make_up_for_one_that_failed(content, named):
    content.settings("[targets]\nmax_event_errors = 0\nmax_event_error_percent = 5")
    content.events("a.csv", [event("2026-11-02T08:00:00Z", **named), event("2026-11-04T20:00:00Z", **named)])
    assert [target["met"] for target in content.figures(*THREE_DAYS)["targets"]] == [True, True]
    download(content, "failed", ["f1"], "2026-11-02T00", "2026-11-05T00", status="failed")
    summary = content.figures(*THREE_DAYS)
    assert (not_covered(summary), [target["met"] for target in summary["targets"]]) == (3, [False, False])


def test_a_limit_that_is_passed_on_the_covered_days_shows_its_figure(content):
    content.settings("[targets]\nmax_event_errors = 1")
    content.events("a.csv", [event(NOON, type="error")] * 2)
    assert [(target["actual"], target["met"]) for target in content.figures()["targets"]] == [(2, False)]


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"])
@pytest.mark.parametrize("field", ["completedAt", "startTime", "endTime", "goneSince"])
def test_a_time_at_the_end_of_the_calendar_is_reported(content, field, time):
    download(content, "a", ["f1"], "2026-11-03T00", "2026-11-04T00", **{field: time})
    content.write("flow-events/flows.json", [flow("f1", "Orders", **{field: time})])
    assert f"{field} '{time[:19]}" in content.build(expect=3).stderr


def test_a_record_that_ends_before_it_starts_is_reported(content):
    download(content, "a", ["f1"], "2026-11-04T00", "2026-11-03T00")
    assert "endTime is not after startTime" in content.build(expect=3).stderr
