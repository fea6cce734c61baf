"""The records of a job that has no run ids, told apart by their times and attempts."""

from bisect import bisect_right

from generator.grouping import grouped
from generator.reading.times import Times
from generator.records.runs import Run

_BREAK = 3 * 3_600_000
"""Tasks on either side of midnight are of one run unless this many milliseconds part them."""


def split_into_runs(records: list[Run], times: Times) -> list[list[Run]]:
    """Returns the records of each run. A task belongs to the last run that began before it, if that is near."""
    runs = _runs_of([record for record in records if record.status])
    starts = [_start(run[0]) for run in runs]
    ends = [max(record.ended or 0 for record in run) for run in runs]
    strays = []
    for record in records:
        if not record.status:
            start = _start(record)
            place = bisect_right(starts, start) - 1
            if place >= 0 and (start <= ends[place] or (not ends[place] and _is_one_day(starts[place], start, times))):
                runs[place].append(record)
            else:
                strays.append(record)
    return runs + _runs_of_tasks(strays, times)


def _runs_of(records: list[Run]) -> list[list[Run]]:
    """Starts a run at each start time, unless its attempt goes on from that of the run before."""
    runs: list[list[Run]] = []
    attempt = 0
    for at_once in grouped(sorted(records, key=_start), _start):
        if runs and 0 < attempt < min(record.attempt for record in at_once):
            runs[-1] += at_once
        else:
            runs.append(at_once)
        attempt = max(1, *(record.attempt for record in at_once))
    return runs


def _runs_of_tasks(records: list[Run], times: Times) -> list[list[Run]]:
    """Starts a run on a new day, and whenever a task comes round again without a higher attempt."""
    runs: list[list[Run]] = []
    attempts: dict[str, int] = {}
    previous = 0
    for at_once in grouped(sorted(records, key=_start), _start):
        start, tasks = _start(at_once[0]), [task for record in at_once for task in record.tasks or ()]
        repeats = [task for task in tasks if task.name in attempts]
        is_new_round = any(task.attempt <= attempts[task.name] for task in repeats)
        is_after_a_break = not repeats and start - previous > _BREAK and not _is_one_day(previous, start, times)
        if not runs or is_new_round or is_after_a_break:
            runs.append([])
            attempts = {}
        runs[-1] += at_once
        for task in tasks:
            attempts[task.name] = max(attempts.get(task.name, 1), task.attempt)
            previous = max(previous, start, task.ended or 0)
    return runs


def _start(record: Run) -> int:
    timed = record if record.status or not record.tasks else record.tasks[0]
    return timed.started or timed.ended or 0


def _is_one_day(one: int, other: int, times: Times) -> bool:
    return times.day_of(one) == times.day_of(other)
