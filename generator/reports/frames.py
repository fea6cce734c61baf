"""Small steps that the figures of every report take."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import isnan
from typing import Any, get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.typing import DataFrameGroupBy

from generator.periods import Day
from generator.reports.parts import Chart, Series
from generator.tones import Tone
from generator.wording import full_day, natural_order, short_day

EVERY_SYSTEM = ""
"""The `scope` of rows that sum over all systems."""

_DTYPES: dict[Any, Any] = {
    str: "str",
    str | None: "str",
    int: "int64",
    bool: "bool",
    **dict.fromkeys([float, float | None, int | None, bool | None], "float64"),
}
_TEXT: Any = pd.StringDtype(na_value=np.nan)
_types_of = cache(get_type_hints)


def frame_of(row_type: Any, rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    """Returns named tuples as a frame, with the right types even when there are none.

    A number that may be None becomes a float. Whatever is neither text nor a number stays as it is.
    """
    types = _types_of(row_type)
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    arrays = {name: _array_of(values, types[name]) for name, values in zip(types, columns, strict=True)}
    return pd.DataFrame(arrays, copy=False)


def rows_of(row_type: Any, frame: pd.DataFrame) -> list[Any]:
    """Returns rows of `frame_of` as named tuples again. Only a whole number may have been None."""
    columns = [
        [None if isnan(value) else int(value) for value in frame[name].tolist()]
        if annotation == int | None
        else frame[name].tolist()
        for name, annotation in _types_of(row_type).items()
    ]
    return list(map(row_type, *columns))


def table_of(schema: pa.Schema, rows: Sequence[tuple[Any, ...]]) -> pa.Table:
    """Returns tuples as an Arrow table."""
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.table([pa.array(values, kind) for values, kind in zip(columns, schema.types, strict=True)], schema=schema)


def _array_of(values: Sequence[Any], annotation: Any) -> Any:
    """Builds the array itself, since pandas' checks of its input take five times as long on a small frame."""
    dtype = _DTYPES.get(annotation, object)
    if dtype == "str":
        return _TEXT.__from_arrow__(pa.array(values, pa.large_string(), from_pandas=True))
    return pd.Series(values, dtype=object) if dtype is object else np.array(values, dtype)


def during(frame: pd.DataFrame, days: range) -> pd.DataFrame:
    """Returns the rows of these days, in the frame's order. If that is by `day`, no row is copied."""
    day = frame["day"].to_numpy()
    if (day[:-1] <= day[1:]).all():
        start, stop = day.searchsorted([days.start, days.stop])
        return frame.iloc[start:stop]
    return frame.loc[(days.start <= day) & (day < days.stop)]


def scoped(frame: pd.DataFrame) -> pd.DataFrame:
    """Returns each row twice, so that one grouping by `scope` gives the figures of each system and of all together."""
    return pd.concat([frame.assign(scope=EVERY_SYSTEM), frame.assign(scope=frame["system"])], ignore_index=True)


def of_system(system: str | None) -> tuple[str, str] | None:
    return ("system", system) if system else None


def in_scope(system: str | None) -> tuple[str, str]:
    return ("scope", system or EVERY_SYSTEM)


def flags(values: "pd.Series[Any]", wanted: Mapping[str, str]) -> dict[str, "pd.Series[bool]"]:
    """Returns a column for each wanted value, which sums to its count."""
    return {name: values == value for name, value in wanted.items()}


def each_of(values: "pd.Series[Any]", text_for: Callable[[Any], str]) -> "pd.Series[str]":
    """Calls `text_for` once for each distinct value."""
    codes, distinct = values.factorize()
    texts = _array_of([text_for(value) for value in distinct.tolist()], str)
    return pd.Series(texts.take(codes), index=values.index, copy=False)


def naturally(texts: "pd.Series[str]") -> "pd.Series[str]":
    """Returns a key for `sort_values` that puts "Flow 2" before "Flow 10", whatever their case."""
    return each_of(texts, lambda text: "\t".join(natural_order(text)))


def joined_names(frame: pd.DataFrame, by: list[str], column: str) -> list[str]:
    """Lists the distinct values of `column` in each group, in the order that `groupby` gives the groups."""
    names: dict[tuple[Any, ...], set[str]] = {}
    distinct = frame[[*by, column]].drop_duplicates()
    for *key, name in zip(*(distinct[each].tolist() for each in distinct), strict=True):
        names.setdefault(tuple(key), set()).add(name)
    return [", ".join(sorted(names[key])) for key in sorted(names)]


def aggregated(grouped: "DataFrameGroupBy[Any, Any]", **columns: tuple[str, str]) -> pd.DataFrame:
    """Does what `grouped.agg` does, which takes five times as long on a small frame."""
    return pd.DataFrame({name: getattr(grouped[column], how)() for name, (column, how) in columns.items()})


def number(value: Any) -> float | None:
    return None if pd.isna(value) else float(value)


def daily_chart(
    title: str, days: range, counts: Iterable[tuple[str, Tone, Mapping[Day, int]]], columns: Sequence[str] = ()
) -> Chart:
    """Returns stacked bars by day. `columns` names each series among the section's daily figures."""
    series = [Series(label, tone, [int(by_day.get(day, 0)) for day in days]) for label, tone, by_day in counts]
    if columns:
        series = [each._replace(column=column) for each, column in zip(series, columns, strict=True)]
    labels, ticks = [full_day(day) for day in days], [short_day(day) for day in days]
    return Chart(title, labels, ticks, [each for each in series if any(each.values)], by="day" if columns else "")
