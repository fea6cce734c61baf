"""Airflow's records of DAGs, runs and task instances: as whole replies, in arrays, or one on each line."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import msgspec

from generator.reading.json_fields import first_fields
from generator.reading.json_records import decoded, read_json
from generator.reading.problems import BadRecord, Doubt
from generator.reading.scan import Scan
from generator.records.runs import (
    FAILED,
    IN_PROGRESS,
    NO_PAYLOAD,
    Platform,
    Run,
    Task,
    bad_end,
    payloads_of,
    with_namespace,
    without_colours,
)
from generator.records.values import Loose, text
from generator.settings.tables import rules_for
from generator.sources.airflow.causes import cause_in
from generator.sources.airflow.command_line import is_printed_output, json_lines
from generator.sources.airflow.dags import Dag, stated_of
from generator.sources.airflow.states import has_slot, is_known, kind_of_run, remark_on, status_of_state
from generator.subjects.shape import Stated
from generator.wording import excerpt

PLATFORM = Platform("Airflow", job="DAG", run="DAG run")

_LISTS = ("dag_runs", "task_instances", "dags")
_FIELDS_OF_RECORDS = ("state", "is_paused", "paused")
_DELETED = "Deleted"
_MOST_TRIES = 1_000_000
_MOST_PLACES = 1 << 31


class _Round(msgspec.Struct, gc=False):
    iteration: Loose = None


class _Record(Dag, gc=False):
    """A DAG, a run or a task instance. The fields that it has show which."""

    dag_id: str | None = None
    instance: str | None = None
    dag_run_id: Loose = None
    run_id: Loose = None
    state: str | msgspec.UnsetType | None = msgspec.UNSET
    run_type: str | None = None
    run_after: str | None = None
    data_interval_end: str | None = None
    logical_date: str | None = None
    execution_date: str | None = None
    queued_at: str | None = None
    end_date: str | None = None
    url: str | None = None
    conf: msgspec.Raw = NO_PAYLOAD
    task_id: str | None = None
    map_index: float | str | None = None
    loop_iteration: _Round | None = None
    try_number: float | str | None = None
    log_tail: str | None = None
    rendered_fields: msgspec.Raw = NO_PAYLOAD
    dag_runs: list[msgspec.Raw] | None = None
    task_instances: list[msgspec.Raw] | None = None
    dags: list[msgspec.Raw] | None = None


_DECODER = msgspec.json.Decoder(_Record)


def is_airflow_file(scan: Scan) -> bool:
    """Recognises a reply, or its records, unless site.toml says how to read those as a table."""
    if is_printed_output(scan):
        return rules_for(scan.file.name, scan.settings.tables) is None
    fields = set(first_fields(scan, if_holding=(b'"dag', b'"task_instances')))
    if "dag_id" in fields and not fields.isdisjoint(_FIELDS_OF_RECORDS):
        return rules_for(scan.file.name, scan.settings.tables) is None
    return not fields.isdisjoint(_LISTS)


def read_airflow_file(scan: Scan) -> Iterator[Run | Stated]:
    lines = json_lines(scan) if is_printed_output(scan) else None
    replies = read_json(scan, _DECODER, _Reader(scan).records, is_flat=not scan.settings.show_payloads, lines=lines)
    return chain.from_iterable(replies)


class _Reader:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._instant = lru_cache(maxsize=256)(scan.times.instant)

    def records(self, reply: _Record) -> list[Run | Stated]:
        lists = [listed for listed in (reply.dag_runs, reply.task_instances, reply.dags) if listed is not None]
        if not lists:
            return [self._record(reply)]
        records = []
        for number, raw in enumerate(chain.from_iterable(lists), 1):
            try:
                records.append(self._record(decoded(_DECODER.decode, raw)))
            except BadRecord as error:
                self._scan.reject_record(f"Entry {number:,} of the reply: {error}")
        return records

    def _record(self, record: _Record) -> Run | Stated:
        if not (job := text(record.dag_id)):
            raise BadRecord("The record has no dag_id, as all of Airflow's have. Move it to a file of its own.")
        job = with_namespace(job, record.instance or "")
        if record.state is not msgspec.UNSET:
            return self._task(job, record, text(record.state)) if record.task_id else self._run(job, record)
        if record.is_paused is None and record.paused is None:
            raise BadRecord("The record has no state. Store Airflow's reply with all its fields.")
        self._scan.record_instants()
        return stated_of(job, record, self._scan.times)

    def _identified(self, job: str, record: _Record) -> Run:
        """Returns a run that knows only which it is, when it was due, and roughly when it began."""
        run_id = text(record.dag_run_id or record.run_id)
        logical = self._instant(record.logical_date or record.execution_date, "logical_date")
        if not run_id and logical is None:
            raise BadRecord(
                "The record has neither a run's id nor a logical date, so nothing says which run it is of. "
                "Store it from Airflow's API instead, or use `pull`."
            )
        # Airflow 2 dates a run by the start of the interval that it covers, and starts it at the end.
        due = self._instant(record.run_after or record.data_interval_end, "run_after")
        kind = kind_of_run(text(record.run_type), run_id)
        # The command line lists a run's tasks with its logical date, but not its id.
        aliases = () if logical is None else (f"{job} {logical}",)
        slot = due if has_slot(kind) else None
        run = Run(PLATFORM, job, run_id, started=due or logical, slot=slot, aliases=aliases, kind=kind)
        run.namespace = record.instance or ""
        return run

    def _status(self, state: str) -> str:
        """Returns what a state counts as, and reports one that is not known, since it may stand for a failure."""
        if not is_known(state):
            cause = f"The state {excerpt(state, 40)!r} is not one that Tallybook knows, so it counts as not complete."
            self._scan.reject_record(Doubt(f"{cause} Correct it or, if Airflow has added it, upgrade Tallybook."))
        return status_of_state(state)

    def _run(self, job: str, record: _Record) -> Run:
        run = self._identified(job, record)
        run.started = self._instant(record.start_date or record.queued_at, "start_date") or run.started
        if run.started is None:
            raise BadRecord("The run has no start_date and no other time. Store Airflow's reply with all its fields.")
        run.ended = self._instant(record.end_date, "end_date")
        run.status = self._status(text(record.state))
        if run.status == IN_PROGRESS and record.gone_since:
            run.status, run.message = _DELETED, "It was deleted from Airflow before it had finished."
        elif run.status == IN_PROGRESS:
            run.ended, run.facts = None, [("State", text(record.state))]
        run.url = text(record.url)
        run.payloads = payloads_of(self._scan, ("Configuration", record.conf))
        self._scan.record_instants(run.started, run.slot, bad_end(run))
        return run

    def _task(self, job: str, record: _Record, state: str) -> Run:
        run = self._identified(job, record)
        task = Task(
            text(record.task_id)
            + ("" if record.loop_iteration is None else f" (round {record.loop_iteration.iteration})"),
            self._status(state),
            self._scan.times.instant(record.start_date, "start_date"),
            self._scan.times.instant(record.end_date, "end_date"),
            _number(record.try_number, "try_number", 0, _MOST_TRIES),
            place=_number(record.map_index, "map_index", -1, _MOST_PLACES),
            remark=remark_on(state),
            payloads=payloads_of(self._scan, ("Rendered fields", record.rendered_fields)),
        )
        if record.log_tail:
            task.log_tail = without_colours(record.log_tail).strip("\n")
            task.message = cause_in(task.log_tail)
        run.tasks = [task]
        if state == "up_for_retry":
            task.attempt = max(task.attempt, 1)
            waiting = Task(task.name, IN_PROGRESS, attempt=task.attempt + 1, place=task.place, remark=task.remark)
            task.status, task.remark = FAILED, ""
            run.tasks = [task, waiting]
        self._scan.record_instants(task.started, run.started)
        return run


def _number(value: float | str | None, field: str, least: int, most: int) -> int:
    """Reads a whole number. The command line gives numbers as text, and a data frame gives them with a point."""
    try:
        number = least if value is None or value == "" else float(value)
    except ValueError:
        number = most
    if not least <= number < most or number % 1:
        raise BadRecord(f"{field} is not a whole number from {least} to {most:,}. Store Airflow's reply as it is.")
    return int(number)
