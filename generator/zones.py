"""Many instants at once on the site's clock."""

from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from generator.wording import local

_DAY, _QUARTER_HOUR = 86_400_000, 900_000


def offsets(instants: NDArray[np.int64], zone: ZoneInfo) -> NDArray[np.int64]:
    """Returns each instant's offset from UTC, in milliseconds. `instants` are in order.

    They come from Python's zone data, which also decides the days, and not from Arrow's.
    """
    # Clocks change on a quarter hour, and on few days: so find the changes, and place the instants among them.
    starts: list[int] = []
    days = instants // _DAY
    for midnight in (days[np.flatnonzero(np.diff(days, prepend=-1))] * _DAY).tolist():
        has_change = _offset(midnight, zone) != _offset(midnight + _DAY, zone)
        starts += range(midnight, midnight + _DAY, _QUARTER_HOUR) if has_change else [midnight]
    lengths = np.diff(instants.searchsorted(starts), append=len(instants))
    return np.repeat(np.array([_offset(start, zone) for start in starts], np.int64), lengths if starts else 0)


@lru_cache(maxsize=4096)
def _offset(instant: int, zone: ZoneInfo) -> int:
    return round(shift.total_seconds() * 1000) if (shift := local(instant, zone).utcoffset()) else 0
