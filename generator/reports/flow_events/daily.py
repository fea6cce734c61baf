"""The flow events of a period by day and flow, for a page that is narrowed to some days or to one flow."""

from collections.abc import Mapping

import pandas as pd

from generator.periods import Day
from generator.reports.daily import Daily, RowDays, stacked
from generator.reports.flow_events.coverage import NOT_DOWNLOADED, PRESUMED, Cover
from generator.reports.flow_events.figures import Figures

CHOICES = {"integration": "Integration", "child": "Child integration", "flow": "Flow"}
_BY = ["day", "flow_id"]


def type_column(event_type: str) -> str:
    return f"type {event_type}"


def daily_figures(figures: Figures, gaps: Mapping[Day, Cover]) -> Daily:
    counts = figures.steps.groupby(_BY)[["events", "errors", "ignored", "attempts"]].sum()
    by_type = figures.steps.groupby([*_BY, "type"])["events"].sum().unstack().rename(columns=type_column)
    runs_of_day = figures.run_days.groupby(_BY)["run_id"].nunique().rename("runs_of_day")
    of_flows = stacked(counts.join(by_type).join(runs_of_day).reset_index(), _runs(figures.run_days))
    covers = figures.coverage
    of_days = pd.DataFrame(
        {
            "day": list(covers),
            "days": 1,
            "downloaded": [cover.state != NOT_DOWNLOADED for cover in covers.values()],
            "covered": [cover.is_whole for cover in covers.values()],
            "presumed": [cover.state == PRESUMED for cover in covers.values()],
            "gaps": [day in gaps for day in covers],
        }
    )
    rows = stacked(figures.with_flow(of_flows).drop(columns=["flow_id", "flow_link"]), of_days)
    return Daily(rows, "downloaded", CHOICES, RowDays(replaced="replaced"))


def _runs(run_days: pd.DataFrame) -> pd.DataFrame:
    """Returns counts of runs in which a run's day gives way to its next, so that any days count each run once."""
    rows = run_days.sort_values("flow_id", kind="stable").drop_duplicates(["run_id", "day"], keep="last")
    rows = rows.sort_values("day", kind="stable")
    rows = rows.assign(replaced=rows.groupby("run_id")["day"].shift(-1))
    return rows.groupby([*_BY, "replaced"], dropna=False).size().rename("runs").reset_index()
