"""Corrections that were left open, however long ago a log last listed them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from generator.periods import Day
from generator.records.corrections import FAILED, TO_SEND, WAITING, badness
from generator.records.groups import Group

OPEN = (WAITING, FAILED, *TO_SEND)
DAYS_TO_SEND = 7
"""A correction that is to be sent by the next run is trouble only once no log has listed it for this long."""


class Listing(NamedTuple):
    """What one day's log says of a correction. These are the report's daily facts."""

    day: Day
    system: str
    """As the log states it, if it does."""
    group: str
    is_table: bool
    id: str
    ondate: Day
    status: str
    received: int | None
    message: str
    change: str = ""
    changes: int | None = None
    sent_at: int | None = None
    file: str = ""
    counts: bool = True
    """False if a later row of the same day replaces it, so that it is only a step in the correction's history."""


class OpenCorrection(NamedTuple):
    system: str
    group_id: str
    group: str
    id: str
    ondate: Day
    status: str
    received: int | None
    message: str
    day: Day
    """Of the last log up to the period's end that lists it."""
    resolved: Day | None
    """Of the log after the period from which on it is no longer open."""


class Listings:
    """What the logs say of corrections that were ever open, so that a day need only look at what may be open then."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        """`listings` are in order of day."""
        listings = [each for each in listings if each.counts]
        self._open: list[tuple[Listing, Day]] = []
        """Each open listing, with the day of the next one by the same group, or 0."""
        following: dict[tuple[object, ...], Day] = {}
        for each in reversed(listings):
            key = (each.system, each.group, each.is_table, each.id, each.ondate)
            if each.status in OPEN:
                self._open.append((each, following.get(key, 0)))
            following[key] = each.day
        self._by_item: dict[tuple[str, Day], list[Listing]] = {(each.id, each.ondate): [] for each, _ in self._open}
        self.all = [each for each in listings if (each.id, each.ondate) in self._by_item]
        for each in self.all:
            self._by_item[each.id, each.ondate].append(each)

    def still_open(self, days: range, group_of: Callable[[str, str, bool], Group]) -> list[OpenCorrection]:
        """Returns what is open on the last of `days`, the oldest first."""
        items = {(each.id, each.ondate) for each, until in self._open if each.day in days and until not in days}
        return _still_open([each for item in items for each in self._by_item[item]], days, group_of)


def _still_open(
    listings: Sequence[Listing], days: range, group_of: Callable[[str, str, bool], Group]
) -> list[OpenCorrection]:
    at_the_end: dict[tuple[str, str, str, Day], Listing] = {}
    resolved: dict[tuple[str, str, str, Day], Day] = {}
    for listing in listings:
        if listing.day < days.start:
            continue
        group = group_of(listing.system, listing.group, listing.is_table)
        key = (group.system, group.id.casefold(), listing.id, listing.ondate)
        if listing.day < days.stop:
            if (before := at_the_end.get(key)) is None or _order(before) <= _order(listing):
                at_the_end[key] = listing
        elif listing.status in OPEN:
            resolved.pop(key, None)
        else:
            resolved.setdefault(key, listing.day)
    found = []
    for key, last in at_the_end.items():
        if last.status in (WAITING, FAILED) or (last.status in TO_SEND and last.day + DAYS_TO_SEND < days.stop):
            group = group_of(last.system, last.group, last.is_table)
            about = (last.id, last.ondate, last.status, last.received, last.message, last.day)
            found.append(OpenCorrection(group.system, group.id, group.name, *about, resolved.get(key)))
    return sorted(found, key=lambda each: (each.received is None, each.received, each.day, *each[:5]))


def open_items(listings: Iterable[Listing]) -> set[tuple[str, Day]]:
    """Returns the data item and ondate of each correction whose last listing is open."""
    last = {(each.system, each.group.casefold(), each.id, each.ondate): each for each in listings}
    return {(each.id, each.ondate) for each in last.values() if each.status in OPEN}


def _order(listing: Listing) -> tuple[int, ...]:
    return listing.day, listing.received or 0, badness(listing.status)
