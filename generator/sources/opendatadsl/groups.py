"""The group records of groups.json."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from generator.reading.json_records import read_json
from generator.reading.scan import Scan
from generator.records.groups import Group, report_key
from generator.records.values import Loose, label, text


class _Corrections(msgspec.Struct):
    mode: str | None = None


class _Integration(msgspec.Struct, rename="camel"):
    system_id: Loose = None
    system: Loose = None
    report: Loose = None
    corrections: _Corrections | None = None


class _Record(msgspec.Struct):
    id: str = msgspec.field(name="_id")
    name: Loose = None
    integration: _Integration | None = None
    gone_since: datetime | None = msgspec.field(name="goneSince", default=None)


_DECODER = msgspec.json.Decoder(_Record)


def read_groups(scan: Scan) -> Iterator[Group]:
    for record in read_json(scan, _DECODER, lambda record: record):
        # The platform's list also holds groups that send nowhere.
        if (link := record.integration) and (system := label(link.system) or system_in_id(link.system_id)):
            mode = text(link.corrections and link.corrections.mode).lower()
            scan.records[record.id] += 1
            gone_since = record.gone_since.toordinal() if record.gone_since else None
            yield Group(record.id, text(record.name) or record.id, system, report_key(link.report), mode, gone_since)


def system_in_id(system_id: Loose) -> str:
    return label(system_id).removeprefix("INTEGRATION.")
