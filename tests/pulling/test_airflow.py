import json

import pytest

from tests.pulling.airflow_server import PASSWORD, PAYLOAD, Airflow
from tests.pulling.vendors import Reply

MONDAY, TUESDAY, WEDNESDAY = (f"2026-11-0{day}T02:00:00+00:00" for day in (2, 3, 4))
IN_AUGUST = "2026-08-10T02:00:00+00:00"
AUGUST = ("2026-08-01", "2026-08-31")
both_apis = pytest.mark.parametrize("airflow", [3, 2], indirect=True)


@pytest.fixture
def airflow(site, request):
    with Airflow(getattr(request, "param", 3)) as server:
        server.add_dag("orders")
        yield site.add(server)


def records(site, name="prod"):
    files = site.stored(f"executions/{name}")
    return [json.loads(line) for name in sorted(files) if name.endswith(".jsonl") for line in files[name].splitlines()]


def runs(site):
    return {each["dag_run_id"]: each["state"] for each in records(site) if "task_id" not in each}


def tries(site, *fields):
    fields = fields or ("task_id", "try_number", "state")
    return [tuple(each.get(name) for name in fields) for each in records(site) if "task_id" in each]


def dags(site):
    return {dag["dag_id"]: dag for dag in json.loads(site.stored("executions/prod")["dags.json"])["dags"]}


@both_apis
def test_runs_are_stored_by_day_with_every_try_and_no_payload_or_credential(site, airflow):
    airflow.add_run("orders", "a+1", MONDAY, load=["failed", "success"], send=["skipped"])
    airflow.add_run("orders", "b", TUESDAY)
    airflow.add_run("orders", "long ago", IN_AUGUST)

    assert "Airflow prod: done; 3 new" in site.pull()
    assert set(site.stored()) == {
        f"executions/prod/{name}" for name in ("dags.json", "2026-11-02.jsonl", "2026-11-03.jsonl")
    }
    assert runs(site) == {"a+1": "success", "b": "success"}
    assert tries(site) == [
        ("load", 1, "failed"),
        ("load", 2, "success"),
        ("send", 1, "skipped"),
        ("load", 1, "success"),
    ]
    assert records(site)[0]["url"].endswith({3: "/dags/orders/runs/a%2B1", 2: "dag_run_id=a%2B1"}[airflow.version])
    everything = b"".join(site.stored().values()).decode()
    assert not [secret for secret in (PAYLOAD, PASSWORD, *airflow.tokens) if secret in everything]


def test_a_finished_run_that_is_stored_costs_no_request(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    site.pull()
    before = site.stored()
    airflow.calls.clear()

    assert "2 unchanged" in site.pull()
    assert site.stored() == before
    assert not airflow.called("/dagRuns/a")


def test_a_run_id_that_two_dags_share_is_two_runs(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    airflow.add_run("prices", "a", MONDAY, "failed")
    site.pull()
    assert tries(site, "dag_id", "state") == [("orders", "success"), ("prices", "failed")]


def test_what_airflow_has_purged_stays(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    site.pull()
    airflow.runs.clear()
    airflow.dags.clear()
    airflow.add_dag("prices")
    airflow.add_run("prices", "b", MONDAY)
    site.pull()

    assert runs(site) == {"a": "success", "b": "success"}
    assert {name: dag.get("goneSince") for name, dag in dags(site).items()} == {
        "orders": "2026-11-05T12:00:00Z",
        "prices": None,
    }
    assert len(site.stored("superseded")) == 2


@both_apis
def test_an_unfinished_run_is_read_again_after_it_has_left_the_period(site, airflow):
    run = airflow.add_run("orders", "slow", IN_AUGUST, "running")
    site.pull(AUGUST)
    airflow.tries.clear()
    airflow.start(run, IN_AUGUST, "failed", load=["failed"])
    site.pull()
    assert (runs(site), tries(site)) == ({"slow": "failed"}, [("load", 1, "failed")])


def test_an_unfinished_run_that_was_deleted_is_marked_and_not_asked_for_again(site, airflow):
    airflow.add_run("orders", "slow", MONDAY, "running")
    site.pull()
    airflow.runs.clear()
    site.pull()
    airflow.calls.clear()
    site.pull()
    assert (records(site)[0]["goneSince"], tries(site)) == ("2026-11-05T12:00:00Z", [("load", 1, "running")])
    assert not airflow.called("/dagRuns/slow")


@both_apis
def test_an_old_run_that_was_cleared_is_picked_up_and_keeps_its_purged_try(site, airflow):
    run = airflow.add_run("orders", "a", IN_AUGUST, "failed")
    site.pull(AUGUST)
    airflow.start(run, TUESDAY, "success", load=["success"])
    del airflow.tries[0]
    site.pull()
    assert (runs(site), tries(site)) == ({"a": "success"}, [("load", 1, "failed"), ("load", 2, "success")])


def test_a_run_made_again_under_its_id_drops_the_later_tries_of_the_deleted_one(site, airflow):
    airflow.add_run("orders", "a", MONDAY, "failed", load=["failed", "failed"])
    site.pull()
    airflow.runs, airflow.tries = [], []
    airflow.add_run("orders", "a", TUESDAY)
    site.pull()
    assert tries(site) == [("load", 1, "success")]
    assert b'"try_number":2' in b"".join(site.stored("superseded").values())


def test_a_task_marked_by_hand_is_picked_up_though_its_run_is_unchanged(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    site.pull()
    airflow.tries[0] |= {"state": "failed", "updated_at": WEDNESDAY}
    site.pull()
    assert tries(site) == [("load", 1, "failed")]


def test_a_catch_up_run_belongs_to_the_period_in_which_it_started(site, airflow):
    airflow.add_run("orders", "late", TUESDAY, slot=IN_AUGUST)["updated_at"] = "2026-11-05T09:00:00+00:00"
    site.pull()
    assert runs(site) == {"late": "success"}


@pytest.mark.parametrize("deleted", [1, 3, 7])
def test_no_run_is_skipped_when_earlier_ones_are_deleted_between_pages(site, airflow, deleted):
    airflow.largest_page = 4
    for number in range(20):
        # Only the search by slot finds these, so no other search can make up for a skipped one.
        airflow.add_run("orders", f"r{number:02}", "2026-11-05T09:00:00+00:00", slot=MONDAY)

    def purge(call):
        if call.query["offset"] == "9" and len(airflow.runs) == 20:
            del airflow.runs[:deleted]

    airflow.fail("~/dagRuns$", purge)
    assert "run r00" in site.pull(expect=3)  # It was listed, and gone before its tasks were read.
    assert set(runs(site)) >= {f"r{number:02}" for number in range(deleted, 20)}


def test_a_list_that_breaks_off_is_a_problem(site, airflow):
    airflow.fail("~/dagRuns$", Reply(body={"dag_runs": [], "total_entries": 9}))
    assert "The list of runs: the list broke off" in site.pull(expect=3)


def test_a_failed_try_of_a_mapped_task_gets_the_masked_end_of_its_log(site, airflow):
    run = airflow.add_run("orders", "a", MONDAY, "failed", load=[])
    for state in ("failed", "success"):
        airflow.add_try(run, "load", state, map_index=2)
    errors = [
        {
            "exc_type": "LoadError",
            "exc_value": "no rows",
            "frames": [{"filename": "a.py", "lineno": 3, "name": "load"}],
        },
        {"exc_type": "OSError", "exc_value": "postgres://etl:hunter2x9@db/x is down", "frames": []},
    ]
    airflow.logs["load", 2, 1] = [
        *({"event": f"row {number}"} for number in range(500)),
        {"event": "Task failed with exception", "timestamp": MONDAY, "level": "error", "error_detail": errors},
        {"event": "::endgroup::"},
    ]
    site.pull()

    (failed,), (passed,) = tries(site, "log_tail")
    assert passed is None
    assert len(failed.splitlines()) == 50
    assert failed.endswith('  File "a.py", line 3, in load\nLoadError: no rows')
    assert "OSError" in failed
    assert "hunter2x9" not in failed


@pytest.mark.parametrize("airflow", [2], indirect=True)
def test_a_log_that_could_not_be_had_is_asked_for_again_and_then_kept(site, airflow):
    run = airflow.add_run("orders", "a", MONDAY, "failed")
    airflow.logs["load", -1, 1] = "starting\nValueError: closed\n"
    airflow.fail("/logs/", Reply(403))
    assert "orders, run a, the log of load: 127.0.0.1 answered 403" in site.pull(expect=3)
    assert runs(site) == {"a": "failed"}

    airflow.recover()
    site.pull()
    airflow.logs.clear()
    airflow.start(run, TUESDAY, "success", load=["success"])
    site.pull()
    assert tries(site, "log_tail") == [("starting\nValueError: closed",), (None,)]


def test_a_run_whose_tasks_could_not_be_had_is_not_stored_without_them(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    airflow.add_run("orders", "b", MONDAY)
    airflow.fail("/a/taskInstances", Reply(500))
    assert "orders, run a: 127.0.0.1 answered 500" in site.pull(expect=3)
    assert runs(site) == {"b": "success"}
    airflow.recover()
    site.pull()
    assert len(tries(site)) == 2


def test_a_token_that_expires_is_renewed(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    airflow.fail("/a/taskInstances", lambda call: airflow.valid.clear(), times=1)
    site.pull()
    assert (runs(site), len(airflow.tokens)) == ({"a": "success"}, 2)


def test_a_ready_token_serves_in_place_of_a_login(site, airflow):
    airflow.login = {"AIRFLOW_TOKEN": "ready-4410"}
    airflow.valid.add("Bearer ready-4410")
    site.pull()
    assert (set(dags(site)), airflow.tokens) == ({"orders"}, [])


@both_apis
def test_a_wrong_password_names_its_variable_and_is_not_shown(site, airflow):
    said = site.pull(expect=1, env={"AIRFLOW_PASSWORD": "wrong-5e77"})
    assert "AIRFLOW_PASSWORD" in said
    assert "wrong-5e77" not in said
    assert len(airflow.calls) == 1


@both_apis
def test_the_wrong_version_is_named_as_the_cause(site, airflow):
    airflow.settings = airflow.settings.replace(f"version = {airflow.version}", f"version = {5 - airflow.version}")
    assert "version in site.toml" in site.pull(expect=1)


def test_a_damaged_file_is_left_as_it_is_and_other_days_are_pulled(site, airflow):
    airflow.add_run("orders", "a", MONDAY)
    site.pull()
    damaged = site.content / "executions/prod/2026-11-02.jsonl"
    damaged.write_text('{"dag_id": "orders", "dag_r')
    airflow.add_run("orders", "b", TUESDAY)

    assert site.pull(expect=3).count("2026-11-02.jsonl: the stored file cannot be read") == 1
    assert damaged.read_text() == '{"dag_id": "orders", "dag_r'
    assert "2026-11-03.jsonl" in site.stored("executions/prod")


@pytest.mark.parametrize(
    ("next_run", "zone"),
    [
        ("2026-07-06T02:30:00Z", "UTC"),
        ("2026-07-06T01:30:00Z", "Europe/London"),
        ("2026-07-06T06:30:00Z", "Etc/GMT+4"),
        (None, "UTC"),
    ],
)
def test_a_schedule_has_the_zone_of_its_next_run_whatever_airflow_states(site, airflow, next_run, zone):
    airflow.add_dag("orders", timetable_summary="30 2 * * *", next_dagrun_run_after=next_run, is_paused=True)
    site.pull()
    assert dags(site)["orders"] == {
        "dag_id": "orders",
        "is_paused": True,
        "owners": ["sales"],
        "timetable_summary": "30 2 * * *",
        "timezone": zone,
    }


def test_a_dag_whose_file_is_broken_is_not_taken_for_a_removed_one(site, airflow):
    airflow.add_dag("prices")
    site.pull()
    airflow.dags["orders"] |= {"is_stale": True, "has_import_errors": True}
    airflow.dags["prices"] |= {"is_stale": True}
    site.pull()
    assert [name for name, dag in dags(site).items() if "goneSince" in dag] == ["prices"]


def test_a_second_server_marks_every_record_with_its_own(site, airflow):
    airflow.add_run("orders", "a", IN_AUGUST)
    site.pull(AUGUST)
    assert "instance" not in records(site)[0]
    with Airflow(name="test") as other:
        site.add(other).add_run("orders", "a", MONDAY)
        site.pull()
    assert {each["instance"] for each in (*records(site), *dags(site).values())} == {"prod"}
    assert {each["instance"] for each in records(site, "test")} == {"test"}

    site.servers.remove(other)
    site.pull()
    assert not any("instance" in each for each in (*records(site), *dags(site).values()))
