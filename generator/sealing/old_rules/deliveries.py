"""Deliveries as release 0.1.0 counted them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from generator.periods import Day
from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.tables import Layout, plain_name, read_batches
from generator.records.groups import report_key
from generator.records.items import OTHER, STATUSES, Counts, Feed, total
from generator.sealing.figures import Figure
from generator.sealing.old_rules.evidence import Evidence, OldFigure
from generator.wording import local, weekday

_LOOK_BACK_DAYS = 60
_TABLE = Layout(("ondate", "system", "item", "status"), ("report", "group", "time", "cutoff"), ("ondate", "time"))
_WORDS = {plain_name(status.text): status.key for status in STATUSES}
_REASON = (
    "a table's rows now merge across files, an item counts by its latest row, and more spellings are read; "
    "0.1.0 took one file for a day, and an item's first row"
)


class _Day(NamedTuple):
    """One stored copy of a feed's day."""

    feed: Feed
    day: Day
    counts: Counts
    missed_cutoff: bool | None
    updated: int | None
    newest: int | None


@dataclass(frozen=True)
class OldDeliveries:
    evidence: Evidence

    def old_figures(self) -> Iterator[OldFigure]:
        return (OldFigure(f"deliveries.{name}", value, _REASON) for name, value in self.summary(None).items())

    def summary(self, system: str | None) -> dict[str, Figure]:
        period = self.evidence.period.days
        days = [each for own in self._feeds(system).values() for each in own.values() if each.day in period]
        counts = total([each.counts for each in days])
        return {
            "report_days": len(days),
            "items": sum(counts),
            "expected": counts.expected,
            **counts._asdict(),
            "sent_percent": counts.percent,
            "days_all_sent": sum(0 < each.counts.sent == each.counts.expected for each in days),
            "cutoff_checked": sum(each.missed_cutoff is not None for each in days),
            "cutoff_missed": sum(bool(each.missed_cutoff) for each in days),
        }

    def silent_days(self, system: str | None) -> int | None:
        return max((self._silence(feed, days) for feed, days in self._feeds(system).items()), default=None)

    def _silence(self, feed: Feed, days: dict[Day, _Day]) -> int:
        """Counts the days since its latest report, of those weekdays on which it reported at least half the time."""
        request = self.evidence.request
        settings = request.settings
        holidays = {day.toordinal() for day in (*settings.holidays, *settings.of_system(feed.system).holidays)}
        balance: Counter[int] = Counter() if days else Counter(range(5))
        for day in set(range(min(days, default=1), max(days, default=0) + 1)) - holidays:
            balance[weekday(day)] += 1 if day in days else -1
        recent = [days[day] for day in sorted(days)[-20:]]
        lags = [local(each.newest, settings.zone).toordinal() - each.day for each in recent if each.newest]
        last_due = request.as_of.toordinal() - 1 - min(max(median_low(lags or [0]), 0), 4)
        problems = (each for each in self.evidence.book.context.problems if each.report == feed.key)
        damaged = [day for each in problems for day in each.days or () if day in self._window]
        since = range(max([self._window.start - 1, *days, *damaged]) + 1, min(self._window.stop, last_due + 1))
        return sum(day not in holidays and balance.get(weekday(day), -1) >= 0 for day in since)

    @property
    def _window(self) -> range:
        return range(self.evidence.period.days.start - _LOOK_BACK_DAYS, self.evidence.period.days.stop)

    def _feeds(self, system: str | None) -> dict[Feed, dict[Day, _Day]]:
        wanted = system and system.casefold()
        return {feed: days for feed, days in self._chosen.items() if wanted in (None, feed.system.casefold())}

    @cached_property
    def _chosen(self) -> dict[Feed, dict[Day, _Day]]:
        """The one copy of each day that counted: the latest, or else the first by its counts."""
        declared = self.evidence.book.context.directory.declared_reports
        feeds: dict[Feed, dict[Day, _Day]] = {Feed(system, key): {} for key, system in declared.items()}
        for copy in sorted(self._copies(), key=lambda each: (-(each.updated or 0), repr(each.counts))):
            if copy.day in self._window:
                feeds.setdefault(copy.feed, {}).setdefault(copy.day, copy)
        return feeds

    def _copies(self) -> Iterator[_Day]:
        directory = self.evidence.book.context.directory
        for file in self.evidence.files("deliveries"):
            with closing(Scan(file.file, self.evidence.request.settings)) as scan:
                if any(report.is_table for report in file.records) or (file.faults and not file.records):
                    yield from self._from_table(scan)
                    continue
            for report in file.records:
                system, key = report.feed
                system = directory.declared_reports.get(key) or system or directory.system_of(key) or key
                feed, missed = Feed(directory.system_named(system), key), report.cutoff and report.cutoff.missed
                yield _Day(feed, report.day, report.counts, missed, report.updated, report.newest)

    def _from_table(self, scan: Scan) -> Iterator[_Day]:
        system_named = self.evidence.book.context.directory.system_named
        days: dict[tuple[Feed, Day], dict[tuple[str, str], tuple[str, str, int]]] = {}
        for row in _rows(scan, self.evidence.rejected_lines(scan.file.name)):
            with suppress(BadRecord):
                feed = Feed(system_named(row["system"]), report_key(row["report"] or row["system"]))
                day = scan.times.day(row["ondate"], "ondate")
                status = _WORDS.get(plain_name(row["status"]), OTHER.key)
                time = scan.times.instant(row["time"], "time", day) or 0
                item = (status, plain_name(row["cutoff"]), time if status in ("sent", "waiting") else 0)
                days.setdefault((feed, day), {}).setdefault((row["group"], row["item"]), item)
        for (feed, day), items in days.items():
            statuses, cutoffs, times = zip(*items.values(), strict=True)
            missed = "missed" in cutoffs if any(cutoffs) else None
            yield _Day(feed, day, Counts(**Counter(statuses)), missed, None, max(times))


def _rows(scan: Scan, rejected: set[int]) -> Iterable[dict[str, str]]:
    with suppress(Unreadable):
        for batch in read_batches(scan, _TABLE, limits.RECORDS):
            for line, cells in zip(batch.lines(), batch.table.to_pylist(), strict=True):
                row = {name: " ".join(text.split()) for name, text in cells.items()}
                if line not in rejected and all(row[name] for name in _TABLE.required):
                    yield row
