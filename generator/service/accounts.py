"""Accounting for every file of the content folder: as used, as damaged, or as lying in the wrong place."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from generator.periods import Day, overlap
from generator.reading.discovery import SUPERSEDED_FOLDER, Finder
from generator.reading.problems import NO_SYSTEM, Faults, Problem
from generator.reading.reader import ReadFile
from generator.records.groups import GROUPS_FILE
from generator.records.notes import NOTES_FOLDER
from generator.reports.report import Context, Report
from generator.service.carried import CARRIED_FILE
from generator.service.used_files import UsedFile
from generator.sources import owner_in_name
from generator.wording import full_day

_DATA_ENDINGS = (".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".gz")
_OUR_OWN_OUTPUT = {"site.json", "seal.json"}
_MOST_YEARS_AHEAD = 9
"""A wrong decade lies beyond it, while an as-of day some years back still works on today's content."""


@dataclass
class Accounts:
    """Enters each file that was read as a source, as a problem, or as both."""

    context: Context
    system: str | None
    """The one system that the output is for, as the content spells it."""
    used: list[UsedFile] = field(default_factory=list)

    def take_notes(self, files: Sequence[ReadFile[Any]]) -> list[ReadFile[Any]]:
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

    def enter(self, files: Sequence[ReadFile[Any]], window: range, report: Report[Any] | None = None) -> None:
        """Lists the files as sources and as problems."""
        for file in files:
            if file.faults:
                self.context.problems.append(self._placed(file, report))
            if report and file.days and file.days[-1] > self.context.request.today + _MOST_YEARS_AHEAD * 365:
                self.context.problems.append(self._misdated(file, file.days[-1], report))
            records = sum(count for owner, count in file.counts.items() if self._is_ours(owner, report))
            is_used = overlap(file.days, window) if file.days else not file.faults or file.records
            if is_used and (records or not self.system):
                first, last = (file.days[0], file.days[-1]) if file.days else (None, None)
                self.used.append(UsedFile(file.file.name, file.sha256, records, first, last))

    def _is_ours(self, owner: str, report: Report[Any] | None) -> bool:
        if not self.system or not (owner or report):
            return True
        system = self.context.directory.system_of(owner)
        return bool(system and self.context.includes(self.context.request.settings.system_named(system)))

    def _misdated(self, file: ReadFile[Any], day: Day, report: Report[Any]) -> Problem:
        """Returns the problem of a record that no period would count. Its true day may be in any of them."""
        reason = (
            f"It has a record of {full_day(day)}, over {_MOST_YEARS_AHEAD} years after the as-of day, which is "
            "therefore not counted. Correct its year."
        )
        return replace(self._placed(file._replace(faults=Faults(reason, doubts=1)), report), days=None)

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
        return Problem(
            name, file.faults.reason(), lines, file.faults.count, days, system, owner, file.faults.are_doubts
        )


def misplaced(finder: Finder, report_folders: Sequence[str], theme: str) -> Iterator[Problem]:
    """Yields a problem for data at the top of the content folder, which would otherwise be left out in silence."""
    folders = [NOTES_FOLDER, *report_folders]
    for path in sorted(finder.content.iterdir()):
        name = path.name.encode(errors="replace").decode()
        if (
            name in (GROUPS_FILE, CARRIED_FILE, SUPERSEDED_FOLDER)
            or finder.is_passed_over(name)
            or (name in folders and path.is_dir())
        ):
            continue
        if name.lower().removesuffix(".txt").removesuffix(".gz") == GROUPS_FILE:
            yield Problem(name, f"It is not read under that name. Rename it to {GROUPS_FILE}, even if gzipped.")
        elif name.lower().endswith(_DATA_ENDINGS) or name in folders:
            yield Problem(name, f"It is in no report's folder. Move it into one of: {', '.join(folders[1:])}.")
        elif path.is_dir() and (near := difflib.get_close_matches(name.lower(), folders, n=1, cutoff=0.75)):
            yield Problem(name, f"This folder is not read. Rename it to {near[0]}, or list it under `ignore`.")
        elif path.is_dir() and name not in PurePath(theme).parts[:1] and _holds_data(finder, path.name):
            remedy = f"Move its data into one of: {', '.join(folders[1:])}; or list it under `ignore`."
            yield Problem(name, f"This folder is not read. {remedy}")


def _holds_data(finder: Finder, folder: str) -> bool:
    """Says whether a folder holds stray data.

    A site or an archive that was written into the content folder is no stray data.
    """
    names = {file.name.rpartition("/")[2].lower() for file in finder.files(folder)}
    return names.isdisjoint(_OUR_OWN_OUTPUT) and any(name.endswith(_DATA_ENDINGS) for name in names)
