"""A feed, job or flow, and what sets its kind apart."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.masking import mask
from generator.periods import Day
from generator.records.groups import report_key
from generator.settings import Settings
from generator.subjects.shape import SubjectDay


class FindingKinds(NamedTuple):
    """The `kind` that summary.json gives to each sort of trouble with a subject."""

    silent: str
    missed_days: str
    failing: str
    failed_before: str


@dataclass(frozen=True, eq=False)
class SubjectKind:
    """What a report says of its subjects, so that all that is written once for them speaks the report's words."""

    noun: str
    """Such as "feed". It is also the key that names one in a note or in [[expect]], unless `has_systems`."""
    record: str
    """What it leaves on a day, such as "report"."""
    unit: str
    """What a day's record counts, such as "item"."""
    good: str
    """What a unit that went well is, such as "sent"."""
    verb: str
    """As in "It normally reports on weekdays"."""
    has_not: str
    """As in "It has stored no report since Monday"."""
    did_not: str
    """As in "It stored no report on Monday"."""
    is_failing: str
    """As in "It has been short every report day since Monday"."""
    failed_latest: str
    """As in "It was short on its latest report day, Monday"."""
    failed_before: str
    """As in "It was short on Monday"."""
    finding_kinds: FindingKinds
    day_link: Callable[[Day, "Subject"], str]
    """Returns the link to a subject's rows of one day."""
    target: Callable[[Settings, "Subject"], float | None] = lambda settings, subject: None
    """Returns the share that site.toml asks of a subject, if it asks for any."""
    share_title: str = "Runs complete"
    """What went well, of all that was due."""
    short_word: str = "failing"
    """What an incident of days with failures is called."""
    is_bad: Callable[[SubjectDay], bool] = lambda record: record.short > record.pending
    has_systems: bool = False
    counts_runs: bool = False
    """Each time that its schedule names owes a run, and a run in progress is not short."""
    is_scheduled: bool = True


@dataclass(frozen=True)
class Subject:
    """A feed, a job or a flow."""

    kind: SubjectKind
    system: str
    key: str
    name: str

    @cached_property
    def identity(self) -> str:
        return identity_of(self.kind.noun, self.system, self.key)

    @cached_property
    def id(self) -> str:
        """Stays the same whatever else the content holds, and gives no name away."""
        return hashlib.sha256(self.identity.encode(errors="replace")).hexdigest()[:10]

    @cached_property
    def page(self) -> str:
        """The path of its page, from the top of the site."""
        readable = re.sub(r"[^a-z0-9]+", "-", mask(self.system or self.name).lower())[:40].strip("-")
        return f"{self.kind.noun}s/{'-'.join(filter(None, [readable, self.id]))}.html"

    @property
    def link(self) -> str:
        return f"/{self.page}"

    def is_named_by(self, system: str | None, report: str | None, **names: str | None) -> bool:
        """Says whether a note or an [[expect]] table is about it. `names` are its other keys, such as `job`."""
        if not self.kind.has_systems:
            return (names.get(self.kind.noun) or "").casefold() in (self.key.casefold(), self.name.casefold())
        if (system or "").casefold() != self.system.casefold():
            return False
        return not report or report_key(report) in (self.key, short_key(self.system, self.key), self.name.upper())


def identity_of(noun: str, system: str, key: str) -> str:
    """Returns text that tells one thing of a system from every other, and that can follow a change of name."""
    return "\0".join([noun, system.casefold(), key])


def parts_of(identity: str) -> list[str]:
    return identity.split("\0", 2)


def short_key(system: str, key: str) -> str:
    """Returns a feed's key without the name of its system."""
    return key.removeprefix(system.upper()).strip("_- ")
