"""Reading one period in the way that a seal does: under its lasting name, as of its last day, with no cache."""

import gc
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from generator import periods
from generator.errors import UsageError
from generator.outputs.checksums import stays_inside
from generator.periods import Period
from generator.request import Request
from generator.sealing.bag import UnreadableInput
from generator.sealing.inputs import Inputs, live_inputs
from generator.service.book import Book
from generator.service.carried import CARRIED_FILE
from generator.service.content import read_book
from generator.service.used_files import UsedFile
from generator.settings import load_settings


class Found(NamedTuple):
    """All that sealing needs of a book."""

    summary: dict[str, Any]
    sources: list[UsedFile]
    inputs: list[str]
    input_folders: list[str]
    history: bytes | None
    """The daily facts of the earlier days, which stand in for their files."""


def _found(book: Book, period: Period) -> Found:
    return Found(plain(book.summary(period)), book.sources, book.inputs, book.input_folders, book.carried_history())


@dataclass(frozen=True)
class Reading:
    request: Request

    @property
    def has_ended(self) -> bool:
        return self.request.is_as_of_day_over

    @property
    def period(self) -> Period:
        return self.request.periods[0]

    @cached_property
    def found(self) -> Found:
        found = _found(read_book(self.request), self.period)
        gc.collect()  # A book refers to itself, and a seal needs the room for a second one.
        return found

    @property
    def summary(self) -> dict[str, Any]:
        return self.found.summary

    @property
    def unreadable(self) -> list[UnreadableInput]:
        return msgspec.convert(self.summary["unreadable"], list[UnreadableInput])

    @cached_property
    def files(self) -> Inputs:
        names = set(self.found.inputs) - set(self.folders)
        files = live_inputs(self.request.content, sorted(map(posixpath.normpath, names)))
        return files | {CARRIED_FILE: self.found.history} if self.found.history else files

    @cached_property
    def folders(self) -> list[str]:
        """Those that matter even when empty: a report's, the theme's, or one whose name misspells a report's."""
        misspelt = (name for name in self.found.inputs if "/" not in name and (self.request.content / name).is_dir())
        return sorted({*self.found.input_folders, *misspelt, self.theme_folder} - {""})

    @property
    def theme_folder(self) -> str:
        """Empty if there is no theme."""
        folder = self.request.settings.theme and posixpath.normpath(self.request.settings.theme)
        if folder and not (stays_inside(folder) and (self.request.content / folder).is_dir()):
            raise UsageError(f"theme = {folder!r} in site.toml must be the relative path of a folder in the content.")
        return folder

    def request_on(self, content: Path) -> Request:
        return request_for(content, self.period.first, self.period.last, self.request.as_of, has_ended=self.has_ended)


def record_states(request: Request) -> dict[str, str]:
    """Reads the state of each record of the period, by its name. Records with one name share an entry."""
    states: dict[str, list[str]] = {}
    for report in read_book(request).reports:
        for name, state in report.record_states(request.periods[0]):
            states.setdefault(name, []).append(state)
    gc.collect()
    return {name: "; ".join(sorted(each)) for name, each in states.items()}


def plain(summary: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a summary as it would come back from summary.json."""
    return msgspec.json.decode(msgspec.json.encode(summary), type=dict[str, Any])


def request_for(content: Path, first: date, last: date, as_of: date, *, has_ended: bool) -> Request:
    """Returns the request by which a seal reads a period.

    Once a period has ended, its last day is judged like the others.
    """
    period = lasting_period(first, last)
    return Request(content, load_settings(content), as_of, (period,), use_cache=False, is_as_of_day_over=has_ended)


def lasting_period(first: date, last: date) -> Period:
    """Returns these days as a period with a lasting name.

    The same days always get the same name, whether they were asked for as last-month, 2026-10 or two dates.
    """
    week = first.isocalendar()
    for name in (f"{first:%Y-%m}", f"{week.year}-W{week.week:02}", f"{first.year}-Q{(first.month + 2) // 3}"):
        period = periods.named(name, last)
        if (period.first, period.last) == (first, last):
            return period
    return periods.between(first, last)
