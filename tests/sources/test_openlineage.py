import random

import pytest

from tests.run_builders import at, dag_run, invocation, lineage, lines, node, runs_of, task_instance, tasks_of

ROOT = ("root", "orders")
STORY = [
    lineage("START", "10:00", nominalTime={"nominalStartTime": "2026-11-02T23:00:00Z"}),
    lineage("START", "10:01", "a1", "orders.load", ROOT),
    lineage("FAIL", "10:02", "a1", "orders.load", ROOT, error="Locked"),
    lineage("START", "10:03", "a2", "orders.load", ROOT),
    lineage("START", "10:03", "g", "orders.load.write", ("a2", "orders.load")),
    lineage("COMPLETE", "10:04", "g", "orders.load.write", ("a2", "orders.load")),
    lineage("COMPLETE", "10:04", "a2", "orders.load"),
    lineage("RUNNING", "10:06"),
    lineage("COMPLETE", "10:05"),
    lineage("OTHER", "10:07"),
    {"eventTime": at("10:00"), "job": {"namespace": "prod", "name": "orders"}, "producer": "p"},
]


@pytest.mark.parametrize("seed", range(5))
def test_events_give_one_run_in_any_order_and_any_files(content, seed):
    events = random.Random(seed).sample(STORY * 2, 2 * len(STORY))
    for part in range(seed + 1):
        content.executions(*events[part :: seed + 1], name=f"{part}.jsonl")
    (run,) = runs_of(content)
    assert (run.job, run.status, run.completed - run.created, run.retries) == ("orders", "Complete", 300_000, 1)
    assert run.slot_day == run.day - 1
    assert tasks_of(content) == {"load": ["Execution Error", "Complete"], "write": ["Complete"]}


def test_child_runs_of_one_name_are_retries_only_after_a_failure(content):
    children = [lineage("COMPLETE", f"10:0{number}", f"c{number}", "query", ROOT) for number in range(3)]
    content.executions(lineage("COMPLETE", "10:09"), *children)
    assert [(run.tasks, run.retries) for run in runs_of(content)] == [(3, 0)]


def test_a_cancelled_run_is_not_complete(content):
    content.executions(lineage("START", "10:00"), lineage("ABORT", "10:01"))
    assert [run.status for run in runs_of(content)] == ["Cancelled"]
    assert content.figures()["executions"]["complete"] == 0


def test_runs_that_name_each_other_as_parents_are_one_run(content):
    content.executions(
        lineage("FAIL", "10:00", "a", "A", ("b", "B")), lineage("COMPLETE", "10:00", "b", "B", ("a", "A"))
    )
    assert [(run.status, run.tasks) for run in runs_of(content)] == [("Execution Error", 2)]


def test_the_end_of_a_run_is_found_in_the_file_of_a_later_day(content):
    content.executions(lineage("START", "2026-10-31T23:00:00Z"), name="1.jsonl")
    content.executions(lineage("COMPLETE", "2026-11-02T01:00:00Z"), name="2.jsonl")
    assert [run.status for run in runs_of(content, "2026-10-01", "2026-10-31")] == ["Complete"]


def test_a_run_that_airflow_also_recorded_counts_once_and_gains_its_causes(content):
    own = {"airflowDagRun": {"dagRun": {"dag_id": "orders", "run_id": "r1"}}}
    ending = {"airflowState": {"tasksState": {"load": "failed", "check": "skipped", "notify": "upstream_failed"}}}
    first_try = {"airflow": {"taskInstance": {"try_number": 1}}}
    content.executions(
        lineage("START", "10:00", **own),
        lineage("COMPLETE", "10:01", "c", "orders.check", ROOT, **first_try),
        lineage("FAIL", "10:02", "a", "orders.load", ROOT, error="Locked", **first_try),
        lineage("FAIL", "10:05", error="task_failure", **ending),
    )
    alone = tasks_of(content)
    assert alone == {"load": ["Execution Error"], "check": ["Not Execute"], "notify": ["Not Execute"]}
    tasks = [task_instance(*each) for each in ending["airflowState"]["tasksState"].items()]
    content.executions(dag_run("failed"), *tasks, name="airflow.jsonl")
    assert [(run.platform, run.retries, run.message) for run in runs_of(content)] == [("Airflow", 0, "load: Locked")]
    assert tasks_of(content) == alone


@pytest.mark.parametrize("parent", [None, ("task", "orders.dbt")], ids=["alone", "under a task"])
def test_an_invocation_that_dbt_also_recorded_counts_once(content, parent):
    own = {"dbt_run": {"invocation_id": "inv-1"}}
    events = [
        lineage(kind, time, "d", "dbt-run-shop", parent, **own)
        for kind, time in (("START", "10:00"), ("COMPLETE", "10:06"))
    ]
    for event in events:
        event["job"]["facets"] = {"jobType": {"jobType": "JOB"}}
    events.append(lineage("COMPLETE", "10:01", "m", "db.main.shop.a", ("d", "dbt-run-shop"), **own))
    content.write("executions/events.jsonl", lines(*events))
    content.write("executions/run_results.json", invocation(node("a"), node("b")))
    expected = [("shop build", 2)] + ([("orders.dbt", 1)] if parent else [])
    assert sorted((run.job, run.tasks) for run in runs_of(content)) == sorted(expected)


@pytest.mark.parametrize(("processing", "stuck"), [("STREAMING", 0), ("BATCH", 1)])
def test_a_stream_that_runs_again_is_neither_stuck_nor_failing(content, processing, stuck):
    events = [lineage("START", "10:00"), lineage("FAIL", "10:01"), lineage("START", "10:02", "again")]
    for event in events:
        event["job"]["facets"] = {"jobType": {"processingType": processing}}
    content.executions(*events)
    figures = content.figures()
    assert [figures["executions"][name] for name in ("failed", "in_progress", "stuck")] == [1, 1, stuck]
    assert any(finding["kind"] == "failing-job" for finding in figures["findings"]) == bool(stuck)
