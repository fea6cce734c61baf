"""What is wrong now, in a form that can be compared with what a destination was told."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from generator.grouping import grouped_by
from generator.periods import Day
from generator.reading.problems import NO_SYSTEM, Problem
from generator.records.notes import Note
from generator.reports.finding import Finding, Severity
from generator.service.damage import WITHHELD_FILE, shown
from generator.service.incidents import first_ticket, is_known, is_of_an_incident, notes_about
from generator.service.overview import Overview
from generator.service.targets import Target
from generator.settings.reports import target_kinds
from generator.subjects.incidents import Incident, incidents_of
from generator.subjects.subject import Subject, identity_of
from generator.subjects.timeline import State, Timeline
from generator.wording import excerpt, plural


class Trouble(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A subject's open incident, a series of unreadable files, a missed target or a finding. The state holds these."""

    origin: Literal["incident", "input", "target", "finding"]
    level: Severity
    headline: str
    link: str
    seen: Day
    """The as-of day on which it was last seen."""
    detail: str = ""
    kind: str = ""
    owner: str = ""
    is_everyones: bool = False
    """It may hide any owner's trouble."""
    ticket: str = ""
    known_until: Day | None = None
    subject: str = ""
    """The identity of its feed, job or flow."""
    system: str = ""
    """The identity of its system, if it has no subject."""
    topic: str = ""
    since: Day | None = None
    last_day: Day = 0
    """An incident's latest bad day. For another finding, the day after its subject's latest record."""
    last_count: int = 0
    """How many items, runs or events that day's record had."""
    matters: tuple[str, ...] = ()
    """The corrections, runs, days, files or items that must each be seen to have ended."""
    fresh_starts: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    """The files that were damaged while it could be seen, and so cannot be why it is gone."""
    all_clear: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """Stays the same for as long as the trouble lasts."""
        return self.origin, self.kind, self.subject or self.system, self.topic

    @property
    def is_of_vanished_items(self) -> bool:
        return self.kind == "vanished"


Troubles = dict[tuple[str, ...], Trouble]
"""By key."""


def troubles_in(overview: Overview) -> Troubles:
    """Returns them with the worst first."""
    live = [finding for finding in overview.findings if finding.severity is not Severity.PAST]
    of_subject = grouped_by(live, lambda finding: finding.subject if is_of_an_incident(finding) else None)
    troubles = [*_unreadable(overview)]
    for timeline in overview.timelines:
        if (incidents := incidents_of(timeline)) and incidents[-1].end is None:
            troubles.append(of_incident(incidents[-1], overview, of_subject.get(timeline.subject, [])))
    timelines: dict[Subject | None, Timeline] = {timeline.subject: timeline for timeline in overview.timelines}
    others = (finding for finding in of_subject.get(None, []) if finding.severity is not Severity.UNREADABLE)
    troubles += [_of_finding(each, overview, timelines.get(each.subject)) for each in others]
    troubles += _missed_targets(overview)
    return {each.key: each for each in sorted(troubles, key=lambda each: (bool(each.known_until), each.level))}


def of_incident(incident: Incident, overview: Overview, findings: Sequence[Finding] = ()) -> Trouble:
    """Returns an incident as trouble. `findings` are the live ones that tell of it, the worst first."""
    timeline, context = incident.timeline, overview.context
    subject, last = timeline.subject, incident.bad_days[-1]
    level = Severity.WATCH if timeline.states[last] is State.LATE else Severity.ONGOING
    headline, detail = incident.headline, incident.cause
    if findings:
        worst = min(findings, key=lambda finding: finding.severity)
        level, headline, detail = worst.severity, worst.headline, next(iter(worst.details), "")
    notes = notes_about(subject, incident.start, incident.end, context)
    return Trouble(
        origin="incident",
        level=level,
        headline=excerpt(headline, 200),
        link=subject.link,
        seen=_as_of(overview),
        detail=excerpt(detail),
        owner=excerpt(timeline.terms.owner),
        ticket=first_ticket(notes),
        known_until=_known_until(notes) if is_known(notes, context) else None,
        subject=subject.identity,
        since=incident.start,
        last_day=last,
        last_count=timeline.stored[last].expected if last in timeline.stored else 0,
        damage=_undated_damage(overview),
    )


def system_identity(system: str | None) -> str:
    return identity_of("system", system, "") if system else ""


def target_words(target: Target, overview: Overview) -> str:
    """Returns a target with its figure, as in "Items delivered: 97.0% over 30 days, against at least 99%"."""
    days = plural(len(overview.period.days), "day")
    return f"{excerpt(target.subject, 120)}: {target.actual_text} over the last {days}, against {target.limit_text}"


def mark_of(problem: Problem) -> str:
    """Returns text that changes when a file's damage does."""
    return f"{problem.file} {problem.bad_records} {excerpt(problem.reason)}"


def _of_finding(finding: Finding, overview: Overview, timeline: Timeline | None) -> Trouble:
    return Trouble(
        origin="finding",
        level=finding.severity,
        headline=excerpt(finding.headline, 200),
        link=finding.link,
        seen=_as_of(overview),
        detail=excerpt(next(iter(finding.details), "")),
        kind=finding.kind,
        owner=excerpt(finding.owner),
        is_everyones=finding.kind == "no-data",
        ticket=first_ticket(finding.notes),
        known_until=_known_until(finding.notes) if finding.is_known else None,
        subject=finding.subject.identity if finding.subject else "",
        system="" if finding.subject else system_identity(finding.system),
        topic=finding.topic,
        since=finding.since,
        last_day=max(timeline.stored, default=0) + 1 if timeline else 0,
        matters=tuple(finding.matters),
        fresh_starts=tuple(finding.fresh_starts),
        damage=_undated_damage(overview),
        all_clear=excerpt(finding.all_clear, 200),
    )


def _missed_targets(overview: Overview) -> Iterator[Trouble]:
    """Leaves out what another alert says: the target that is on by default, and a lack of figures for lack of data."""
    lacks_data = any(finding.kind == "no-data" for finding in overview.findings)
    for target in overview.missed_targets:
        if target_kinds()[target.key].default == target.limit or (target.actual is None and lacks_data):
            continue
        yield Trouble(
            origin="target",
            kind=target.key,
            system=system_identity(target.system),
            level=Severity.WATCH if target.actual is None else Severity.NEEDS_ACTION,
            headline="A target is missed",
            detail=target_words(target, overview),
            link="index",
            seen=_as_of(overview),
            owner=excerpt(overview.owner_of(target.system or overview.system)),
            damage=tuple(sorted(map(mark_of, overview.unreadable))),
            all_clear=excerpt(target.subject, 120),
        )


def _unreadable(overview: Overview) -> Iterator[Trouble]:
    """Yields the trouble of unreadable files.

    Files whose names differ only in digits are one trouble, so that one more night's file is no news.
    """
    context, counted = overview.context, set(overview.unreadable)
    series: dict[str, list[Problem]] = {}
    for problem in sorted(context.problems, key=lambda problem: problem.file):
        is_in_view = not overview.system or problem.system in (None, overview.system)
        if is_in_view and (told := shown(problem, context)) in counted:
            series.setdefault(re.sub(r"\d+", "0", told.file), []).append(problem)
    for name, problems in series.items():
        files, latest = tuple(dict.fromkeys(each.file for each in problems)), shown(problems[-1], context)
        others = (
            f" and {plural(len(files) - 1, 'more file')}" if len(files) > 1 and latest.file != WITHHELD_FILE else ""
        )
        named, system = f"{excerpt(latest.file, 100)}{others}", problems[-1].system
        yield Trouble(
            origin="input",
            topic=name,
            level=Severity.UNREADABLE,
            headline=f"The figures are incomplete: {named} could not be read in full",
            link="/sources.html#unreadable",
            seen=_as_of(overview),
            detail=excerpt(latest.reason),
            owner=excerpt(_owner_of(problems[-1], overview)),
            is_everyones=system in (None, NO_SYSTEM),
            matters=files,
            all_clear=named,
        )


def _owner_of(problem: Problem, overview: Overview) -> str:
    key = (problem.system, problem.report)
    feeds = (each for each in overview.timelines if (each.subject.system, each.subject.key) == key)
    return next((feed.terms.owner for feed in feeds), overview.owner_of(problem.system))


def _undated_damage(overview: Overview) -> tuple[str, ...]:
    return tuple(sorted({mark_of(problem) for problem in overview.context.problems if not problem.days}))


def _as_of(overview: Overview) -> Day:
    return overview.context.request.as_of.toordinal()


def _known_until(notes: Sequence[Note]) -> Day:
    return max(note.known_until or 0 for note in notes)
