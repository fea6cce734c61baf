"""The JSON that lies beside event reports: the lists of names, and the record of each download."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.records.downloads import Download
from generator.records.flows import Resource

Instant = Annotated[datetime, msgspec.Meta(tz=True)]

_DECODER = msgspec.json.Decoder(dict[str, Any])


class DownloadRecord(msgspec.Struct, frozen=True, kw_only=True):
    """Celigo's record of an event report, with `format` and `file` added. `pull` writes one beside each download."""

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
    file: str | None = None
    """The events, as the name of a file in the same folder. Empty if the download brought nothing."""

    @property
    def outcome(self) -> str:
        if self.status != "completed":
            return self.status
        if self.errors:
            return "completed with errors"
        # Even a report of no events has a header, so a download with no bytes says nothing of its time.
        return "empty download" if self.file == "" else "completed"

    @property
    def is_whole(self) -> bool:
        return self.outcome == "completed"


class _Step(msgspec.Struct, kw_only=True):
    export_id: str | None = msgspec.field(name="_exportId", default=None)
    import_id: str | None = msgspec.field(name="_importId", default=None)
    generators: list["_Step"] | None = msgspec.field(name="pageGenerators", default=None)
    processors: list["_Step"] | None = msgspec.field(name="pageProcessors", default=None)
    routers: list["_Step"] | None = None
    branches: list["_Step"] | None = None

    def step_ids(self) -> Iterator[str]:
        yield from filter(None, (self.export_id, self.import_id))
        for inner in (self.generators, self.processors, self.routers, self.branches):
            for step in inner or ():
                yield from step.step_ids()


class _Listed(_Step, kw_only=True):
    """A record of any of the lists."""

    id: str = msgspec.field(name="_id")
    name: str | int | None = None
    integration_id: str | None = msgspec.field(name="_integrationId", default=None)
    parent_id: str | None = msgspec.field(name="_parentId", default=None)
    flow_id: str | None = msgspec.field(name="_flowId", default=None)
    abstract_id: str | None = msgspec.field(name="_abstractFlowId", default=None)
    is_abstract: bool | None = msgspec.field(name="isAbstract", default=None)
    created: Any = msgspec.field(name="createdAt", default=None)
    gone_since: datetime | None = msgspec.field(name="goneSince", default=None)
    modified: str | None = msgspec.field(name="lastModified", default=None)


def read_stored(scan: Scan) -> Iterator[Download | Resource]:
    return read_json(scan, _DECODER, partial(_from_json, scan))


def _from_json(scan: Scan, record: dict[str, Any]) -> Download | Resource:
    try:
        if "_flowIds" in record:
            return _download(scan, msgspec.convert(record, DownloadRecord))
        return _resource(scan, msgspec.convert(record, _Listed))
    except msgspec.ValidationError as error:
        raise BadRecord(f"It is neither a list of names nor a download's record: {error}. Save it again.") from None


def _resource(scan: Scan, listed: _Listed) -> Resource:
    resource = Resource(
        id=listed.id,
        name=str(listed.name or ""),
        integration_id=listed.integration_id or "",
        parent_id=listed.parent_id or "",
        flow_id=listed.flow_id or "",
        step_ids=tuple(listed.step_ids()),
        template_id=listed.abstract_id or "",
        is_template=bool(listed.is_abstract),
        created=_creation(scan, listed),
        gone_since=_optional_instant(scan, listed.gone_since, "goneSince"),
        version=listed.modified or "",
    )
    scan.records[""] += 1
    return resource


def _creation(scan: Scan, listed: _Listed) -> int | None:
    """Returns when a flow was created.

    A flow whose time of creation cannot be read is taken to have always been there, which hides no gap.
    """
    try:
        return scan.times.instant(listed.created, "createdAt") if isinstance(listed.created, str) else None
    except (BadRecord, Unreadable):
        return None


def _download(scan: Scan, record: DownloadRecord) -> Download:
    start, end = _instant(scan, record.start, "startTime"), _instant(scan, record.end, "endTime")
    if end <= start:
        raise BadRecord("endTime is not after startTime. Correct it, or remove the file.")
    completed = _optional_instant(scan, record.completed, "completedAt")
    scan.record_days(scan.times.day_of(start), scan.times.day_of(end - 1))
    if record.file:
        scan.companions.append(f"{scan.file.name.rpartition('/')[0]}/{record.file}")
    return Download(
        integration_id=record.integration_id,
        flow_ids=record.flow_ids,
        instants=range(start, end),
        status=record.outcome,
        is_whole=record.is_whole,
        completed=completed,
        file=record.file or "",
    )


def _instant(scan: Scan, when: datetime, field: str) -> int:
    instant = scan.times.instant(when.isoformat(), field)
    assert instant is not None
    return instant


def _optional_instant(scan: Scan, when: datetime | None, field: str) -> int | None:
    """Reads a time that a record can do without.

    A time that is out of range is reported, and the rest of its record is still of use.
    """
    try:
        return _instant(scan, when, field) if when else None
    except BadRecord as error:
        scan.reject_record(str(error))
        return None
