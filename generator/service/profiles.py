"""What the page of one feed, job or flow holds. All periods share it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import NamedTuple

from generator.grouping import grouped_by
from generator.periods import Day, Period, overlap
from generator.reading.times import minutes_into
from generator.records.notes import Note
from generator.reports.finding import Finding
from generator.reports.frames import frame_of
from generator.reports.parts import Calendar, Card, Column, Fact, Kind, Table, Trend, Weeks
from generator.reports.report import Section
from generator.reports.watch.calendar import calendar_row, doubts_of
from generator.reports.watch.findings import schedule_text
from generator.reports.watch.watchlist import is_about
from generator.service.book import Book
from generator.service.incidents import Noted, incident_cards, incident_table, incidents_in
from generator.service.trends import month_name, months_of, weeks_of
from generator.subjects.subject import Subject
from generator.subjects.tally import Tally, total
from generator.subjects.timeline import Timeline
from generator.tones import Tone
from generator.wording import clock, count, full_day, plural, share, short_day, span_of


class _Month(NamedTuple):
    month: str
    share: float | None
    good: int
    due: int
    on_time: float | None
    due_days: int
    missing_days: int


_SHARE_HELP = "What went well, of all that was due. Planned days are left out."
_ON_TIME_HELP = "Due days on which all went well, and in time."
_BY_MONTH = Table(
    "months",
    "By month",
    (
        Column("month", "Month", Kind.TEXT, "The first and the latest may be only a part of the month."),
        Column("share", "Share", Kind.SHARE, _SHARE_HELP),
        Column("good", "Went well", Kind.COUNT, "Items sent, runs complete, or events with no error."),
        Column("due", "Of", Kind.COUNT, "All that were expected, or due and never reported."),
        Column("on_time", "On time", Kind.SHARE, _ON_TIME_HELP),
        Column("due_days", "Due days", Kind.COUNT, "Days on which it was due."),
        Column("missing_days", "Missing days", Kind.COUNT, "Due days with nothing stored.", tone=Tone.BAD),
    ),
    empty="Nothing is stored.",
)


@dataclass(frozen=True, eq=False)
class Profile:
    """The figures, pictures and tables of one subject's page."""

    period: Period
    """The latest that has it. The timeline and the findings are this period's."""
    timeline: Timeline
    findings: Sequence[Finding]
    section: Section
    """Of the longest period that has it, whose tables it shows."""

    @property
    def subject(self) -> Subject:
        return self.timeline.subject

    @cached_property
    def days(self) -> range:
        """From when it was first due or seen to the end of its history."""
        timeline = self.timeline
        known = (next(iter(days), timeline.window[-1]) for days in (timeline.stored, timeline.missed))
        return range(min(known), timeline.window.stop)

    @property
    def facts(self) -> Iterator[Fact]:
        timeline, terms, kind = self.timeline, self.timeline.terms, self.subject.kind
        if kind.is_scheduled:
            yield Fact("Schedule", schedule_text(timeline))
        if terms.due_minutes is not None or terms.days_after:
            by = "" if terms.due_minutes is None else f"by {clock(terms.due_minutes)}"
            after = f"{plural(terms.days_after, 'working day')} later" if terms.days_after else ""
            yield Fact("Due", ", ".join(filter(None, [by, after])))
        if terms.is_paused:
            yield Fact("Paused", "Nothing is due")
        elif terms.until:
            yield Fact("Until", full_day(terms.until))
        yield Fact("Owner", terms.owner or "None is named")
        if timeline.stored:
            latest = timeline.records[max(timeline.stored)]
            yield Fact("Latest", f"{full_day(latest.day)}: {latest.outcome}")

    @property
    def cards(self) -> list[Card]:
        tally, kind = total(self._tallies.values()), self.subject.kind
        of_all = f"{count(tally.good)} of {count(tally.expected + tally.unreported)}"
        cards = [Card(kind.share_title, share(tally.delivered_percent), _SHARE_HELP, of_all)]
        if kind.is_scheduled:
            of_days = f"{count(tally.on_time_days)} of {plural(tally.due_days, 'due day')}"
            cards.append(Card("On time", share(tally.on_time_percent), _ON_TIME_HELP, of_days))
        incidents, _, time_to_recover = incident_cards(self._incidents, None)
        own = [incidents, time_to_recover] if self._incidents else [incidents]
        return [*cards, *(replace(card, note="") for card in own)]

    @property
    def weeks(self) -> Weeks:
        context, kind = self.section.report.context, self.subject.kind
        # The cache is bypassed, since this long row is needed only once.
        row = calendar_row.__wrapped__(self.timeline, self.days, doubts_of(self.section.report, kind))
        # Only the days of the site's periods have pages.
        with_pages = set(context.days)
        cells = [
            cell if day in with_pages else cell._replace(link="")
            for day, cell in zip(self.days, row.cells, strict=True)
        ]
        return Weeks(Calendar(self.days, [row._replace(cells=cells)], frozenset(), kind.share_title))

    @property
    def trends(self) -> list[Trend]:
        kind, weeks, months = self.subject.kind, weeks_of(self.days), months_of(self.days)
        target = kind.target(self.section.report.settings, self.subject)
        week_names = [short_day(week.start) for week in weeks]
        trends = [
            Trend(f"{kind.share_title}, by week", week_names, self._shares(weeks), Kind.SHARE, target),
            Trend(
                f"{kind.share_title}, by month", list(map(month_name, months)), self._shares(months), Kind.SHARE, target
            ),
        ]
        if kind.has_systems:
            due = self.timeline.terms.due_minutes if not self.timeline.terms.days_after else None
            trends.append(Trend("Usual finish, by week", week_names, list(map(self._finish, weeks)), Kind.CLOCK, due))
        else:
            trends.append(Trend("Usual duration, by week", week_names, list(map(self._took, weeks)), Kind.DURATION))
        return [trend for trend in trends if any(value is not None for value in trend.values)]

    @property
    def tables(self) -> list[Table]:
        period = self.section.period.days
        own = [replace(t, title=f"{t.title}, {span_of(period)}") for t in self.section.tables_of(self.subject)]
        months = [_month_row(month, self._tally(month)) for month in reversed(months_of(self.days))]
        tables = [_BY_MONTH.of(frame_of(_Month, months)), *own, incident_table(self._incidents)]
        return [_without_needless(table, self.subject) for table in tables]

    @property
    def notes(self) -> list[Note]:
        notes = self.section.report.context.notes
        return [note for note in notes if is_about(note, self.subject) and overlap(note.days, self.timeline.window)]

    @cached_property
    def _incidents(self) -> list[Noted]:
        return incidents_in(self.timeline.window, [self.timeline], self.section.report.context)

    @cached_property
    def _tallies(self) -> dict[Day, Tally]:
        return self.timeline.tallies(self.days)

    def _tally(self, days: range) -> Tally:
        return total(filter(None, map(self._tallies.get, days)))

    def _shares(self, parts: Sequence[range]) -> list[float | None]:
        return [self._tally(days).delivered_percent for days in parts]

    def _finish(self, days: range) -> float | None:
        records = filter(None, map(self.timeline.stored.get, days))
        times = [minutes_into(each.day, each.ended, self.timeline.zone) for each in records if each.ended]
        return median(times) if times else None

    def _took(self, days: range) -> float | None:
        times = [each.took for each in filter(None, map(self.timeline.stored.get, days)) if each.took is not None]
        return median(times) if times else None


def profiles_of(book: Book) -> list[Profile]:
    """Returns one for each subject that any period knows."""
    periods = book.request.periods
    latest: dict[Subject, tuple[Period, Timeline, list[Finding]]] = {}
    longest: dict[Subject, Section] = {}
    for period in sorted(periods, key=lambda period: len(period.days)):
        for section in book.sections(period, book.system):
            longest |= {timeline.subject: section for timeline in section.timelines}
    for period in sorted(periods, key=lambda period: (period.last, period == book.opening_period)):
        overview = book.overview(period, book.system)
        findings = grouped_by(overview.findings, lambda finding: finding.subject)
        latest |= {each.subject: (period, each, findings.get(each.subject, [])) for each in overview.timelines}
    return [Profile(*own, longest[subject]) for subject, own in latest.items()]


def _month_row(month: range, tally: Tally) -> _Month:
    shares = (tally.delivered_percent, tally.good, tally.expected + tally.unreported, tally.on_time_percent)
    return _Month(month_name(month), *shares, tally.due_days, tally.missing_days)


def _without_needless(table: Table, subject: Subject) -> Table:
    """Leaves out the columns that would say the same in every row, and those of due days if nothing is ever due."""
    needless = {"subject", "owner", "system", "report", "reports", "jobs", "integration", "child", subject.kind.noun}
    if not subject.kind.is_scheduled:
        needless |= {"on_time", "due_days", "missing_days"}
    return replace(table, columns=tuple(column for column in table.columns if column.key not in needless))
