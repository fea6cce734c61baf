"""Reading event reports."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.tables import Batch, Layout, read_batches
from generator.reading.times import EARLIEST_INSTANT, LATEST_INSTANT, Times
from generator.records.downloads import Download
from generator.records.events import COLUMNS, TYPES, EventRows
from generator.records.flows import Resource
from generator.sources.celigo.stored import read_stored
from generator.sources.celigo.words import HEADERS
from generator.wording import excerpt

_LAYOUT = Layout(
    required=("time", "key", "type", "took", "run_id"),
    optional=COLUMNS[5:],
    dates=("time",),
    spellings=HEADERS,
    has_parts=True,
)
_ROUNDED = "A spreadsheet has rounded it, which makes it wrong by hours or days. Use the file as it was downloaded."
_GROUPED_NUMBER = re.compile(r"[0-9]{1,3}(?:([,. '\u00a0\u202f])[0-9]{3})(?:\1[0-9]{3})*")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,16}(?:[.,][0-9]{1,9})?")
_EXPONENT = re.compile(r"[0-9](?:[.,]([0-9]{1,20}))?E\+?[0-9]{1,2}", re.IGNORECASE)


def read_events(scan: Scan) -> Iterator[EventRows | Download | Resource]:
    if scan.kind == "json":
        yield from read_stored(scan)
        return
    for batch in read_batches(scan, _LAYOUT, limits.ROWS):
        if len(events := _typed(batch, scan.times)):
            _record_days(events, scan)
            yield EventRows(events, batch.part)


def _record_days(events: pa.Table, scan: Scan) -> None:
    times = events["time"].to_numpy()
    if len(times) >= 20 and not (times % 10**7).any():
        raise Unreadable(f"Every time ends in seven zeros. {_ROUNDED}")
    scan.record_days(scan.times.day_of(int(times.min())), scan.times.day_of(int(times.max())), records=len(events))


def _typed(batch: Batch, times: Times) -> pa.Table:
    """Returns a batch with `time` and `took` as numbers, and without the rows in which they are not."""
    table = batch.table
    causes: dict[int, str] = {}
    time = _whole_numbers(table["time"], EARLIEST_INSTANT, LATEST_INSTANT)
    if time is None or time.null_count:
        time = _one_by_one(table["time"], partial(_instant, times), pa.int64(), causes)
    taken = _whole_numbers(table["took"], -(2**53), 2**53)
    if taken is None:
        taken = _one_by_one(table["took"], _milliseconds, pa.float64(), causes)
    kind = table["type"]
    if not set(kind.unique().to_pylist()) <= set(TYPES):
        kind = _one_by_one(kind, _type, pa.string(), causes)
    changed = {"time": time, "took": taken.cast(pa.float64()), "type": kind}
    if pc.any(pc.ends_with(table["position"], ".0")).as_py():  # As pandas saves whole numbers beside blanks.
        changed["position"] = pc.replace_substring_regex(table["position"], r"\.0$", "")
    table = pa.table({name: changed.get(name, table[name]) for name in COLUMNS})
    if not causes:
        return table
    if len(causes) == len(table) > 1 and all(cause.endswith(_ROUNDED) for cause in causes.values()):
        raise Unreadable(causes[0])
    is_good = np.ones(len(table), bool)
    for row, cause in sorted(causes.items()):
        is_good[row] = False
        batch.reject(row, cause)
    return table.filter(is_good)


def _whole_numbers(column: pa.ChunkedArray, least: int, most: int) -> pa.ChunkedArray | None:
    """Reads a column of plain whole numbers quickly. Returns None if there is anything unusual in it."""
    if pc.any(is_blank := pc.equal(column, "")).as_py():
        column = pc.if_else(is_blank, None, column)
    try:
        numbers = column.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    bounds = pc.min_max(numbers).as_py()
    return numbers if bounds["min"] is None or least <= bounds["min"] <= bounds["max"] <= most else None


def _one_by_one(
    column: pa.ChunkedArray, read: Callable[[str], Any], kind: pa.DataType, causes: dict[int, str]
) -> pa.Array:
    encoded = column.combine_chunks().dictionary_encode()
    values, bad = [], {}
    for code, written in enumerate(encoded.dictionary.to_pylist()):
        try:
            values.append(read(written.strip()))
        except BadRecord as error:
            values.append(None)
            bad[code] = str(error)
    codes = encoded.indices.to_numpy()
    for row in np.flatnonzero(np.isin(codes, list(bad))).tolist():
        causes.setdefault(row, bad[codes[row]])
    return pa.array(values, kind).take(encoded.indices)


def _number(written: str) -> float | None:
    if (grouped := _GROUPED_NUMBER.fullmatch(written)) and (grouped[1] != "." or written.count(".") > 1):
        return float(written.replace(grouped[1], ""))
    if _PLAIN_NUMBER.fullmatch(written) or _EXPONENT.fullmatch(written):
        return float(written.replace(",", "."))
    return None


def _instant(times: Times, written: str) -> int:
    if (exponent := _EXPONENT.fullmatch(written)) and len(exponent[1] or "") < 9:
        raise BadRecord(f"time is {written}. {_ROUNDED}")
    number = _number(written)
    if (instant := times.instant(written if number is None else number, "time")) is None:
        raise BadRecord("The row has no time. Download the file again.")
    return instant


def _milliseconds(written: str) -> float | None:
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", written):
        raise BadRecord(f"timeTaken {written} could be a fraction or thousands. Use the file as it was downloaded.")
    if written and ((number := _number(written)) is None or abs(number) > 2**53):
        raise BadRecord(f"timeTaken {excerpt(written, 40)!r} is not a number of milliseconds. Correct it.")
    return number if written else None


def _type(written: str) -> str:
    if not written:
        raise BadRecord("The row has no type. Download the file again.")
    return written.lower() if written.lower() in TYPES else written
