"""The Monday answer for one period and system: the verdict, what needs attention, the main figures and the targets."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from generator.periods import Period, latest_of
from generator.reading.problems import Problem
from generator.records.notes import Note
from generator.reports.finding import Finding, Severity
from generator.reports.parts import Calendar
from generator.reports.report import Context, Section, newest_text
from generator.reports.watch.section import WatchedSection
from generator.reports.watch.watchlist import is_about
from generator.service.attention import has_data, missing_data, shortlist, unreadable_input, worst_first
from generator.service.comparisons import Comparison, compare
from generator.service.damage import Damage
from generator.service.declarations import unknown_names, with_near_old_names, with_nearest_names
from generator.service.incidents import Noted, incidents_in, is_known, notes_about
from generator.service.sparklines import course_of
from generator.service.targets import Target, held_against
from generator.service.verdict import verdict_of
from generator.settings.reports import target_kinds
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline
from generator.tones import Tone


@dataclass(frozen=True, eq=False)
class Overview:
    """All reports together for one period and system: the findings, the targets and the verdict."""

    context: Context
    period: Period
    system: str | None
    sections_of: Callable[[Period, str | None], list[Section]]
    damage: Damage

    @property
    def unreadable(self) -> Sequence[Problem]:
        return self.damage.counted

    @property
    def sections(self) -> list[Section]:
        return self.sections_of(self.period, self.system)

    @property
    def notes(self) -> list[Note]:
        return self.context.notes_on(self.period.days, self.system)

    @property
    def newest(self) -> str:
        return newest_text(self.sections)

    @property
    def calendar(self) -> Calendar | None:
        calendars = filter(None, (section.calendar() for section in self.sections))
        return next((calendar for calendar in calendars if calendar.rows), None)

    def calendars(self, most_days: int, most_rows: int) -> list[Calendar]:
        """Returns each report's latest days and worst rows, without running on past the as-of day."""
        latest = latest_of(self.period.days, most_days, self.context.request.as_of.toordinal())
        calendars = (each.calendar_of(latest, most_rows) for each in self.sections if isinstance(each, WatchedSection))
        return [calendar for calendar in calendars if calendar.rows]

    def course(self, figure: Comparison) -> list[float | None]:
        """Returns how a main figure went through the period."""
        sections = self.sections_of(self.period, None if self.context.request.system is None else self.system)
        daily = next(section.daily for section in sections if section.name == figure.section)
        total = figure.card.total
        return course_of(total, daily, self.period.days, self.system) if total and daily else []

    @cached_property
    def timelines(self) -> list[Timeline]:
        return [timeline for section in self._deciding for timeline in section.timelines]

    @cached_property
    def incidents(self) -> list[Noted]:
        return incidents_in(self.period.days, self.timelines, self.context)

    @cached_property
    def timelines_before(self) -> list[Timeline]:
        """Those of the period before, if it is whole and has data to compare."""
        sections = self.sections_of(self.period.before(), self.system) if self.damage.is_before_whole else []
        return [each for section in sections if section.days_with_data for each in section.timelines]

    @cached_property
    def planned(self) -> list[Note]:
        """The notes that take days of this view out of its targets and findings."""
        subjects = [each.subject for each in self.timelines if each.subject.kind.is_scheduled]
        notes = (note for note in self.notes if note.planned)
        return [note for note in notes if any(is_about(note, subject, or_all=True) for subject in subjects)]

    @cached_property
    def findings(self) -> list[Finding]:
        """All of them, worst first."""
        found = [finding for section in self._deciding for finding in section.findings()]
        if not self.system:  # In one system's view, the nearest name may be another system's.
            found = [*with_nearest_names(found, self.timelines), *unknown_names(self.context, self.timelines)]
            found = list(with_near_old_names(found, self.context.request.settings.expect))
        about_input = [*unreadable_input(self.unreadable), *missing_data(self._deciding)]
        return worst_first(map(self._with_notes, [*about_input, *found]))

    @cached_property
    def top_findings(self) -> list[Finding]:
        return shortlist(self.findings)

    @property
    def other_findings(self) -> list[Finding]:
        top = set(map(id, self.top_findings))
        return [finding for finding in self.findings if id(finding) not in top]

    @cached_property
    def targets(self) -> list[Target]:
        settings = self.context.request.settings
        measures = {key for section in self._deciding for key in section.measures()}
        limits = {key: limit for key, limit in settings.targets.limits.items() if self._applies(key, measures)}
        if self.system:
            return list(held_against(limits | settings.of_system(self.system).targets.limits, self._deciding))
        targets = list(held_against(limits, self._deciding))
        known = {system.casefold(): system for system in self.context.directory.systems}
        for name, own in settings.systems.items():
            system = known.get(name.casefold(), name)
            if own_limits := own.targets.limits:
                targets += held_against(own_limits, self.sections_of(self.period, system), system)
        return targets

    @property
    def missed_targets(self) -> list[Target]:
        return [target for target in self.targets if not target.is_met]

    @property
    def tone(self) -> Tone:
        if self.missed_targets or any(finding.severity <= Severity.ONGOING for finding in self.findings):
            return Tone.BAD
        return Tone.WARN if self.findings else Tone.GOOD

    @cached_property
    def verdict(self) -> str:
        return verdict_of(self.findings, self.missed_targets, self._deciding, self.planned)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        earlier = {section.name: section for section in self.sections_of(self.period.before(), self.system)}
        return [
            figure
            for section in self._deciding
            if section.days_with_data
            for figure in compare(section, earlier[section.name], is_before_whole=self.damage.is_before_whole)
        ]

    def owner_of(self, system: str | None) -> str:
        """Returns a system's owner, or else those of its feeds."""
        if not system:
            return ""
        of_feeds = {each.terms.owner for each in self.timelines if each.subject.system == system}
        return self.context.request.settings.of_system(system).owner or ", ".join(sorted(of_feeds - {""}))

    def _with_notes(self, finding: Finding) -> Finding:
        """Adds who owns the trouble, and what has been said of it."""
        subject, context = finding.subject, self.context
        own = self._timeline_of.get(subject) if subject else None
        owner = own.terms.owner if own else self.owner_of(finding.system)
        if not subject or finding.since is None:
            return replace(finding, owner=owner)
        is_over = finding.severity is Severity.PAST
        notes = notes_about(subject, finding.since, finding.until if is_over else None, context)
        return replace(finding, owner=owner, notes=notes, is_known=not is_over and is_known(notes, context))

    @cached_property
    def _timeline_of(self) -> dict[Subject, Timeline]:
        return {timeline.subject: timeline for timeline in self.timelines}

    @property
    def _deciding(self) -> list[Section]:
        return [section for section in self.sections if section.drives_verdict]

    def _applies(self, key: str, measures: Container[str]) -> bool:
        """Says whether an overall target is held against this view. With no data at all, the default one always is."""
        if target_kinds()[key].default is not None:
            return key in measures or not has_data(self._deciding)
        return key in measures or not self.system
