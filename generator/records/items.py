"""A daily report: its counts, and all its items."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from generator.periods import Day
from generator.records.packed_items import Item as Item
from generator.records.packed_items import PackedItems
from generator.tones import Tone
from generator.wording import percent_of


class Status(NamedTuple):
    key: str
    text: str
    tone: Tone
    help: str

    @property
    def is_short(self) -> bool:
        """Whether an item with this status was expected and is not sent."""
        return self is not SENT and self is not NOT_AVAILABLE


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
_BY_TEXT = {status.text: status for status in STATUSES}
_PLACES = {status.text: place for place, status in enumerate(STATUSES)}


def status_named(text: str) -> Status:
    return _BY_TEXT.get(text, OTHER)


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


def add_up(
    alike: Iterable[tuple[str, str, int | None, int]], group_names: Mapping[str, str]
) -> tuple[Counts, list[GroupDay]]:
    """Counts a day's items, given as a group, a status, a time and how many items have those three."""
    counts: dict[str, list[int]] = {}
    last_sent: dict[str, int] = {}
    for group, status, time, number in alike:
        if group not in counts:
            counts[group] = [0] * len(STATUSES)
        counts[group][_PLACES.get(status, -1)] += number
        if time and status in (SENT.text, WAITING.text) and time > last_sent.get(group, 0):
            last_sent[group] = time
    groups = [
        GroupDay(group, group_names.get(group) or group, Counts(*own), last_sent.get(group))
        for group, own in sorted(counts.items())
    ]
    return total([group.counts for group in groups]), groups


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
    unsent: Sequence[Item]
    file: str
    """The first of its files, if it was merged from several. Each item names its own."""
    packed: PackedItems
    is_table: bool = False
    retried: Sequence[Item] = ()
    """The items that took more than one attempt."""
    earlier: Sequence[Item] = ()
    """The rows that do not count, since another row of their item does."""
    conflicts: Sequence[tuple[Item, Item]] = ()
    """Rows that nothing orders: the worse, which counts, and one that differs from it."""

    def items(self) -> Iterator[Item]:
        """Yields every item once, sent ones included."""
        return iter(self.packed)

    @property
    def members(self) -> str:
        """Its items, as `SubjectDay.members` lists them."""
        return self.packed.members({group.id: group.name for group in self.groups})

    @property
    def missed_cutoff(self) -> bool:
        return bool(self.cutoff and self.cutoff.missed)

    @property
    def newest(self) -> int | None:
        return self.updated or max((group.last_sent or 0 for group in self.groups), default=0) or None

    def content(self) -> Any:
        return self.counts, self.cutoff, self.groups, [item[:6] for item in self.unsent], self.members
