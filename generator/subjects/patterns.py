"""The patterns of days that a subject may keep, as rows of marks over a run of days."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.periods import FIRST_DAY_OF_1970, MONTHS, Day
from generator.wording import WEEKDAYS, full_listing, listing

Marks = NDArray[np.bool_]
"""One for each day of a run of days."""

LEAST_BITS_A_MONTHLY_DAY = 4.5
_WORKING_WEEK = [0, 1, 2, 3, 4]
_LAST = 5
"""In place of a week's number, the last such weekday of the month."""


class Rhythm(NamedTuple):
    words: str
    """Completes "It reports ...", such as "on weekdays"."""
    setting: str = ""
    """The value of `schedule` that would declare it, if there is one."""


class Family(NamedTuple):
    """Patterns of one kind. A rhythm is some of its rows together, such as Monday's and Thursday's."""

    rows: Marks
    describe: Callable[[Sequence[int]], Rhythm]
    bits: Callable[[Sequence[int]], float]
    """How much it takes to name these rows, and so how much evidence they need."""
    least_hits: int = 2


class Almanac:
    """Where each day of a window lies in its week and month."""

    def __init__(self, window: range, holidays: frozenset[Day]) -> None:
        self.window = window
        # Whole months on both sides, so that a month's first and last working days are known.
        self._days = np.arange(window.start - 40, window.stop + 40)
        self._inside = slice(40, -40)
        dates = (self._days - FIRST_DAY_OF_1970).astype("datetime64[D]")
        months = dates.astype("datetime64[M]")
        self._date = (dates - months).astype(int) + 1
        self._days_left = (months + 1 - dates).astype(int) - 1
        self._weekday = (self._days - 1) % 7
        self._is_holiday = np.isin(self._days, list(holidays))
        self._is_working = (self._weekday < 5) & ~self._is_holiday
        self._worked = np.cumsum(self._is_working)
        self.month = months.astype(int)[self._inside] % 12
        self.is_holiday: Marks = self._is_holiday[self._inside]
        self.is_working: Marks = self._is_working[self._inside]

    @cached_property
    def weekly(self) -> Family:
        def bits(rows: Sequence[int]) -> float:
            return 0 if len(rows) == 7 else 1 if list(rows) == _WORKING_WEEK else 5

        return Family(self._rows(self._weekday, range(7)), _weekdays, bits, least_hits=1)

    def cycle(self, length: int) -> Family:
        """Returns the days of a cycle of so many days."""
        bits = _bits(4 + np.log2(length), np.log2(length))
        return Family(self._rows(self._days % length, range(length)), partial(_cycle, length, "days"), bits)

    def working_cycle(self, length: int) -> Family:
        rows = self._rows(self._worked % length, range(length)) & self.is_working
        return Family(rows, partial(_cycle, length, "working days"), _bits(6 + np.log2(length), np.log2(length)))

    @cached_property
    def monthly(self) -> list[Family]:
        places = np.arange(len(self._days))
        before: NDArray[np.int64] = self._worked - self._is_working
        nth: NDArray[np.int64] = self._worked - before[np.maximum(places - self._date + 1, 0)]
        left = self._worked[np.minimum(places + self._days_left, len(places) - 1)] - self._worked
        working = np.vstack([self._rows(nth, range(1, 24)), self._rows(left, range(5))]) & self.is_working
        # A date that a month lacks falls on its last day.
        dates = np.array(
            [(self._date == date) | ((self._days_left == 0) & (self._date < date)) for date in range(1, 32)]
        )
        weeks = [*((self._date - 1) // 7 == week for week in range(_LAST)), self._days_left < 7]
        weekdays = np.array([week & (self._weekday == weekday) for week in weeks for weekday in range(7)])
        return [
            Family(np.vstack([dates[:, self._inside], self._rows(self._days_left, range(1, 7))]), _dates, _bits(3, 5)),
            Family(working, _working_days, _bits(4, LEAST_BITS_A_MONTHLY_DAY)),
            Family(weekdays[:, self._inside], _nth_weekdays, _bits(4, 5)),
            Family(self._moved(dates, before), partial(_moved_dates, "after"), _bits(5, 5)),
            Family(self._moved(dates, self._worked - 1), partial(_moved_dates, "before"), _bits(5, 5)),
        ]

    def some_months(self, months: Sequence[int]) -> Iterator[Family]:
        """Yields the monthly families, for these months only."""
        names = listing([MONTHS[month] for month in months], len(months))
        numbers = ",".join(str(month + 1) for month in months)

        def describe(family: Family, rows: Sequence[int]) -> Rhythm:
            words, setting = family.describe(rows)
            is_cron_line = len(fields := setting.split()) == 5
            setting = " ".join([*fields[:3], numbers, fields[4]]) if is_cron_line else ""
            return Rhythm(words.replace("each month", names), setting)

        for family in self.monthly:
            yield family._replace(rows=family.rows & np.isin(self.month, months), describe=partial(describe, family))

    def _rows(self, values: NDArray[np.int64], wanted: range) -> Marks:
        rows: Marks = values[self._inside] == np.array(wanted)[:, None]
        return rows

    def _moved(self, rows: Marks, working_day: NDArray[np.int64]) -> Marks:
        """Moves each mark to the working day whose number `working_day` gives."""
        targets = np.flatnonzero(self._is_working).take(working_day, mode="clip")
        moved = np.zeros_like(rows)
        row, place = np.nonzero(rows)
        moved[row, targets[place]] = True
        return moved[:, self._inside]


def _bits(for_the_family: float, for_a_row: float) -> Callable[[Sequence[int]], float]:
    return lambda rows: for_the_family + for_a_row * len(rows)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _weekdays(rows: Sequence[int]) -> Rhythm:
    if len(rows) == 7:
        return Rhythm("every day", "daily")
    if list(rows) == _WORKING_WEEK:
        return Rhythm("on weekdays", "weekdays")
    numbers = ",".join(str((row + 1) % 7) for row in rows)
    return Rhythm(f"on {full_listing([f'{WEEKDAYS[row]}s' for row in rows])}", f"0 0 * * {numbers}")


def _cycle(length: int, unit: str, rows: Sequence[int]) -> Rhythm:
    if len(rows) > 1:
        return Rhythm(f"on the same {len(rows)} of every {length} {unit}")
    return Rhythm(f"every {length} {unit}", f"every {length} days" if unit == "days" else "")


def _date_name(row: int) -> str:
    return _ordinal(row + 1) if row < 30 else "last day" if row == 30 else f"{_ordinal(row - 29)} last day"


def _dates(rows: Sequence[int]) -> Rhythm:
    fields = ",".join("L" if row == 30 else str(row + 1) for row in rows)
    setting = f"0 0 {fields} * *" if max(rows) <= 30 else ""
    return Rhythm(f"on the {full_listing(list(map(_date_name, rows)))} of each month", setting)


def _moved_dates(side: str, rows: Sequence[int]) -> Rhythm:
    return Rhythm(f"{_dates(rows).words}, or the working day {side}")


def _working_days(rows: Sequence[int]) -> Rhythm:
    names = [
        {0: "first", 23: "last"}.get(row) or (_ordinal(row + 1) if row < 23 else f"{_ordinal(row - 22)} last")
        for row in rows
    ]
    setting = {"first": "month-start", "last": "month-end"}.get(" ".join(names), "")
    return Rhythm(f"on the {full_listing(names)} working day of each month", setting)


def _nth_weekdays(rows: Sequence[int]) -> Rhythm:
    places = [divmod(row, 7) for row in rows]
    names = [f"{'last' if week == _LAST else _ordinal(week + 1)} {WEEKDAYS[weekday]}" for week, weekday in places]
    fields = ",".join(f"{(weekday + 1) % 7}{'L' if week == _LAST else f'#{week + 1}'}" for week, weekday in places)
    return Rhythm(f"on the {full_listing(names)} of each month", f"0 0 * * {fields}")
