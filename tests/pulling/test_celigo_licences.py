"""Instance flows, and legacy licences, on which one token sees both production and the sandbox."""

import json
from datetime import UTC, datetime

from tests.commands import figures
from tests.pulling.vendors import Celigo

TUESDAY = datetime(2026, 11, 3, 10, tzinfo=UTC)


def counts(site):
    """The events and the days not covered, by environment."""
    summary = figures(site.content, "--from", "2026-11-02", "--to", "2026-11-04", "--as-of", "2026-11-05")
    return {name: (own["events"], own["days_not_covered"]) for name, own in summary["flow_events"].items()}


def add_trial(celigo, **fields):
    celigo.add_flow("trial", integration="lab", pageGenerators=[{"_exportId": "e1"}], **fields)
    celigo.add_event("trial", TUESDAY, "T-1")
    celigo.add_event("trial", TUESDAY, "T-2")


def test_instance_flows_are_pulled_and_their_abstract_flow_is_not(site, celigo):
    celigo.largest_page = 2
    celigo.add_flow("template", isAbstract=True, pageGenerators=[{"_exportId": "e1"}])
    celigo.add_flow("north", _abstractFlowId="template", overrides={"secret": "hunter2"})
    celigo.add_event("north", TUESDAY, "N-1")
    site.pull()
    assert [report["_flowIds"] for report in celigo.reports.values()] == [["north", "orders", "refunds"]]
    assert counts(site) == {"production": (2, 0)}
    assert b"hunter2" not in site.stored()["flow-events/production/flows.json"]


def test_sandbox_flows_get_a_folder_of_their_own(site, celigo):
    add_trial(celigo, sandbox=True)
    site.pull()
    assert counts(site) == {"production": (1, 0), "sandbox": (2, 0)}


def test_sandbox_downloads_that_were_stored_as_production_are_moved(site, celigo):
    add_trial(celigo)
    site.pull()
    assert counts(site) == {"production": (3, 0)}
    celigo.lists["flows"][-1]["sandbox"] = True
    assert "they are the sandbox's" in site.pull()
    assert (counts(site), len(celigo.reports)) == ({"production": (1, 0), "sandbox": (2, 0)}, 2)
    listed = json.loads(site.stored()["flow-events/production/flows.json"])
    assert [flow["_id"] for flow in listed] == ["orders", "refunds"]


def test_two_tokens_that_both_see_everything_each_pull_their_own(site, celigo):
    add_trial(celigo, sandbox=True)
    with site.add(Celigo(site.now, "sandbox")) as second:
        second.lists, second.events = celigo.lists, celigo.events
        assert "left to [pull.celigo.sandbox]" in site.pull()
    assert counts(site) == {"production": (1, 0), "sandbox": (2, 0)}


def test_a_token_that_sees_no_flows_is_a_problem(site, celigo):
    celigo.lists["flows"].clear()
    assert "sees no flows" in site.pull(expect=3)


def test_a_completion_in_the_year_one_is_not_stored(site, celigo):
    celigo.ending = {"status": "completed", "completedAt": "0001-01-01T00:00:00Z"}
    site.pull()
    assert counts(site) == {"production": (1, 0)}


def test_a_stored_download_that_was_emptied_is_fetched_again(site, celigo):
    site.pull()
    (path,) = site.content.glob("flow-events/production/*.csv.gz")
    path.write_bytes(b"")
    site.pull()
    assert len(celigo.reports) == 2
