"""A column as its distinct values, so that each is formatted once, and sorted by a number."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.rendering.spreadsheet import listed

_ROWS_WORTH_A_LIBRARY = 100
"""Most tables are shorter, and Python is done with them before pandas or Arrow has begun."""


class Coded(NamedTuple):
    codes: NDArray[np.intp]
    """Each row's place among the values, from 1, or 0 for a blank."""
    values: list[Any]
    """In sorted order."""


def coded(series: "pd.Series[Any]") -> Coded:
    is_text = isinstance(series.dtype, pd.StringDtype)
    column: Any = pa.array(series.array, pa.large_string()) if is_text else series.to_numpy()
    if len(column) < _ROWS_WORTH_A_LIBRARY:
        return _of_list(column.to_pylist() if is_text else column.tolist())
    if is_text:
        return _of_texts(column)
    codes, values = pd.factorize(column, sort=True)
    return Coded(codes + 1, values.tolist())


def _of_list(column: list[Any]) -> Coded:
    values = sorted({value for value in column if value is not None and value == value})  # NaN differs from itself.
    places = {value: place for place, value in enumerate(values, 1)}
    return Coded(np.array([places.get(value, 0) for value in column], np.intp), values)


def _of_texts(texts: pa.Array | pa.ChunkedArray) -> Coded:
    """Sorts in Arrow itself, which is quicker than through pandas."""
    encoded = (texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts).dictionary_encode()
    order = pc.array_sort_indices(encoded.dictionary)
    places = np.zeros(len(order) + 1, np.intp)
    places[order.to_numpy()] = np.arange(1, len(places))
    indices = encoded.indices.fill_null(len(order)) if encoded.null_count else encoded.indices
    return Coded(places[indices.to_numpy()], listed(encoded.dictionary.take(order)))
