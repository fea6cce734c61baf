"""The corrections of a period by day and group, for a page that is narrowed to some of its days."""

import numpy as np
import pandas as pd

from generator.records.corrections import FAILED, WAITING
from generator.reports.corrections.changes import CORRECTION, HISTORY_FIGURES
from generator.reports.corrections.figures import FIGURES, TOOK_BANDS, Figures, group_key
from generator.reports.corrections.still_open import OpenCorrection
from generator.reports.daily import Daily, RowDays, stacked
from generator.reports.frames import frame_of

_BY = ["day", "replaced", "system", "group_key"]
_FROM_BEFORE = {WAITING: "waiting_from_before", FAILED: "failed_from_before"}


def daily_figures(figures: Figures) -> Daily:
    states = figures.states
    bands = pd.cut(states["took"], [-np.inf, *TOOK_BANDS.values()], right=False, labels=list(TOOK_BANDS))
    states = states.assign(band=bands.astype("str").fillna(""), unsent=states["ignored"] | states["too_old"])
    counts = _summed(states, ["band"], ["corrections", "unsent", *FIGURES, *HISTORY_FIGURES])
    logs = pd.DataFrame(
        [(log.day, group.system, group_key(group.system, group.id), 1) for log, group in figures.logs.values()],
        columns=["day", "system", "group_key", "logs"],
    ).astype({"day": "int64", "system": "str", "group_key": "str", "logs": "int64"})
    dated = stacked(counts, logs)
    rows = stacked(dated.assign(last=dated["day"]), *_open_from_before(figures))
    return Daily(rows, "logs", days=RowDays(last="last", replaced="replaced"))


def _open_from_before(figures: Figures) -> list[pd.DataFrame]:
    """Returns rows that add up to what is open when some days end, less what their own logs list as open."""
    first_listed = figures.states.groupby(CORRECTION)["day"].min().rename("replaced")
    earlier = frame_of(OpenCorrection, figures.open_before())
    keys = [group_key(*pair) for pair in zip(earlier["system"], earlier["group_id"], strict=True)]
    earlier = earlier.assign(group_key=pd.array(keys, dtype="str")).join(first_listed, on=CORRECTION)
    columns = [*_BY, "status"]
    rows = pd.concat([earlier[columns], figures.states[columns]])
    rows = rows[rows["status"].isin(list(_FROM_BEFORE))]
    flags = {name: rows["status"] == status for status, name in _FROM_BEFORE.items()}
    unended = _summed(rows.assign(**flags), [], list(flags))
    return [unended, unended.assign(last=unended["day"], **{name: -unended[name] for name in flags})]


def _summed(rows: pd.DataFrame, also_by: list[str], columns: list[str]) -> pd.DataFrame:
    return rows.groupby([*_BY, *also_by], dropna=False)[columns].sum().reset_index()
