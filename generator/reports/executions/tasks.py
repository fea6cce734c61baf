"""The figures of each task over a period: failures, retries, and how long it takes."""

import numpy as np
import pandas as pd

from generator.periods import Period
from generator.reports.executions.task_rows import TASK_OUTCOMES
from generator.reports.frames import during

FEWEST_TO_COMPARE = 3
SLOWER_BY_SHARE = 0.25
SLOWER_BY_MILLISECONDS = 1000


def by_task(rows: pd.DataFrame, names: pd.DataFrame, period: Period) -> pd.DataFrame:
    """Returns a row for each job and task that ran in the period, the most troubled first."""
    now, before = during(rows, period.days), during(rows, period.before().days)
    outcomes = {outcome: now["outcome"] == code for code, outcome in enumerate(TASK_OUTCOMES)}
    grouped = now.assign(**outcomes).groupby("name")
    table = grouped[[*TASK_OUTCOMES, "retries"]].sum().assign(runs=grouped.size(), longest=grouped["took"].max())
    table = table.assign(**_durations(now, before)).join(names)
    table = table.sort_values(["job", "task"])
    return table.sort_values(["failed", "retries", "slower_by"], ascending=False, kind="stable", ignore_index=True)


def _durations(rows: pd.DataFrame, rows_before: pd.DataFrame) -> dict[str, "pd.Series[float]"]:
    """Returns each task's usual time now and before, and by how much it is slower.

    A task is slower only on evidence: enough runs, a clear gap, and little overlap between the periods.
    """
    now, before = (each.groupby("name")["took"] for each in (rows, rows_before))
    median = now.median()
    earlier = pd.DataFrame({"median": before.median(), "high": before.quantile(0.75), "runs": before.count()})
    earlier = earlier.reindex(median.index)
    gap = median - earlier["median"]
    is_slower = (
        (np.minimum(now.count(), earlier["runs"]) >= FEWEST_TO_COMPARE)
        & (gap >= np.maximum(SLOWER_BY_SHARE * earlier["median"], SLOWER_BY_MILLISECONDS))
        & (now.quantile(0.25) > earlier["high"])
    )
    return {"median": median, "median_before": earlier["median"], "slower_by": gap.where(is_slower)}
