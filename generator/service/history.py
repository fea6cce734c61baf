"""The days that a verdict looks back on, and on to the as-of day, as daily facts.

A report reads in full only the days that its pages show. A second instance of it reduces the days before those, and
a third the days after. A day's facts are cached until a file that may hold that day changes.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import msgspec

from generator.periods import Day, overlap
from generator.reading.cache import DayCache
from generator.reading.cache_file import CacheFile
from generator.reading.discovery import InputFile
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.reports.directory import Directory
from generator.reports.report import Report
from generator.service.fact_columns import Columns, as_columns, as_facts

ReadMore = Callable[[list[InputFile]], list[ReadFile[Any]]]


class _Cached(msgspec.Struct):
    marks: dict[Day, str] = {}
    """For each day, a hash of the files from which its facts came."""
    facts: Columns = {}


@dataclass
class History:
    """The facts of one report's days outside its `wanted_days`."""

    report: Report[Any]
    spans: Sequence[range]
    facts: list[Any] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """What is wrong between the files of those days."""

    def __post_init__(self) -> None:
        self._readers = [self._reader_for(days) for days in self.spans]

    @property
    def keepers(self) -> list[Callable[[Iterable[Any]], Iterable[Any]]]:
        """For each span, what to keep of a file's records."""
        return [reader.keep for reader in self._readers]

    def work_out(self, files: Sequence[ReadFile[Any]], read: ReadMore, day_cache: DayCache | None) -> None:
        """Fills in `facts`. `read` is called for the files that the day cache passed over, and that are needed."""
        if not self.spans:
            return
        request, directory = self.report.context.request, self.report.context.directory
        key = (request.content.resolve(), self.report.folder, request.settings, sorted(directory.groups.values()))
        cache = CacheFile("facts", *key) if day_cache else None
        cached = (cache and cache.load(_Cached)) or _Cached()
        all_days = {day for days in self.spans for day in days}
        marks = self._marks(files, all_days.union(cached.marks), day_cache) if day_cache else {}
        known = {day for day, mark in cached.marks.items() if marks.get(day) == mark}
        stale = all_days - known
        facts = [fact for fact in as_facts(cached.facts, self.report.fact_type) if fact.day in known]

        needed = [file for file in files if not file.days or not stale.isdisjoint(self._reach(file.days))]
        opened = iter(read([file.file for file in needed if file.for_history is None]))
        facts += self._reduce([next(opened) if file.for_history is None else file for file in needed], stale)
        facts.sort(key=attrgetter("day"))
        self.facts = [fact for fact in facts if fact.day in all_days]

        # A day with a problem is read every time, so that the problem is named every time.
        sound = (known | stale.intersection(marks)) - {day for each in self.problems for day in each.days or ()}
        if cache and sound != known:
            cache.save(_Cached({day: marks[day] for day in sound}, as_columns([f for f in facts if f.day in sound])))

    def _reduce(self, files: Sequence[ReadFile[Any]], stale: set[Day]) -> list[Any]:
        facts = []
        for place, (days, reader) in enumerate(zip(self.spans, self._readers, strict=True)):
            own = [file._replace(records=file.for_history[place]) for file in files if file.for_history]
            if (wanted := stale.intersection(days)) and any(file.records for file in own):
                self.problems += [each for each in reader.combine(own) if not wanted.isdisjoint(each.days or ())]
                facts += [fact for fact in reader.daily_facts() if fact.day in wanted]
        self._readers = []  # They hold every record of those days.
        return facts

    def _marks(self, files: Sequence[ReadFile[Any]], days: set[Day], day_cache: DayCache) -> dict[Day, str]:
        """Returns a hash of the files that may hold each day, but for days whose files may still be changing."""
        stamps: dict[Day, list[InputFile]] = {day: [] for day in days}
        wanted = range(min(days), max(days) + 1)
        for file in files:
            for day in overlap(self._reach(file.days), wanted) if file.days else ():
                stamps.get(day, []).append(file.file)
        digests = {file.file: hashlib.sha256(ascii(file.file[1:]).encode()).digest() for file in files}
        unsettled = {file.file for file in files if not day_cache.is_settled(file.file)}
        return {
            day: hashlib.sha256(b"".join(map(digests.__getitem__, own))).hexdigest()[:24]
            for day, own in stamps.items()
            if unsettled.isdisjoint(own)
        }

    def _reach(self, days: range) -> range:
        """Widens a file's days, since a record can be in parts, in the files of neighbouring days."""
        return range(days.start - self.report.record_slack, days.stop + self.report.record_slack)

    def _reader_for(self, days: range) -> Report[Any]:
        context = self.report.context
        directory = Directory(context.directory.groups.values())
        request = replace(context.request, system=None)
        reader = type(self.report)(replace(context, request=request, directory=directory, notes=[], problems=[]))
        reader.wanted_days = days
        return reader


def history_for(report: Report[Any], carried_until: Day) -> History:
    """Returns the history that a report needs.

    Days before `carried_until` are left out, since a seal's file of daily facts has them.
    """
    if report.fact_type is None:
        return History(report, [])
    days, wanted = report.context.history_days, report.wanted_days
    spans = [range(max(days.start, carried_until), wanted.start), range(wanted.stop, days.stop)]
    return History(report, [span for span in spans if span])
