"""Choosing among several stored copies of one day's record."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, TypeVar

from generator.periods import Day
from generator.reading.problems import Problem
from generator.wording import full_day


class Copy(Protocol):
    @property
    def day(self) -> Day: ...
    @property
    def updated(self) -> int | None: ...
    @property
    def file(self) -> str: ...
    def content(self) -> Any:
        """All that it says, in a form that is the same however it was saved."""


Stored = TypeVar("Stored", bound=Copy)


def latest_copies(
    copies: Iterable[Stored], identity: Callable[[Stored], Hashable], system: Callable[[Stored], str | None]
) -> tuple[list[Stored], list[Problem]]:
    """One copy of each record, in order of day, and a problem for each copy that differs and is not older."""
    by_identity: dict[Hashable, list[Stored]] = {}
    for copy in copies:
        by_identity.setdefault((identity(copy), copy.day), []).append(copy)
    chosen, problems = [], []
    for rivals in by_identity.values():
        if len(rivals) > 1:
            # The content decides before the name does, so that renaming a file changes no figure.
            rivals.sort(key=lambda copy: (-(copy.updated or 0), repr(copy.content()), len(copy.file), copy.file))
        best = rivals[0]
        chosen.append(best)
        for rival in rivals[1:]:
            if rival.updated in (None, best.updated) and rival.content() != best.content():
                reason = (
                    f"It differs from {best.file} for {full_day(best.day)}, and no `updated` time says which is later. "
                    "The other was used. Remove the copy that is wrong."
                )
                problems.append(Problem(rival.file, reason, days=range(best.day, best.day + 1), system=system(best)))
    return sorted(chosen, key=lambda copy: (copy.day, repr(identity(copy)))), problems
