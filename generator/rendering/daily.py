"""A section's daily figures and the days of a table's rows, as data for the page's script."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from generator.masking import mask
from generator.rendering.scripts import Script, data_script
from generator.reports.daily import Daily, RowDays
from generator.reports.parts import Card, Table
from generator.tones import Tone


def days_data(rows: pd.DataFrame, days: RowDays) -> dict[str, Any]:
    columns = {"first": days.first, "last": days.last, "replaced": days.replaced}
    data: dict[str, Any] = {role: _days_in(rows[key]) for role, key in columns.items() if key}
    return data | {"hasSums": days.has_sums}


def regrouping_data(table: Table) -> dict[str, Any] | None:
    if not (regrouping := table.regrouping):
        return None
    keys = table.rows[regrouping.by]
    tones = {column.key: "" if column.tone is Tone.PLAIN else column.tone for column in table.columns}
    return vars(regrouping) | {
        "keys": _days_in(keys) if regrouping.by == "day" else list(map(mask, keys.fillna(""))),
        "totals": {key: vars(total) | {"tone": tones.get(key)} for key, total in regrouping.totals.items()},
    }


def daily_script(daily: Daily, cards: Sequence[Card], noun: str) -> Script:
    """Returns all that the script needs to show the cards and the chart of a narrowed page, for any system."""
    days = (daily.days.first, daily.days.last, daily.days.replaced)
    figures = {str(key): column for key, column in daily.rows.items() if key not in days}
    sums = {key: column for key, column in figures.items() if is_numeric_dtype(column)}
    return data_script(
        {
            "noun": noun,
            "stored": daily.stored,
            "days": days_data(daily.rows, daily.days),
            "sums": {mask(key): _whole_numbers(sums[key]) for key in sums},
            "texts": {key: _texts_in(figures[key]) for key in figures if key not in sums},
            "cards": [_card_data(card) for card in cards],
        }
    )


def _days_in(column: "pd.Series[Any]") -> list[int | None]:
    return [day or None for day in _whole_numbers(column)]


def _whole_numbers(column: "pd.Series[Any]") -> list[int]:
    """A blank is 0."""
    values = np.asarray(column.array, float)
    numbers: list[int] = np.where(np.isnan(values), 0, values).astype(int).tolist()
    return numbers


def _texts_in(column: "pd.Series[str]") -> dict[str, Any]:
    """Returns the distinct texts and each row's place among them. Place 0 is for a row with no value."""
    codes, texts = column.factorize(sort=True)
    return {"codes": (codes + 1).tolist(), "shown": ["", *map(mask, texts)]}


def _card_data(card: Card) -> dict[str, Any]:
    total = card.total and vars(card.total) | {"tones": list(card.total.tones.items())}
    return {"label": card.label, "help": card.help, "link": card.link, "total": total}
