"""Choosing among several stored copies of one day's record."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, Protocol, TypeVar

from generator.grouping import grouped, grouped_by
from generator.periods import Day
from generator.reading.problems import LINES_KEPT, Problem
from generator.wording import excerpt, full_day, plural


class Copy(Protocol):
    @property
    def day(self) -> Day: ...
    @property
    def updated(self) -> int | None: ...
    @property
    def file(self) -> str: ...
    def content(self) -> Any:
        """Returns all that it says, in a form that is the same however it was saved."""


Stored = TypeVar("Stored", bound=Copy)


def latest_copies(
    copies: Iterable[Stored],
    identity: Callable[[Stored], Hashable],
    system: Callable[[Stored], str | None],
    badness: Callable[[Stored], tuple[int, ...]],
) -> tuple[list[Stored], list[Problem]]:
    """Returns one copy of each record, in order of day, and a problem for each copy that differs and is not older.

    Of copies that nothing orders, the worst counts.
    """
    chosen, problems = [], []
    for rivals in grouped(copies, lambda copy: (identity(copy), copy.day)):
        if len(rivals) > 1:
            # The content decides before the name does, so that renaming a file changes no figure.
            rivals.sort(key=lambda copy: (repr(copy.content()), len(copy.file), copy.file))
            rivals.sort(key=lambda copy: (copy.updated or 0, badness(copy)), reverse=True)
        best = rivals[0]
        chosen.append(best)
        for rival in rivals[1:]:
            if rival.updated in (None, best.updated) and rival.content() != best.content():
                reason = (
                    f"It differs from {best.file} for {full_day(best.day)}, and no `updated` time says which is later. "
                    "The other was used. Remove the copy that is wrong."
                )
                days = range(best.day, best.day + 1)
                problems.append(Problem(rival.file, reason, days=days, system=system(best), is_doubt=True))
    return sorted(chosen, key=lambda copy: (copy.day, repr(identity(copy)))), problems


class Row(Protocol):
    @property
    def status(self) -> str: ...
    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...


class Conflict(NamedTuple):
    """Two rows for one thing that differ, with nothing to say which is later."""

    subject: str
    day: Day
    system: str | None
    worse: Row
    other: Row


def conflict_problems(conflicts: Iterable[Conflict], order: str) -> list[Problem]:
    """Returns a problem for each file, system and day. `order` names the columns that would settle it."""
    by_place = grouped_by(conflicts, lambda conflict: (conflict.other.file, conflict.system, conflict.day))
    problems = []
    for (file, system, day), own in by_place.items():
        subject, _, _, worse, other = min(own, key=lambda conflict: conflict.other.line)
        where = f"line {worse.line}" if worse.file == file else f"line {worse.line} of {worse.file}"
        more = f" The same goes for {plural(len(own) - 1, 'more row')} of that day." if len(own) > 1 else ""
        reason = (
            f"line {other.line}: {subject} is {excerpt(other.status, 40)!r} here and {excerpt(worse.status, 40)!r} at "
            f"{where}, and nothing says which is later, so the worse counts.{more} Give each row {order}, or remove "
            "the one that is wrong."
        )
        lines = tuple(sorted(conflict.other.line for conflict in own))[:LINES_KEPT]
        problems.append(Problem(file, reason, lines, days=range(day, day + 1), system=system, is_doubt=True))
    return problems
