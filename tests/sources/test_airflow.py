import json

import pytest

from generator.sources.airflow.causes import cause_in
from generator.subjects.shape import Stated
from tests.builders import milliseconds
from tests.run_builders import at, dag_run, lines, report_of, runs_of, task_instance, tasks_of

RUNS = [dag_run("failed"), dag_run(dag="stock")]
TASKS = [
    task_instance("load", "failed"),
    task_instance("load", "failed", "10:03", "10:04", attempt=2.0, log_tail="\x1b[31mLedger closed\x1b[0m"),
    task_instance("notify", "upstream_failed", None, None, attempt=0),
]


@pytest.mark.parametrize(
    "files",
    [
        [json.dumps({"dag_runs": RUNS, "total_entries": 2}), json.dumps({"task_instances": TASKS}, indent=2)],
        [json.dumps(TASKS), json.dumps(RUNS, indent=4)],
        [lines(*TASKS[::-1], *RUNS, *RUNS)],
        [lines({"total_entries": 2, "dag_runs": RUNS[:1]}, {"dag_runs": RUNS[1:]}), *map(json.dumps, TASKS)],
    ],
    ids=["replies", "arrays", "lines", "pages"],
)
def test_every_form_gives_the_same_runs_and_an_id_is_unique_only_within_its_dag(content, files):
    for number, text in enumerate(files):
        content.write(f"executions/{number}.json", text)
    assert [
        (run.job, run.status, run.tasks, run.tasks_failed, run.retries, run.message) for run in runs_of(content)
    ] == [
        ("orders", "Execution Error", 2, 1, 1, "load: Ledger closed"),
        ("stock", "Complete", None, 0, 0, ""),
    ]


def test_the_command_line_has_blanks_for_times_and_names_a_tasks_run_by_its_date(content):
    common = {"dag_id": "orders", "execution_date": "2026-11-02T00:00:00+00:00", "start_date": at("10:01")}
    content.write("executions/runs.json", [common | {"run_id": "r1", "state": "running", "end_date": ""}])
    content.write("executions/tasks.json", [common | {"task_id": "load", "state": "success", "end_date": at("10:02")}])
    content.executions(task_instance("load"))
    assert [(run.id, run.status, run.tasks, run.retries) for run in runs_of(content)] == [("r1", "In Progress", 1, 0)]


LOG_LINES = {
    "Airflow 2": "[2026-11-03T10:06:00.123+0000] {plugins.py:37} INFO - Loaded 2 plugins\n",
    "Airflow 3": "2026-11-03T10:06:00.123456Z [info     ] Filling up the DagBag  [airflow.models.dagbag]\n",
    "a warning": "/opt/airflow/configuration.py:859 FutureWarning: An option has moved\n  warnings.warn(\n\n",
    "in colour": "[\x1b[34m2026-11-03T10:06:00.123+0000\x1b[0m] {\x1b[34mutils.py:\x1b[0m160} INFO - Ready\r\n",
}


@pytest.mark.parametrize("name", ["runs.json", "runs.txt"])
@pytest.mark.parametrize("layout", ["{log}{both}\n", "{both}\n{log}", "{log}{first}\n{log}[]\n{log}{second}"])
@pytest.mark.parametrize("log", LOG_LINES.values(), ids=LOG_LINES)
def test_the_command_lines_log_is_passed_over(content, log, layout, name):
    printed = {"both": json.dumps(RUNS), "first": json.dumps(RUNS[:1]), "second": json.dumps(RUNS[1:])}
    content.write(f"executions/{name}", layout.format(log=log, **printed))
    assert [(run.job, run.status) for run in runs_of(content)] == [("orders", "Execution Error"), ("stock", "Complete")]
    assert report_of(content).context.problems == []


@pytest.mark.parametrize(
    ("below", "lines_at_fault"),
    [("[]\n", []), ("", [1]), (json.dumps(RUNS)[:-20], [2]), (f"{json.dumps(RUNS)}\n[{{", [3])],
    ids=["no runs", "no JSON", "cut off", "the second cut off"],
)
def test_a_log_hides_no_damage_below_it(content, below, lines_at_fault):
    content.write("executions/runs.json", LOG_LINES["Airflow 2"] + below)
    assert [line for problem in report_of(content).context.problems for line in problem.lines] == lines_at_fault


@pytest.mark.parametrize(
    ("log", "problems"), [(LOG_LINES["Airflow 3"], 0), ("2026-11-03T10:06:00Z Info plaintext Rows:\n", 1)]
)
def test_only_airflows_own_log_makes_an_empty_list_airflows(content, log, problems):
    content.write("executions/output.log", f"{log}[]\n")
    assert len(report_of(content).context.problems) == problems


def test_runs_with_two_ids_are_two_runs_even_if_they_have_one_logical_date(content):
    date = {"logical_date": at("00:00")}
    content.executions(dag_run("failed", **date), task_instance("load", **date), dag_run(run="r2", **date))
    assert [(run.id, run.tasks) for run in runs_of(content)] == [("r1", 1), ("r2", None)]


def test_a_cleared_run_is_in_progress_again_and_then_its_last_try_decides(content):
    content.executions(dag_run("failed"), task_instance("load", "failed"), name="1.jsonl")
    cleared = dag_run("queued", None, None, queued_at=at("11:00"))
    content.executions(cleared, task_instance("load", None, None, None, attempt=2), name="2.jsonl")
    assert [run.status for run in runs_of(content)] == ["In Progress"]
    content.executions(
        dag_run("success", "11:01", "11:05"), task_instance("load", "success", "11:02", "11:03", 2), name="0.jsonl"
    )
    assert [(run.status, run.retries, run.tasks_failed) for run in runs_of(content)] == [("Complete", 1, 0)]
    assert tasks_of(content) == {"load": ["Execution Error", "Complete"]}


def test_a_task_that_waits_for_its_retry_has_not_failed_and_mapped_tasks_are_no_retries(content):
    mapped = [task_instance("copy", map_index=index) for index in range(3)]
    content.executions(dag_run("running", end=None), task_instance("load", "up_for_retry"), *mapped)
    assert [(run.tasks, run.tasks_failed, run.retries) for run in runs_of(content)] == [(4, 0, 1)]


def test_a_task_that_never_started_in_a_finished_run_was_not_executed(content):
    content.executions(dag_run("failed"), task_instance("load", None, None, None, attempt=0))
    assert tasks_of(content) == {"load": ["Not Execute"]}


@pytest.mark.parametrize("field", ["run_after", "data_interval_end"])
def test_a_catch_up_run_has_the_day_of_its_slot_and_is_read_with_that_day(content, field):
    fields = {"run_type": "scheduled", field: "2026-10-01T02:00:00Z", "logical_date": "2026-09-30T02:00:00Z"}
    content.executions(dag_run(**fields))
    (run,) = runs_of(content, "2026-10-01", "2026-10-01")
    assert (run.created, run.day - run.slot_day, run.kind) == (milliseconds(at("10:00")), 33, "Schedule")


def test_a_run_that_was_deleted_unfinished_is_neither_stuck_nor_complete(content):
    content.executions(dag_run("running", end=None, goneSince="2026-11-04"))
    figures = content.figures()["executions"]
    assert (figures["stuck"], figures["complete"], figures["other"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("fields", "schedule", "zone"),
    [
        ({"timetable_summary": "30 2 * * 1-5", "timezone": "Europe/Berlin"}, "30 2 * * 1-5", "Europe/Berlin"),
        ({"schedule_interval": {"__type": "CronExpression", "value": "@daily"}}, "0 0 * * *", "UTC"),
        ({"schedule_interval": {"__type": "TimeDelta", "days": 1}}, "", ""),
        ({"timetable_summary": "1 day, 0:00:00"}, "", ""),
        ({"timetable_summary": "99 2 * * *"}, "", ""),
        ({"timetable_summary": None}, "none", ""),
        ({}, "", ""),
    ],
)
def test_a_list_of_dags_states_schedules_pauses_and_owners(content, fields, schedule, zone):
    dag = {"dag_id": "orders", "is_paused": "True", "owners": ["airflow", "sales"]} | fields
    content.write("executions/dags.json", {"dags": [dag], "total_entries": 1})
    (stated,) = report_of(content).stated
    assert stated == Stated("", "orders", schedule, zone, is_paused=True, owner="sales", by="Airflow")


def test_a_bad_entry_of_a_reply_costs_only_itself(content):
    content.write("executions/runs.json", {"dag_runs": [dag_run(start="Tuesday"), dag_run(run="r2")]})
    figures = content.figures()
    assert figures["executions"]["executions"] == 1
    assert "Entry 1 of the reply: start_date 'Tuesday' is not a time" in figures["unreadable"][0]["reason"]


TRACEBACK = 'Traceback (most recent call last):\n  File "dags/orders.py", line 4, in load\n    post()\n'
HEADING = "[2026-11-03T10:00:01.120+0000] {taskinstance.py:3310}"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (f"{TRACEBACK}KeyError: 'a'\n\nDuring handling of it:\n\n{TRACEBACK}ValueError: Closed", "ValueError: Closed"),
        (
            f"{HEADING} ERROR - Task failed with exception\n{TRACEBACK}db.Error: Locked\n{HEADING} INFO - Done",
            "db.Error: Locked",
        ),
        ("[2026-11-03T10:00:01Z] ERROR - Out of memory\n[2026-11-03T10:00:02Z] INFO - Cleaning up", "Out of memory"),
        ("copying\nKilled\n", "Killed"),
    ],
)
def test_the_cause_is_the_last_exception_or_else_the_last_error_in_the_log(log, cause):
    assert cause_in(log) == cause


@pytest.mark.parametrize("records", [[dag_run("exploded")], [dag_run(), task_instance("load", "exploded")]])
def test_a_state_that_is_not_known_is_reported_and_its_run_still_counts(content, records):
    content.executions(*records)
    figures = content.figures()
    assert (figures["complete"], figures["executions"]["executions"]) == (False, 1)
    assert figures["verdict"].startswith("The figures are incomplete")
    assert "'exploded' is not one that Tallybook knows" in figures["unreadable"][0]["reason"]
