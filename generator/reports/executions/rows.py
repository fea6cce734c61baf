"""A merged run reduced to what figures need: one row for the run, and one for each of its tasks."""

from array import array
from collections.abc import Iterator
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from generator.periods import Day
from generator.reading.times import Times
from generator.records.runs import COMPLETE, FAILURES, IN_PROGRESS, NOT_EXECUTED, Task
from generator.reports.executions.merging import MergedRun
from generator.reports.executions.tries import retries_of
from generator.wording import local, safe_name


class Execution(NamedTuple):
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


def execution_of(run: MergedRun, created: int, job: str, times: Times) -> Execution:
    last, tasks = run.last, run.tasks or []
    day = times.day_of(created)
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
    )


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


class TaskRows:
    """Gathers the last try of every task, in a few bytes each."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], int] = {}
        self._columns = {name: array("q") for name in ("day", "name", "outcome", "retries")}
        self._took = array("d")

    def add(self, execution: Execution, run: MergedRun) -> None:
        days, names, outcomes, retries = self._columns.values()
        for tries in run.tasks or ():
            if (task := tries[-1]).status:
                days.append(execution.day)
                names.append(self._names.setdefault((execution.job, task.name), len(self._names)))
                outcomes.append(_outcome(task))
                retries.append(retries_of(tries))
                self._took.append(_took(task))

    def extend(self, other: "TaskRows") -> None:
        numbers = np.array([self._names.setdefault(name, len(self._names)) for name in other._names], np.int64)
        renumbered = array("q", numbers[np.asarray(other._columns["name"])].tobytes())
        for column, values in (other._columns | {"name": renumbered}).items():
            self._columns[column].extend(values)
        self._took.extend(other._took)

    def names(self) -> pd.DataFrame:
        """Returns the job and task that each number in the column `name` stands for."""
        return pd.DataFrame(list(self._names), columns=["job", "task"], dtype="str")

    def frame(self) -> pd.DataFrame:
        """Returns the rows in order of day."""
        columns = {name: np.array(values, np.int64) for name, values in self._columns.items()}
        frame = pd.DataFrame({**columns, "took": np.array(self._took, np.float64)})
        return frame.sort_values("day", kind="stable", ignore_index=True)


TASK_OUTCOMES = ("complete", "warnings", "failed", "not_executed", "other")
"""What the numbers in the column `outcome` stand for."""


def _outcome(task: Task) -> int:
    if task.status == COMPLETE:
        return TASK_OUTCOMES.index("warnings" if task.has_warning else "complete")
    if task.status in FAILURES:
        return TASK_OUTCOMES.index("failed")
    return TASK_OUTCOMES.index("not_executed" if task.status == NOT_EXECUTED else "other")


def _took(task: Task) -> float:
    """Only a try that was complete shows how long the work takes."""
    if task.status != COMPLETE or task.started is None or task.ended is None or task.ended < task.started:
        return nan
    return task.ended - task.started
