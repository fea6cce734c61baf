"""Periods: their spellings, their days, and the period that each is compared with."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from generator.errors import UsageError

Day = int
"""A date as its ordinal, which frames can group and compare cheaply."""

FIRST_DAY_OF_1970 = date(1970, 1, 1).toordinal()
MOST_DAYS = 400
FIRST_YEAR, LAST_YEAR = 1971, 2200
DEFAULT_PERIODS = ("last-7-days", "last-30-days", "last-90-days", "this-month", "last-month", "last-week")
OPENING_PERIOD = "last-30-days"
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@dataclass(frozen=True)
class Period:
    """A run of days that figures are given for."""

    name: str
    """Its folder in a site."""
    title: str
    first: date
    last: date
    months: int = 0
    """How many months back the period before starts; 0 for a plain run of days."""
    is_week: bool = False

    @property
    def days(self) -> range:
        return range(self.first.toordinal(), self.last.toordinal() + 1)

    def before(self) -> "Period":
        """Returns the period to compare with. A part of a week or month meets the same part of the one before."""
        length, eve = self.last - self.first, self.first - timedelta(1)
        if self.is_week:
            return between(self.first - timedelta(7), self.last - timedelta(7))
        if not self.months:
            return between(eve - length, eve)
        first = _month_start(self.first, -self.months)
        is_whole = (self.last + timedelta(1)).day == 1
        return between(first, eve if is_whole else min(first + length, eve))


def overlap(one: range, other: range) -> range:
    """Returns what two runs of days or instants share, which is empty, and so false, if they do not meet."""
    return range(max(one.start, other.start), min(one.stop, other.stop))


def latest_of(days: range, most: int, until: Day) -> range:
    """Returns at most so many of the days, without running on past `until` when there are earlier ones to show."""
    stop = min(len(days), max(most, until + 1 - days.start))
    return days[max(stop - most, 0) : stop]


def stretches(days: Iterable[Day]) -> list[range]:
    """Returns the runs of consecutive days among these, in order."""
    present = set(days)
    firsts = sorted(day for day in present if day - 1 not in present)
    lasts = sorted(day for day in present if day + 1 not in present)
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)]


def between(first: date, last: date) -> Period:
    if last < first:
        raise UsageError(f"The period ends ({last}) before it starts ({first}). Swap --from and --to.")
    if (length := (last - first).days + 1) > MOST_DAYS:
        raise UsageError(f"{first} to {last} is {length:,} days. Choose a period of at most {MOST_DAYS} days.")
    return Period(f"{first}-to-{last}", "Custom period", first, last)


def require_plausible(day: date) -> date:
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise UsageError(f"{day} is out of range. Give a date from {FIRST_YEAR} to {LAST_YEAR}.")
    return day


def named(spelling: str, as_of: date) -> Period:
    name = spelling.strip().lower()
    title = name.replace("-", " ").capitalize()
    if recent := re.fullmatch(r"last-([0-9]{1,9})-days", name):
        return _last_days(int(recent[1]), as_of)
    match name:
        case "yesterday":
            return Period(name, title, as_of - timedelta(1), as_of - timedelta(1))
        case "this-week":
            return Period(name, title, as_of - timedelta(as_of.weekday()), as_of, is_week=True)
        case "this-month":
            return Period(name, title, _month_start(as_of), as_of, months=1)
        case "last-month":
            return _whole_months(name, title, _month_start(as_of, -1), 1)
        case "last-quarter":
            return _whole_months(name, title, _month_start(as_of, -3 - (as_of.month - 1) % 3), 3)
        case "last-week":
            return _week(name, title, as_of - timedelta(as_of.weekday() + 7))
    try:
        period = _dated(name.upper())
    except ValueError:
        raise UsageError(
            f"{spelling!r} is not a period. Use yesterday, last-N-days (such as last-14-days), this-week, last-week, "
            "this-month, last-month, last-quarter, a month (2026-10), a week (2026-W44) or a quarter (2026-Q3)."
        ) from None
    require_plausible(period.first)
    return period


def _last_days(length: int, as_of: date) -> Period:
    name = f"last-{length}-days"
    if not 1 <= length <= MOST_DAYS:
        raise UsageError(f"{name} is out of range. Give a number of days from 1 to {MOST_DAYS}.")
    title = "Last day" if length == 1 else f"Last {length} days"
    return Period(name, title, as_of - timedelta(length - 1), as_of)


def _dated(name: str) -> Period:
    if "-TO-" in name:
        first, last = map(date.fromisoformat, name.split("-TO-"))
        return between(first, require_plausible(last))
    parts = re.fullmatch(r"([12][0-9]{3})-(W[0-9]{2}|Q[0-9]|[0-9]{2})", name)
    if not parts:
        raise ValueError(name)
    year, number = int(parts[1]), int(parts[2].lstrip("WQ"))
    if parts[2].startswith("W"):
        return _week(name, f"Week {number}, {year}", date.fromisocalendar(year, number, 1))
    if parts[2].startswith("Q"):
        return _whole_months(name, f"Q{number} {year}", date(year, number * 3 - 2, 1), 3)
    first = date(year, number, 1)
    return _whole_months(name, f"{MONTHS[number - 1]} {year}", first, 1)


def _week(name: str, title: str, monday: date) -> Period:
    return Period(name, title, monday, monday + timedelta(6), is_week=True)


def _whole_months(name: str, title: str, first: date, months: int) -> Period:
    return Period(name, title, first, _month_start(first, months) - timedelta(1), months)


def _month_start(day: date, offset: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + offset, 12)
    return date(year, month + 1, 1)
