"""Daily reports, from the platform's JSON."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import compress, count
from operator import attrgetter
from typing import Any

import msgspec

from generator.periods import Day
from generator.reading.json_records import decoded, read_json
from generator.reading.problems import BadRecord
from generator.reading.scan import Scan
from generator.reading.times import Times, minutes_into
from generator.records import items as records
from generator.records.groups import report_key
from generator.records.items import Cutoff, DailyReport, Feed, Item, add_up, status_named
from generator.records.packed_items import Outcome, PackedItems
from generator.records.values import Loose, label, text
from generator.sources.opendatadsl.groups import system_in_id
from generator.sources.opendatadsl.stored import Time, VarDate, flag, platform_zone, require_no_error, unwrapped

REPORT_ID = re.compile(r"INTEGRATION_(?P<key>.+?)[_:](?P<ondate>\d{4}-\d\d-\d\d)", re.IGNORECASE)
_STATES = {"complete": records.SENT, "sent": records.WAITING, "missing": records.NO_DATA}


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
    resolved: Loose | VarDate = None


class _Report(msgspec.Struct, rename="camel", gc=False):
    """The wrapper and the bare report in one, so that either takes a single pass."""

    id: Loose = msgspec.field(name="_id", default=None)
    data: "_Report | None" = None
    error_message: Loose = None
    capital_error_message: Loose = msgspec.field(name="ErrorMessage", default=None)
    name: Loose = None
    system: Loose = None
    system_id: Loose = None
    ondate: Loose | VarDate = None
    updated: Time = None
    items: list[_Item] | None = None
    cutoff: _Cutoff | str | None = None


_DECODER = msgspec.json.Decoder(_Report)
_outcome_of = attrgetter("group", "group_name", "state", "held", "optional", "message", "time")
_decode_key = msgspec.json.Decoder(Loose).decode


def report_in_name(name: str) -> str | None:
    found = REPORT_ID.search(name)
    return report_key(found["key"]) if found else None


def read_reports(scan: Scan) -> Iterator[DailyReport]:
    return read_json(scan, _DECODER, partial(_from_json, scan), is_flat=True)


def _from_json(scan: Scan, wrapper: _Report) -> DailyReport:
    data = wrapper.data or wrapper
    require_no_error(wrapper.error_message, wrapper.capital_error_message)
    if data.items is None:
        raise BadRecord("The record has no `items`, so it is not a daily report. Check that it is in the right folder.")
    named = REPORT_ID.match(text(wrapper.id)) or REPORT_ID.search(scan.file.name.rpartition("/")[2])
    key = report_key(text(data.name) or (named["key"] if named else text(data.system)))
    ondate = text(unwrapped(data.ondate)) or text(unwrapped(wrapper.ondate)) or (named["ondate"] if named else "")
    if not (key and ondate):
        raise BadRecord("The report has no `name` or no `ondate`. Name the file INTEGRATION_<KEY>_<ondate>.json.")
    scan.times.written_in = platform_zone(scan)
    day = scan.times.day(ondate, "ondate")
    feed = Feed(label(data.system) or system_in_id(data.system_id), key)
    updated = scan.times.instant(unwrapped(data.updated), "updated", day)
    cutoff = _cutoff(data.cutoff, day, scan.times) if isinstance(data.cutoff, _Cutoff) else None
    report = _with_items(scan, data.items, feed, day)._replace(updated=updated, cutoff=cutoff)
    scan.record_days(day, owner=key)
    return report


def _with_items(scan: Scan, items: list[_Item], feed: Feed, day: Day) -> DailyReport:
    """Counts and packs a report's items.

    Most items differ in nothing but their names, so each distinct outcome is worked out once.
    """
    ids, names, groups = [item.id for item in items], [item.name for item in items], [item.group for item in items]
    if not (all(ids) and all(groups)):
        for at, item in enumerate(items):
            group_in_key, _, id_in_key = text(decoded(_decode_key, item.key)).partition("|")
            groups[at] = item.group = text(item.group) or group_in_key
            ids[at] = text(item.id) or id_in_key
    alike: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
    places = list(map(alike.__getitem__, map(_outcome_of, items)))
    numbers = Counter(places).values()
    instant, file = cache(lambda time: scan.times.instant(unwrapped(time), "time", day)), scan.file.name
    outcomes: list[Outcome] = [
        (_status(state, held, optional), text(message), instant(time), file, 0, None)
        for _, _, state, held, optional, message, time in alike
    ]
    counts, by_group = add_up(
        (
            (text(group), each[0], each[2], number)
            for (group, *_), each, number in zip(alike, outcomes, numbers, strict=True)
        ),
        {text(group): text(name) for group, name, *_ in alike if group and name},
    )
    short = {place for place, outcome in enumerate(outcomes) if status_named(outcome[0]).is_short}
    unsent = [
        Item(text(groups[at]), text(ids[at]), text(names[at]) or text(ids[at]), *outcomes[places[at]][:4], at + 1)
        for at in compress(count(), map(short.__contains__, places))
    ]
    unsent.sort(key=lambda item: (*item[:5], item.time or 0))
    packed = PackedItems.of_columns([groups, ids, names], outcomes, places)
    return DailyReport(feed, day, None, counts, None, by_group, unsent, file, packed)


@lru_cache(maxsize=256, typed=True)
def _status(stored: Loose, held: Loose, optional: Loose) -> str:
    state = text(stored) or "no state"
    if state.lower() == "failed":
        return (records.HELD_BACK if flag(held, "held") else records.FAILED).text
    if state.lower() == "skipped":
        return (records.NOT_AVAILABLE if flag(optional, "optional") else records.SKIPPED).text
    if known := _STATES.get(state.lower()):
        return known.text
    # A new state that is spelt like one of our statuses may mean something else.
    return state if status_named(state) is records.OTHER else f"state {state}"


def _cutoff(stored: _Cutoff, day: Day, times: Times) -> Cutoff | None:
    checked = times.instant(unwrapped(stored.checked), "cutoff.checked", day)
    if stored.ok is None or (stored.ok == "" and checked is None):
        return None
    try:
        resolved_at = stored.rechecked if flag(unwrapped(stored.resolved), "cutoff.resolved") else None
    except BadRecord:
        resolved_at = stored.resolved
    resolved = times.instant(unwrapped(resolved_at), "cutoff.resolved", day)
    minutes = None
    if clock := re.match(r"(\d\d?):(\d\d)", text(stored.time)):
        minutes = int(clock[1]) * 60 + int(clock[2])
        if checked:  # Prices of one day are often due the next morning.
            minutes += 24 * 60 * round((minutes_into(day, checked, times.zone) - minutes) / (24 * 60))
    return Cutoff(not flag(stored.ok, "cutoff.ok") or resolved is not None, minutes, resolved)
