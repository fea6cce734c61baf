"""Events: one record passing one step of a flow. A source gives them as Arrow tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

OWN_COLUMNS = (
    *("key", "time", "type", "took", "run_id", "export_id", "import_id", "position", "connection_id"),
    *("retry_key", "origin_url", "destination_url", "origin_field", "destination_field", "source", "code", "message"),
    *("legacy_id", "classification", "request_key"),
)
"""What every download says of an event. `time` and `took` are milliseconds, and the others are text."""
COLUMNS = (*OWN_COLUMNS, "flow_id")
"""A download may leave the flow blank, so it is no part of what makes two rows the same event."""
TYPES = ("export", "import", "lookup", "ignore", "error")


class EventRows(NamedTuple):
    """Some of a file's events."""

    table: pa.Table
    part: int
    """Tells apart the downloads that were joined in one file."""


@dataclass(frozen=True)
class EventPlatform:
    """What a report must know of the platform that runs the flows, to speak its words and to lead to its pages."""

    headers: Mapping[str, str]
    """The platform's own header for each of `COLUMNS`, under which events are handed out."""
    export_page: str
    """The address of an export's page, with {id} in place of its id. The other pages are given likewise."""
    import_page: str
    connection_page: str
    is_attempt: Callable[[str], bool]
    """Says whether an event of this type is a record passing a step, and not news of an earlier event."""
