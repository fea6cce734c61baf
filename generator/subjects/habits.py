"""Habits that bend an inferred rhythm: coming a day or two off, and keeping a country's holidays."""

from collections.abc import Mapping
from datetime import date
from itertools import groupby, pairwise
from statistics import median_low

from generator.periods import Day
from generator.subjects.terms import holidays_of

_LEAST_SLIPS, _LONGEST_SLIP, _LEAST_GAP_TO_SLIP = 2, 5, 6
_LEAST_HOLIDAYS, _LONGEST_HOLIDAY, _LEAST_DAYS_TO_KEEP_HOLIDAYS = 4, 4, 45
_CALENDARS = (
    *("US", "XNYS", "GB-ENG", "GB-SCT", "ECB", "DE", "FR", "NL", "BE", "IE", "ES", "IT", "AT", "CH-ZH", "PL"),
    *("SE", "NO", "DK", "FI", "CA-ON", "BR", "MX", "AU-NSW", "NZ", "JP", "SG", "HK", "ZA"),
)


def slips(due: frozenset[Day], reported: frozenset[Day]) -> Mapping[Day, Day]:
    """Returns the day on which each missed day of a sparse rhythm came instead, if that is a habit."""
    gap = median_low([later - earlier for earlier, later in pairwise(sorted(due))] or [0])
    if gap < _LEAST_GAP_TO_SLIP:
        return {}
    reach, extra = min(gap // 2, _LONGEST_SLIP), set(reported - due)
    offsets = sorted(range(reach, -reach - 1, -1), key=abs)
    instead = {}
    for day in sorted(due - reported):
        if near := next((day + offset for offset in offsets if day + offset in extra), None):
            instead[day] = near
            extra.remove(near)
    return instead if len(instead) >= _LEAST_SLIPS else {}


def calendar_kept(due: frozenset[Day], reported: frozenset[Day], window: range) -> tuple[str, frozenset[Day]]:
    """Returns the name and the days of the calendar whose holidays the subject takes off, if one fits."""
    first, last = min(reported), max(reported)
    if last - first < _LEAST_DAYS_TO_KEEP_HOLIDAYS:
        return "", frozenset()
    runs = groupby(sorted(day for day in due if first < day < last), reported.__contains__)
    gaps = [list(days) for has_reported, days in runs if not has_reported]
    days_off = {day for gap in gaps if len(gap) <= _LONGEST_HOLIDAY for day in gap}
    best, most_taken = ("", frozenset[Day]()), max(_LEAST_HOLIDAYS, len(days_off) // 3) - 1
    for name in _CALENDARS if len(days_off) >= _LEAST_HOLIDAYS else ():
        holidays = holidays_of(name, date.fromordinal(window[0]).year, date.fromordinal(window[-1]).year)
        taken, worked = len(holidays & days_off), len(holidays & due & reported)
        if worked <= taken // 8 and taken - worked > most_taken:
            best, most_taken = (name, holidays), taken - worked
    return best
