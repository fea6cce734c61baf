"""Events as they are handed out: the platform's own columns, then a readable time and the names."""

from collections.abc import Callable
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from generator.records.events import OWN_COLUMNS, EventPlatform
from generator.records.flows import Names
from generator.zones import offsets

ADDED_COLUMNS = ("localTime", "integration", "childIntegration", "flow", "step", "connection")
_COLUMNS = (*OWN_COLUMNS, *ADDED_COLUMNS, "flow_id")


def headers(platform: EventPlatform) -> list[str]:
    """Returns the header of each column that `listed` gives."""
    return [platform.headers.get(name, name) for name in _COLUMNS]


def listed(events: pa.Table, names: Names, zone: ZoneInfo) -> pa.Table:
    flows = events["flow_id"].combine_chunks().dictionary_encode()
    steps = pc.if_else(pc.equal(events["import_id"], ""), events["export_id"], events["import_id"])
    times = events["time"].to_numpy()
    added = (
        pa.array(times + offsets(times, zone), pa.timestamp("ms")),
        _named(flows, names.integration),
        _named(flows, names.child),
        _named(flows, names.flow),
        _named(steps.combine_chunks().dictionary_encode(), names.name),
        _named(events["connection_id"].combine_chunks().dictionary_encode(), names.name),
        flows,
    )
    return pa.table([*events.select(OWN_COLUMNS).columns, *added], list(_COLUMNS))


def _named(ids: pa.DictionaryArray, name: Callable[[str], str]) -> pa.DictionaryArray:
    names = pa.array([name(each) for each in ids.dictionary.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(ids.indices, names)
