"""Daily facts as they are stored: by column, with each distinct value once, since most days repeat the day before."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import msgspec


class _StoredColumn(msgspec.Struct):
    values: list[Any]
    places: list[int]
    """For each row, the place of its value in `values`."""


Columns = dict[str, _StoredColumn]


def as_columns(facts: Sequence[Any]) -> Columns:
    """Lays out named tuples of one type by column."""
    columns = {}
    for name, column in zip(facts[0]._fields if facts else (), zip(*facts, strict=True), strict=True):
        places = {value: place for place, value in enumerate(dict.fromkeys(column))}
        columns[name] = _StoredColumn(list(places), list(map(places.__getitem__, column)))
    return columns


def as_facts(columns: Columns, fact_type: Any) -> list[Any]:
    """Raises ValueError if the columns do not fit. A field that a later release added takes its default."""
    if not columns:
        return []
    fields, length = [], len(next(iter(columns.values())).places)
    try:
        for name, annotation in fact_type.__annotations__.items():
            if column := columns.get(name):
                values = msgspec.convert(column.values, list[annotation])  # type: ignore[valid-type]
                fields.append(map(values.__getitem__, column.places))
            else:
                fields.append(repeat(fact_type._field_defaults[name], length))  # type: ignore[arg-type]
        return list(map(fact_type._make, zip(*fields, strict=True)))
    except LookupError as error:
        raise ValueError(f"a column or a value is missing ({error})") from None
