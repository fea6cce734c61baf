"""What the old rules are worked out from, and what they give."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from generator.masking import mask
from generator.periods import Period
from generator.reading.discovery import Finder
from generator.reading.reader import ReadFile, read_file
from generator.request import Request
from generator.sealing.bag import Seal
from generator.sealing.figures import Figure, Summary
from generator.sealing.old_rules.names import may_stand_for
from generator.service.book import Book
from generator.service.content import read_book
from generator.sources import read_records

_ROUNDING = 0.0101
"""Shares are sealed to two places or more."""


class OldFigure(NamedTuple):
    name: str
    value: Figure
    reason: str
    up_to: float | None = None
    """Set if the old rule is known only to give something from `value` to this."""

    def fits(self, sealed: Figure) -> bool:
        if sealed is None or self.value is None:
            return sealed is self.value
        return self.value - _ROUNDING <= sealed <= (self.value if self.up_to is None else self.up_to) + _ROUNDING


@dataclass(frozen=True)
class Evidence:
    seal: Seal
    summary: Summary
    """The seal's, with its systems masked as they are today."""
    request: Request

    @property
    def period(self) -> Period:
        return self.request.periods[0]

    @cached_property
    def book(self) -> Book:
        return read_book(self.request)

    def system_shown_as(self, shown: str) -> str:
        """Returns the name of a system as it is before masking."""
        systems = [*self.book.context.directory.systems, *self.request.settings.systems]
        return next((system for system in systems if mask(system) == shown), shown)

    def files(self, folder: str) -> Iterator[ReadFile[Any]]:
        """Reads each file of a folder as it is read today, but for those of which the seal could read nothing."""
        for file in Finder(self.request.content, self.request.settings.ignore).files(folder):
            read = read_file(file, self.request.settings, read_records)
            if read.faults or not any(map(_is_refusal, self._problems_of(file.name))):
                yield read

    def rejected_lines(self, file: str) -> set[int]:
        """Returns the lines that the seal says it could not read."""
        return {line for each in self._problems_of(file) for line in each["lines"]}

    def lost_to_a_copy(self, file: str) -> bool:
        return any(map(_is_about_a_copy, self._problems_of(file)))

    def _problems_of(self, file: str) -> Iterable[dict[str, Any]]:
        return [each for each in self.summary["unreadable"] if may_stand_for(each["file"], file)]


def _is_refusal(problem: dict[str, Any]) -> bool:
    """Says whether a problem is with a whole file, and not with some of its rows."""
    return "JSON is malformed" in problem["reason"] or not (problem["bad_records"] or _is_about_a_copy(problem))


def _is_about_a_copy(problem: dict[str, Any]) -> bool:
    return str(problem["reason"]).startswith("It differs from ")
