"""A whole column of ISO 8601 times at once, which is ten times as fast as reading each."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.times import Times

_LOCAL = r"^20\d\d-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?"
_ZONE = r"(Z|[+-]\d\d(:?\d\d)?)"
_QUARTER_HOUR = 900_000
_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001


def iso_instants(column: pa.Array, times: Times) -> pa.Array:
    """Returns milliseconds since 1970, and null for each text that is left to `Times`."""
    if not times.time_format:
        try:
            on_the_wall = _parsed(column, f"{_LOCAL}$", None)
            return pc.coalesce(_parsed(column, f"{_LOCAL}{_ZONE}$", "UTC"), _in_zone(on_the_wall, times.written_in))
        except pa.ArrowInvalid:  # Such as 30 February, for which `Times` has the message.
            pass
    return pa.nulls(len(column), pa.int64())


def _parsed(column: pa.Array, pattern: str, zone: str | None) -> pa.Array:
    fitting = pc.if_else(pc.match_substring_regex(column, pattern), column, None)
    nanoseconds = fitting.cast(pa.timestamp("ns", zone)).cast(pa.int64())
    return pc.divide(pc.add(nanoseconds, 500_000), 1_000_000)


def _in_zone(on_the_wall: pa.Array, zone: ZoneInfo) -> pa.Array:
    """Turns times on a zone's clock into instants.

    Clocks change on a quarter hour, so each quarter hour's offset is looked up once.
    """
    quarters = pc.divide(on_the_wall, _QUARTER_HOUR).dictionary_encode()
    starts = (_EPOCH + timedelta(minutes=15 * quarter) for quarter in quarters.dictionary.to_pylist())
    offsets = [(zone.utcoffset(start) or timedelta()) // timedelta(milliseconds=1) for start in starts]
    return pc.subtract(on_the_wall, pa.array(offsets, pa.int64()).take(quarters.indices))
