"""The record that says which flows and times a download covers. `pull` writes one beside each download."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

Instant = Annotated[datetime, msgspec.Meta(tz=True)]


class Download(msgspec.Struct, frozen=True, kw_only=True):
    """The vendor's event report record, under the vendor's names, with `format` and `file` added."""

    format: Literal[1] = 1
    type: Literal["flow_events"] = "flow_events"
    id: str = msgspec.field(name="_id", default="")
    integration_id: str = msgspec.field(name="_integrationId", default="")
    flow_ids: tuple[str, ...] = msgspec.field(name="_flowIds")
    start: Instant = msgspec.field(name="startTime")
    end: Instant = msgspec.field(name="endTime")
    """The first instant that is not covered."""
    status: str = "completed"
    completed: Instant | None = msgspec.field(name="completedAt", default=None)
    errors: tuple[Any, ...] = msgspec.field(name="reportGenerationErrors", default=())
    file: str = ""
    """The events, as the name of a file in the same folder. Empty when there are none to store."""

    @property
    def is_whole(self) -> bool:
        return self.status == "completed" and not self.errors
