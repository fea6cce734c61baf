"""Records as dbt, Airflow and OpenLineage write them. A time is a whole instant, or a time of day on 3 November."""

import json
from datetime import date

from generator.periods import between
from generator.reports.executions.report import Executions
from generator.reports.executions.rows import executions_in
from generator.request import Request
from generator.service.content import read_book
from generator.settings import load_settings
from tests.builders import AS_OF


def at(time):
    return f"2026-11-03T{time}:00Z" if time and "T" not in time else time


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def node(name, status="success", start="10:00", end="10:01", kind="model", project="shop", **fields):
    timing = [{"name": "execute", "started_at": at(start), "completed_at": at(end)}] if start else []
    return {"unique_id": f"{kind}.{project}.{name}", "status": status, "timing": timing, "message": None} | fields


def invocation(*nodes, identifier="inv-1", end="10:05", schema="run-results/v6", which="build", **metadata):
    version = f"https://schemas.getdbt.com/dbt/{schema}.json"
    usual = {"dbt_schema_version": version, "generated_at": at(end), "invocation_id": identifier, "env": {}}
    return {"metadata": usual | metadata, "results": list(nodes), "elapsed_time": 300.0, "args": {"which": which}}


def dag_run(state="success", start="10:00", end="10:05", dag="orders", run="r1", **fields):
    return {"dag_id": dag, "dag_run_id": run, "state": state, "start_date": at(start), "end_date": at(end)} | fields


def task_instance(task, state="success", start="10:01", end="10:02", attempt=1, **fields):
    return dag_run(state, start, end, **{"task_id": task, "try_number": attempt, "map_index": -1} | fields)


def lineage(kind, time, run="root", job="orders", parent=None, error=None, namespace="prod", **facets):
    """`parent` is the parent's run id and its job."""
    if parent:
        facets["parent"] = {"run": {"runId": parent[0]}, "job": {"namespace": namespace, "name": parent[1]}}
    if error:
        facets["errorMessage"] = {"message": error, "programmingLanguage": "python"}
    described = {"run": {"runId": run, "facets": facets}, "job": {"namespace": namespace, "name": job}}
    return {"eventType": kind, "eventTime": at(time), **described, "producer": "https://example.com/producer"}


def report_of(content, first="2026-11-01", last="2026-11-05"):
    period = between(date.fromisoformat(first), date.fromisoformat(last))
    (report,) = read_book(Request(content.path, load_settings(content.path), AS_OF, (period,)), [Executions]).reports
    return report


def runs_of(content, *days):
    return list(executions_in(report_of(content, *days).store.executions))


def branches_of(content):
    return [branch for page in report_of(content).detail_pages() for branch in page.blocks()[0].branches]


def tasks_of(content):
    """The statuses of each task's tries, as the page of the only run shows them. A warning is no status."""
    (run,) = branches_of(content)
    return {
        task.title: [each.status.replace("Warning", "Complete") for each in (*task.children, task)]
        for task in run.children
        if not task.title.startswith("Try ")
    }
