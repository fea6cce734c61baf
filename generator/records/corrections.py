"""Corrections, as a group's log of one day lists them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from generator.periods import Day
from generator.tones import Tone

STATUSES = {
    "waiting for approval": ("waiting_for_approval", Tone.WARN),
    "to send": ("to_send", Tone.ACCENT),
    "approved, to send": ("to_send", Tone.ACCENT),
    "sent": ("sent", Tone.GOOD),
    "failed": ("failed", Tone.BAD),
    "skipped": ("skipped", Tone.MUTED),
    "ignored": ("ignored", Tone.MUTED),
    "too old": ("too_old", Tone.MUTED),
}
"""Each status as it is shown, with the figure that it counts in."""
WAITING, FAILED, TO_SEND = "waiting for approval", "failed", ("to send", "approved, to send")
OTHER_NAMES = {
    "day": "logday logdate checkedon checkdate rundate date",
    "group": "groupid groupname",
    "status": "state result outcome",
    "system": "systemname targetsystem target",
    "id": "itemid item dataid curve series name",
    "ondate": "businessdate tradedate valuedate asofdate asof fordate",
    "received": "receivedat receivedon receivedtime arrived arrivedat",
    "sent": "sentat senton senttime resentat",
    "updated": "updatedat",
    "message": "errormessage error reason comment",
}
"""What other people call each field, between spaces, the likeliest first. Only advice uses them."""
_BEST_FIRST = ("sent", "ignored", "too old", "skipped", "approved, to send", "to send", "", WAITING, FAILED)


def badness(status: str) -> int:
    """Ranks a status, for rows that nothing else orders. One that is not known is taken for an open one."""
    return _BEST_FIRST.index(status if status in STATUSES else "")


class Entry(NamedTuple):
    id: str
    ondate: int
    change: str
    changes: int | None
    received: int | None
    status: str
    sent: int | None
    message: str
    updated: int | None
    """When its log, or its row, was last written."""
    line: int
    """The row's line, or the entry's position in a JSON log, from 1."""
    file: str

    def content(self) -> tuple[Any, ...]:
        """Returns what it says of the correction, without where and when that was written."""
        return self.id, self.ondate, self.change, self.changes, self.received, self.status, self.sent, self.message


class Log(NamedTuple):
    group: str
    day: Day
    updated: int | None
    datasets: str
    entries: Sequence[Entry]
    file: str
    system: str = ""
    """Whose group it is, if the log says."""
    is_table: bool = False

    def content(self) -> Any:
        return sorted(repr(entry.content()) for entry in self.entries)
