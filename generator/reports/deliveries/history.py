"""One feed over a period and its look-back: when it usually reports, and when it did not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from statistics import median_low
from zoneinfo import ZoneInfo

from generator.periods import Day
from generator.records.items import DailyReport, Feed
from generator.wording import local, weekday

_WORKING_WEEK = frozenset(range(5))


@dataclass(frozen=True, eq=False)
class History:
    feed: Feed
    label: str
    days: range
    """The period."""
    window: range
    reports: Mapping[Day, DailyReport]
    """Those of the window, in order."""
    holidays: frozenset[Day]
    unreadable: frozenset[Day]
    """Days for which a file of this very feed could not be read."""
    as_of: Day
    zone: ZoneInfo

    @cached_property
    def in_period(self) -> list[DailyReport]:
        return [report for day, report in self.reports.items() if day in self.days]

    @cached_property
    def last_due(self) -> Day:
        """A report is due once the day on which the feed usually stores it is over."""
        recent = list(self.reports.values())[-20:]
        lags = [local(report.newest, self.zone).toordinal() - report.day for report in recent if report.newest]
        return self.as_of - 1 - min(max(median_low(lags or [0]), 0), 4)

    @cached_property
    def usual_weekdays(self) -> frozenset[int]:
        """Those on which it reported at least half the time, between its first and its latest report."""
        if not self.reports:
            return _WORKING_WEEK
        balance: dict[int, int] = {}
        for day in self._working(range(min(self.reports), max(self.reports) + 1)):
            balance[weekday(day)] = balance.get(weekday(day), 0) + (1 if day in self.reports else -1)
        return frozenset(each for each, surplus in balance.items() if surplus >= 0)

    @cached_property
    def missing(self) -> list[Day]:
        """Usual days that are due and have no report."""
        due = range(min(self.reports, default=self.window.start), min(self.days.stop, self.last_due + 1))
        absent = (day for day in self._working(due) if day not in self.reports and day not in self.unreadable)
        return [day for day in absent if weekday(day) in self.usual_weekdays]

    @cached_property
    def silence(self) -> list[Day]:
        """The missing days since its latest report."""
        latest = max((*self.reports, *self.unreadable.intersection(self.window)), default=0)
        return [day for day in self.missing if day > latest]

    @cached_property
    def judged(self) -> list[DailyReport]:
        """Reports that could fall short. One that is not due yet may still be waiting, so only a fault counts."""
        return [
            report
            for day, report in self.reports.items()
            if report.counts.expected and day not in self.holidays
            if day <= self.last_due or report.counts.faults or not report.counts.short
        ]

    @cached_property
    def streak(self) -> list[DailyReport]:
        """The run of short reports that ends with the latest, if that is in the period."""
        run = list(takewhile(lambda report: report.counts.short, reversed(self.judged)))[::-1]
        return run if run and run[-1].day in self.days else []

    def _working(self, days: Iterable[Day]) -> Iterable[Day]:
        return (day for day in days if day not in self.holidays)
