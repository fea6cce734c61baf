"""The Monday answer for one period and system: the verdict, what needs attention, the main figures and the targets."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator.masking import mask
from generator.periods import Period
from generator.reading.problems import Problem
from generator.records.notes import Note
from generator.reports.parts import Calendar, Card, Finding, Headline, Severity
from generator.reports.report import Context, Section, newest_text
from generator.reports.watch.section import WatchedSection
from generator.reports.watch.watchlist import is_about
from generator.service.damage import Damage
from generator.service.declarations import unknown_names, with_nearest_names
from generator.service.incidents import Noted, incidents_in, is_known, notes_about
from generator.service.sparklines import course_of
from generator.service.targets import Target, held_against
from generator.settings.reports import target_kinds
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline
from generator.tones import Tone
from generator.wording import count, excerpt, iso_day, listing, plural, rounded_percent, span

SUMMARY_FORMAT = 1
MOST_FINDINGS = 10
MOST_OF_A_KIND = 3


@dataclass(frozen=True)
class Comparison:
    """A main figure beside that of the period before."""

    key: str
    section: str
    card: Card
    headline: Headline
    before: str = ""
    """Empty when the period before has no data."""
    change: str = ""
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True, eq=False)
class Overview:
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
        days = self.period.days
        stop = min(len(days), max(most_days, self.context.request.as_of.toordinal() + 1 - days.start))
        latest = days[max(stop - most_days, 0) : stop]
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
        findings = map(self._with_notes, self._findings())
        return sorted(findings, key=lambda each: (_rank(each), each.severity, -each.weight, each.headline))

    @cached_property
    def top_findings(self) -> list[Finding]:
        """A short list. Live trouble comes before the rest, and within each, no kind crowds out the others."""
        seen: Counter[str] = Counter()
        order = []
        for at, finding in enumerate(self.findings):
            if finding.severity < Severity.PAST or seen[finding.kind] < MOST_OF_A_KIND:
                order.append((_rank(finding), max(seen[finding.kind], MOST_OF_A_KIND - 1), at))
            seen[finding.kind] += 1
        return [self.findings[at] for at in sorted(at for *_, at in sorted(order)[:MOST_FINDINGS])]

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
        if not self.planned:
            return self._answer
        work = [
            f"{_named_in(note) or 'all feeds and jobs'}, {span(note.days[0], note.days[-1])}" for note in self.planned
        ]
        return f"{self._answer} Planned work is left out ({'; '.join(work[:2])}{'; and more' if work[2:] else ''})."

    @property
    def _answer(self) -> str:
        missed = self.missed_targets
        if not self.findings and not missed:
            well = [section.all_well() for section in self._deciding if section.days_with_data]
            return f"Nothing needs attention: {listing(well, len(well)) or 'nothing was due'}."
        if not self.findings:
            target, others = missed[0], f", and {plural(len(missed) - 1, 'other')}" * (len(missed) > 1)
            return f"A target was missed ({target.subject}: {target.actual_text}, not {target.limit_text}){others}."
        rest = []
        if others_found := len(self.findings) - 1:
            rest.append(f"{plural(others_found, 'other thing needs', 'other things need')} attention")
        if missed:
            rest.append(f"{plural(len(missed), 'target was', 'targets were')} missed")
        return "; ".join(filter(None, [self.findings[0].headline, " and ".join(rest)])) + "."

    @cached_property
    def comparisons(self) -> list[Comparison]:
        earlier = {section.name: section for section in self.sections_of(self.period.before(), self.system)}
        return [each for now in self._deciding if now.days_with_data for each in self._compare(now, earlier[now.name])]

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "format": SUMMARY_FORMAT,
            "period": {"name": self.period.name, "first": str(self.period.first), "last": str(self.period.last)},
            "as_of": str(self.context.request.as_of),
            "system": self.system,
            "complete": not self.unreadable,
            "unreadable": [
                {"file": each.file, "reason": each.reason, "bad_records": each.bad_records, "lines": list(each.lines)}
                for each in self.unreadable
            ],
            "damaged_earlier": [{"file": each.file, "reason": each.reason} for each in self.damage.harmless],
            "verdict": self.verdict,
        }
        for section in self.sections:
            place = summary
            for key in section.summary_path:
                place = place.setdefault(key, {})
            place.update(section.summary)
        summary["headlines"] = [
            {
                "key": each.key,
                "label": each.headline.label,
                "value": _plain(each.headline.value),
                "text": each.card.text,
            }
            for each in self.comparisons
        ]
        summary["targets"] = [
            {"key": t.key, "system": t.system, "limit": t.limit, "actual": _plain(t.actual), "met": t.is_met}
            for t in self.targets
        ]
        summary["planned"] = [
            {
                "subject": _named_in(note) or None,
                "from": iso_day(note.days[0]),
                "to": iso_day(note.days[-1]),
            }
            for note in self.planned
        ]
        summary["findings"] = [self._finding_in_summary(finding) for finding in self.findings]
        summary["incidents"] = [each.in_summary() for each in self.incidents]
        masked: dict[str, Any] = _masked(summary)
        return masked

    def _finding_in_summary(self, finding: Finding) -> dict[str, Any]:
        return {
            "id": finding.id,
            "kind": finding.kind,
            "level": finding.severity.word.lower(),
            "system": finding.system,
            "subject": finding.subject.name if finding.subject else finding.system,
            "since": finding.since and iso_day(finding.since),
            "resolved": finding.resolved and iso_day(finding.resolved),
            "known": finding.is_known,
            "owner": finding.owner or None,
            "ticket": next((note.ticket for note in finding.notes if note.ticket), None),
            "link": path_in_site(finding.link, self.period),
            "text": f"{finding.headline}.",
            "details": list(finding.details),
            "setting": finding.setting or None,
        }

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

    @property
    def _has_data(self) -> bool:
        return any(section.days_with_data for section in self._deciding)

    @property
    def _was_nothing_due(self) -> bool:
        return any(section.is_idle for section in self._deciding) and all(
            section.is_idle or not section.timelines for section in self._deciding
        )

    def _applies(self, key: str, measures: Container[str]) -> bool:
        """Whether an overall target is held against this view. With no data at all, the default one always is."""
        if target_kinds()[key].default is not None:
            return key in measures or not self._has_data
        return key in measures or not self.system

    def _compare(self, section: Section, before: Section) -> Iterator[Comparison]:
        for card, old in zip(section.cards(), before.cards(), strict=True):
            if not (now := card.headline):
                continue
            then, key = old.headline, now.key or card.label.lower().replace(" ", "_")
            figure = Comparison(f"{section.summary_path[0]}.{key}", section.name, card, now)
            if not (before.days_with_data and then) or then.value is None or now.value is None:
                yield figure
            elif not self.damage.is_before_whole:
                yield replace(figure, before=old.text, change="incomplete")
            elif not now.is_share and before.days_with_data * 3 < section.days_with_data * 2:
                yield replace(figure, before=old.text, change=f"had {plural(before.days_with_data, 'day')} of data")
            else:
                change, tone = (
                    ("no change", Tone.PLAIN) if old.text == card.text else _change(now, now.value - then.value)
                )
                yield replace(figure, before=old.text, change=change, tone=tone)

    def _findings(self) -> Iterator[Finding]:
        if self.unreadable:
            files = plural(len({problem.file for problem in self.unreadable}), "input file")
            details = [f"{problem.file}: {excerpt(problem.prose, 240)}" for problem in self.unreadable[:3]]
            headline = f"The figures are incomplete: {files} could not be read in full"
            yield Finding("unreadable", Severity.UNREADABLE, headline, "/sources.html#unreadable", details)
        if not self._has_data and not self._was_nothing_due:
            details = [section.absence for section in self._deciding] or ["The content folder has no report's folder."]
            headline, all_clear = "There is no data for this period", "There is data again"
            yield Finding("no-data", Severity.ONGOING, headline, "/sources.html", details, 1e18, all_clear=all_clear)
        else:
            for section in self._deciding:
                if section.absence and section.expects_data:
                    headline = f"No {section.report.noun} are stored for this period"
                    yield Finding(
                        "no-data",
                        Severity.NEEDS_ACTION,
                        headline,
                        section.name,
                        [section.absence],
                        topic=section.name,
                        all_clear=f"There are {section.report.noun} again",
                    )
        findings = (finding for section in self._deciding for finding in section.findings())
        if self.system:  # The nearest name may be another system's.
            yield from findings
        else:
            yield from with_nearest_names(findings, self.timelines)
            yield from unknown_names(self.context, self.timelines)


def _named_in(note: Note) -> str:
    return excerpt(note.job or note.report or note.system or "", 60)


def _rank(finding: Finding) -> int:
    """New trouble goes before what is known, and that before what is over."""
    return 2 if finding.severity is Severity.PAST else int(finding.is_known)


def path_in_site(link: str, period: Period) -> str:
    """Returns a part's link as an address from the top of a site that has this period."""
    if link.startswith("/") or "://" in link:
        return link.removeprefix("/")
    tab, mark, fragment = link.partition("#")
    return f"{period.name}/{tab}.html{mark}{fragment}"


def _change(now: Headline, amount: float) -> tuple[str, Tone]:
    size = f"{max(abs(amount), 0.1):.1f} pts" if now.is_share else count(abs(amount))
    tone = Tone.PLAIN if not now.better else Tone.GOOD if amount * now.better > 0 else Tone.BAD
    return f"{'▲' if amount > 0 else '▼'} {size}", tone


def _plain(value: float | None) -> float | None:
    return rounded_percent(value, 4) if isinstance(value, float) else value


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {mask(key): _masked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return mask(value) if isinstance(value, str) else value
