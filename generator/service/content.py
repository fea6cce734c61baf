"""Reading a content folder once, and handing its records to the reports."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from generator.errors import UsageError, suggest
from generator.masking import mask
from generator.reading.cache import DayCache
from generator.reading.discovery import Finder, InputFile
from generator.reading.problems import Problem
from generator.reading.reader import FolderReading, ReadFile, days_spanned, read_all, read_file, read_files
from generator.records.groups import GROUPS_FILE
from generator.records.notes import NOTES_FOLDER
from generator.reports.directory import Directory
from generator.reports.report import Context, Report
from generator.request import Request
from generator.service.accounts import Accounts, misplaced
from generator.service.book import Book
from generator.service.carried import Carried, load_carried
from generator.service.history import History, history_for
from generator.settings import Settings
from generator.settings.reports import REPORT_FOLDERS, package_name
from generator.sources import event_platform, read_records
from generator.workers import meanwhile

REPORTS: Sequence[type[Report[Any]]] = [
    import_module(f"generator.reports.{package_name(folder)}.report").REPORT for folder in REPORT_FOLDERS
]


def require_outside_inputs(path: Path, request: Request, option: str) -> None:
    """Refuses to write where the next run would read. `option` is the one that named the path."""
    for name in (NOTES_FOLDER, request.settings.theme, *REPORT_FOLDERS):
        folder = (request.content / name).resolve()
        if path.resolve().is_relative_to(folder) and not request.content.resolve().is_relative_to(folder):
            raise UsageError(f"{path} is among the input files, so builds would read it. Choose another {option}.")


def read_book(request: Request, kinds: Sequence[type[Report[Any]]] = REPORTS) -> Book:
    """Reads the content folder once, for all the periods of the request."""
    return read_content(request, kinds).book()


def read_books(request: Request, systems: Collection[str | None]) -> Callable[[str | None], Book]:
    """Reads the content folder once, and returns what gives the book of each of these systems. None is all of them."""
    content = read_content(replace(request, system=None), REPORTS if None in systems else reports_of_systems())
    return cache(lambda system: content.book_of(system) if system else content.book())


def reports_of_systems() -> list[type[Report[Any]]]:
    return [kind for kind in REPORTS if kind.has_systems]


def read_content(request: Request, kinds: Sequence[type[Report[Any]]]) -> "ReadContent":
    settings = request.settings
    finder, carried = Finder(request.content, settings.ignore), load_carried(request)
    group_files = [read_file(file, settings, read_records) for file in finder.files(GROUPS_FILE)]
    context = _new_context(request, group_files)
    reports = [kind(context) for kind in kinds if kind.is_in(request) and (kind.has_systems or not request.system)]
    histories = [history_for(report, carried.until(report)) for report in reports]

    folders = [
        FolderReading(finder.files(report.folder), read_records, report.wanted_days, report.keep, history.keepers)
        for report, history in zip(reports, histories, strict=True)
    ]
    notes = FolderReading(finder.files(NOTES_FOLDER), read_records, context.history_days)
    day_cache = DayCache(request.content, settings) if request.use_cache else None
    *report_files, note_files = read_all([*folders, notes], settings, day_cache)
    for history, folder, files in zip(histories, folders, report_files, strict=True):
        history.work_out(files, partial(_read_more, folder, settings), day_cache)

    strays = list(misplaced(finder, REPORT_FOLDERS, settings.theme))
    read = list(map(_ReadFolder, reports, report_files, histories))
    return ReadContent(context, read, group_files, note_files, carried, strays, finder.ignored)


class _ReadFolder(NamedTuple):
    report: Report[Any]
    files: Sequence[ReadFile[Any]]
    history: History


@dataclass(frozen=True)
class ReadContent:
    """All that was read. What is kept of a file does not depend on the system, so it serves each system's book."""

    context: Context
    folders: Sequence[_ReadFolder]
    group_files: Sequence[ReadFile[Any]]
    note_files: Sequence[ReadFile[Any]]
    carried: Carried
    strays: Sequence[Problem]
    ignored: Sequence[str]

    def book_of(self, system: str) -> Book:
        """Returns the book that a request for this system alone would have read."""
        context = _new_context(replace(self.context.request, system=system), self.group_files)
        own = [each._replace(report=type(each.report)(context)) for each in self.folders if each.report.has_systems]
        others = tuple(f"{each.report.folder}/" for each in self.folders if not each.report.has_systems)
        ignored = [name for name in self.ignored if not name.startswith(others)]
        return replace(self, context=context, folders=own, ignored=ignored).book()

    def book(self) -> Book:
        """Hands the records to their reports, which can take them in only once."""
        context = self.context
        problems: dict[Report[Any], list[Problem]] = {}
        earlier_facts: dict[Report[Any], list[Any]] = {
            each.report: [] for each in self.folders if each.report.fact_type
        }

        def take_in(*, has_systems: bool) -> None:
            for report, files, history in (each for each in self.folders if each.report.has_systems == has_systems):
                problems[report] = list(report.combine(files))
                report.stored_days = days_spanned(files)
                if report.fact_type:
                    problems[report] += history.problems
                    earlier_facts[report] = _hand_over_facts(report, [*self.carried.facts(report), *history.facts])

        # Reports that have systems learn their names from each other. The rest depend on no other.
        with meanwhile(partial(take_in, has_systems=True)):
            take_in(has_systems=False)
        context.problems += [problem for each in self.folders for problem in problems[each.report]]

        accounts = Accounts(context, _chosen_system(context))
        accounts.enter(self.group_files, context.history_days)
        accounts.enter(accounts.take_notes(self.note_files), context.history_days)
        for report, files, _ in self.folders:
            accounts.enter(files, report.wanted_days, report)
        context.problems += [*self.carried.problems(), *self.strays]
        return Book(context, [each.report for each in self.folders], accounts, self.ignored, earlier_facts)


def _hand_over_facts(report: Report[Any], of_other_days: Sequence[Any]) -> list[Any]:
    """Gives a report its daily facts of all days, and returns those from before the days that it reads in full."""
    own = [fact for fact in report.daily_facts() if fact.day in report.wanted_days]
    facts = sorted([*of_other_days, *own], key=attrgetter("day"))
    report.take_facts(facts)
    return [fact for fact in facts if fact.day < report.wanted_days.start]


def _new_context(request: Request, group_files: Sequence[ReadFile[Any]]) -> Context:
    settings = request.settings
    groups = (group for file in group_files for group in file.records)
    directory = Directory(group._replace(system=settings.system_named(group.system)) for group in groups)
    return Context(request, directory, event_platform(settings))


def _read_more(folder: FolderReading, settings: Settings, files: list[InputFile]) -> list[ReadFile[Any]]:
    return list(read_files(dict.fromkeys(files, folder), settings).values())


def _chosen_system(context: Context) -> str | None:
    if (wanted := context.request.system) is None:
        return None
    systems = context.directory.systems
    if chosen := next(filter(context.includes, systems), None):
        return chosen
    lack = f"Neither {GROUPS_FILE} nor the daily reports of these days name a system {wanted!r}."
    raise UsageError(f"{lack} {suggest(wanted, map(mask, systems))}")
