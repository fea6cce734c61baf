"""A subject's days as figures that add up, over days and over subjects."""

from collections.abc import Iterable
from typing import NamedTuple

from generator.wording import percent_of


class Tally(NamedTuple):
    """A subject's days, added up. Planned days are in none of it."""

    due_days: int = 0
    missing_days: int = 0
    missed: int = 0
    """The runs or reports that were due and never came."""
    on_time_days: int = 0
    expected: int = 0
    """Without what is in `unreported`, and without runs in progress."""
    good: int = 0
    pending: int = 0
    failed: int = 0
    unreported: int = 0
    missed_cutoffs: int = 0

    @property
    def delivered_percent(self) -> float | None:
        return percent_of(self.good, self.expected + self.unreported)

    @property
    def on_time_percent(self) -> float | None:
        return percent_of(self.on_time_days, self.due_days)


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))
