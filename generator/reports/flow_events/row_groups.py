"""The rows of an Arrow table in groups. Arrow's own grouping takes longer, and loading it slows every small build."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

_MOST_CODES = 2**62


def as_keys(table: pa.Table, *names: str) -> dict[str, pa.DictionaryArray]:
    """Returns columns that have no nulls as keys for `RowGroups`."""
    return {name: table[name].dictionary_encode().combine_chunks() for name in names}


class RowGroups:
    """Groups are in the order of their first rows, and the rows of each stay in theirs."""

    def __init__(self, keys: Mapping[str, pa.DictionaryArray]) -> None:
        self._keys = keys
        codes, possible = np.zeros(len(next(iter(keys.values()))), np.int64), 1
        for key in keys.values():
            if possible * len(key.dictionary) > _MOST_CODES:
                codes, possible = pd.factorize(codes)[0], len(codes)
            codes *= len(key.dictionary)
            codes += key.indices.to_numpy()
            possible *= len(key.dictionary)
        numbers, distinct = pd.factorize(codes)
        # NumPy sorts narrow numbers by counting.
        self._order = np.argsort(numbers.astype(np.min_scalar_type(len(distinct))), kind="stable")
        self.sizes = np.bincount(numbers)
        self._edges = np.concatenate([[0], self.sizes.cumsum()])
        self._numbers = numbers

    def table(self, **figures: object) -> pa.Table:
        """Returns a row for each group, with its keys and these figures."""
        return pa.table({name: self.first(key).dictionary_decode() for name, key in self._keys.items()} | figures)

    def first(self, column: pa.Array) -> pa.Array:
        return column.take(self._order[self._edges[:-1]])

    def last(self, column: pa.Array) -> pa.Array:
        return column.take(self._order[self._edges[1:] - 1])

    def count(self, is_counted: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self._numbers[is_counted], minlength=len(self.sizes))

    def lists(self, column: pa.Array) -> pa.ListArray:
        return pa.ListArray.from_arrays(self._edges, column.take(self._order))
