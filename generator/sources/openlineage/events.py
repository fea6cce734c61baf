"""OpenLineage events as parts of runs. An event with a parent tells of a task, and any other of a run."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from generator.reading.json_fields import first_fields
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.records.runs import (
    CANCELLED,
    COMPLETE,
    FAILED,
    IN_PROGRESS,
    LONGEST_RUN_DAYS,
    STREAM,
    Platform,
    Run,
    Task,
    with_namespace,
)
from generator.records.values import text
from generator.sources.airflow.states import has_slot, kind_of_run, remark_on, status_of_state
from generator.sources.openlineage.stored import DagRun, Event, Facets, Job, Parent
from generator.wording import excerpt

PLATFORM = Platform("OpenLineage", is_second_hand=True)

_STATUSES = {"START": IN_PROGRESS, "RUNNING": IN_PROGRESS, "COMPLETE": COMPLETE, "FAIL": FAILED, "ABORT": CANCELLED}
_ONLY_ADDS_FACETS = "OTHER"
_NO_CAUSE = "task_failure"
"""What Airflow says of any run in which a task failed. The task's own error says more."""
_NO_FACETS = Facets()
_DECODER = msgspec.json.Decoder(Event)


def is_events_file(scan: Scan) -> bool:
    fields = set(first_fields(scan, if_holding=(b'"eventTime"',)))
    return "eventTime" in fields and not fields.isdisjoint(("run", "dataset", "producer", "inputs"))


def read_events(scan: Scan) -> Iterator[Run]:
    reader = _Reader(scan)
    for records in read_json(scan, _DECODER, reader.records, is_flat=True):
        yield from records
    reader.record_earlier_starts()


@lru_cache(maxsize=4096)
def _job_and_namespace(name: str, namespace: str | None) -> tuple[str, str]:
    return with_namespace(name, text(namespace)), text(namespace)


@lru_cache(maxsize=64)
def _type_of(written: str | None) -> str:
    return text(written).upper() or _ONLY_ADDS_FACETS


class _Reader:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._instant = lru_cache(maxsize=256)(scan.times.instant)
        self._begun: set[str] = set()
        self._first_seen: dict[str, int] = {}

    def records(self, event: Event) -> list[Run]:
        if event.run is None:
            self._scan.record_instants()  # It describes a job or a data set.
            return []
        time = self._scan.times.instant(event.event_time, "eventTime")
        run_id, event_type = event.run.run_id.strip().lower(), _type_of(event.event_type)
        if time is None or not run_id or event.job is None or not (name := event.job.name.strip()):
            raise BadRecord("The event lacks its eventTime, its runId or its job's name. Store it as it was sent.")
        if event_type not in _STATUSES and event_type != _ONLY_ADDS_FACETS:
            raise BadRecord(f"eventType {excerpt(event_type, 30)!r} is none of OpenLineage's. Store it as it was sent.")
        facets = event.run.facets or _NO_FACETS
        status = _STATUSES.get(event_type, IN_PROGRESS)
        task = Task(name, status, alias=run_id)
        task.started, task.ended = (time, None) if status == IN_PROGRESS else (None, time)
        if facets.error_message:
            task.message = text(facets.error_message.message)

        # A DAG run is a run of its own, even if a task of another DAG set it off.
        parent = None if facets.airflow_dag_run else facets.parent or facets.parent_run
        run = self._child(task, parent, facets) if parent else self._root(task, event.job, facets)
        run.job, run.namespace = _job_and_namespace(run.job, (parent.job if parent else event.job).namespace)
        if not parent and event.type_of_job.processing_type in ("STREAMING", "SERVICE"):
            run.kind = STREAM
        if event_type == "START":
            self._begun.add(run_id)
        if run.slot is None:
            self._first_seen[run.aliases[0]] = min(time, self._first_seen.get(run.aliases[0], time))
        self._scan.record_instants(time, run.slot, run.started)

        invocation = facets.dbt_run and text(facets.dbt_run.invocation_id)
        if invocation and not parent:
            run.id, run.aliases = invocation, (run_id, invocation)
        elif invocation and event.type_of_job.job_type == "JOB":
            # If dbt's own file is stored, the invocation is a run by that, and its nodes count there alone.
            job, namespace = _job_and_namespace(name, event.job.namespace)
            return [run, Run(PLATFORM, job, aliases=(run_id, invocation), namespace=namespace)]
        return [run]

    def record_earlier_starts(self) -> None:
        """Has the file read along with earlier days, if it goes on with a run whose start it does not hold."""
        if times := [time for run_id, time in self._first_seen.items() if run_id not in self._begun]:
            day = self._scan.times.day_of(min(times))
            self._scan.record_days(day - LONGEST_RUN_DAYS, day, records=0)

    def _root(self, own: Task, job: Job, facets: Facets) -> Run:
        run = Run(PLATFORM, own.name, "", own.status, own.started, own.ended, aliases=(own.alias,), try_id=own.alias)
        run.message = "" if own.message == _NO_CAUSE else " ".join(own.message.split())
        run.facts = [("Namespace", job.namespace)] if job.namespace else ()
        if facets.airflow_dag_run and (dag_run := facets.airflow_dag_run.dag_run):
            self._identify(run, dag_run)
            run.started = self._instant(dag_run.start_date, "start_date") or run.started
        elif facets.nominal_time:
            run.slot = self._instant(facets.nominal_time.nominal_start_time, "nominalStartTime")
        if facets.airflow_state and (states := facets.airflow_state.tasks_state):
            run.tasks = [
                Task(name, status_of_state(state), None, own.ended, remark=remark_on(state), is_summary=True)
                for name, state in states.items()
                if state
            ]
        return run

    def _child(self, task: Task, parent: Parent, facets: Facets) -> Run:
        job, parent_id = parent.job.name.strip(), parent.run.run_id.strip().lower()
        if not job or not parent_id:
            raise BadRecord("The event's parent lacks its runId or its job's name. Store the event as it was sent.")
        task.name = task.name.removeprefix(f"{job}.")
        run = Run(PLATFORM, job, tasks=[task], aliases=(parent_id,))
        if facets.airflow and (instance := facets.airflow.task_instance):
            task.attempt, task.url = instance.try_number or 0, text(instance.log_url)
            task.place = -1 if instance.map_index is None else instance.map_index
        if facets.airflow and (dag_run := facets.airflow.dag_run) and dag_run.dag_id == job:
            self._identify(run, dag_run)
        return run

    def _identify(self, run: Run, dag_run: DagRun) -> None:
        """Gives a run the job and id by which Airflow's own records know it."""
        run.job, run.id = text(dag_run.dag_id) or run.job, text(dag_run.run_id)
        run.kind = kind_of_run(text(dag_run.run_type), run.id)
        if has_slot(run.kind):
            run.slot = self._instant(dag_run.run_after or dag_run.data_interval_end, "run_after")
