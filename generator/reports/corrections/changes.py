"""The history of each correction: the rows that say something new of it."""

from collections.abc import Sequence

import pandas as pd

CORRECTION = ["group_key", "id", "ondate"]
"""The columns that tell one correction from another."""


def changes_in(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns each correction's first row and those that change its status or value. `rows` are oldest first."""
    rows = rows.sort_values(CORRECTION, kind="stable")
    is_first = ~_as_above(rows, CORRECTION)
    is_new_status, is_new_value = ~_as_above(rows, ["status"]), ~_as_above(rows, ["change", "changes", "received"])
    # Without a time of sending, only a new value shows that it went out again.
    is_sent_anew = ~_as_above(rows, ["sent_at"]) | (rows["sent_at"].isna() & is_new_value)
    is_sending = rows["sent"] & (is_first | is_new_status | is_sent_anew)
    what = pd.Series("", rows.index, "str").case_when(
        [
            (is_first, "first listed"),
            (is_new_status & is_new_value, "status and value"),
            (is_new_status, "status"),
            (is_new_value, "value"),
            (is_sending, "sent again"),
        ]
    )
    changes = rows.assign(what=what, sendings=is_sending)[what != ""]
    return changes.assign(step=changes.groupby(CORRECTION).cumcount() + 1)


def _as_above(rows: pd.DataFrame, columns: Sequence[str]) -> "pd.Series[bool]":
    own, above = rows[list(columns)], rows[list(columns)].shift()
    return ((own == above) | (own.isna() & above.isna())).all(axis=1)
