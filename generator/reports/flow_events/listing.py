"""Events as they are handed out: the vendor's 20 columns, then a readable time and the names."""

from collections.abc import Callable
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.formats import local
from generator.reports.flow_events.names import Names
from generator.reports.flow_events.read import COLUMNS

ADDED_COLUMNS = ("localTime", "integration", "childIntegration", "flow", "step", "connection", "_flowId")
_QUARTER_HOUR = 900_000


def listed(events: pa.Table, names: Names, zone: ZoneInfo) -> pa.Table:
    flows = events["_flowId"].combine_chunks().dictionary_encode()
    steps = pc.if_else(pc.equal(events["_importId"], ""), events["_exportId"], events["_importId"])
    added = (
        _local_time(events["time"].to_numpy(), zone),
        _named(flows, names.integration),
        _named(flows, names.child),
        _named(flows, names.flow),
        _named(steps.combine_chunks().dictionary_encode(), names.name),
        _named(events["_connectionId"].combine_chunks().dictionary_encode(), names.name),
        flows,
    )
    return pa.table({name: events[name] for name in COLUMNS} | dict(zip(ADDED_COLUMNS, added, strict=True)))


def _named(ids: pa.DictionaryArray, name: Callable[[str], str]) -> pa.DictionaryArray:
    names = pa.array([name(each) for each in ids.dictionary.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(ids.indices, names)


def _local_time(times: NDArray[np.int64], zone: ZoneInfo) -> pa.Array:
    """By the site's clock. Offsets come from Python's zone data, which also decides the days."""

    def offset(instant: int) -> int:
        return round(shift.total_seconds() * 1000) if (shift := local(instant, zone).utcoffset()) else 0

    # Clocks change on a quarter hour, so one look-up serves each; and most slices have no change at all.
    quarters = times // _QUARTER_HOUR
    days = np.unique(quarters // 96)
    if len(steady := {offset(int(day + edge) * 96 * _QUARTER_HOUR) for day in days for edge in (0, 1)}) == 1:
        return pa.array(times + steady.pop(), pa.timestamp("ms"))
    distinct, places = np.unique(quarters, return_inverse=True)
    offsets = np.array([offset(quarter * _QUARTER_HOUR) for quarter in distinct.tolist()], np.int64)
    return pa.array(times + offsets[places], pa.timestamp("ms"))
