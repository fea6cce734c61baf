"""What has changed since a destination was last told."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from generator.alerts.evidence import Ending, Evidence
from generator.alerts.troubles import Trouble, Troubles, of_incident, troubles_in
from generator.periods import Day
from generator.service.overview import Overview
from generator.settings import Settings
from generator.settings.notify import Destination
from generator.subjects.incidents import Incident, incidents_of
from generator.subjects.renaming import identity_today
from generator.subjects.timeline import HISTORY_DAYS
from generator.wording import excerpt, named_day

DAYS_FOR_LATE_RECORDS = 14
"""An incident that ended longer than this before the last run is history, and no news, when its records arrive."""


class Verb(StrEnum):
    """In the order of a message."""

    NEW = "New"
    WORSE = "Worse"
    OPEN = "Open"
    KNOWN = "Known"
    OVER = "Came and went"
    RESOLVED = "Resolved"
    CLOSED = "Closed"


class Change(NamedTuple):
    verb: Verb
    trouble: Trouble


class Memory(msgspec.Struct, kw_only=True):
    """What one destination has been told."""

    as_of: date
    system: str | None
    owner: str
    open: list[Trouble] = []
    unsent: list[Trouble] = []
    """Findings of posts that failed. They leave no record, so nothing else would tell of them once they are over."""
    bad_days: dict[str, set[Day]] = {}
    """By subject, the days of the incidents that need no more telling."""

    def as_named_today(self, settings: Settings) -> "Memory":
        """Follows `was` in [[expect]], so that a new name makes no new trouble."""

        def renamed(told: Trouble) -> Trouble:
            subject, system = identity_today(told.subject, settings), identity_today(told.system, settings)
            matters = tuple(identity_today(matter, settings) for matter in told.matters)
            return replace(told, subject=subject, system=system, matters=matters)

        bad_days: dict[str, set[Day]] = {}
        for subject, days in self.bad_days.items():
            bad_days.setdefault(identity_today(subject, settings), set()).update(days)
        return replace(
            self,
            system=self.system and settings.system_named(self.system),
            open=[renamed(each) for each in self.open],
            unsent=[renamed(each) for each in self.unsent],
            bad_days=bad_days,
        )


@dataclass(frozen=True)
class News:
    changes: list[Change]
    is_first: bool
    if_sent: Memory
    if_failed: Memory | None


def news_for(destination: Destination, overview: Overview, memory: Memory | None) -> News:
    """Works out what a destination has yet to hear.

    A destination whose system or owner was changed starts afresh, so that it hears nothing of the old one.
    """
    fresh = Memory(as_of=overview.context.request.as_of, system=overview.system, owner=destination.owner.casefold())
    if memory:
        memory = memory.as_named_today(overview.context.request.settings)
    if memory and (memory.system, memory.owner) != (fresh.system, fresh.owner):
        memory = None
    comparison = _Comparison(Evidence(overview), memory or fresh)
    changes = comparison.changes()
    days = {subject: own for subject, own in comparison.bad_days.items() if own}
    if_sent = replace(fresh, open=list(comparison.open.values()), bad_days=days)
    if memory is None:
        still_open = [Change(Verb.OPEN, each.trouble) for each in changes if each.verb in (Verb.NEW, Verb.KNOWN)]
        return News(still_open, True, if_sent, None)
    new = (each.trouble for each in changes if each.verb is Verb.NEW and each.trouble.origin != "incident")
    unsent = {each.key: each for each in (*memory.unsent, *new)}
    return News(changes, False, if_sent, replace(memory, unsent=list(unsent.values())))


def is_owned_by(owner: str, owners: str) -> bool:
    """Says whether `owner` is among `owners`. `owners` may be several between commas, as Airflow lists them."""
    wanted = excerpt(owner).casefold()
    return wanted in (each.strip().casefold() for each in (owners, *owners.split(",")))


@dataclass
class _Comparison:
    evidence: Evidence
    memory: Memory
    open: Troubles = field(default_factory=dict)
    bad_days: dict[str, set[Day]] = field(default_factory=dict)

    def changes(self) -> list[Change]:
        """Returns the changes, in the order of a message.

        Also fills in `open` and `bad_days`, as they will be once the changes are told.
        """
        overview = self.evidence.overview
        oldest = overview.context.request.today - HISTORY_DAYS
        self.open = {each.key: each for each in self.memory.open if each.seen >= oldest}
        self.bad_days = {key: {day for day in days if day >= oldest} for key, days in self.memory.bad_days.items()}
        troubles = troubles_in(overview).values()
        live = {each.key: each for each in troubles if not each.matters or self.evidence.unended(each)}

        self._follow_changes_of_key(live)
        changes = [*self._endings(live), *self._incidents_between_runs(), *self._unsent_and_over(live)]
        changes += [change for trouble in live.values() for change in self._of_live(trouble)]
        return sorted(changes, key=lambda change: list(Verb).index(change.verb))

    def _follow_changes_of_key(self, live: Troubles) -> None:
        """Forgets a finding that goes on as another, as when waiting corrections fail."""
        for told in [each for each in self.open.values() if each.origin == "finding" and each.key not in live]:
            matters = set(self.evidence.unended(told))
            if matters and any(matters.issubset(each.matters) for each in live.values()):
                del self.open[told.key]

    def _endings(self, live: Troubles) -> Iterator[Change]:
        for key, told in list(self.open.items()):
            if key in live and not self._is_another(live[key], told):
                continue
            if ending := self.evidence.ending_of(told):
                yield _ended(told, ending)
            if ending or key in live:
                del self.open[key]

    def _is_another(self, now: Trouble, told: Trouble) -> bool:
        """Says whether the trouble that was told has gone, and another has taken its place."""
        if told.origin == "incident":
            days = self.evidence.good_days(self.evidence.timelines[told.subject], told)
            return bool(days) and days[0] < now.last_day
        return bool(told.matters and now.matters) and set(told.matters).isdisjoint(self.evidence.unended(now))

    def _incidents_between_runs(self) -> Iterator[Change]:
        since = self.memory.as_of.toordinal() - DAYS_FOR_LATE_RECORDS
        told = {each.subject: each for each in self.memory.open if each.origin == "incident"}
        for subject, timeline in self.evidence.timelines.items():
            days = self.bad_days.setdefault(subject, set())
            for incident in incidents_of(timeline):
                if incident.end is None or incident.end < since or incident.bad_days[-1] in days:
                    continue
                trouble = of_incident(incident, self.evidence.overview)
                if not (subject in told and self._is_part_of(incident, told[subject])):
                    if not (ending := self.evidence.ending_of(trouble)):
                        continue  # Its recovery is in doubt, and a later day will settle that.
                    if self._is_ours(trouble):
                        yield _came_and_went(incident, trouble, ending)
                days.update(incident.bad_days)

    def _is_part_of(self, incident: Incident, told: Trouble) -> bool:
        good_days = self.evidence.good_days(incident.timeline, told)
        return (incident.end or 0) >= (told.since or 0) and (not good_days or incident.start <= good_days[0])

    def _unsent_and_over(self, live: Troubles) -> Iterator[Change]:
        for trouble in self.memory.unsent:
            if trouble.key not in live and (ending := self.evidence.ending_of(trouble)):
                verb = Verb.OVER if ending.is_resolved else Verb.CLOSED
                yield Change(verb, replace(trouble, detail=ending.headline, known_until=None))

    def _of_live(self, trouble: Trouble) -> Iterator[Change]:
        if (told := self.open.get(trouble.key)) is None:
            if self._is_ours(trouble):
                self.open[trouble.key] = trouble
                yield Change(Verb.KNOWN if trouble.known_until else Verb.NEW, trouble)
            return
        kept = (*self.evidence.unended(told), *self.evidence.abandoned(told), *self.evidence.unended(trouble))
        # The highest level stays, so that trouble which goes up and down is called worse only once.
        self.open[trouble.key] = replace(
            trouble,
            level=min(trouble.level, told.level),
            since=min(filter(None, [trouble.since, told.since]), default=None),
            matters=tuple(sorted(set(kept))),
        )
        if trouble.level < told.level:
            yield Change(Verb.WORSE, trouble)
        elif set(trouble.fresh_starts).intersection(self.evidence.unended(trouble)).difference(told.matters):
            yield Change(Verb.KNOWN if trouble.known_until else Verb.NEW, trouble)
        elif told.known_until and told.known_until < trouble.seen and not trouble.known_until:
            detail = f"It was known until {named_day(told.known_until)}, and is still open."
            yield Change(Verb.WORSE, replace(trouble, detail=detail))

    def _is_ours(self, trouble: Trouble) -> bool:
        return not self.memory.owner or trouble.is_everyones or is_owned_by(self.memory.owner, trouble.owner)


def _ended(told: Trouble, ending: Ending) -> Change:
    link = told.link if told.origin == "incident" else ""  # The rows that another finding led to are gone.
    trouble = replace(told, headline=ending.headline, detail="", link=link, known_until=None)
    return Change(Verb.RESOLVED if ending.is_resolved else Verb.CLOSED, trouble)


def _came_and_went(incident: Incident, trouble: Trouble, ending: Ending) -> Change:
    headline, last = incident.headline, incident.bad_days[-1]
    if not ending.is_resolved:
        return Change(Verb.CLOSED, replace(trouble, headline=headline, detail=ending.headline, known_until=None))
    recovery = "later that day" if incident.end == last else f"on {named_day(incident.end or last)}"
    return Change(Verb.OVER, replace(trouble, headline=f"{headline}, resolved {recovery}", known_until=None))
