"""The history of each correction: the rows that say something new of it."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from generator.records.corrections import FAILED

CORRECTION = ["group_key", "id", "ondate"]
"""The columns that tell one correction from another."""
HISTORY_FIGURES = ["failed_at_least_once", "sent_more_than_once"]


def with_history(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds what is new in each row, if anything, and its correction's history up to it. `rows` are oldest first."""

    @cache
    def codes(column: str) -> NDArray[np.intp]:
        return pd.factorize(rows[column])[0]

    order = np.lexsort([codes(column) for column in CORRECTION])
    back = order.argsort()

    def differs_from_above(*columns: str) -> NDArray[np.bool_]:
        differences = [np.diff(codes(column)[order], prepend=-2) for column in columns]
        return np.asarray(np.any(differences, axis=0))

    def so_far(is_counted: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Counts within each correction, and returns the counts in the order of `rows`."""
        counts = is_counted.cumsum()
        own: NDArray[np.int64] = counts - np.maximum.accumulate(np.where(is_first, counts - is_counted, 0))
        return own[back]

    is_first, is_new_status = differs_from_above(*CORRECTION), differs_from_above("status")
    is_new_value = differs_from_above("change", "changes", "received")
    is_sent, has_failed = ((rows["status"] == status).to_numpy()[order] for status in ("sent", FAILED))
    # Without a time of sending, only a new value shows that it went out again.
    is_sent_anew = differs_from_above("sent_at") | (rows["sent_at"].isna().to_numpy()[order] & is_new_value)
    is_sending = is_sent & (is_first | is_new_status | is_sent_anew)
    news = {
        "first listed": is_first,
        "status and value": is_new_status & is_new_value,
        "status": is_new_status,
        "value": is_new_value,
        "sent again": is_sending,
    }
    what = np.select(list(news.values()), range(len(news)), len(news))
    return rows.reset_index(drop=True).assign(
        what=pd.array([*news, ""], dtype="str").take(what[back]),
        steps=so_far(what < len(news)),
        failed_at_least_once=so_far(has_failed) > 0,
        sent_more_than_once=so_far(is_sending) > 1,
    )
