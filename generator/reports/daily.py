"""How a page follows a custom period, or the choice of one flow or job.

Python works out figures that add up, and says which rows belong to which days. The page's script picks the rows
of what the reader chose, and adds them up. Whatever says nothing here is left out of a narrowed page.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from generator.tones import Tone


@dataclass(frozen=True, eq=False)
class RowDays:
    """Names the columns of a frame that say which periods a row counts in: those that meet its days."""

    first: str = "day"
    last: str = ""
    """For rows that last several days. A blank there means that the row has not ended."""
    replaced: str = ""
    """The day on which a later row takes a row's place, or a blank. A period that reaches it leaves the row out."""
    has_sums: bool = False
    """A row's numbers are sums over its days, so a period that has only some of those days shows none."""
    states: pd.DataFrame | None = None
    """A table's rows with the earlier ones that they replaced, which only a custom period shows."""


@dataclass(frozen=True)
class Total:
    """A card's figure, as the sum of a column of the daily figures."""

    column: str
    of: str = ""
    """Makes it a share of the sum of this column."""
    note: str = ""
    """In it, "{sent}" is a column's sum, "{logs:log}" one with a noun, "{errors/events}" a share, and "{span}" the
    days in view. Of "[this|that]", "this" is used unless the first sum in it is zero; "|that" may be left out."""
    tones: Mapping[str, Tone] = field(default_factory=dict)
    """The figure takes the tone of the first of these columns whose sum is not zero."""
    needs: str = ""
    """The figure is not known, and so is not zero, while the sum of this column is zero."""


@dataclass(frozen=True, eq=False)
class Daily:
    """A section's figures by day, in columns that add up."""

    rows: pd.DataFrame
    """With a column `system`, the views of all systems share the frame."""
    stored: str
    """The column whose sum is zero when nothing is stored."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The labels of the columns that a reader can narrow by. A row with no value there counts for every choice."""
    days: RowDays = field(default_factory=RowDays)


@dataclass(frozen=True)
class Regrouping:
    """How a grouped table adds its rows up again from the daily figures. Its other columns are left out."""

    by: str
    """The column, in the table's frame and in the daily figures, that says which row a figure belongs to."""
    names: tuple[str, ...]
    """The columns that say what a row is, and so stay as they are."""
    totals: Mapping[str, Total]
    sort: str = ""
    """The column that the table's title says it is ordered by, with "-" before it for the largest first."""


def sums(*columns: str, needs: str = "") -> dict[str, Total]:
    """Returns the totals of columns that have the same names in the daily figures."""
    return {column: Total(column, needs=needs) for column in columns}


def with_replaced(rows: pd.DataFrame, identity: list[str]) -> pd.DataFrame:
    """Returns each thing's last row of each day, with its next day as `replaced`. `rows` are in order of day.

    Counting the rows that a period picks then counts each thing once, which a plain sum over days would not.
    """
    rows = rows.drop_duplicates([*identity, "day"], keep="last")
    return rows.assign(replaced=rows.groupby(identity)["day"].shift(-1))


def stacked(*frames: pd.DataFrame) -> pd.DataFrame:
    """Returns frames of daily figures as one, in which each row is blank in the columns that its own frame lacks."""
    starts = list(accumulate(map(len, frames), initial=0))
    columns: dict[Any, Any] = {}
    for frame, start in zip(frames, starts, strict=False):
        for name, values in frame.items():
            is_text = not is_numeric_dtype(values)
            if name not in columns:
                columns[name] = np.full(starts[-1], np.nan, object if is_text else float)
            columns[name][start : start + len(frame)] = values.to_numpy()
    return pd.DataFrame(columns, copy=False)
