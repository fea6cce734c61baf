"""The items and groups of a feed: which declared ones are absent, and which regular ones have stopped appearing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from generator.periods import Day
from generator.subjects.shape import SubjectDay

_LEAST_APPEARANCES = 8
_LEAST_ABSENCES = 2
_REPORTS_OF_HANDOVER = 5
_DATE = re.compile(r"(?<!\d)20\d\d([-_./]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?:[T_-]?\d{4,6})?(?!\d)")

Member = tuple[str, str]
"""A group's id and an item's."""


class Vanished(NamedTuple):
    group: str
    items: tuple[str, ...]
    """Empty if the whole group is gone."""
    last_seen: Day
    names: Sequence[str]
    """As they follow "It no longer reports"."""

    @property
    def marks(self) -> list[str]:
        """What `marks_in` gives for a report that has all of it again."""
        return [f"{self.group}\t{item}" for item in self.items] or [self.group]

    def is_back_in(self, records: Sequence[SubjectDay]) -> bool:
        """Says whether the latest of these later reports has all of it again."""
        return bool(records) and marks_in(records[-1].members).issuperset(self.marks)


def _rows(members: str) -> Iterator[list[str]]:
    """Yields the group's id, the group's name and the item's id of each item."""
    return (line.split("\t", 2) for line in members.split("\n") if line)


@lru_cache(maxsize=256)
def _members(text: str) -> frozenset[Member]:
    return frozenset((each[0], each[-1]) for each in _rows(text))


@lru_cache(maxsize=256)
def declared_but_absent(items: tuple[str, ...], members: str) -> list[str]:
    present = {item.casefold() for _, item in _members(members)}
    return [item for item in items if item.casefold() not in present]


@lru_cache(maxsize=256)
def _undated(members: str) -> str:
    """Makes one item of those whose names differ only in a date, such as each day's file."""
    return _DATE.sub("{date}", members)


@lru_cache(maxsize=256)
def marks_in(members: str) -> frozenset[str]:
    """Returns text for each item and each group of a report."""
    return frozenset(mark for group, item in _members(_undated(members)) for mark in (group, f"{group}\t{item}"))


@lru_cache(maxsize=256)
def groups_in(members: str) -> list[tuple[str, str]]:
    """Returns the id and the name of each group of a report."""
    return sorted({(group, name) for group, name, _ in _rows(members)})


def undated_items_in(members: str) -> list[str]:
    return sorted({item for _, item in _members(members) if not _DATE.search(item)})


def vanished(records: Sequence[SubjectDay]) -> Iterator[Vanished]:
    """Yields what appeared regularly in these reports and then stopped, with nothing new in its place."""
    if not records:
        return
    records = [record._replace(members=_undated(record.members)) for record in records]
    spans, end = _spans(records), len(records)
    groups = _group_spans(spans)
    joined = dict(sorted((item, spans[group, item][0].start) for group, item in _members(records[-1].members)))

    def has_moved(item: str, stop: int) -> bool:
        """Says whether an item is now in a group that it joined about when it left its own."""
        return joined.get(item, 0) >= max(stop - _REPORTS_OF_HANDOVER, 1)

    new_groups = Counter(own[0].start for own in groups.values() if _has_recurred(own))
    for group, own in sorted(groups.items()):
        stop = own[-1].stop
        if not _has_stopped(own, end) or _take_heirs(new_groups, stop, 1):
            continue
        if not all(has_moved(item, stop) for each, item in _members(records[stop - 1].members) if each == group):
            name = _group_name(records[stop - 1].members, group)
            yield Vanished(group, (), records[stop - 1].day, [f"the group {name}"])

    new_items: dict[str, Counter[int]] = {group: Counter() for group in groups}
    gone: dict[tuple[int, str], list[str]] = {}
    for (group, item), own in spans.items():
        if _has_recurred(own):
            new_items[group][own[0].start] += 1
        if groups[group][-1].stop == end and _has_stopped(own, end) and not has_moved(item, own[-1].stop):
            gone.setdefault((own[-1].stop, group), []).append(item)
    for (stop, group), items in sorted(gone.items()):
        if _take_heirs(new_items[group], stop, len(items)) < len(items):
            name = _group_name(records[stop - 1].members, group)
            names = [f"{item} in {name}" if name and item in joined else item for item in sorted(items)]
            yield Vanished(group, tuple(sorted(items)), records[stop - 1].day, names)


def _take_heirs(newcomers: Counter[int], stop: int, wanted: int) -> int:
    """Returns how many of those that first appeared about when others stopped take their places. Each takes one."""
    taken = 0
    for place in range(max(stop - _REPORTS_OF_HANDOVER, 1), stop + _REPORTS_OF_HANDOVER + 1):
        heirs = min(newcomers[place], wanted - taken)
        newcomers[place] -= heirs
        taken += heirs
    return taken


def _spans(records: Sequence[SubjectDay]) -> dict[Member, list[range]]:
    """Returns the runs of consecutive reports that each member is in, by their places."""
    spans: dict[Member, list[range]] = {}
    before: frozenset[Member] = frozenset()
    place = 0
    for text, alike in groupby(records, attrgetter("members")):
        members = _members(text)
        for member in members - before:
            spans.setdefault(member, []).append(range(place, len(records)))
        for member in before - members:
            spans[member][-1] = range(spans[member][-1].start, place)
        before, place = members, place + len(list(alike))
    return spans


def _group_spans(spans: dict[Member, list[range]]) -> dict[str, list[range]]:
    merged: dict[str, list[range]] = {}
    for group, start, stop in sorted({(member[0], s.start, s.stop) for member, own in spans.items() for s in own}):
        own = merged.setdefault(group, [])
        if own and start <= own[-1].stop:
            own[-1] = range(own[-1].start, max(own[-1].stop, stop))
        else:
            own.append(range(start, stop))
    return merged


def _has_recurred(spans: Sequence[range]) -> bool:
    """Says whether a member came more than once.

    What came only once, such as a numbered invoice, takes nobody's place.
    """
    return sum(map(len, spans)) > 1


def _has_stopped(spans: Sequence[range], end: int) -> bool:
    """Says whether a member has been absent for far longer than it ever was before."""
    if end - spans[-1].stop < _LEAST_ABSENCES or sum(map(len, spans)) < _LEAST_APPEARANCES:
        return False
    longest_absence = max((later.start - earlier.stop for earlier, later in pairwise(spans)), default=0)
    return end - spans[-1].stop >= _LEAST_ABSENCES + 3 * longest_absence


def _group_name(members: str, group: str) -> str:
    return next(row[1] for row in _rows(members) if row[0] == group)
