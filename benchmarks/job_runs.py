"""Runs of jobs as dbt, Airflow, OpenLineage and a Parquet table store them, with fields that are never read.

The runs are drawn first and then written in a tool's form, so their figures are known without any reader.
"""

import statistics
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.json import encode

from benchmarks.workload import LAST

FAILING_SHARE = 0.02
TASKS_A_REPLY = 10_000
_ERROR = 'Database Error: relation "raw.orders" does not exist'
_SQL = "select order_id, customer_id, sum(amount) as amount from analytics.stg_payments group by 1, 2\n" * 12
_SPEC = "https://openlineage.io/spec/"
_PRODUCER = "https://example.com/scheduler/1.0"


class Task(NamedTuple):
    name: str
    has_failed: bool
    started: datetime
    ended: datetime


class Run(NamedTuple):
    job: str
    started: datetime
    ended: datetime
    tasks: list[Task]

    @property
    def has_failed(self):
        return any(task.has_failed for task in self.tasks)

    @property
    def id(self):
        return f"scheduled__{self.started.isoformat()}"


def write_runs(rng, content, days, write_day, *, jobs, tasks):
    """Writes one run of each job on each day, and returns their figures."""
    folder = content / "executions"
    folder.mkdir(parents=True)
    (content / "site.toml").write_text(f"as_of = {LAST}\n", encoding="utf-8")
    figures, seconds = Counter(), []
    for day in days:
        runs = [_draw_run(rng, day, job, tasks) for job in range(jobs)]
        write_day(rng, folder / str(day), runs)
        for run in runs:
            figures.update(executions=1, failed=int(run.has_failed), complete=int(not run.has_failed))
            figures.update(tasks=len(run.tasks), tasks_failed=sum(task.has_failed for task in run.tasks))
            seconds.append((run.ended - run.started).total_seconds())
    return {**figures, "took_median_s": statistics.median(seconds)}


def _draw_run(rng, day, job, task_count):
    started = now = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(minutes=job % 600)
    failing = rng.randrange(task_count) if rng.random() < FAILING_SHARE else None
    tasks = []
    for number in range(task_count):
        before, now = now, now + timedelta(microseconds=rng.randrange(500_000, 20_000_000))
        tasks.append(Task(f"transform_orders_{number}", number == failing, before, now))
    ended = now.replace(microsecond=0) + timedelta(seconds=1)
    tasks[-1] = tasks[-1]._replace(ended=ended)  # A table of tasks alone must give the run the same length.
    return Run(f"load_warehouse_{job}", started, ended, tasks)


def _new_id(rng):
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))


def write_dbt(rng, stem, runs):
    (run,) = runs
    metadata = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json",
        "dbt_version": "1.10.4",
        "generated_at": run.ended,
        "invocation_id": _new_id(rng),
        "invocation_started_at": run.started,
        "env": {},
    }
    artifact = {
        "metadata": metadata,
        "results": [_dbt_result(task) for task in run.tasks],
        "elapsed_time": (run.ended - run.started).total_seconds(),
        "args": {"which": "run", "project_dir": "/srv/shop", "select": [], "exclude": [], "vars": {}},
    }
    stem.mkdir()
    (stem / "run_results.json").write_bytes(encode(artifact))


def _dbt_result(task):
    compiled = task.started + timedelta(milliseconds=40)
    return {
        "status": "error" if task.has_failed else "success",
        "timing": [
            {"name": "compile", "started_at": task.started, "completed_at": compiled},
            {"name": "execute", "started_at": compiled + timedelta(microseconds=700), "completed_at": task.ended},
        ],
        "thread_id": "Thread-1 (worker)",
        "execution_time": (task.ended - task.started).total_seconds(),
        "adapter_response": {"_message": "SELECT 1200", "code": "SELECT", "rows_affected": 1200},
        "message": _ERROR if task.has_failed else "SELECT 1200",
        "failures": None,
        "unique_id": f"model.shop.{task.name}",
        "compiled": True,
        "compiled_code": _SQL,
        "relation_name": f'"warehouse"."analytics"."{task.name}"',
        "batch_results": None,
    }


def write_airflow(rng, stem, runs):
    dag_runs = [_airflow_record(run, run) | {"run_type": "scheduled", "conf": {}, "note": None} for run in runs]
    stem.with_suffix(".runs.json").write_bytes(encode({"dag_runs": dag_runs, "total_entries": len(dag_runs)}))
    tasks = [_airflow_task(rng, run, task) for run in runs for task in run.tasks]
    for start in range(0, len(tasks), TASKS_A_REPLY):
        reply = {"task_instances": tasks[start : start + TASKS_A_REPLY], "total_entries": len(tasks)}
        stem.with_suffix(f".tasks-{start}.json").write_bytes(encode(reply))


def _airflow_record(run, timed):
    return {
        "dag_id": run.job,
        "dag_run_id": run.id,
        "logical_date": run.started,
        "run_after": run.started,
        "start_date": timed.started,
        "end_date": timed.ended,
        "duration": (timed.ended - timed.started).total_seconds(),
        "state": "failed" if timed.has_failed else "success",
        "dag_display_name": run.job,
    }


def _airflow_task(rng, run, task):
    return _airflow_record(run, task) | {
        "id": _new_id(rng),
        "task_id": task.name,
        "task_display_name": task.name,
        "map_index": -1,
        "try_number": 1,
        "max_tries": 0,
        "hostname": "worker-1.example.com",
        "unixname": "airflow",
        "pool": "default_pool",
        "pool_slots": 1,
        "queue": "default",
        "priority_weight": 1,
        "operator": "PythonOperator",
        "queued_when": task.started,
        "scheduled_when": task.started,
        "pid": 4242,
        "executor": None,
        "executor_config": "{}",
        "note": None,
        "rendered_map_index": None,
        "rendered_fields": {"templates_dict": None, "op_args": [], "op_kwargs": {}},
        "trigger": None,
        "triggerer_job": None,
    }


def write_openlineage(rng, stem, runs):
    with stem.with_suffix(".jsonl").open("wb") as out:
        for run in runs:
            run_id = _new_id(rng)
            parent = _facet("ParentRunFacet", run={"runId": run_id}, job={"namespace": "production", "name": run.job})
            start, end = _events(run, run.job, run_id, {})
            out.write(start)
            for task in run.tasks:
                out.writelines(_events(task, f"{run.job}.{task.name}", _new_id(rng), {"parent": parent}))
            out.write(end)


def _facet(kind, **fields):
    return {"_producer": _PRODUCER, "_schemaURL": f"{_SPEC}facets/1-0-1/{kind}.json", **fields}


def _events(timed, job, run_id, facets):
    """Returns the two lines that tell of the start and the end of a run or a task."""
    event = {
        "run": {"runId": run_id, "facets": facets},
        "job": {"namespace": "production", "name": job},
        "inputs": [{"namespace": "postgres://warehouse:5432", "name": "warehouse.raw.orders"}],
        "outputs": [{"namespace": "postgres://warehouse:5432", "name": "warehouse.analytics.orders"}],
        "producer": _PRODUCER,
        "schemaURL": f"{_SPEC}2-0-2/OpenLineage.json#/$defs/RunEvent",
    }
    start = {"eventType": "START", "eventTime": timed.started} | event
    end = {"eventType": "FAIL" if timed.has_failed else "COMPLETE", "eventTime": timed.ended} | event
    if timed.has_failed:
        error = _facet("ErrorMessageRunFacet", message=_ERROR, programmingLanguage="python")
        end["run"] = {"runId": run_id, "facets": facets | {"errorMessage": error}}
    return encode(start) + b"\n", encode(end) + b"\n"


def write_parquet(_rng, stem, runs):
    rows = [
        {
            "job": run.job,
            "id": run.id,
            "task": task.name,
            "status": "failed" if task.has_failed else "success",
            "started": task.started,
            "ended": task.ended,
            "message": _ERROR if task.has_failed else None,
        }
        for run in runs
        for task in run.tasks
    ]
    pq.write_table(pa.Table.from_pylist(rows), stem.with_suffix(".parquet"))


TASK_WRITERS = {"airflow": write_airflow, "openlineage": write_openlineage, "parquet": write_parquet}
