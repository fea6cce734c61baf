"""What needs attention in one subject's timeline, in plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from generator.periods import Day
from generator.reports.finding import Finding, Severity
from generator.reports.watch.settings_lines import to_declare, to_declare_or_retire, to_keep_items
from generator.subjects.members import vanished
from generator.subjects.schedules import schedule_words
from generator.subjects.shape import SubjectDay
from generator.subjects.timeline import State, Timeline
from generator.wording import clock, day_before, excerpt, full_day, listing, local, moment, named_day, plural

_CAUSES_NAMED = 4


def findings_of(timeline: Timeline, days: range) -> Iterator[Finding]:
    """Yields what a period's overview says of a subject."""
    subject, reading = timeline.subject, _Reading(timeline, days)
    for finding in reading.findings():
        yield replace(finding, system=subject.system or None, subject=subject)


def schedule_text(timeline: Timeline) -> str:
    """Says when a subject is due, and who says so."""
    terms, kind, inferred = timeline.terms, timeline.subject.kind, timeline.inferred
    if terms.schedule:
        verb = kind.verb if terms.schedule == "none" else "is due"
        return f"It {verb} {schedule_words(terms, timeline.zone)}, as {terms.schedule_by} says."
    if inferred.rhythm:
        since = f", and has since {full_day(inferred.since)}" if inferred.since else ""
        days_off = f", except on the holidays of {inferred.calendar}" if inferred.calendar else ""
        habit = f"{kind.verb} {inferred.rhythm.words}{days_off}{since}"
        return f"It normally {habit}. That is inferred from its {kind.record}s."
    if timeline.is_assumed:
        return f"With no schedule and no {kind.record}, it is taken to be due on weekdays."
    return f"No schedule is declared, and its {kind.record}s show no rhythm."


def _causes(record: SubjectDay) -> list[str]:
    return record.causes.splitlines()[:_CAUSES_NAMED] or [f"{record.outcome}."]


@dataclass(frozen=True)
class _Reading:
    """Words what a timeline shows of one period."""

    timeline: Timeline
    days: range

    def findings(self) -> Iterator[Finding]:
        yield from self._silent()
        yield from self._missed()
        yield from self._failing()
        yield from self._failed()
        yield from self._late()
        yield from self._vanished()
        yield from self._paused()

    @cached_property
    def _name(self) -> str:
        return excerpt(self.timeline.subject.name, 80)

    @cached_property
    def _silence(self) -> list[Day]:
        """Empty if it has been heard from since the period ended."""
        return [] if self.timeline.later else self.timeline.silence

    @cached_property
    def _recovered(self) -> Day | None:
        return next((record.day for record in self.timeline.later if self.timeline.is_good(record)), None)

    @cached_property
    def _streak(self) -> list[SubjectDay]:
        return [] if self._recovered else self.timeline.streak

    def _silent(self) -> Iterator[Finding]:
        if not (days := self._silence):
            return
        timeline, kind = self.timeline, self.timeline.subject.kind
        if timeline.latest is None:
            headline = f"{self._name} {kind.has_not}, though {timeline.terms.declared_by} expects it"
            start = full_day(timeline.terms.first or timeline.window.start)
            details = [f"None is stored since at least {start}.", schedule_text(timeline)]
        else:
            headline = f"{self._name} {kind.has_not} since {self._date(timeline.latest)}"
            details = [f"Its {kind.record}s show no rhythm, but none of its earlier gaps was nearly so long."]
            if timeline.has_schedule:
                owed = plural(sum(timeline.missed[day] for day in days), f"{kind.record} was", f"{kind.record}s were")
                details = [f"{owed} due since then, on {self._some(days)}.", schedule_text(timeline)]
        yield Finding(
            kind.finding_kinds.silent,
            Severity.ONGOING,
            headline,
            timeline.subject.link,
            details,
            100_000 + days[0] - self.days[-1],  # The latest to stop comes first, since it is the news.
            since=days[0],
            setting=to_declare_or_retire(timeline),
        )

    def _missed(self) -> Iterator[Finding]:
        timeline, kind, told = self.timeline, self.timeline.subject.kind, set(self._silence)
        if not (days := [day for day in timeline.missed if day in self.days and day not in told]):
            return
        headline = f"{self._name} {kind.did_not} on {self._some(days)}"
        if any(day in timeline.stored for day in days):
            runs = plural(sum(timeline.missed[day] for day in days), kind.record)
            headline = f"{self._name} missed {runs} on {self._some(days)}"
        is_over = timeline.is_retired or days[-1] != next(reversed(timeline.states)) or timeline.later
        finding = Finding(
            kind.finding_kinds.missed_days,
            Severity.PAST if is_over else Severity.ONGOING,
            headline,
            self._link(days[-1]),
            [schedule_text(timeline)],
            3 * len(days),
            since=days[0],
            until=days[-1],
            setting="" if timeline.terms.schedule else to_declare(timeline),
        )
        yield finding.resolved_on(timeline.later[0].day) if timeline.later and timeline.silence else finding

    def _failing(self) -> Iterator[Finding]:
        if not (run := self._streak):
            return
        timeline, kind, latest = self.timeline, self.timeline.subject.kind, run[-1]
        at_least = "at least " if run[0].day < timeline.window.start + 7 else ""
        since, link = f"since {at_least}{self._date(run[0].day)}", self._link(latest.day)
        details = _causes(latest)
        setting = "" if latest.day in self.days else to_declare_or_retire(timeline)
        if all(record.pending == record.short for record in run):
            headline = f"{self._name} confirms late: {kind.unit}s have been waiting every {kind.record} day {since}"
            if len(run) == 1:
                headline = f"{self._name} has not confirmed everything for {self._some([latest.day])}"
            weight = sum(record.pending for record in run)
            yield Finding(
                "confirms-late", Severity.WATCH, headline, link, details, weight, since=run[0].day, setting=setting
            )
            return
        if missed := sum(record.missed_cutoff for record in run):
            details.append(f"It missed its cutoff{f' on {missed} of those {len(run)} days' if len(run) > 1 else ''}.")
        headline = f"{self._name} {kind.is_failing} {since}"
        if len(run) == 1:
            headline = f"{self._name} {kind.failed_latest} {self._some([latest.day])}"
        weight = 100 * len(run) + min(latest.short, 9_999) // 100
        yield Finding(
            kind.finding_kinds.failing,
            Severity.ONGOING,
            headline,
            link,
            details,
            weight,
            since=run[0].day,
            setting=setting,
        )

    def _failed(self) -> Iterator[Finding]:
        timeline, kind, told = self.timeline, self.timeline.subject.kind, {record.day for record in self._streak}
        if not (days := [day for day in self._in_state(State.SHORT) if day not in told]):
            return
        latest = timeline.records[days[-1]]
        # It ended the day well, but nothing yet shows a whole day without a failure.
        is_fresh = days[-1] == next(reversed(timeline.states)) and not (self._recovered or timeline.is_retired)
        finding = Finding(
            kind.finding_kinds.failed_before,
            Severity.WATCH if is_fresh else Severity.PAST,
            f"{self._name} {kind.failed_before} on {self._some(days)}",
            self._link(latest.day),
            _causes(latest),
            len(days),
            topic="before",
            since=days[0],
            until=days[-1],
        )
        yield finding.resolved_on(self._recovered) if self._recovered and timeline.streak else finding

    def _late(self) -> Iterator[Finding]:
        timeline, terms = self.timeline, self.timeline.terms
        told = {record.day for record in self._streak if record.pending < record.short}
        skipped = told | timeline.planned | terms.holidays
        records = [record for day, record in timeline.records.items() if day in self.days and day not in skipped]
        if missed := [record for record in records if record.missed_cutoff]:
            yield self._lateness("missed-cutoff", "missed its cutoff", missed, missed[-1].outcome)
        if terms.due_minutes is None:
            return
        due = f"due by {clock(terms.due_minutes)}"
        if late := [record for record in records if timeline.is_late(record)]:
            ended = moment(local(late[-1].ended or 0, timeline.zone))
            yield self._lateness("late", "was late", late, f"{due}, and ended at {ended}")
        if untimed := [record.day for record in records if record.good and record.ended is None]:
            headline = f"{self._name} is {due}, but has no time of ending on {self._some(untimed)}"
            detail = "Those days do not count as on time. Store the times, or remove `due` from site.toml."
            yield Finding("no-times", Severity.WATCH, headline, self._link(untimed[-1]), [detail], since=untimed[0])

    def _lateness(self, kind: str, did: str, records: Sequence[SubjectDay], detail: str) -> Finding:
        days = [record.day for record in records]
        is_latest = days[-1] == next(reversed(self.timeline.states)) and not self._recovered
        return Finding(
            kind,
            Severity.WATCH if is_latest and not self.timeline.is_retired else Severity.PAST,
            f"{self._name} {did} on {self._some(days)}",
            self._link(days[-1]),
            [f"{named_day(days[-1])}: {detail}."],
            len(days),
            since=days[0],
            until=days[-1],
        )

    def _vanished(self) -> Iterator[Finding]:
        timeline = self.timeline
        if timeline.terms.items is not None or timeline.is_retired:
            return
        excused = timeline.planned | timeline.terms.holidays | set(range(timeline.last_due + 1, timeline.window.stop))
        records = [record for day, record in timeline.stored.items() if record.members and day not in excused]
        newer = [*(record for day, record in timeline.stored.items() if day > timeline.last_due), *timeline.later]
        if not (gone := [each for each in vanished(records) if not each.is_back_in(newer)]):
            return
        names = [name for each in gone for name in each.names]
        marks = [mark for each in gone for mark in each.marks]
        first = min(each.last_seen for each in gone)
        when = f"{'the first ' if len({each.last_seen for each in gone}) > 1 else ''}last seen on {self._date(first)}"
        yield Finding(
            "vanished",
            Severity.ONGOING,
            f"{self._name} no longer reports {listing([excerpt(name, 60) for name in names])}, {when}",
            timeline.subject.link,
            [f"{'They' if len(names) > 1 else 'It'} appeared regularly, and nothing new has come instead."],
            50 + min(len(names), 49),
            since=first + 1,
            setting=to_keep_items(timeline),
            matters=marks,
            fresh_starts=marks,
            all_clear=f"{self._name} reports {listing([excerpt(name, 60) for name in names])} again",
        )

    def _paused(self) -> Iterator[Finding]:
        timeline, kind = self.timeline, self.timeline.subject.kind
        if timeline.terms.is_paused and timeline.latest and not timeline.later:
            yield Finding(
                "paused",
                Severity.WATCH,
                f"{self._name} is paused, and {kind.has_not} since {self._date(timeline.latest)}",
                timeline.subject.link,
                [f"No {kind.record} counts as missed while it is paused."],
                since=timeline.latest + 1,
                all_clear=f"{self._name} is no longer paused",
                setting=to_declare_or_retire(timeline),
            )

    def _in_state(self, state: State) -> list[Day]:
        return [day for day in self.days if self.timeline.states.get(day) is state]

    def _link(self, day: Day) -> str:
        subject = self.timeline.subject
        return subject.kind.day_link(day, subject) if day in self.days and day in self.timeline.stored else subject.link

    def _date(self, day: Day) -> str:
        return day_before(day, self.days[-1])

    def _some(self, days: Sequence[Day]) -> str:
        """Returns days as they follow "on": each of one or two, else how many and the latest."""
        if len(days) <= 2 and self.days[-1] - days[0] <= 300:
            return listing([named_day(day) for day in days])
        return f"{len(days)} days, most recently {self._date(days[-1])}" if len(days) > 1 else full_day(days[0])
