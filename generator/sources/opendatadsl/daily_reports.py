"""Daily reports, from the platform's JSON and from tables."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from operator import attrgetter

import msgspec

from generator.periods import Day
from generator.reading.json_records import decoded, read_json
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.reading.tables import Layout, plain_name, read_rows
from generator.reading.times import Times, minutes_into
from generator.records import items as records
from generator.records.groups import report_key
from generator.records.items import Counts, Cutoff, DailyReport, Feed, GroupDay, Status, Unsent, total
from generator.records.values import Loose, label, text
from generator.sources.opendatadsl.groups import system_in_id
from generator.sources.opendatadsl.stored import flag, require_no_error
from generator.wording import excerpt

Time = str | float | None

REPORT_ID = re.compile(r"INTEGRATION_(?P<key>.+?)[_:](?P<ondate>\d{4}-\d\d-\d\d)", re.IGNORECASE)
TABLE = Layout(
    required=("ondate", "system", "item", "status"),
    optional=("report", "group", "message", "time", "cutoff"),
    dates=("ondate", "time"),
)
_STATES = {"complete": records.SENT, "sent": records.WAITING, "missing": records.NO_DATA}
_SHOWN_WORDS = {plain_name(status.text): status for status in records.STATUSES if status is not records.OTHER}
_PLACES = {status: place for place, status in enumerate(records.STATUSES)}


class _Item(msgspec.Struct, rename="camel", gc=False):
    id: Loose = None
    name: Loose = None
    group: Loose = None
    group_name: Loose = None
    state: Loose = None
    message: Loose = None
    time: Time = None
    optional: Loose = None
    held: Loose = None
    key: msgspec.Raw = msgspec.Raw(b'""')
    """Decoded only for an item that lacks its group or id."""


class _Cutoff(msgspec.Struct, gc=False):
    time: str | None = None
    checked: Time = None
    ok: Loose = None
    rechecked: Time = None
    resolved: Loose = None


class _Report(msgspec.Struct, rename="camel", gc=False):
    """The wrapper and the bare report in one, so that either takes a single pass."""

    id: Loose = msgspec.field(name="_id", default=None)
    data: "_Report | None" = None
    error_message: Loose = None
    capital_error_message: Loose = msgspec.field(name="ErrorMessage", default=None)
    name: Loose = None
    system: Loose = None
    system_id: Loose = None
    ondate: Loose = None
    updated: Time = None
    items: list[_Item] | None = None
    cutoff: _Cutoff | str | None = None


_DECODER = msgspec.json.Decoder(_Report)
_decode_key = msgspec.json.Decoder(Loose).decode


class _Tally:
    """The items of one report day, added up as they come."""

    def __init__(self) -> None:
        self._counts: dict[str, list[int]] = {}
        self._last_sent: dict[str, int] = {}
        self.names: dict[str, str] = {}
        self.unsent: list[Unsent] = []

    def add(self, group: str, status: Status, time: int | None, number: int = 1) -> None:
        if group not in self._counts:
            self._counts[group] = [0] * len(_PLACES)
        self._counts[group][_PLACES[status]] += number
        if time and status in (records.SENT, records.WAITING) and time > self._last_sent.get(group, 0):
            self._last_sent[group] = time

    def add_item(self, item: Unsent, status: Status) -> None:
        self.add(item.group, status, item.time)
        if status not in (records.SENT, records.NOT_AVAILABLE):
            self.unsent.append(item if status is records.OTHER else item._replace(status=status.text))

    def report(self, scan: Scan, feed: Feed, day: Day, updated: int | None, cutoff: Cutoff | None) -> DailyReport:
        groups = [
            GroupDay(group, self.names.get(group) or group, Counts(*counts), self._last_sent.get(group))
            for group, counts in sorted(self._counts.items())
        ]
        unsent = sorted(self.unsent, key=lambda item: (*item[:-1], item.time or 0))
        counts = total([group.counts for group in groups])
        return DailyReport(feed, day, updated, counts, cutoff, groups, unsent, scan.file.name, scan.kind != "json")


def report_in_name(name: str) -> str | None:
    found = REPORT_ID.search(name)
    return report_key(found["key"]) if found else None


def read_reports(scan: Scan) -> Iterator[DailyReport]:
    if scan.kind == "json":
        return read_json(scan, _DECODER, partial(_from_json, scan), is_flat=True)
    return _from_table(scan)


def _from_json(scan: Scan, wrapper: _Report) -> DailyReport:
    data = wrapper.data or wrapper
    require_no_error(wrapper.error_message, wrapper.capital_error_message)
    if data.items is None:
        raise BadRecord("The record has no `items`, so it is not a daily report. Check that it is in the right folder.")
    named = REPORT_ID.match(text(wrapper.id)) or REPORT_ID.search(scan.file.name.rpartition("/")[2])
    key = report_key(text(data.name) or (named["key"] if named else text(data.system)))
    ondate = text(data.ondate) or text(wrapper.ondate) or (named["ondate"] if named else "")
    if not (key and ondate):
        raise BadRecord("The report has no `name` or no `ondate`. Name the file INTEGRATION_<KEY>_<ondate>.json.")
    day = scan.times.day(ondate, "ondate")
    feed = Feed(label(data.system) or system_in_id(data.system_id), key)
    updated = scan.times.instant(data.updated, "updated", day)
    cutoff = _cutoff(data.cutoff, day, scan.times) if isinstance(data.cutoff, _Cutoff) else None
    report = _tally(data.items, day, scan.times).report(scan, feed, day, updated, cutoff)
    scan.record_days(day, owner=key)
    return report


def _tally(items: list[_Item], day: Day, times: Times) -> _Tally:
    tally = _Tally()
    instant = cache(lambda time: times.instant(time, "time", day))
    # Most items are sent, and differ in nothing that counts: those are added in bulk.
    alike = Counter(map(attrgetter("state", "group", "group_name", "time"), items))
    for (state, group, group_name, time), number in alike.items():
        if group and group_name:
            tally.names[text(group)] = text(group_name)
        if state == "complete" and group:
            tally.add(text(group), records.SENT, instant(time), number)
    for item in [item for item in items if item.state != "complete" or not item.group]:
        group, item_id = text(item.group), text(item.id)
        if not (group and item_id):
            group_in_key, _, id_in_key = text(decoded(_decode_key, item.key)).partition("|")
            group, item_id = group or group_in_key, item_id or id_in_key
        state = text(item.state) or "no state"
        unsent = Unsent(group, item_id, text(item.name) or item_id, state, text(item.message), instant(item.time))
        tally.add_item(unsent, _status(state.lower(), item))
    return tally


def _status(state: str, item: _Item) -> Status:
    if state == "failed":
        return records.HELD_BACK if flag(item.held, "held") else records.FAILED
    if state == "skipped":
        return records.NOT_AVAILABLE if flag(item.optional, "optional") else records.SKIPPED
    return _STATES.get(state, records.OTHER)


def _cutoff(stored: _Cutoff, day: Day, times: Times) -> Cutoff | None:
    checked = times.instant(stored.checked, "cutoff.checked", day)
    if stored.ok is None or (stored.ok == "" and checked is None):
        return None
    try:
        resolved_at = stored.rechecked if flag(stored.resolved, "cutoff.resolved") else None
    except BadRecord:
        resolved_at = stored.resolved
    resolved = times.instant(resolved_at, "cutoff.resolved", day)
    minutes = None
    if clock := re.match(r"(\d\d?):(\d\d)", text(stored.time)):
        minutes = int(clock[1]) * 60 + int(clock[2])
        if checked:  # Prices of one day are often due the next morning.
            minutes += 24 * 60 * round((minutes_into(day, checked, times.zone) - minutes) / (24 * 60))
    return Cutoff(not flag(stored.ok, "cutoff.ok") or resolved is not None, minutes, resolved)


def _from_table(scan: Scan) -> Iterator[DailyReport]:
    tallies: dict[tuple[Feed, Day], _Tally] = {}
    missed: dict[tuple[Feed, Day], bool] = {}
    seen: dict[int, int] = {}
    spellings: dict[str, str] = {}
    word, tidy = cache(plain_name), cache(label)

    @cache
    def feed_of(system: str, report: str) -> Feed:
        return Feed(spellings.setdefault(label(system).casefold(), label(system)), report_key(report or system))

    def add(row: dict[str, str]) -> None:
        if blank := next((name for name in TABLE.required if not row[name]), None):
            raise BadRecord(f"The row has no {blank}. Fill it in, or remove the row.")
        if word(row["cutoff"]) not in ("", "met", "missed"):
            raise BadRecord(f"cutoff {excerpt(row['cutoff'], 40)!r} is neither met nor missed. Correct it.")
        day = scan.times.day(row["ondate"], "ondate")
        feed = feed_of(row["system"], row["report"])
        time = scan.times.instant(row["time"], "time", day)
        item = Unsent(tidy(row["group"]), tidy(row["item"]), tidy(row["item"]), row["status"], row["message"], time)
        which, what = hash((feed, day, item.group, item.id)), hash((word(item.status), item.message, time))
        if which in seen:
            if seen[which] != what:
                raise BadRecord(f"{excerpt(item.id, 40)!r} has another row for this day and group. Keep one of them.")
            return
        seen[which] = what
        if (feed, day) not in tallies:
            tallies[feed, day] = _Tally()
        tallies[feed, day].add_item(item, _SHOWN_WORDS.get(word(item.status), records.OTHER))
        if word(row["cutoff"]):
            missed[feed, day] = missed.get((feed, day), False) or word(row["cutoff"]) == "missed"
        scan.record_days(day, owner=feed.system)

    for _ in read_rows(scan, TABLE, add):
        pass
    for (feed, day), tally in tallies.items():
        yield tally.report(scan, feed, day, None, Cutoff(missed[feed, day]) if (feed, day) in missed else None)
