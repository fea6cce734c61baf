"""The book: a content folder, read once, with the figures of every period and system."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from generator.errors import UsageError, suggest
from generator.masking import mask
from generator.periods import OPENING_PERIOD, Period, overlap
from generator.reading.cache import DayCache
from generator.reading.discovery import Finder
from generator.reading.problems import NO_SYSTEM, Problem
from generator.reading.reader import FolderReading, ReadFile, days_spanned, read_all, read_file
from generator.reading.scan import Scan
from generator.records.groups import GROUPS_FILE
from generator.records.notes import NOTES_FOLDER
from generator.reports.corrections.report import Corrections
from generator.reports.deliveries.report import Deliveries
from generator.reports.directory import Directory
from generator.reports.executions.report import Executions
from generator.reports.flow_events.report import FlowEvents
from generator.reports.report import Context, Report, Section
from generator.request import Request
from generator.service.overview import Overview
from generator.service.used_files import UsedFile
from generator.settings import SETTINGS_FILE
from generator.sources import event_platform, owner_in_name, read_records

REPORTS: Sequence[type[Report[Any]]] = (Deliveries, Corrections, FlowEvents, Executions)
"""In order: corrections ask the directory what the daily reports told it."""

WITHHELD_FILE = "(a file that may be another system's)"
_DATA_ENDINGS = (".json", ".jsonl", ".csv", ".xlsx", ".gz")


def require_outside_inputs(path: Path, request: Request, option: str) -> None:
    """Refuses to write where the next run would read. `option` is the one that named the path."""
    for name in (NOTES_FOLDER, request.settings.theme, *(report.folder for report in REPORTS)):
        if name and path.resolve().is_relative_to((request.content / name).resolve()):
            raise UsageError(f"{path} is among the input files, so builds would read it. Choose another {option}.")


def read_book(request: Request, reports: Sequence[type[Report[Any]]] = REPORTS) -> "Book":
    return Book(request, reports)


def _kept_records(report: Report[Any], scan: Scan) -> Iterable[Any]:
    return report.keep(read_records(scan))


class Book:
    def __init__(self, request: Request, kinds: Sequence[type[Report[Any]]]) -> None:
        self.request, self.settings = request, request.settings
        self._finder = finder = Finder(request.content, request.settings.ignore)
        self.sources: list[UsedFile] = []
        self.overview: Callable[[Period, str | None], Overview] = cache(self._overview)
        self.sections: Callable[[Period, str | None], list[Section]] = cache(self._sections)
        self._counted: Callable[[Period | None, str | None], list[Problem]] = cache(self._count_problems)

        group_files = [read_file(file, self.settings, read_records) for file in finder.files(GROUPS_FILE)]
        directory = Directory(group for file in group_files for group in file.records)
        self.context = Context(request, directory, event_platform(self.settings))
        present = [kind for kind in kinds if (request.content / kind.folder).is_dir()]
        self.reports = [kind(self.context) for kind in present if kind.has_systems or not request.system]

        site_days = range(self.context.days[0], self.context.days[-1] + 1)
        jobs = [
            FolderReading(finder.files(report.folder), partial(_kept_records, report), report.wanted_days)
            for report in self.reports
        ]
        jobs.append(FolderReading(finder.files(NOTES_FOLDER), read_records, site_days))
        day_cache = DayCache(request.content, self.settings) if request.use_cache else None
        *report_files, note_files = read_all(jobs, self.settings, day_cache)

        for report, files in zip(self.reports, report_files, strict=True):
            self.context.problems += report.combine(files)
        self.system = self._chosen_system()
        self.systems = [] if self.system else self.context.directory.systems
        """Those that get a view of their own."""
        note_files = self._take_notes(note_files)
        self._account(group_files, site_days)
        self._account(note_files, site_days)
        for report, files in zip(self.reports, report_files, strict=True):
            self._account(files, report.wanted_days, report)
        self.context.problems += self._misplaced()

    @property
    def opening_period(self) -> Period:
        periods = self.request.periods
        return next((period for period in periods if period.name == OPENING_PERIOD), periods[0])

    @property
    def ignored(self) -> list[str]:
        """Files passed over because of `ignore`. A one-system output names none, since they may be another's."""
        return [WITHHELD_FILE if self.system else name for name in sorted(set(self._finder.ignored))]

    @property
    def input_folders(self) -> list[str]:
        return [report.folder for report in self.reports]

    @property
    def inputs(self) -> list[str]:
        """Every file that the output depends on."""
        own = Finder(self.request.content, ())
        theme = own.files(self.settings.theme) if self.settings.theme else []
        names = {source.file for source in self.sources} | {file.name for file in own.files(SETTINGS_FILE) + theme}
        faulty = {p.file for p in self.context.problems if not p.days or overlap(p.days, self._widest_window())}
        return sorted(names | faulty)

    def absences(self) -> list[str]:
        """What is said of each report that has no data in the period that a site opens on."""
        sections = self.sections(self.opening_period, self.system)
        return [mask(section.absence) for section in sections if section.absence and section.drives_verdict]

    def summary(self, period: Period) -> Mapping[str, Any]:
        return self.overview(period, self.system).summary()

    def unreadable(self, period: Period | None = None, system: str | None = None) -> list[Problem]:
        """What counts against a period (or any period) and a system."""
        return self._counted(period, system or self.system)

    def _count_problems(self, period: Period | None, system: str | None) -> list[Problem]:
        periods = [period] if period else self.request.periods
        counted = [
            replace(problem, file=mask(problem.file), reason=mask(problem.reason))
            for problem in self.context.problems
            if not problem.days or any(overlap(problem.days, each.days) for each in periods)
            if not (system and problem.system) or problem.system == system
        ]
        if self.system:
            # The cause is withheld too, since it may quote the file.
            withheld = Problem(WITHHELD_FILE, "It could not be read. A build of all systems names it, and says why.")
            counted = [p if p.system or p.file == GROUPS_FILE else withheld for p in counted]
        return sorted(counted, key=lambda problem: (problem.file, problem.reason))

    def _sections(self, period: Period, system: str | None) -> list[Section]:
        reports = (report for report in self.reports if report.has_systems or not system)
        return [section for report in reports for section in report.sections(period, system)]

    def _overview(self, period: Period, system: str | None) -> Overview:
        is_before_whole = not self.unreadable(period.before(), system)
        return Overview(self.context, period, system, self.sections, self.unreadable(period, system), is_before_whole)

    def _widest_window(self) -> range:
        first = min((report.wanted_days.start for report in self.reports), default=self.context.days[0])
        return range(first, self.context.days[-1] + 1)

    def _chosen_system(self) -> str | None:
        if self.request.system is None:
            return None
        systems = self.context.directory.systems
        if chosen := next(filter(self.context.includes, systems), None):
            return chosen
        lack = f"Neither {GROUPS_FILE} nor the daily reports of these days name a system {self.request.system!r}."
        raise UsageError(f"{lack} {suggest(self.request.system, map(mask, systems))}")

    def _take_notes(self, files: Sequence[ReadFile[Any]]) -> list[ReadFile[Any]]:
        """Gives the reports their notes, and returns the files less those whose notes are for others."""
        system_of = self.context.directory.system_of
        notes = [
            replace(note, system=system_of(note.report)) if note.report and not note.system else note
            for file in files
            for note in file.records
        ]
        others = {note.file for note in notes if self.system and not note.is_for(self.system)}
        own = (note for note in notes if note.file not in others)
        self.context.notes = sorted(own, key=lambda note: (-note.days.start, note.markdown))
        return [file for file in files if file.file.name not in others]

    def _account(self, files: Sequence[ReadFile[Any]], window: range, report: Report[Any] | None = None) -> None:
        """Lists the files as sources and as problems, and notes which days the report's folder covers."""
        for file in files:
            if file.faults:
                self.context.problems.append(self._placed(file, report))
            records = sum(count for owner, count in file.counts.items() if self._is_ours(owner, report))
            is_used = overlap(file.days, window) if file.days else not file.faults or file.records
            if is_used and (records or not self.system):
                first, last = (file.days[0], file.days[-1]) if file.days else (None, None)
                self.sources.append(UsedFile(file.file.name, file.sha256, records, first, last))
        if report:
            report.stored_days = days_spanned(files)

    def _is_ours(self, owner: str, report: Report[Any] | None) -> bool:
        if not self.system or not (owner or report):
            return True
        return self.context.includes(self.context.directory.system_of(owner) or owner)

    def _placed(self, file: ReadFile[Any], report: Report[Any] | None) -> Problem:
        assert file.faults
        name = file.file.name
        days = report.days_by_name(name) if report else None
        if days and file.days:
            days = range(min(days.start, file.days.start), max(days.stop, file.days.stop))
        owner = owner_in_name(name) if report else None
        systems = {self.context.directory.system_of(each) for each in (owner, *file.counts)} if owner else set()
        system = systems.pop() if len(systems) == 1 else None
        if report and not report.has_systems:
            system = NO_SYSTEM
        lines = tuple(sorted(file.faults.lines))
        return Problem(name, file.faults.reason(), lines, file.faults.count, days, system, owner)

    def _misplaced(self) -> Iterator[Problem]:
        """Data at the top of the content folder, which would otherwise be left out in silence."""
        folders = [NOTES_FOLDER, *(kind.folder for kind in REPORTS)]
        for path in sorted(self.request.content.iterdir()):
            name = path.name.encode(errors="replace").decode()
            if name == GROUPS_FILE or self._finder.is_passed_over(name) or (name in folders and path.is_dir()):
                continue
            if name.lower().removesuffix(".txt").removesuffix(".gz") == GROUPS_FILE:
                yield Problem(name, f"It is not read under that name. Rename it to {GROUPS_FILE}, even if gzipped.")
            elif name.lower().endswith(_DATA_ENDINGS) or name in folders:
                yield Problem(name, f"It is in no report's folder. Move it into one of: {', '.join(folders[1:])}.")
            elif path.is_dir() and (near := difflib.get_close_matches(name.lower(), folders, n=1, cutoff=0.75)):
                yield Problem(name, f"This folder is not read. Rename it to {near[0]}, or list it under `ignore`.")
