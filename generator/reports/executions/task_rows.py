"""The last try of every task, in a few bytes each."""

from collections.abc import Mapping, Sequence
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from generator.periods import Day
from generator.records.runs import COMPLETE, FAILURES, NOT_EXECUTED, Task
from generator.reports.executions.merging import MergedRun
from generator.reports.executions.naming import renamed
from generator.reports.executions.rows import Execution
from generator.reports.executions.tries import retries_of
from generator.reports.frames import table_of

TASK_OUTCOMES = ("complete", "warnings", "failed", "not_executed", "other")
"""What the numbers in the column `outcome` stand for."""

_NAME = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema(
    {"day": pa.int32(), "job": _NAME, "task": _NAME, "outcome": pa.int8(), "retries": pa.int64(), "took": pa.float64()}
)

TaskRow = tuple[Day, str, str, int, int, float]


class TaskFrames(NamedTuple):
    rows: pd.DataFrame
    """In order of day."""
    names: pd.DataFrame
    """The job and task that each number in the column `name` stands for."""


def task_rows(execution: Execution, run: MergedRun) -> list[TaskRow]:
    return [
        (execution.day, execution.job, task.name, _outcome(task), retries_of(tries), _took(task))
        for tries in run.tasks or ()
        if (task := tries[-1]).status
    ]


def task_table(rows: Sequence[TaskRow]) -> pa.Table:
    return table_of(_SCHEMA, rows)


def task_frames(tables: Sequence[pa.Table], job_names: Mapping[str, str]) -> TaskFrames:
    """Joins the tables, and numbers each pair of a job and a task."""
    table = pa.concat_tables(tables or [task_table([])]).unify_dictionaries()
    jobs, tasks = table["job"].combine_chunks(), table["task"].combine_chunks()
    if job_names:
        jobs = renamed(jobs.dictionary, job_names).dictionary_encode().take(jobs.indices)
    width = len(tasks.dictionary)
    numbers, pairs = pd.factorize(jobs.indices.to_numpy().astype(np.int64) * width + tasks.indices.to_numpy())
    names = pa.table({"job": jobs.dictionary.take(pairs // width), "task": tasks.dictionary.take(pairs % width)})
    columns = {name: table[name].to_numpy() for name in ("day", "outcome", "retries", "took")} | {"name": numbers}
    order = np.argsort(columns["day"], kind="stable")
    rows = pd.DataFrame({name: values[order] for name, values in columns.items()}, copy=False)
    return TaskFrames(rows, names.to_pandas())


def _outcome(task: Task) -> int:
    if task.status == COMPLETE:
        return TASK_OUTCOMES.index("warnings" if task.has_warning else "complete")
    if task.status in FAILURES:
        return TASK_OUTCOMES.index("failed")
    return TASK_OUTCOMES.index("not_executed" if task.status == NOT_EXECUTED else "other")


def _took(task: Task) -> float:
    """Returns the milliseconds of a try that was complete. No other shows how long the work takes."""
    if task.status != COMPLETE or task.started is None or task.ended is None or task.ended < task.started:
        return nan
    return task.ended - task.started
