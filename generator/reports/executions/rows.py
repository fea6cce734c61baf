"""A merged run reduced to what figures need: one row."""

from collections.abc import Callable, Iterator, Sequence
from typing import get_type_hints

import msgspec
import pyarrow as pa

from generator.file_names import safe_name
from generator.periods import Day
from generator.reading.times import Times
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, Run, with_namespace, without_namespace
from generator.reports.executions.merging import MergedRun
from generator.reports.executions.tries import retries_of
from generator.reports.frames import table_of
from generator.wording import local

_ROWS_A_BATCH = 2000


class Execution(msgspec.Struct, frozen=True, gc=False):
    day: Day
    created: int
    job: str
    id: str
    anchor: str
    """Names it on its day's page. It depends on this run alone, so that a link to it lasts."""
    completed: int | None
    slot_day: Day
    """The day that it was scheduled for; without a slot, the day it was created."""
    status: str
    platform: str
    kind: str
    tasks: int | None
    tasks_failed: int
    retries: int
    warnings: int
    message: str
    file: str
    short_job: str
    alias: str
    """These two are a `SubjectDay`'s `short_key` and `alias`."""
    link: str = ""
    """To its place on a page, once the pages are laid out. One on a day that is not shown has none."""


_SCHEMA = pa.schema(
    {name: pa.large_string() if kind is str else pa.int64() for name, kind in get_type_hints(Execution).items()}
)


def execution_table(executions: Sequence[Execution]) -> pa.Table:
    """Returns executions as a table, which holds them in a third of the memory."""
    return table_of(_SCHEMA, list(map(msgspec.structs.astuple, executions)))


def executions_in(table: pa.Table) -> Iterator[Execution]:
    """Yields the rows of a table of executions, and unpacks only a few at a time."""
    for batch in table.to_batches(_ROWS_A_BATCH):
        yield from map(Execution, *(batch[name].to_pylist() for name in _SCHEMA.names))


def execution_of(run: MergedRun, created: int, job_named: Callable[[str], str], times: Times) -> Execution:
    last, tasks = run.last, run.tasks or []
    day = times.day_of(created)
    job, short_job = _names_of(last, job_named)
    identifier = last.id or next(iter(last.aliases), "")
    counted = [tries for tries in tasks if tries[-1].status]
    message = "" if last.has_warning else last.message
    if not message and last.status != COMPLETE:
        message = " ".join(next(_causes(run), "").split())
    return Execution(
        day,
        created,
        job,
        identifier,
        safe_name(identifier if identifier in last.aliases else f"{last.job} {identifier or _first_start(run, times)}"),
        last.ended if last.started is not None and last.status != IN_PROGRESS else None,
        day if last.slot is None else times.day_of(last.slot),
        last.status,
        last.platform.name,
        last.kind,
        len(counted) if counted or run.tasks == [] else None,
        sum([tries[-1].status in FAILURES for tries in counted]),
        # A run is tried again by trying its tasks again, so the two counts overlap.
        max(retries_of(run.tries), sum(map(retries_of, counted))),
        last.has_warning + sum([tries[-1].has_warning for tries in counted]),
        message,
        last.file,
        short_job,
        run.alias,
    )


def _names_of(run: Run, job_named: Callable[[str], str]) -> tuple[str, str]:
    """Returns the name of a run's job, and that without its namespace if it may be left out. `was` may name either."""
    job = job_named(run.job)
    if job != run.job or not run.namespace or not run.platform.is_second_hand:
        return job, ""
    short_job = job_named(without_namespace(job, run.namespace))
    return with_namespace(short_job, run.namespace), short_job


def _first_start(run: MergedRun, times: Times) -> str:
    first = run.tries[0]
    return local(first.started or first.ended or 0, times.zone).isoformat(timespec="milliseconds")


def _causes(run: MergedRun) -> Iterator[str]:
    """Yields what may explain a run's status, the likeliest first."""
    tasks = [tries[-1] for tries in run.tasks or ()]
    failed = [task for task in tasks if task.status in FAILURES]
    yield from (f"{task.name}: {task.message}" for task in failed if task.message)
    logs = (line for task in tasks for step in (task, *task.steps) for line in step.logs)
    yield from (line.message for line in logs if line.level.lower() == "error")
    yield from (f"{task.name} failed" for task in failed if task.name)
