"""Leaving out the rows that overlapping downloads repeat."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.records.events import OWN_COLUMNS

_NUMBER = r"^\+?0*([0-9]+(?:\.[0-9]*[1-9])?)(?:\.?0*)??$"
_NO_VALUE = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"])


def without_repeats(events: pa.Table) -> pa.Table:
    """Returns the events in order of time, each as often as the download that has it most often.

    The column `download` tells the downloads apart, and the rows come in its order.
    """
    return _take(events, _order_without_repeats(events))


def _take(table: pa.Table, order: NDArray[np.intp]) -> pa.Table:
    """Returns the rows in this order.

    Files that are in order of time give a few long runs of rows, which need not be copied.
    """
    starts = [0, *(np.flatnonzero(np.diff(order) != 1) + 1).tolist(), len(order)]
    if len(starts) > 200:
        return table.take(order)
    return pa.concat_tables(table.slice(order[start], stop - start) for start, stop in pairwise(starts))


def _order_without_repeats(events: pa.Table) -> NDArray[np.intp]:
    """Returns the places of the rows to keep, in order of time.

    Only the rows of an instant that two downloads have can be copies, so only those are compared.
    """
    times = events["time"].to_numpy()
    order = np.argsort(times, kind="stable")
    download = events["download"].to_numpy()[order]
    if download.min() == download.max():
        return order
    starts = np.flatnonzero(np.diff(times[order], prepend=0))
    sizes = np.diff(starts, append=len(order))
    is_in_later: NDArray[np.bool_] = download != np.repeat(download[starts], sizes)
    is_contested = np.repeat(is_in_later[starts + sizes - 1], sizes)
    if not is_contested.any():
        return order
    # Downloads that overlap nearly always agree row for row, which is quick to see.
    rows = events.drop_columns(["report", "download"])
    originals, copies = order[is_contested & ~is_in_later], order[is_in_later]
    if len(originals) == len(copies) and _take(rows, originals).equals(_take(rows, copies)):
        return order[~is_in_later]

    contested, is_repeat = np.sort(order[is_contested]), np.zeros(len(order), bool)
    is_repeat[contested] = _is_repeat(_take(events, contested), _as_stored)
    # An instant that is still left with rows of two downloads may hold a row that was saved again.
    kept = order[is_contested & ~is_repeat[order]]
    is_mixed = (np.diff(times[kept]) == 0) & (np.diff(events["download"].to_numpy()[kept]) != 0)
    if is_mixed.any():
        doubtful = contested[np.isin(times[contested], times[kept[1:][is_mixed]])]
        is_repeat[doubtful] = _is_repeat(_take(events, doubtful), _as_saved_again)
    return order[~is_repeat[order]]


def _is_repeat(candidates: pa.Table, compared: Callable[[pa.ChunkedArray], pa.ChunkedArray]) -> NDArray[np.bool_]:
    """Marks rows so that each distinct row is left as often as the download that has it most often."""
    columns = [candidates[name] for name in OWN_COLUMNS if _has_values(candidates[name])]
    # No field holds a zero byte, so rows are equal exactly when these keys are.
    keys = pc.binary_join_element_wise(*map(compared, columns), "\0")
    identity = keys.combine_chunks().dictionary_encode().indices.to_numpy()
    nth_in_download = _rank_within(identity, candidates["download"].to_numpy())
    # The copy that is kept is one that names its flow, and then one whose key has gained no ".0" and lost nothing.
    preference = (
        -pc.binary_length(candidates["key"]).to_numpy(),
        pc.ends_with(candidates["key"], ".0").to_numpy(),
        pc.equal(candidates["flow_id"], "").to_numpy(),
    )
    return _rank_within(identity, nth_in_download, *preference) > 0


def _has_values(column: pa.ChunkedArray) -> bool:
    return any(len(chunk.buffers()[-1] or b"") for chunk in column.chunks)


def _as_stored(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if pa.types.is_string(column.type) else column.cast(pa.string()).fill_null("")


def _as_saved_again(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drops what a spreadsheet or pandas changes in text that it takes for a number or for no value."""
    encoded = _as_stored(column).combine_chunks().dictionary_encode()
    texts = pc.utf8_trim_whitespace(encoded.dictionary)
    texts = pc.if_else(pc.is_in(texts, _NO_VALUE), "", pc.replace_substring_regex(texts, _NUMBER, r"\1"))
    return pa.chunked_array([texts.take(encoded.indices)])


def _rank_within(
    one: NDArray[np.integer], other: NDArray[np.integer], *preference: NDArray[np.generic]
) -> NDArray[np.int64]:
    """Returns each row's place among the rows with the same two keys: by `preference`, last first, then in order."""
    key = (one.astype(np.int64) << 31) | other
    order = np.lexsort((*preference, key))
    places = np.arange(len(key))
    is_first = np.concatenate([[True], np.diff(key[order]) != 0])
    ranks = np.empty(len(key), np.int64)
    ranks[order] = places - np.maximum.accumulate(np.where(is_first, places, 0))
    return ranks
