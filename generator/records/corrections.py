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


class Entry(NamedTuple):
    id: str
    ondate: int
    change: str
    changes: int | None
    received: int | None
    status: str
    sent: int | None
    message: str


class Log(NamedTuple):
    group: str
    day: Day
    updated: int | None
    datasets: str
    entries: Sequence[Entry]
    file: str

    def content(self) -> Any:
        return sorted(map(repr, self.entries))
