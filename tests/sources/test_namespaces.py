"""Jobs of one name on several Airflow servers, or in several namespaces of OpenLineage."""

import pytest

from generator.reading import cache
from tests.run_builders import dag_run, lineage, report_of, runs_of

FIRST_DAYS = [f"2026-10-{day:02}" for day in range(1, 21)]
LATER_DAYS = [*(f"2026-10-{day}" for day in range(21, 32)), *(f"2026-11-0{day}" for day in range(1, 6))]


def told(namespace, ending="COMPLETE", day="2026-11-03", start="10:00:00.100", end="10:05:00.100", run=None):
    """The events of a DAG run with one task."""
    own = {"airflowDagRun": {"dagRun": {"dag_id": "orders", "run_id": run or day, "start_date": f"{day}T{start}Z"}}}
    root = f"{namespace}-{day}-{run}"
    return [
        lineage("START", f"{day}T{start}Z", root, namespace=namespace, **own),
        lineage(ending, f"{day}T{end}Z", f"{root}-task", "orders.load", (root, "orders"), namespace=namespace),
        lineage(ending, f"{day}T{end}Z", root, namespace=namespace, **own),
    ]


def pulled(instance, state="success", day="2026-11-03", start="10:00:00.100", end="10:05:00.100"):
    return dag_run(state, f"{day}T{start}Z", f"{day}T{end}Z", run=day, instance=instance)


def outcomes(content):
    return sorted((run.job, run.status, run.tasks_failed) for run in runs_of(content))


@pytest.mark.parametrize("start", ["10:00:00.100", "10:00:00.700"], ids=["at one instant", "apart"])
@pytest.mark.parametrize("namespaces", [("a", "b"), ("b", "a"), ("eu", "us"), ("eu", "b")], ids=" and ".join)
def test_each_servers_run_counts_once(content, namespaces, start):
    other = {"start": start, "end": "10:02:00"}
    content.executions(pulled("eu"), pulled("us", "failed", **other), name="airflow.jsonl")
    content.executions(*told(namespaces[0]), *told(namespaces[1], "FAIL", **other))
    assert outcomes(content) == [("eu/orders", "Complete", 0), ("us/orders", "Execution Error", 1)]


@pytest.mark.parametrize(("instance", "job"), [("eu", "eu/orders"), (None, "orders")])
def test_a_run_of_a_server_that_is_not_pulled_stays_apart(content, instance, job):
    content.executions(pulled(instance), pulled(instance, day="2026-11-04"), name="airflow.jsonl")
    trials = [told("trial", "FAIL", day, "10:00:01", "10:01:00") for day in ("2026-11-03", "2026-11-04")]
    content.executions(*told("live"), *trials[0], *trials[1])
    assert outcomes(content) == [(job, "Complete", 0)] * 2 + [("trial/orders", "Execution Error", 1)] * 2


def test_a_run_that_is_yet_to_be_pulled_joins_its_job_and_its_day(content):
    content.executions(pulled("eu"), name="airflow.jsonl")
    content.executions(*told("live"), *told("live", "FAIL", start="11:00:00", end="11:01:00", run="later"))
    assert outcomes(content) == [("eu/orders", "Complete", 0), ("eu/orders", "Execution Error", 1)]
    assert report_of(content).store.tasks.names.to_numpy().tolist() == [["eu/orders", "load"]]
    assert [finding["kind"] for finding in content.figures()["findings"]] == ["failing-job"]
    content.build()
    assert "1 of 2 complete, 1 failed" in content.page("last-30-days/executions-calendar.html")


def test_one_namespaces_success_does_not_hide_anothers_failure(content):
    content.executions(*told("live", "FAIL"), *told("trial", end="10:09:00"), lineage("COMPLETE", "10:00", job="stock"))
    assert [job for job, *_ in outcomes(content)] == ["live/orders", "stock", "trial/orders"]
    (finding,) = content.findings()
    assert "live/orders" in finding


def test_a_job_that_stopped_before_the_period_is_missed_with_or_without_the_cache(content, monkeypatch):
    monkeypatch.setattr(cache, "SETTLING_SECONDS", 0)
    for namespace, days in (("live", FIRST_DAYS[:10]), ("trial", FIRST_DAYS + LATER_DAYS)):
        for number, day in enumerate(days):
            content.executions(*told(namespace, day=day), name=f"{namespace}-{number}.jsonl")
    cold, warm = (content.findings("--period", "yesterday") for _ in range(2))
    assert cold == warm
    assert [finding.split(" since")[0] for finding in cold] == ["live/orders has not run"]


@pytest.mark.parametrize(
    ("entry", "jobs"),
    [
        ('job = "orders"\nwas = "old/orders"', ["orders", "orders"]),
        ('job = "new/orders"\nwas = "old/orders"', ["new/orders", "new/orders"]),
        ('job = "sales"\nwas = "orders"', ["old/sales", "new/sales"]),
    ],
)
def test_was_renames_a_namespace_or_a_job(content, entry, jobs):
    content.settings(f"[[expect]]\n{entry}")
    content.executions(*told("old"), *told("new", day="2026-11-04"))
    assert [run.job for run in runs_of(content)] == jobs
