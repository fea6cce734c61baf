"""Corrections logs, from the platform's JSON, through the mappings in site.toml."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec

from generator.periods import Day
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.reading.tables import plain_name
from generator.records.corrections import STATUSES, Entry, Log
from generator.records.groups import owner_of
from generator.records.values import label, text, whole_number
from generator.sources.opendatadsl.stored import platform_zone, require_no_error, unwrapped
from generator.sources.table.corrections import advise_on_unread_times
from generator.wording import excerpt, iso_day

LOG_ID = re.compile(r"INTEGRATION_CORRECTIONS_(?P<group>.+?)[_:](?P<day>\d{4}-\d\d-\d\d)", re.IGNORECASE)

_DECODER = msgspec.json.Decoder(dict[str, Any])


def group_in_name(name: str) -> str | None:
    found = LOG_ID.search(name)
    return found["group"] if found else None


def read_logs(scan: Scan) -> Iterator[Log]:
    return LogReader(scan).logs()


class LogReader:
    def __init__(self, scan: Scan) -> None:
        self._scan, self._times = scan, scan.times
        mappings = scan.settings.corrections
        self._spellings: dict[str, str] = {str(ours): theirs for ours, theirs in mappings.fields.items()}
        statuses = {plain_name(status): status for status in STATUSES}
        statuses |= {
            plain_name(theirs): statuses.get(plain_name(ours), "") for theirs, ours in mappings.statuses.items()
        }
        self._fields_met: set[str] = set()
        self._status = cache(lambda written: statuses.get(plain_name(written)))

    def logs(self) -> Iterator[Log]:
        self._times.written_in = platform_zone(self._scan)
        yield from read_json(self._scan, _DECODER, self._from_json)
        advise_on_unread_times(self._scan, self._fields_met)

    def _ours(self, record: Mapping[str, Any]) -> Mapping[str, Any]:
        if not self._spellings:
            return record
        return {**record, **{ours: record[theirs] for ours, theirs in self._spellings.items() if theirs in record}}

    def _from_json(self, wrapper: dict[str, Any]) -> Log:
        require_no_error(wrapper.get("errorMessage"), wrapper.get("ErrorMessage"))
        data = self._ours(wrapper["data"] if isinstance(wrapper.get("data"), dict) else wrapper)
        named = LOG_ID.match(text(wrapper.get("_id"))) or LOG_ID.search(self._scan.file.name.rpartition("/")[2])
        group = text(data.get("group")) or (named["group"] if named else "")
        written_day = text(
            unwrapped(data.get("day") or wrapper.get("ondate") or data.get("ondate") or (named and named["day"]))
        )
        stored = data.get("entries")
        if isinstance(stored, dict):
            stored = [{"key": key} | entry if isinstance(entry, dict) else entry for key, entry in stored.items()]
        for name, is_there in (("entries", isinstance(stored, list)), ("group", group), ("day", written_day)):
            if not is_there:
                raise _lacks("log", name, data)
        day = self._times.day(written_day, "day")
        updated = self._instant(data, "updated", day)
        system = label(data.get("system"))
        entries = []
        for number, entry in enumerate(stored or (), 1):
            try:
                entries.append(self._entry(self._ours(entry if isinstance(entry, dict) else {}), day, updated, number))
            except BadRecord as error:
                self._scan.reject_record(type(error)(f"Entry {number} of the log of {iso_day(day)}: {error}"))
        self._scan.record_days(day, records=max(len(entries), 1), owner=owner_of(system, group))
        return Log(group, day, updated, _names(data.get("datasets")), entries, self._scan.file.name, system)

    def _entry(self, entry: Mapping[str, Any], day: Day, updated: int | None, position: int) -> Entry:
        self._fields_met.update(entry)
        item, ondate = text(entry.get("id")), text(unwrapped(entry.get("ondate")))
        if not (item and ondate):
            item_in_key, _, ondate_in_key = text(entry.get("key")).rpartition("|")
            item, ondate = item or item_in_key, ondate or ondate_in_key
        written = text(entry.get("status"))
        if not (item and ondate and written):
            raise _lacks("entry", "id" if not item else "ondate" if not ondate else "status", entry)
        if not (status := self._status(written)):
            raise BadRecord(
                f"The status {excerpt(written, 40)!r} is not one of: {'; '.join(STATUSES)}. "
                "Map it to one of those under [corrections.statuses] in site.toml."
            )
        return Entry(
            item,
            self._times.day(ondate, "ondate"),
            _names(entry.get("change")),
            _count(entry.get("changes")),
            self._instant(entry, "received", day),
            status,
            self._instant(entry, "sent", day),
            text(entry.get("message")),
            updated,
            position,
            self._scan.file.name,
        )

    def _instant(self, record: Mapping[str, Any], name: str, day: Day) -> int | None:
        value = unwrapped(record.get(name))
        return self._times.instant(value if isinstance(value, int | float) and value else text(value or ""), name, day)


def _lacks(what: str, name: str, record: Mapping[str, Any]) -> BadRecord:
    found = excerpt(", ".join(record), 200) or "nothing"
    return BadRecord(
        f"The {what} has no `{name}`; it has {found}. Set `{name}` under [corrections.fields] in site.toml."
    )


def _names(value: object) -> str:
    return ", ".join(map(text, value)) if isinstance(value, list) else text(value)


def _count(value: object) -> int | None:
    return len(value) if isinstance(value, list) else whole_number(value, "changes")
