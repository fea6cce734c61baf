"""Corrections that were left open, however long ago a log last listed them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from generator.periods import Day
from generator.records.corrections import FAILED, TO_SEND, WAITING, badness
from generator.records.groups import Group
from generator.reports.frames import during, frame_of, rows_of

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
    """What all the logs say, as a frame, of which a day need only unpack the corrections that may be open then."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        """`listings` are in order of day."""
        self.rows = rows = frame_of(Listing, listings)
        self._items = rows.groupby(["id", "ondate"], sort=False).ngroup()
        counted = rows.assign(item=self._items)[rows["counts"]]
        following = counted.groupby(["system", "group", "is_table", "item"], sort=False)["day"].shift(-1, fill_value=0)
        self._open = counted.assign(until=following).loc[counted["status"].isin(OPEN), ["item", "day", "until"]]
        """Each open listing, with the day of the next one by the same group, or 0."""

    def ever_open(self) -> list[Listing]:
        """Returns the listings of each data item and ondate that was ever open, in order of day."""
        return self._of(self._open["item"])

    def still_open(self, days: range, group_of: Callable[[str, str, bool], Group]) -> list[OpenCorrection]:
        """Returns what is open on the last of `days`, the oldest first."""
        listed = during(self._open, days)
        items = listed.loc[~listed["until"].between(days.start, days.stop - 1), "item"]
        return _still_open(self._of(items), days, group_of)

    def _of(self, items: "pd.Series[int]") -> list[Listing]:
        return rows_of(Listing, self.rows[self.rows["counts"] & self._items.isin(items)])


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
