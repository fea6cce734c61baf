"""Executions as frames: the history, and its counts and durations by day, trigger and reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from generator.records.runs import FAILURES, IN_PROGRESS, STATUSES
from generator.reports.executions.paging import page_path
from generator.reports.executions.rows import Execution
from generator.reports.frames import during, each_of, flags, frame_of, joined_names
from generator.reports.reasons import reason_of

FIGURES = [*(figure for figure, _ in STATUSES.values()), "other"]


def history(executions: Sequence[Execution], links: Sequence[str]) -> pd.DataFrame:
    frame = frame_of(Execution, executions)
    return frame.assign(
        link=pd.array(list(links), dtype="str"),
        trigger=frame["job"],
        trigger_type=frame["kind"],
        took=(frame["completed"] - frame["created"]).where(frame["completed"] >= frame["created"]),
        executions=1,
        failed=frame["status"].isin(FAILURES),
        other=~frame["status"].isin(list(STATUSES)),
        **flags(frame["status"], {figure: status for status, (figure, _) in STATUSES.items()}),
    )


@dataclass(frozen=True)
class Figures:
    everything: pd.DataFrame
    days: range
    stuck_before: float
    """An execution still in progress is stuck if it was created before this instant."""

    @cached_property
    def executions(self) -> pd.DataFrame:
        return during(self.everything, self.days).iloc[::-1]

    @cached_property
    def stuck(self) -> pd.DataFrame:
        rows = self.executions
        return rows[(rows["status"] == IN_PROGRESS) & (rows["created"] < self.stuck_before)]

    @cached_property
    def by_day(self) -> pd.DataFrame:
        table = self._summed("day").iloc[::-1]
        return table.assign(link=[f"/{page_path(day)}" for day in table["day"]])

    @cached_property
    def by_trigger(self) -> pd.DataFrame:
        return self._summed("trigger").sort_values(["failed", "executions"], ascending=False, kind="stable")

    @cached_property
    def failures(self) -> pd.DataFrame:
        """With those in a status that is not known, since nothing says that they went well."""
        rows = self.executions[self.executions["failed"] | self.executions["other"]]
        return rows.assign(reason=each_of(rows["message"], reason_of))

    @cached_property
    def reasons(self) -> pd.DataFrame:
        keys = ["status", "reason"]
        grouped = self.failures.groupby(keys)
        table = grouped[["created", "message", "id", "link"]].first()
        table = table.assign(
            times=grouped.size(), first=grouped["created"].min(), triggers=joined_names(self.failures, keys, "trigger")
        )
        return table.reset_index().sort_values("times", ascending=False, kind="stable")

    def _summed(self, key: str) -> pd.DataFrame:
        grouped = self.executions.groupby(key)
        table = grouped[["executions", "failed", *FIGURES]].sum()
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
