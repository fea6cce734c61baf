import json
import shutil
from dataclasses import dataclass

import pytest

from tests.live.content import Content
from tests.live.tools import Airflow

PAYLOAD = "payload-52c8"
ENDED = "state IN ('success', 'failed')"
OWN_COUNTS = {
    "executions": "SELECT count(*) FROM dag_run WHERE {}",
    "complete": "SELECT count(*) FROM dag_run WHERE {} AND state = 'success'",
    "failed": "SELECT count(*) FROM dag_run WHERE {} AND state = 'failed'",
    "in_progress": "SELECT count(*) FROM dag_run WHERE {} AND state IN ('queued', 'running')",
    # Airflow keeps earlier tries in the same table, outside the working set.
    "tasks": "SELECT count(*) FROM task_instance WHERE {} AND working_set",
    "tasks_failed": "SELECT count(*) FROM task_instance WHERE {} AND working_set AND state = 'failed'",
}


@dataclass
class Story:
    """What came of running the DAGs, pulling, clearing the run that lacked its file, and pulling again."""

    airflow: Airflow
    content: Content
    own_at_first: dict
    counted_at_first: dict
    own: dict
    last_pull: str


def own_counts(airflow, where="true"):
    return {name: airflow.select(query.format(where))[0][0] for name, query in OWN_COUNTS.items()}


def run_until_idle(airflow):
    """Schedules until all but the paused DAG's run have ended, and OpenLineage has been told so."""

    def is_idle():
        runs = airflow.select(f"SELECT dag_id, {ENDED}, clear_number FROM dag_run WHERE dag_id != 'archive'")
        has_caught_up = [dag for dag, *_ in runs].count("orders_daily") >= 2
        ends = sum(1 + cleared for *_, cleared in runs)
        return has_caught_up and all(has_ended for _, has_ended, _ in runs) and told_ends(airflow) >= ends

    with airflow.scheduling():
        airflow.wait_until("the runs have ended", is_idle)


def told_ends(airflow):
    *lines, _ = airflow.events.read_text().split("\n") if airflow.events.exists() else [""]
    events = map(json.loads, lines)
    return sum(each["eventType"] in ("COMPLETE", "FAIL") and "." not in each["job"]["name"] for each in events)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    with Airflow(tmp_path_factory.mktemp("airflow")).serving() as airflow:
        content = Content(tmp_path_factory.mktemp("pulled"), f'[pull.airflow.live]\nurl = "{airflow.url}"\n')
        login = {"AIRFLOW_USERNAME": airflow.USER, "AIRFLOW_PASSWORD": airflow.password}
        for dag in ("prices", "invoices", "stock", "archive"):
            airflow.call(
                "POST", f"dags/{dag}/dagRuns", {"dag_run_id": "first", "logical_date": None, "conf": {"key": PAYLOAD}}
            )
        run_until_idle(airflow)
        content.pull(login)
        at_first = own_counts(airflow), content.counts(*OWN_COUNTS)

        (airflow.home / "stock.csv").touch()
        airflow.call("POST", "dags/stock/dagRuns/first/clear", {"dry_run": False})
        run_until_idle(airflow)
        content.pull(login)
        own = own_counts(airflow)

        airflow.call("DELETE", "dags/prices/dagRuns/first")
        last_pull = content.pull(login)
    return Story(airflow, content, *at_first, own, last_pull)


def test_counts_are_airflows_own(story):
    assert all(story.own_at_first.values())
    assert story.counted_at_first == story.own_at_first


def test_a_cleared_run_counts_once_as_it_now_is_and_a_deleted_one_stays(story):
    assert story.own["failed"] == story.own_at_first["failed"] - 1
    assert story.content.counts(*OWN_COUNTS) == story.own
    assert " changed" not in story.last_pull


def test_the_site_has_the_cause_of_each_failed_try(story):
    story.content.counts()
    site = story.content.site_text()
    for cause in ("Ledger 4010 is closed", "The exchange did not answer", "stock.csv has not arrived"):
        assert cause in site


def test_no_payload_or_credential_is_stored(story):
    stored = story.content.stored_text()
    assert not [secret for secret in (PAYLOAD, story.airflow.password, "eyJ") if secret in stored]


def test_dags_have_their_schedules_in_their_own_zone(story):
    listed = json.loads((story.content.path / "executions/live/dags.json").read_text())["dags"]
    dags = {dag["dag_id"]: dag for dag in listed}
    assert [name for name, dag in dags.items() if dag["is_paused"]] == ["archive"]
    orders = dags["orders_daily"]
    assert (orders["timetable_summary"], orders["owners"]) == (story.airflow.schedule, ["sales"])
    assert orders["timezone"] == "Etc/GMT-9"  # Tokyo's offset, where Airflow states UTC.


def test_openlineage_events_give_the_runs_that_started(story, tmp_path):
    content = Content(tmp_path)
    shutil.copy(story.airflow.events, content.path / "executions")
    started = {name: story.own[name] for name in ("complete", "failed", "tasks_failed")}
    assert content.counts(*started, "in_progress") == started | {"in_progress": 0}


def test_runs_in_both_the_api_and_openlineage_count_once(story, tmp_path):
    content = Content(tmp_path)
    shutil.copytree(story.content.path / "executions/live", content.path / "executions/live")
    shutil.copy(story.airflow.events, content.path / "executions")
    assert content.counts(*OWN_COUNTS) == story.own


def test_the_command_lines_list_gives_airflows_own_count(story, tmp_path):
    content = Content(tmp_path)
    listed = story.airflow.command("dags", "list-runs", "orders_daily", "--output", "json")
    (content.path / "executions/orders.json").write_text(listed)
    own = own_counts(story.airflow, "dag_id = 'orders_daily'")
    assert content.counts("executions", "complete") == {name: own[name] for name in ("executions", "complete")}
