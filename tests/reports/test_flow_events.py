import csv
import io
import shlex

import pandas as pd
import pytest

from generator.periods import named as named_period
from generator.reports.flow_events import figures
from generator.reports.flow_events.days import flow_days
from generator.request import Request
from generator.service.content import read_book
from generator.settings import load_settings
from tests.builders import AS_OF, EVENT_HEADERS, event, milliseconds, read_csv
from tests.commands import run

NOON = "2026-11-03T12:00:00Z"


@pytest.fixture
def named(content):
    """Two flows that share a step, one in a child integration; and a third elsewhere."""
    lists = {
        "integrations": [
            {"_id": "i1", "name": "Shop"},
            {"_id": "i2", "name": "Outlet", "_parentId": "i1"},
            {"_id": "i3", "name": "Bank"},
        ],
        "flows": [
            {"_id": "f1", "name": "Orders", "_integrationId": "i1", "_importId": "shared"},
            {
                "_id": "f2",
                "name": "Returns",
                "_integrationId": "i2",
                "routers": [{"branches": [{"pageProcessors": [{"_importId": "shared"}, {"_importId": "own"}]}]}],
            },
            {"_id": "f3", "name": "Payments", "_integrationId": "i3"},
        ],
        "imports": [{"_id": "own", "name": "Refund"}],
        "jobs": [{"_id": "known job", "_flowId": "f1"}],
    }
    for name, records in lists.items():
        content.write(f"flow-events/production/{name}.json", records)
    rows = [
        event(NOON, traceKey="by job", _flowJobId="known job", _importId="shared"),
        event(NOON, traceKey="by step", _importId="own"),
        event(NOON, traceKey="by nothing", _importId="shared"),
    ]
    content.events("plain.csv", rows)
    content.events("several.csv", [event(NOON, traceKey="by id", _flowId="f3", _importId="own")])
    return content


def listed(content, *arguments):
    return list(csv.DictReader(io.StringIO(run("events", content.path, "--raw", *arguments).stdout)))


def production(content):
    periods = (named_period("last-30-days", AS_OF),)
    (report,) = read_book(Request(content.path, load_settings(content.path), AS_OF, periods)).reports
    return report._facts["production"]


def test_a_rows_flow_is_found_by_id_then_job_then_step(named):
    rows = {
        row["traceKey"]: (row["integration"], row["childIntegration"], row["flow"], row["step"])
        for row in listed(named)
    }
    assert rows == {
        "by id": ("Bank", "", "Payments", "Refund"),
        "by job": ("Shop", "", "Orders", "shared"),
        "by step": ("Shop", "Outlet", "Returns", "Refund"),
        "by nothing": ("Unknown integration", "", "Unknown flow", "shared"),
    }


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["--integration", "shop"], {"by job", "by step"}),
        (["--integration", "i2"], {"by step"}),
        (["--flow", "Orders", "--flow", "f3"], {"by job", "by id"}),
        (["--trace-key", "by id"], {"by id"}),
        (["--period", "last-month"], set()),
    ],
)
def test_events_selects(named, arguments, keys):
    assert {row["traceKey"] for row in listed(named, *arguments)} == keys


@pytest.mark.parametrize(
    ("option", "value", "hint"),
    [("--flow", "Order", "'Orders'"), ("--integration", "Shopp", "'Shop'"), ("--environment", "prod", "production")],
)
def test_events_refuses_an_unknown_name(named, option, value, hint):
    assert hint in run("events", named.path, option, value, expect=2).stderr


def test_events_are_as_stored_with_a_guard_that_raw_leaves_out(content, tmp_path):
    message = 'token=abc123 for a@example.com,\n"quoted"'
    content.events("a.csv", [event("2026-10-20T12:00:00.123Z", traceKey="=1+1", message=message)])
    run("events", content.path, "--out", tmp_path / "out.csv")
    (row,) = read_csv(tmp_path / "out.csv")
    assert tuple(row)[:20] == EVENT_HEADERS
    assert (row["traceKey"], row["message"], row["localTime"]) == ("'=1+1", message, "2026-10-20 13:00:00.123")
    assert listed(content)[0]["traceKey"] == "=1+1"


def test_the_copy_that_names_its_flow_is_the_one_kept(content):
    content.events("a.csv", [event(NOON)])
    content.events("b.csv", [event(NOON, _flowId="f1")])
    assert [row["flow"] for row in listed(content)] == ["f1"]


def test_environments_are_never_mixed_and_only_production_decides(content):
    content.settings("[targets]\nmax_event_errors = 0")
    content.events("a.csv", [event(NOON)])
    content.events("a.csv", [event(NOON, type="error"), event(NOON, type="ignore")], "sandbox")
    summary = content.figures("--from", "2026-11-03", "--to", "2026-11-03")
    counts = {name: (own["events"], own["errors"], own["ignored"]) for name, own in summary["flow_events"].items()}
    assert counts == {"production": (1, 0, 0), "sandbox": (2, 1, 1)}
    assert [target["met"] for target in summary["targets"]] == [True]


@pytest.mark.parametrize(("day", "hours"), [("2026-03-29", 23), ("2026-10-25", 25), ("2026-10-26", 24)])
def test_a_day_is_as_long_as_the_sites_clock_makes_it(content, day, hours):
    start = milliseconds(f"{day}T00:30:00Z") - 48 * 3_600_000
    content.events("a.csv", [event(start + hour * 3_600_000) for hour in range(120)])
    assert content.figures("--from", day, "--to", day)["flow_events"]["production"]["events"] == hours
    times = [row["localTime"] for row in listed(content, "--from", day, "--to", day)]
    assert (times[0], times[-1], len(times)) == (f"{day} 00:30:00.000", f"{day} 23:30:00.000", hours)


@pytest.mark.parametrize("taken", [[5, 900, 17, 17, 230, 4000, 61], [0.5, 12, 2**33]])
def test_percentiles_are_those_of_pandas_across_days(content, taken):
    start = milliseconds("2026-10-28T12:00:00Z")
    rows = [event(start + number * 86_400_000, timeTaken=each) for number, each in enumerate(taken)]
    content.events("a.csv", [*rows, event(NOON, timeTaken="")])
    content.build()
    (step,) = content.table("flow-events-steps")
    shown = [float(step[name]) * 1000 for name in ("Median time (s)", "95th percentile (s)")]
    assert shown == pytest.approx(pd.Series(taken).quantile([0.5, 0.95]).tolist())


@pytest.mark.parametrize("resolved", ["resolved", "Error Resolved", "dismissed"])
def test_resolving_an_error_does_not_lower_the_error_share(content, resolved):
    content.settings("[targets]\nmax_event_error_percent = 40")
    content.events("a.csv", [event(NOON, type=kind) for kind in ("received", "error", resolved) for _ in range(50)])
    summary = content.figures()
    assert (summary["flow_events"]["production"]["events"], summary["targets"][0]["actual"]) == (150, 50)
    content.build()
    assert [float(row["Error share (%)"]) for row in content.table("flow-events-flows")] == [50]


def test_flows_and_integrations_of_one_name_are_told_apart(content):
    homes = {"f1": "i1", "f2": "i2", "f3": "i3", "f4": "i3"}
    flows = [{"_id": flow, "name": "Orders", "_integrationId": home} for flow, home in homes.items()]
    integrations = [{"_id": "i1", "name": "Bank"}, {"_id": "i2", "name": "Shop"}, {"_id": "i3", "name": "Shop"}]
    content.write("flow-events/lists.json", [*flows, *integrations, {"_id": "step", "name": "Orders"}])
    content.events("a.csv", [event(NOON, _flowId=flow, type="error") for flow in homes for _ in range(10)])
    names = ["Orders (Bank)", "Orders (Shop (i2))", "Orders (f3)", "Orders (f4)"]
    content.build()
    rows = content.table("flow-events-flows")
    assert [row["Flow"] for row in rows] == names
    assert [row["Integration"] for row in rows] == ["Bank", "Shop (i2)", "Shop (i3)", "Shop (i3)"]
    assert [text.partition(" had many")[0] for text in content.findings() if "had many" in text] == names
    assert [len(listed(content, "--flow", name)) for name in ("Orders", "Orders (f3)")] == [40, 10]


def test_each_flows_day_is_a_row_for_the_subjects(named):
    def at(minute, run_id, **fields):
        return event(f"2026-11-04T12:{minute:02}:00Z", _flowId="f2", _flowJobId=run_id, **fields)

    refused = [at(minute, "r1", type="error", message=f"Order {minute} refused") for minute in (1, 2)]
    rows = [
        at(0, "r1", type="error", code="AUTH", message="HTTP 401"),
        *refused,
        at(10, "r2"),
        at(14, "r2", type="ignore"),
    ]
    named.events("next.csv", rows)
    *earlier, day = flow_days(production(named))
    assert [(each.key, each.expected, each.ended_well) for each in earlier] == [
        (key, 1, True) for key in ("", "f1", "f2", "f3")
    ]
    assert (day.key, day.expected, day.good, day.failed, day.outcome) == ("f2", 5, 2, 3, "5 events, 3 errors")
    assert day.causes.splitlines() == ["Order 2 refused", "AUTH: HTTP 401"]
    assert (day.began, day.ended, day.took, day.ended_well) == (rows[0]["time"], rows[-1]["time"], 180_000, True)


def test_no_events_give_no_rows_for_the_subjects(content):
    content.write("flow-events/flows.json", [{"_id": "f1"}])
    assert flow_days(production(content)) == []


def test_past_its_limit_a_site_keeps_whole_new_days_and_older_errors(content):
    content.settings("[flow_events]\nmax_events = 7")
    kinds = ["import", "error", "ignore"]
    content.events("a.csv", [event(f"2026-11-0{day}T12:00:00Z", type=kind) for day in (1, 2, 3) for kind in kinds])
    content.build("--period", "last-30-days", "--period", "last-7-days")
    held = {path.stem: [row["type"] for row in read_csv(path)] for path in content.site.glob("events/*/*.csv")}
    assert held == {"2026-11-01": kinds[1:], "2026-11-02": kinds, "2026-11-03": kinds}
    command = content.page("last-30-days/flow-events-trace.html").split("<code>tallybook events --env")[1].split("<")[0]
    assert [row["type"] for row in listed(content, *shlex.split(f"--env{command}"))] == kinds


def test_a_list_of_errors_that_is_cut_says_so(content, monkeypatch):
    monkeypatch.setattr(figures, "MOST_ERRORS_LISTED", 2)
    content.events("a.csv", [event(f"2026-11-0{day}T12:00:00Z", type="error", traceKey=day) for day in "123"])
    content.build()
    assert [row["Trace key"] for row in content.table("flow-events-errors")] == ["3", "2"]
    assert "the latest 2 of 3" in content.page("last-30-days/flow-events-errors.html")
