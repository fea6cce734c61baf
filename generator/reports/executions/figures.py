"""Executions as frames: the history, and its counts and durations by day, job, task and reason."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from generator.periods import Period
from generator.records.runs import FAILURES, IN_PROGRESS, STATUSES, STREAM
from generator.reports.executions.days import JOB
from generator.reports.executions.paging import page_path
from generator.reports.executions.tasks import by_task
from generator.reports.frames import during, each_of, flags
from generator.reports.reasons import by_reason, reason_of
from generator.subjects.subject import Subject

FIGURES = [*(figure for figure, _ in STATUSES.values()), "other"]


def history(executions: pa.Table) -> pd.DataFrame:
    """Returns the executions as a frame that shares the table's memory, with the columns that figures sum."""
    frame: pd.DataFrame = executions.to_pandas(split_blocks=True).astype({"completed": float, "tasks": float})
    return frame.assign(
        job_link=job_links(frame["job"]),
        took=(frame["completed"] - frame["created"]).where(frame["completed"] >= frame["created"]),
        executions=1,
        failed=frame["status"].isin(FAILURES),
        other=~frame["status"].isin(list(STATUSES)),
        **flags(frame["status"], {figure: status for status, (figure, _) in STATUSES.items()}),
    )


def job_links(jobs: "pd.Series[str]") -> "pd.Series[str]":
    return each_of(jobs, lambda job: Subject(JOB, "", job, job).link)


@dataclass(frozen=True)
class Figures:
    """The executions of one period."""

    everything: pd.DataFrame
    tasks: pd.DataFrame
    task_names: pd.DataFrame
    period: Period
    stuck_before: float
    """An execution still in progress is stuck if it was created before this instant."""

    @cached_property
    def executions(self) -> pd.DataFrame:
        return during(self.everything, self.period.days).iloc[::-1]

    @cached_property
    def stuck(self) -> pd.DataFrame:
        rows = self.executions
        return rows[(rows["status"] == IN_PROGRESS) & (rows["kind"] != STREAM) & (rows["created"] < self.stuck_before)]

    @cached_property
    def by_day(self) -> pd.DataFrame:
        table = self._summed("day").iloc[::-1]
        return table.assign(link=[f"/{page_path(day)}" for day in table["day"]])

    @cached_property
    def by_job(self) -> pd.DataFrame:
        table = self._summed("job").sort_values(["failed", "executions"], ascending=False, kind="stable")
        return table.assign(job_link=job_links(table["job"]))

    @cached_property
    def by_task(self) -> pd.DataFrame:
        table = by_task(self.tasks, self.task_names, self.period)
        return table.assign(job_link=job_links(table["job"]))

    @cached_property
    def slower(self) -> pd.DataFrame:
        return self.by_task.dropna(subset="slower_by").sort_values("slower_by", ascending=False, kind="stable")

    @cached_property
    def failures(self) -> pd.DataFrame:
        """With those in a status that is not known, since nothing says that they went well."""
        rows = self.executions[self.executions["failed"] | self.executions["other"]]
        return rows.assign(reason=each_of(rows["message"], reason_of))

    @cached_property
    def reasons(self) -> pd.DataFrame:
        return by_reason(self.failures, [], when="created", owner="job")

    @cached_property
    def reasons_by_job(self) -> pd.DataFrame:
        return by_reason(self.failures, ["job"], when="created", owner="job")

    def _summed(self, key: str) -> pd.DataFrame:
        grouped = self.executions.groupby(key)
        table = grouped[["executions", "failed", "retries", *FIGURES]].sum()
        errors = table["failed"] - table["timeout"]
        finished = (table["executions"] - table["in_progress"]).replace(0, np.nan)
        return table.assign(
            errors=errors,
            rest=table["not_execute"] + table["other"],
            share=100 * table["complete"] / finished,
            median=grouped["took"].median(),
            longest=grouped["took"].max(),
            latest=grouped["created"].max(),
        ).reset_index()
