"""A daily report, reduced to what the figures need."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from generator.periods import Day
from generator.tones import Tone
from generator.wording import percent_of


class Status(NamedTuple):
    key: str
    text: str
    tone: Tone
    help: str


STATUSES = SENT, WAITING, FAILED, NO_DATA, HELD_BACK, SKIPPED, NOT_AVAILABLE, OTHER = (
    Status("sent", "sent", Tone.GOOD, "Items that the system received, and confirmed if it confirms."),
    Status("waiting", "waiting", Tone.WARN, "Items that went out and that the system has not confirmed yet."),
    Status("failed", "failed", Tone.BAD, "Items that the run could not send."),
    Status("no_data", "no data", Tone.ABSENT, "Items that had no data for the day."),
    Status("held_back", "held back", Tone.HELD, "Items that validation kept from being sent."),
    Status("skipped", "skipped", Tone.MUTED, "Items that the run passed over. They are expected, and not sent."),
    Status("not_available", "not available", Tone.FAINT, "Items that need not have data every day, and had none."),
    Status("other", "other", Tone.SOFT, "Items in a state that Tallybook does not know. They count as not sent."),
)


class Counts(NamedTuple):
    sent: int = 0
    waiting: int = 0
    failed: int = 0
    no_data: int = 0
    held_back: int = 0
    skipped: int = 0
    not_available: int = 0
    other: int = 0

    @property
    def expected(self) -> int:
        return sum(self) - self.not_available

    @property
    def short(self) -> int:
        return self.expected - self.sent

    @property
    def faults(self) -> int:
        return self.failed + self.no_data + self.held_back

    @property
    def percent(self) -> float | None:
        return percent_of(self.sent, self.expected)


def total(counts: Sequence[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class GroupDay(NamedTuple):
    id: str
    name: str
    counts: Counts
    last_sent: int | None


class Unsent(NamedTuple):
    group: str
    id: str
    name: str
    status: str
    message: str
    time: int | None


class Cutoff(NamedTuple):
    missed: bool
    minutes: int | None = None
    """After the midnight that starts the ondate."""
    resolved: int | None = None


class Feed(NamedTuple):
    """A report of a system: one row of the calendar."""

    system: str
    key: str


class DailyReport(NamedTuple):
    feed: Feed
    day: Day
    updated: int | None
    counts: Counts
    cutoff: Cutoff | None
    groups: Sequence[GroupDay]
    unsent: Sequence[Unsent]
    file: str
    is_table: bool = False

    @property
    def missed_cutoff(self) -> bool:
        return bool(self.cutoff and self.cutoff.missed)

    @property
    def newest(self) -> int | None:
        return self.updated or max((group.last_sent or 0 for group in self.groups), default=0) or None

    def content(self) -> Any:
        return self.counts, self.cutoff, self.groups, self.unsent
