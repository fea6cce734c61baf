"""A finding: something that needs attention, and how urgently."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from generator.periods import Day
from generator.records.notes import Note
from generator.subjects.subject import Subject
from generator.tones import Tone
from generator.wording import full_day


class Severity(IntEnum):
    """How urgent a finding is. The lowest is the worst."""

    UNREADABLE = auto()
    ONGOING = auto()
    NEEDS_ACTION = auto()
    WATCH = auto()
    PAST = auto()

    @property
    def word(self) -> str:
        return _SEVERITY_WORDS[self]

    @property
    def tone(self) -> Tone:
        if self is Severity.PAST:
            return Tone.MUTED
        return Tone.BAD if self <= Severity.ONGOING else Tone.WARN


_SEVERITY_WORDS = {
    Severity.UNREADABLE: "Input",
    Severity.ONGOING: "Ongoing",
    Severity.NEEDS_ACTION: "Act",
    Severity.WATCH: "Watch",
    Severity.PAST: "Earlier",
}


@dataclass(frozen=True)
class Finding:
    """Something that needs attention, or did, in one sentence with its details."""

    kind: str
    severity: Severity
    headline: str
    """A sentence without its full stop."""
    link: str
    details: Sequence[str] = ()
    weight: float = 0
    """Orders findings of one severity: the heaviest first."""
    system: str | None = None
    subject: Subject | None = None
    """The feed, job or flow that it is about."""
    since: Day | None = None
    """The first day of the trouble."""
    until: Day | None = None
    """The last day of trouble that is over."""
    resolved: Day | None = None
    """The day, after the period, on which the trouble ended. `resolved_on` sets it."""
    setting: str = ""
    """Lines for site.toml that would declare or retire its subject."""
    owner: str = ""
    notes: Sequence[Note] = ()
    is_known: bool = False
    """A note says that it is known, until a day that has not passed."""
    topic: str = ""
    """What tells it from other findings of its kind, where neither its subject nor its system does."""
    matters: Sequence[str] = ()
    """A key for each thing that it is about. An alert is resolved only once `Section.ended_matters` has them all."""
    all_clear: str = ""
    """What that alert then says."""
    fresh_starts: Sequence[str] = ()
    """Those of `matters` that are news even while that alert is open, and not just more of the same."""

    @property
    def id(self) -> str:
        """Stays the same for as long as the trouble lasts, in every period."""
        identity = [self.kind, self.subject.id if self.subject else (self.system or "").casefold(), self.topic]
        return hashlib.sha256("\0".join(identity).encode(errors="replace")).hexdigest()[:12]

    def resolved_on(self, day: Day) -> "Finding":
        """Returns it as trouble that was open when the period ended, and that later records show to be over."""
        details = [*self.details, f"Resolved since, on {full_day(day)}."]
        return replace(self, severity=Severity.PAST, resolved=day, details=details, setting="")

    @property
    def word(self) -> str:
        return "Resolved" if self.resolved else "Known" if self.is_known else self.severity.word
