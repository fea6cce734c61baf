"""Two habits of home-made job logs: a row for the start and another for the end, and an id that is the job's."""

from collections.abc import Sequence
from itertools import pairwise

from generator.grouping import grouped
from generator.reading.times import Times
from generator.records.runs import COMPLETE, Run, Task
from generator.reports.executions.tries import is_finished

_LONGEST_RUN = 23 * 3_600_000
"""A row that comes later than this after a start may be the next night's run."""
_DAYS_OF_A_JOBS_ID = 3
"""One run may be repeated after it completed, but hardly on so many days."""


def interpret_rows(records: list[Run], times: Times) -> None:
    """Rewrites the records of one id, or those of one job that have none, so that they merge as any others do."""
    runs = [record for record in records if record.status]
    tasks = [task for record in records for task in record.tasks or ()]
    _join_starts_and_ends(runs)
    for namesakes in grouped(tasks, lambda task: task.name):
        _join_starts_and_ends(namesakes)
    if records[0].id and _is_id_of_job(runs, times) and not tasks:
        for run in runs:
            run.id = ""


def _join_starts_and_ends(rows: Sequence[Run | Task]) -> None:
    """Takes a finished row's only time for the end of the row before, if that is how most of them are written.

    Otherwise a row in progress is a run that never ended, and the next run must not hide it.
    """
    if all(map(is_finished, rows)):
        return
    timed = sorted((row for row in rows if row.started), key=lambda row: (row.started, not is_finished(row)))
    moments = grouped(timed, lambda row: (row.started, is_finished(row)))
    pairs = [(before[0], ends) for before, ends in pairwise(moments) if _is_end_of(before[0], ends[0])]
    ends = {row.started for row in timed if is_finished(row)} - {row.started for row in timed if not is_finished(row)}
    if len(pairs) * 2 > len(ends):
        for start, own_ends in pairs:
            for end in own_ends:
                end.started, end.ended = start.started, end.ended or end.started


def _is_end_of(start: Run | Task, end: Run | Task) -> bool:
    is_near = (end.started or 0) - (start.started or 0) < _LONGEST_RUN
    has_one_time = end.ended in (None, end.started)
    return not is_finished(start) and is_finished(end) and has_one_time and is_near and start.attempt == end.attempt


def _is_id_of_job(runs: Sequence[Run], times: Times) -> bool:
    starts = [run.started for run in runs if run.status == COMPLETE and run.started and not run.attempt]
    return len(starts) >= _DAYS_OF_A_JOBS_ID and len(set(map(times.day_of, starts))) >= _DAYS_OF_A_JOBS_ID
