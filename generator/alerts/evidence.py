"""Whether trouble has ended. That it is no longer found proves nothing, since its data may be what has gone."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.alerts.troubles import Trouble, mark_of, system_identity, target_words
from generator.periods import Day
from generator.reading.discovery import Finder
from generator.reports.report import Section
from generator.request import Request
from generator.service.overview import Overview
from generator.subjects.incidents import incidents_of
from generator.subjects.members import marks_in
from generator.subjects.timeline import State, Timeline
from generator.wording import count, excerpt, named_day


class Ending(NamedTuple):
    headline: str
    is_resolved: bool = True
    """Otherwise it is only closed: nothing more is expected, though nothing shows that it was mended."""


@dataclass(frozen=True)
class Evidence:
    overview: Overview

    @cached_property
    def timelines(self) -> dict[str, Timeline]:
        """By the identity of their subject."""
        return {timeline.subject.identity: timeline for timeline in self.overview.timelines}

    def ending_of(self, told: Trouble) -> Ending | None:
        """Returns how it ended, or None if nothing shows that it has. Only an incident may still be live."""
        timeline = self.timelines.get(told.subject)
        if told.origin == "input":
            return self._end_of_damage(told)
        if told.origin == "incident":
            return self._end_of_incident(timeline, told) if timeline else None
        if told.origin == "target":
            return self._end_of_miss(told)
        if told.matters:
            return self._end_of_matters(told, timeline)
        if not told.subject:
            return _all_clear(told) if self._has_data_for(told) else None
        if timeline and self.first_sure_day(timeline, told):
            return _all_clear(told)
        return _retirement(timeline) if timeline and not timeline.terms.is_paused else None

    def unended(self, trouble: Trouble) -> list[str]:
        """Returns those of its matters that no record shows to have ended."""
        if trouble.origin == "input":
            return list(trouble.matters)
        if trouble.is_of_vanished_items:
            back = self._items_reported_since(trouble)
            return [matter for matter in trouble.matters if matter not in back]
        return [matter for matter in trouble.matters if matter not in self._ended]

    def abandoned(self, trouble: Trouble) -> list[str]:
        """Returns those of its matters that ended without being mended."""
        return [matter for matter in trouble.matters if matter in self._abandoned]

    def good_days(self, timeline: Timeline, told: Trouble) -> list[Day]:
        """Returns the days that show a recovery. Its last bad day does only if that day's record has lost nothing."""
        recoveries = {each.end for each in incidents_of(timeline) if each.end == each.bad_days[-1]}
        return [
            day
            for day, record in timeline.records.items()
            if day > told.last_day or (day == told.last_day and record.expected >= told.last_count)
            if timeline.states.get(day) is State.GOOD or day in recoveries
        ]

    def first_sure_day(self, timeline: Timeline, told: Trouble) -> Day | None:
        days = self.good_days(timeline, told)
        return next((day for day in days if not self._is_in_doubt(timeline, day, told.damage)), None)

    def _end_of_incident(self, timeline: Timeline, told: Trouble) -> Ending | None:
        name, since = excerpt(timeline.subject.name, 80), named_day(told.since or told.last_day)
        if (day := self.first_sure_day(timeline, told)) is None:
            if told.last_day in timeline.planned and max(timeline.states, default=0) < told.last_day:
                return Ending(f"The trouble of {name} from {since} is now marked as planned work", is_resolved=False)
            return _retirement(timeline)
        if day == told.last_day:
            return Ending(f"{name} has made good {named_day(day)}, after trouble from {since}")
        return Ending(f"{name} was good again on {named_day(day)}, after trouble from {since}")

    def _end_of_matters(self, told: Trouble, timeline: Timeline | None) -> Ending | None:
        if self.unended(told):
            if timeline and told.is_of_vanished_items and timeline.terms.items is not None:
                name = excerpt(timeline.subject.name, 80)
                return Ending(f"{name} is now held to the items that site.toml declares", is_resolved=False)
            return _retirement(timeline) if timeline and told.is_of_vanished_items else None
        if given_up := self.abandoned(told):
            others = f", as with {count(len(given_up) - 1)} more" if len(given_up) > 1 else ""
            return Ending(f"{self._abandoned[given_up[0]]}{others}", is_resolved=False)
        return _all_clear(told)

    def _items_reported_since(self, told: Trouble) -> Container[str]:
        """Returns the marks of what its feed's latest report holds, unless that is no newer than the trouble."""
        stored = self.timelines[told.subject].stored if told.subject in self.timelines else {}
        latest = max(stored, default=0)
        return marks_in(stored[latest].members) if stored and latest >= told.last_day else ()

    def _end_of_miss(self, told: Trouble) -> Ending | None:
        """Returns how a missed target ended, if it has.

        A target may be met only because its bad days have left the period, so a miss is closed and not resolved.
        """
        targets = {(each.key, system_identity(each.system)): each for each in self.overview.targets}
        if any(mark_of(problem) not in told.damage for problem in self.overview.unreadable):
            return None
        if (target := targets.get((told.kind, told.system))) is None:
            return Ending(f"A target no longer applies. {told.all_clear}", is_resolved=False)
        if target.is_met:
            return Ending(f"A target is met again. {target_words(target, self.overview)}", is_resolved=False)
        return None

    def _is_in_doubt(self, timeline: Timeline, day: Day, old_damage: Container[str]) -> bool:
        """Says whether a day may look good only because its bad records cannot be read."""
        subject, folder = timeline.subject, self._section_of[timeline].report.folder
        return any(
            day in problem.days if problem.days else mark_of(problem) not in old_damage
            for problem in self.overview.context.problems
            if problem.file.startswith(f"{folder}/")
            if not subject.system
            or (problem.system in (None, subject.system) and problem.report in (None, subject.key))
        )

    def _end_of_damage(self, told: Trouble) -> Ending | None:
        context = self.overview.context
        if any(problem.file in told.matters for problem in context.problems):
            return None  # It is still damaged, and has only left the period.
        if all(_is_read(file, context.request) for file in told.matters):
            return Ending(f"{told.all_clear} can be read again")
        return Ending(f"{told.all_clear} could not be read, and is now removed or ignored", is_resolved=False)

    def _has_data_for(self, told: Trouble) -> bool:
        """Says whether the report that it links to has data, or any report if it links to none."""
        sections = self.overview.sections
        own = sections if told.link.startswith("/") else [each for each in sections if told.link.startswith(each.name)]
        return any(section.days_with_data for section in own)

    @cached_property
    def _section_of(self) -> dict[Timeline, Section]:
        return {timeline: section for section in self.overview.sections for timeline in section.timelines}

    @cached_property
    def _ended(self) -> set[str]:
        return {matter for each in self.overview.sections if each.drives_verdict for matter in each.ended_matters()}

    @cached_property
    def _abandoned(self) -> dict[str, str]:
        return {matter: why for each in self.overview.sections for matter, why in each.abandoned_matters().items()}


def _all_clear(told: Trouble) -> Ending:
    return Ending(told.all_clear or f"It is no longer so that “{told.headline}”")


def _is_read(file: str, request: Request) -> bool:
    is_ignored = Finder(request.content, request.settings.ignore).is_out_of_sight(file)
    return (request.content / file).is_file() and not is_ignored


def _retirement(timeline: Timeline) -> Ending | None:
    if not timeline.is_retired:
        return None
    state = "paused" if timeline.terms.is_paused else "retired"
    return Ending(f"{excerpt(timeline.subject.name, 80)} is {state}, so nothing more is due", is_resolved=False)
