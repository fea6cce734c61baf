"""Events as they are handed out: the vendor's 20 columns, then a readable time and the names."""

from collections.abc import Callable
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from generator.records.events import COLUMNS
from generator.records.flows import Names
from generator.zones import offsets

ADDED_COLUMNS = ("localTime", "integration", "childIntegration", "flow", "step", "connection", "_flowId")


def listed(events: pa.Table, names: Names, zone: ZoneInfo) -> pa.Table:
    flows = events["_flowId"].combine_chunks().dictionary_encode()
    steps = pc.if_else(pc.equal(events["_importId"], ""), events["_exportId"], events["_importId"])
    times = events["time"].to_numpy()
    added = (
        pa.array(times + offsets(times, zone), pa.timestamp("ms")),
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
