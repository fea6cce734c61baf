"""Which event reports to ask Celigo for: the time not yet stored, in pieces that it accepts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from generator.periods import Period
from generator.sources.celigo.stored import DownloadRecord

LONGEST_WINDOW = timedelta(days=3)
RETENTION = timedelta(days=30)
MARGIN = timedelta(minutes=10)
"""Kept from both ends of the vendor's reach: clocks differ, and the newest events may not be on record yet."""


class TimeSpan(NamedTuple):
    """From `start` up to, but not including, `end`. In UTC, where a day has 24 hours."""

    start: datetime
    end: datetime

    @classmethod
    def of_period(cls, period: Period, zone: ZoneInfo) -> "TimeSpan":
        days = period.first, period.last + timedelta(1)
        return cls(*(datetime.combine(day, time(), zone).astimezone(UTC) for day in days))

    def within(self, other: "TimeSpan") -> "TimeSpan":
        return TimeSpan(max(self.start, other.start), min(self.end, other.end))

    def dates(self, zone: ZoneInfo) -> tuple[date, date]:
        """Returns the first and the last day that it touches."""
        return self.start.astimezone(zone).date(), (self.end - timedelta.resolution).astimezone(zone).date()

    def without(self, others: Iterable["TimeSpan"]) -> Iterator["TimeSpan"]:
        start = self.start
        for other in sorted(span for span in others if span.start < span.end):
            if start < (end := min(other.start, self.end)):
                yield TimeSpan(start, end)
            start = max(start, other.end)
        if start < self.end:
            yield TimeSpan(start, self.end)

    def pieces(self) -> Iterator["TimeSpan"]:
        start = self.start
        while start < self.end:
            yield TimeSpan(start, min(start + LONGEST_WINDOW, self.end))
            start += LONGEST_WINDOW


@dataclass(frozen=True, order=True)
class Window:
    span: TimeSpan
    integration_id: str
    flow_ids: tuple[str, ...]


def reach(now: datetime) -> TimeSpan:
    """Returns the time that a report can be asked for."""
    minute = now.astimezone(UTC).replace(second=0, microsecond=0)
    return TimeSpan(minute - RETENTION + MARGIN, minute - MARGIN)


def cover_by_flow(downloads: Iterable[DownloadRecord]) -> defaultdict[str, list[TimeSpan]]:
    cover = defaultdict(list)
    for download in downloads:
        for flow_id in download.flow_ids:
            cover[flow_id].append(TimeSpan(download.start.astimezone(UTC), download.end.astimezone(UTC)))
    return cover


def plan(wanted: TimeSpan, integration_of_flow: Mapping[str, str], stored: Iterable[DownloadRecord]) -> list[Window]:
    """Returns the reports to order, the oldest first, as those are the next to be forgotten.

    Flows that lack the same time share a report.
    """
    cover = cover_by_flow(stored)
    lacking = defaultdict(list)
    for flow_id, integration_id in sorted(integration_of_flow.items()):
        for gap in wanted.without(cover[flow_id]):
            for piece in gap.pieces():
                lacking[piece, integration_id].append(flow_id)
    return sorted(Window(span, integration_id, tuple(flows)) for (span, integration_id), flows in lacking.items())


def describe_days(spans: Iterable[TimeSpan], zone: ZoneInfo) -> str:
    """Words the days that the spans touch, as runs: `2026-10-01 to 2026-10-06, 2026-10-09`."""
    runs: list[tuple[date, date]] = []
    for first, last in sorted(span.dates(zone) for span in spans):
        if runs and first <= runs[-1][1] + timedelta(1):
            runs[-1] = runs[-1][0], max(last, runs[-1][1])
        else:
            runs.append((first, last))
    return ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in runs)
