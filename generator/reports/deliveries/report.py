"""The delivery history: one daily report for each feed and day, and the pages of the days."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial

from generator.periods import Day, Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.records.items import DailyReport, Feed
from generator.reports.deliveries import tables
from generator.reports.deliveries.cells import empty_cell, report_cell, report_facts
from generator.reports.deliveries.figures import Facts, Figures
from generator.reports.deliveries.history import History
from generator.reports.deliveries.merging import merge_reports
from generator.reports.deliveries.section import DeliveriesSection
from generator.reports.parts import Block, CalendarRow, Cell, CsvLink, DetailPage, Fact, Mark, Panel
from generator.reports.report import LOOK_BACK_DAYS, Context, Report, with_look_back
from generator.wording import WEEKDAYS, full_day, iso_day, natural_order, safe_name, weekday


class Deliveries(Report[DailyReport]):
    folder = "deliveries"
    title = "Deliveries"
    noun = "daily reports"
    how_to_fill = "Save them as JSON, CSV or xlsx in the content folder's deliveries/, or run tallybook pull."
    has_systems = True
    tables = tables.TABLES
    about = (
        "A report day is one system's daily report for one ondate. Its items are expected unless they are marked not "
        "available, and count as sent once the system has them: where a system confirms, only after it has confirmed.",
        "A share is of summed items, and never rounds up to 100% or down to 0%. An item in two groups counts in each. "
        "Of two copies of a report day, the one updated later is used.",
        "A grey day has no stored report: the schedule was off, it was a holiday, or the report was never saved. It is "
        f"outlined if the feed reported on at least half of those weekdays in the period and the {LOOK_BACK_DAYS} days "
        "before, unless it is a holiday in site.toml or the report is not due yet.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._by_feed: dict[Feed, list[DailyReport]] = {}
        self._cells: dict[tuple[Feed, Day], Cell] = {}
        self._histories: Callable[[Period], list[History]] = cache(self._find_histories)
        self._figures: Callable[[Period], Figures] = cache(self._work_out)
        self._row: Callable[[History], CalendarRow] = cache(self._calendar_row)

    def window(self, period: Period) -> range:
        return range(min(super().window(period).start, with_look_back(period).start), period.days.stop)

    def keep(self, records: Iterable[DailyReport]) -> Iterable[DailyReport]:
        return (report for report in records if report.day in self.wanted_days)

    def combine(self, files: Sequence[ReadFile[DailyReport]]) -> Iterable[Problem]:
        directory = self.context.directory
        stored = [report for file in files for report in file.records]
        named = {report.feed.key: report.feed.system for report in sorted(stored, key=lambda r: (r.day, r.feed))}
        feeds = {}
        for feed, is_table in sorted({(report.feed, report.is_table) for report in stored}):
            declared = None if is_table else directory.declared_reports.get(feed.key)
            system = directory.system_named(declared or feed.system or named[feed.key] or feed.key)
            feeds[feed, is_table] = Feed(system, feed.key)
            directory.claim(system, feed.key)
        copies = (report._replace(feed=feeds[report.feed, report.is_table]) for report in stored)
        reports, problems = merge_reports(copies)
        for report in reports:
            for group in report.groups:
                directory.note_group(group.id, report.day, group.name, report.feed.system)

        self._reports = [report for report in reports if self.context.includes(report.feed.system)]
        self._by_feed = {
            Feed(system, key): [] for key, system in directory.declared_reports.items() if self.context.includes(system)
        }
        for report in self._reports:
            self._by_feed.setdefault(report.feed, []).append(report)
        return problems

    def sections(self, period: Period, system: str | None) -> list[DeliveriesSection]:
        histories = [history for history in self._histories(period) if system in (None, history.feed.system)]
        return [DeliveriesSection(self, period, system, histories, self._figures(period), self._row)]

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

    @cached_property
    def _labels(self) -> dict[Feed, str]:
        reports_of_system = Counter(feed.system for feed in self._by_feed)
        labels = {}
        for feed in self._by_feed:
            rest = feed.key.removeprefix(feed.system.upper()).strip("_- ")
            labels[feed] = f"{feed.system} · {rest}" if rest and reports_of_system[feed.system] > 1 else feed.system
        taken = Counter(labels.values())
        return {feed: label if taken[label] == 1 else f"{feed.system} · {feed.key}" for feed, label in labels.items()}

    @cached_property
    def _facts(self) -> Facts:
        days, groups = set(self.context.days), self.context.directory.groups
        return Facts(
            [report for report in self._reports if report.day in days],
            self._labels.__getitem__,
            lambda group, name: groups[group].name if group in groups else name,
            self.settings.zone,
        )

    @cached_property
    def _unreadable(self) -> list[Problem]:
        return [problem for problem in self.context.problems if problem.file.startswith(f"{self.folder}/")]

    def _work_out(self, period: Period) -> Figures:
        groups = (group for group in self.context.directory.groups.values() if self.context.includes(group.system))
        declared = [(group, self._labels.get(Feed(group.system, group.report), "")) for group in groups]
        return Figures(self._facts, period.days, declared)

    def _find_histories(self, period: Period) -> list[History]:
        window, histories = with_look_back(period), []
        for feed, stored in sorted(self._by_feed.items(), key=lambda pair: natural_order(self._labels[pair[0]])):
            reports = {report.day: report for report in stored if report.day in window}
            if reports or self.context.directory.declared_reports.get(feed.key) == feed.system:
                holidays = (*self.settings.holidays, *self.settings.of_system(feed.system).holidays)
                unreadable = (day for each in self._unreadable if each.report == feed.key for day in each.days or ())
                history = History(
                    feed,
                    self._labels[feed],
                    period.days,
                    window,
                    reports,
                    frozenset(holiday.toordinal() for holiday in holidays),
                    frozenset(unreadable),
                    self.context.request.as_of.toordinal(),
                    self.settings.zone,
                )
                histories.append(history)
        return histories

    def _calendar_row(self, history: History) -> CalendarRow:
        missing = set(history.missing)
        notes = self.context.notes_on(history.days, history.feed.system)
        doubts = [each for each in self._unreadable if each.report is None and each.system is None]
        cells = []
        for day in history.days:
            if report := history.reports.get(day):
                if (history.feed, day) not in self._cells:
                    self._cells[history.feed, day] = report_cell(report, history.label, history.zone)
                cells.append(self._cells[history.feed, day])
                continue
            mark, why = Mark.NO_REPORT, "no report stored"
            if day in history.unreadable:
                mark, why = Mark.UNREADABLE, "the stored report could not be read"
            elif any(not doubt.days or day in doubt.days for doubt in doubts):
                mark, why = Mark.UNREADABLE, "a file that could not be read may hold this report"
            elif day in history.holidays:
                why = "a holiday, with no report"
            elif day in missing:
                mark, why = Mark.MISSING, "no report stored, on a day when it normally reports"
            elif day > history.last_due:
                why = "no report is due yet"
            cells.append(empty_cell(mark, why, history.label, day, has_page=any(day in note.days for note in notes)))
        return CalendarRow(history.label, cells)

    def _day_blocks(self, day: Day, period: Period) -> list[Block]:
        panels = sorted(self._panels(day, period), key=lambda panel: panel.cell.mark in (Mark.ALL_SENT, Mark.NO_REPORT))
        blocks: list[Block] = [*self.context.notes_on(range(day, day + 1), None), *panels]
        if any(panel.table for panel in panels):
            blocks.append(CsvLink(tables.NOT_SENT.of(self._facts.unsent, ("day", day))))
        return blocks

    def _panels(self, day: Day, period: Period) -> Iterator[Panel]:
        for history in self._histories(period):
            cell = self._row(history).cells[day - period.days.start]
            report, table = history.reports.get(day), None
            if report and report.unsent:
                table = tables.NOT_SENT_IN_REPORT.of(self._facts.unsent, ("link", cell.link))
            why = Fact("Report", cell.description.rpartition(": ")[2].rstrip("."))
            facts = list(report_facts(report, history.zone)) if report else [why]
            yield Panel(safe_name(history.label), history.label, cell, facts, table)
