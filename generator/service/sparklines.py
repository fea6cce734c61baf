"""The course of a main figure through its period, from the daily figures that add up."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.reports.daily import Daily, Total

MOST_POINTS = 31
_NEVER = np.iinfo(np.int64).max


def course_of(total: Total, daily: Daily, days: range, system: str | None) -> list[float | None]:
    """Returns the figure for each day, or each week or two of a long period. Steps with nothing stored are left out."""
    rows = _rows_by_system(daily).get(system, np.empty(0, int)) if system else slice(None)
    step = 1 if len(days) <= MOST_POINTS else 7 * -(-len(days) // (7 * MOST_POINTS))
    # Counted back from the end, and without a part left over, which would look like a fall.
    lasts = np.arange(days[-1], days.start + step - 2, -step)[::-1, None]
    first = _column(daily, daily.days.first, 0)[rows]
    last = _column(daily, daily.days.last, _NEVER)[rows] if daily.days.last else first
    is_in = (first <= lasts) & (last > lasts - step)
    if daily.days.replaced:
        is_in &= _column(daily, daily.days.replaced, _NEVER)[rows] > lasts

    def sums(name: str) -> list[float]:
        summed: list[float] = (is_in * _column(daily, name, 0)[rows]).sum(axis=1).tolist()
        return summed

    figures, known = sums(total.column), sums(total.of or total.needs or daily.stored)
    return [part / whole if total.of else part for part, whole in zip(figures, known, strict=True) if whole]


@lru_cache(maxsize=64)
def _column(daily: Daily, name: str, blank: int) -> NDArray[np.float64]:
    values = daily.rows[name].fillna(0).to_numpy("float64")
    return np.where(values == 0, blank, values)


@lru_cache(maxsize=8)
def _rows_by_system(daily: Daily) -> dict[Any, Any]:
    return dict(daily.rows.groupby("system").indices)
