"""The history of each correction: the rows that say something new of it."""

from collections.abc import Sequence

import pandas as pd

from generator.records.corrections import FAILED

CORRECTION = ["group_key", "id", "ondate"]
"""The columns that tell one correction from another."""
HISTORY_FIGURES = ["failed_at_least_once", "sent_more_than_once"]


def with_history(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds what is new in each row, if anything, and its correction's history up to it. `rows` are oldest first."""
    rows = rows.reset_index(drop=True).sort_values(CORRECTION, kind="stable")
    is_first = ~_as_above(rows, CORRECTION)
    is_new_status, is_new_value = ~_as_above(rows, ["status"]), ~_as_above(rows, ["change", "changes", "received"])
    # Without a time of sending, only a new value shows that it went out again.
    is_sent_anew = ~_as_above(rows, ["sent_at"]) | (rows["sent_at"].isna() & is_new_value)
    is_sending = (rows["status"] == "sent") & (is_first | is_new_status | is_sent_anew)
    what = pd.Series("", rows.index, "str").case_when(
        [
            (is_first, "first listed"),
            (is_new_status & is_new_value, "status and value"),
            (is_new_status, "status"),
            (is_new_value, "value"),
            (is_sending, "sent again"),
        ]
    )
    events = pd.DataFrame({"steps": what != "", "failures": rows["status"] == FAILED, "sendings": is_sending})
    so_far = events.groupby(is_first.cumsum()).cumsum()
    return rows.assign(
        what=what,
        steps=so_far["steps"],
        failed_at_least_once=so_far["failures"] > 0,
        sent_more_than_once=so_far["sendings"] > 1,
    ).sort_index()


def _as_above(rows: pd.DataFrame, columns: Sequence[str]) -> "pd.Series[bool]":
    own, above = rows[list(columns)], rows[list(columns)].shift()
    return ((own == above) | (own.isna() & above.isna())).all(axis=1)
