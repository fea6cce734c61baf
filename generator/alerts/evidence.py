"""Whether trouble has ended. That it is no longer found proves nothing, since its data may be what has gone."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from generator.alerts.troubles import Trouble, mark_of
from generator.periods import Day
from generator.reading.discovery import Finder
from generator.reports.report import Section
from generator.request import Request
from generator.service.overview import Overview
from generator.subjects.incidents import incidents_of
from generator.subjects.timeline import State, Timeline
from generator.wording import excerpt, named_day


class Ending(NamedTuple):
    headline: str
    is_resolved: bool = True
    """Otherwise it is only closed: nothing more is expected, though nothing shows that it was mended."""


@dataclass(frozen=True)
class Evidence:
    overview: Overview

    @cached_property
    def timelines(self) -> dict[str, Timeline]:
        """By the id of their subject."""
        return {timeline.subject.id: timeline for timeline in self.overview.timelines}

    def ending_of(self, told: Trouble) -> Ending | None:
        """Returns how it ended, or None if nothing shows that it has. Only an incident may still be live."""
        timeline = self.timelines.get(told.subject)
        if told.origin == "input":
            return self._end_of_damage(told)
        if told.origin == "incident":
            return self._end_of_incident(timeline, told) if timeline else None
        resolved = Ending(told.all_clear or f"It is no longer so that “{told.headline}”")
        if told.matters:
            return None if self.unended(told) else resolved
        if not told.subject:
            return resolved if self._has_data_for(told) else None
        if timeline and self.first_sure_day(timeline, told):
            return resolved
        return _retirement(timeline) if timeline and not timeline.terms.is_paused else None

    def unended(self, trouble: Trouble) -> list[str]:
        """Returns those of its matters that no record shows to have ended."""
        if trouble.origin == "input":
            return list(trouble.matters)
        return [matter for matter in trouble.matters if matter not in self._ended]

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


def _is_read(file: str, request: Request) -> bool:
    finder, path = Finder(request.content, request.settings.ignore), PurePosixPath(file)
    is_ignored = any(finder.is_passed_over(str(each)) for each in (path, *path.parents[:-1]))
    return (request.content / file).is_file() and not is_ignored


def _retirement(timeline: Timeline) -> Ending | None:
    if not timeline.is_retired:
        return None
    state = "paused" if timeline.terms.is_paused else "retired"
    return Ending(f"{excerpt(timeline.subject.name, 80)} is {state}, so nothing more is due", is_resolved=False)
