"""The delivery history: one daily report for each feed and day, and the pages of the days."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from operator import attrgetter

from generator.file_names import safe_name
from generator.periods import Day, Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.records.groups import GROUPS_FILE
from generator.records.items import DailyReport, Feed
from generator.reports.deliveries import DeliveriesSettings, tables
from generator.reports.deliveries.days import FEED, feed_day, report_facts
from generator.reports.deliveries.figures import Facts, Figures
from generator.reports.deliveries.items import ITEMS, findable_items, item_rows
from generator.reports.deliveries.merging import merge_reports
from generator.reports.deliveries.section import DeliveriesSection
from generator.reports.findable import Findable
from generator.reports.parts import Block, CsvLink, DetailPage, Fact, Mark, Panel, Remark
from generator.reports.report import Context, Report, state_text, with_look_back
from generator.reports.watch.calendar import calendar_row, doubts_of
from generator.reports.watch.watchlist import Key, Watchlist
from generator.request import Request
from generator.subjects.members import groups_in
from generator.subjects.renaming import feed_named
from generator.subjects.shape import Stated, SubjectDay
from generator.subjects.subject import short_key
from generator.wording import WEEKDAYS, full_day, iso_day, listing, weekday

_ITEMS_A_FRAME = 8000


class Deliveries(Report[DailyReport]):
    folder = "deliveries"
    title = "Deliveries"
    noun = "daily reports"
    how_to_fill = "Save them as JSON, CSV or xlsx in the content folder's deliveries/, or run tallybook pull."
    has_systems = True
    fact_type = SubjectDay
    tables = tables.TABLES
    about = (
        "A report day is one system's daily report for one ondate. Its items are expected unless they are marked not "
        "available, and count as sent once the system has them: where a system confirms, only after it has confirmed.",
        "A share is of summed items, and never rounds up to 100% or down to 0%. An item in two groups counts in each. "
        "Of two copies of a report day, the one updated later is used.",
        "A grey day has no stored report: the schedule was off, it was a holiday, or the report was never saved. It is "
        "outlined if a report was due, by the schedule in site.toml or else by the rhythm of the last 400 days.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._figures: Callable[[Period], Figures] = cache(self._work_out)
        self._items_on = lru_cache(maxsize=1)(lambda days: item_rows(self.reports_on(days)))

    @classmethod
    def is_in(cls, request: Request) -> bool:
        return super().is_in(request) or any(entry.system for entry in request.settings.expect)

    def combine(self, files: Sequence[ReadFile[DailyReport]]) -> Iterable[Problem]:
        directory = self.context.directory
        stored = [report for file in files for report in file.records]
        named = {report.feed.key: report.feed.system for report in sorted(stored, key=lambda r: (r.day, r.feed))}
        feeds = {}
        for feed, is_table in sorted({(report.feed, report.is_table) for report in stored}):
            declared = None if is_table else directory.declared_reports.get(feed.key)
            feeds[feed, is_table] = self._as_named_today(
                declared or feed.system or named[feed.key] or feed.key, feed.key
            )
            directory.claim(feeds[feed, is_table].system, feed.key)
        copies = (report._replace(feed=feeds[report.feed, report.is_table]) for report in stored)
        reports, problems = merge_reports(copies)
        for report in reports:
            for group in report.groups:
                directory.note_group(group.id, report.day, group.name, report.feed.system)

        self._reports = [report for report in reports if self.context.includes(report.feed.system)]
        return problems

    def daily_facts(self) -> Iterable[SubjectDay]:
        return (feed_day(report, self.settings.zone) for report in self._reports)

    def take_facts(self, facts: Sequence[SubjectDay]) -> None:
        directory = self.context.directory
        spellings = {name: directory.system_named(name) for name in sorted({fact.system for fact in facts})}
        for system, key in {(fact.system, fact.key) for fact in facts}:
            directory.claim(spellings[system], key)
        first = min(with_look_back(period).start for period in self.context.request.periods)
        for fact in (each for each in facts if first <= each.day < self.wanted_days.start):
            for group, name in groups_in(fact.members):
                directory.note_group(group, fact.day, name, spellings[fact.system])
        in_view = {name: system for name, system in spellings.items() if self.context.includes(system)}
        own = (fact._replace(system=in_view[fact.system]) for fact in facts if fact.system in in_view)
        self._watchlist = Watchlist(self.context, FEED, own, self._listed_feeds(), _labels)

    def sections(self, period: Period, system: str | None) -> list[DeliveriesSection]:
        return [DeliveriesSection(self, period, system, self._watchlist, self._reports_of, self._figures(period))]

    def detail_pages(self) -> list[DetailPage]:
        # A day is judged as part of the longest period that holds it.
        periods = sorted(self.context.request.periods, key=lambda period: len(period.days))
        homes = {day: period for period in periods for day in period.days}
        return [
            DetailPage(
                f"days/{iso_day(day)}.html",
                f"{WEEKDAYS[weekday(day)]} {full_day(day)}",
                day,
                partial(self._day_blocks, day, homes[day]),
            )
            for day in self.context.days
        ]

    def reports_on(self, days: range) -> list[DailyReport]:
        return [report for day in days for report in self._reports_by_day.get(day, ())]

    def findables(self) -> Iterable[Findable]:
        return findable_items(self._facts.reports, self._label, self.context.directory.group_name)

    def record_states(self, period: Period) -> Iterator[tuple[str, str]]:
        for report in (each for each in self._reports if each.day in period.days):
            day = f"{' · '.join(report.feed)}, {iso_day(report.day)}"
            if report.cutoff:
                yield f"cutoff of {day}", "missed" if report.missed_cutoff else "met"
            for item in report.items():
                name = f"{item.group}/{item.id}" if item.group else item.id
                yield f"item {name} of {day}", state_text(item.status, item.time, item.message, self.settings.zone)

    def _as_named_today(self, system: str, key: str) -> Feed:
        renamed, key = feed_named(system, key, self.settings)
        return Feed(self.context.directory.system_named(renamed), key)

    def _listed_feeds(self) -> Iterator[Stated]:
        """Yields the feeds of groups.json. One is retired when all its groups have been deleted."""
        gone: dict[Feed, list[Day | None]] = {}
        for group in self.context.directory.groups.values():
            if group.report and self.context.includes(group.system):
                gone.setdefault(self._as_named_today(group.system, group.report), []).append(group.gone_since)
        for feed, days in gone.items():
            # A nightly pull finds a deletion on the day after it, and that day's report was never made.
            yield Stated(*feed, by=GROUPS_FILE, until=max(filter(None, days)) - 2 if all(days) else None)

    @cached_property
    def _reports_of(self) -> dict[Feed, dict[Day, DailyReport]]:
        reports: dict[Feed, dict[Day, DailyReport]] = {}
        for report in self._reports:
            reports.setdefault(report.feed, {})[report.day] = report
        return reports

    def _label(self, feed: Feed) -> str:
        subject = self._watchlist.subjects.get(feed)
        return subject.name if subject else ""

    @cached_property
    def _facts(self) -> Facts:
        days, periods = set(self.context.days), self.context.request.periods
        timelines = (timeline for period in periods for timeline in self._watchlist.timelines(period))
        return Facts(
            [report for report in self._reports if report.day in days],
            self._label,
            self.context.directory.group_name,
            self.settings.zone,
            {each.subject.name: each.subject.link for each in timelines},
        )

    def _work_out(self, period: Period) -> Figures:
        groups = (group for group in self.context.directory.groups.values() if self.context.includes(group.system))
        declared = [(group, self._label(Feed(group.system, group.report))) for group in groups]
        return Figures(self._facts, period.days, declared)

    def _day_blocks(self, day: Day, period: Period) -> list[Block]:
        panels = sorted(self._panels(day, period), key=lambda panel: panel.cell.mark in (Mark.ALL_SENT, Mark.NO_REPORT))
        blocks: list[Block] = [*self.context.notes_on(range(day, day + 1), None), *panels]
        if any(panel.table for panel in panels):
            blocks.append(CsvLink(tables.NOT_SENT.of(self._facts.unsent, ("day", day))))
        if day in self._reports_by_day:
            blocks.append(self._all_items(day))
        return blocks

    def _all_items(self, day: Day) -> Block:
        if days := self._item_batches.get(day):
            return CsvLink(ITEMS.of(self._items_on(days), ("ondate", day)), ".items")
        most = self.settings.table(DeliveriesSettings).max_items
        text = f"To stay within {most:,} items, this site has no file of all of this day's. This command gives them:"
        content = " data/inputs" if self.context.request.seal else ""
        return Remark(text, f"tallybook items{content} --from {iso_day(day)} --to {iso_day(day)}", site_only=True)

    @cached_property
    def _item_batches(self) -> dict[Day, range]:
        """For each day whose items the site holds, the days that share their frame, since small frames are slow.

        The site holds all items of whole days, newest first, as long as they stay within the budget.
        """
        most, held = self.settings.table(DeliveriesSettings).max_items, 0
        batches: dict[int, list[Day]] = {}
        for day in reversed(self.context.days):
            held += sum(sum(report.counts) for report in self._reports_by_day.get(day, ()))
            if held > most:
                break
            batches.setdefault(held // _ITEMS_A_FRAME, []).append(day)
        return {day: range(days[-1], days[0] + 1) for days in batches.values() for day in days}

    @cached_property
    def _reports_by_day(self) -> dict[Day, list[DailyReport]]:
        return {day: list(own) for day, own in groupby(self._reports, attrgetter("day"))}

    def _panels(self, day: Day, period: Period) -> Iterator[Panel]:
        doubts = doubts_of(self, FEED)
        for timeline in self._watchlist.timelines(period):
            subject, table = timeline.subject, None
            report = self._reports_of.get(Feed(subject.system, subject.key), {}).get(day)
            if timeline.is_retired and not (report or day in timeline.missed):
                continue
            cell = calendar_row(timeline, period.days, doubts).cells[day - period.days.start]
            if report and report.unsent:
                table = tables.NOT_SENT_IN_REPORT.of(self._facts.unsent, ("link", cell.link))
            why = Fact("Report", cell.description.rpartition(": ")[2].rstrip("."))
            facts = list(report_facts(report, timeline.zone)) if report else [why]
            if absent := timeline.unreported_items.get(day):
                facts.append(Fact("Declared, and never reported", listing(absent, 20)))
            yield Panel(safe_name(subject.name), subject.name, cell, facts, table, subject.link)


def _labels(feeds: Sequence[Key]) -> dict[Key, str]:
    """Returns each feed's name: its system's, with as much of its key as it takes to tell it from the others."""
    feeds_of_system = Counter(system for system, _ in feeds)
    labels = {}
    for system, key in feeds:
        rest = short_key(system, key)
        labels[system, key] = f"{system} · {rest}" if rest and feeds_of_system[system] > 1 else system
    taken = Counter(labels.values())
    return {feed: label if taken[label] == 1 else " · ".join(feed) for feed, label in labels.items()}


REPORT = Deliveries
