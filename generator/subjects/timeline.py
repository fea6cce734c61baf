"""One subject over the 400 days up to a period's end: what was due, and how each day went."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from statistics import median_low
from zoneinfo import ZoneInfo

from generator.periods import MOST_DAYS, Day
from generator.reading.times import minutes_into
from generator.subjects.clockwork import deadline_of, slipped_past_midnight
from generator.subjects.inference import Inferred, infer, longest_normal_gap
from generator.subjects.members import declared_but_absent
from generator.subjects.schedules import declared_slots
from generator.subjects.shape import SubjectDay
from generator.subjects.subject import Subject
from generator.subjects.tally import Tally, total
from generator.subjects.terms import Terms
from generator.wording import count, plural

HISTORY_DAYS = MOST_DAYS
_RECENT_RECORDS = 20


class State(StrEnum):
    """How a day went. A day that cannot be judged has none."""

    GOOD = "good"
    LATE = "late"
    SHORT = "short"
    MISSING = "missing"


def history_of(last: Day) -> range:
    """Returns the days by which a period that ends on `last` is judged."""
    return range(last + 1 - HISTORY_DAYS, last + 1)


@dataclass(frozen=True, eq=False)
class Timeline:
    """How each day went for one subject."""

    subject: Subject
    terms: Terms
    window: range
    stored: Mapping[Day, SubjectDay]
    """Its records of the window, in order."""
    later: Sequence[SubjectDay]
    """Its records after the window, which only say whether trouble has ended since."""
    planned: frozenset[Day]
    unreadable: frozenset[Day]
    """Days for which a file of this very subject could not be read."""
    today: Day
    """The first day that is not over."""
    zone: ZoneInfo
    _sums: dict[range, Tally] = field(default_factory=dict)

    @cached_property
    def records(self) -> Mapping[Day, SubjectDay]:
        """As stored, but that a declared item which is overdue counts as expected."""
        if not self.unreported_items:
            return self.stored
        amended = {day: _expecting(self.stored[day], items) for day, items in self.unreported_items.items()}
        return {**self.stored, **amended}

    @cached_property
    def unreported_items(self) -> Mapping[Day, Sequence[str]]:
        if not (items := self.terms.items):
            return {}
        due = (record for day, record in self.stored.items() if day in self.due)
        return {record.day: absent for record in due if (absent := declared_but_absent(items, record.members))}

    @cached_property
    def inferred(self) -> Inferred:
        if self.terms.schedule or not self.subject.kind.is_scheduled:
            return Inferred(frozenset(), None)
        unknown = self.planned | self.unreadable
        return infer(frozenset(self._runs_by_day), self.window, self.terms.holidays, unknown)

    @property
    def is_assumed(self) -> bool:
        """A subject that should exist, with no schedule and no record, is taken to be due on weekdays."""
        return bool(self.terms.declared_by and not (self.terms.schedule or self.stored or self.later))

    @property
    def has_schedule(self) -> bool:
        return self.terms.schedule != "none" and bool(self.terms.schedule or self.inferred.rhythm or self.is_assumed)

    @property
    def is_retired(self) -> bool:
        return self.terms.until is not None and self.terms.until < min(self.window.stop, self.today)

    @cached_property
    def slots(self) -> Mapping[Day, int]:
        """How many records each day owes, whether or not its time has come."""
        terms = self.terms._replace(schedule="weekdays") if self.is_assumed else self.terms
        if terms.schedule:
            slots = declared_slots(terms, self.window, self._runs_by_day, self.zone)
        else:
            slots = dict.fromkeys(sorted(self.inferred.due), 1)
        first = terms.first or min(self._runs_by_day, default=self.window.stop if self.later else self.window.start)
        last = self.window.stop if terms.until is None else terms.until
        counts_runs = self.subject.kind.counts_runs
        return {
            day: number if counts_runs else 1
            for day, number in slots.items()
            if first <= day <= last and day not in terms.holidays and day not in self.planned
        }

    @cached_property
    def last_due(self) -> Day:
        """The latest day whose records should all be there by now."""
        return next(day for day in range(self.today - 1, 0, -1) if self.deadline(day) < self.today)

    def deadline(self, day: Day) -> Day:
        """Returns the day by the end of which the record of `day` should be there."""
        return self._deadline(day)

    @cached_property
    def due(self) -> frozenset[Day]:
        """The days that were owed and whose time has come. With no schedule, those with a record are."""
        owed: Iterable[Day] = self.slots
        if not self.has_schedule:
            owed = (day for day in self.stored if day not in self.planned and day not in self.terms.holidays)
        elif self.inferred.longest_slip:
            owed = (day for day in self.slots if not self._may_yet_come(day))
        return frozenset(day for day in owed if day <= self.last_due and day not in self.unreadable)

    @cached_property
    def missed(self) -> Mapping[Day, int]:
        """How many runs or reports each due day lacks, in order of day."""
        runs, slots = self._runs_by_day, self.slots
        lacking = {day: slots[day] - runs.get(day, 0) for day in sorted(self.due.intersection(slots))}
        # A job starts and ends part of the way through a day.
        partial = {min(runs, default=0) if self.terms.first is None else 0, self.terms.until}
        return {day: number for day, number in lacking.items() if number > 0 and not (day in partial and day in runs)}

    @cached_property
    def latest(self) -> Day | None:
        """The last day on which it left anything, readable or not."""
        return max((*self._runs_by_day, *self.unreadable.intersection(self.window)), default=None)

    @cached_property
    def silence(self) -> list[Day]:
        """The days that it has missed since its latest record. With no schedule, the day on which that became clear."""
        if self.is_retired:
            return []
        if self.has_schedule or self.terms.schedule or self.latest is None:
            return [day for day in self.missed if day > (self.latest or 0)]
        if not self.subject.kind.is_scheduled or not (gap := longest_normal_gap(sorted(self._runs_by_day))):
            return []
        waited = range(self.latest + 1, min(self.window.stop, self.last_due + 1))
        return [day for day in waited if day not in self.planned and day not in self.terms.holidays][gap : gap + 1]

    @cached_property
    def states(self) -> dict[Day, State]:
        """In order of day. A planned day is never bad, but a good one ends earlier trouble."""
        states = {day: self._state(record) for day, record in self.records.items() if day not in self.planned}
        planned = (self.records[day] for day in self.planned.intersection(self.records))
        states |= {record.day: State.GOOD for record in planned if self.is_good(record)}
        for day in (*self.missed, *self.silence):
            if states.get(day) is not State.SHORT:
                states[day] = State.MISSING
        return {day: state for day, state in sorted(states.items()) if state}

    @cached_property
    def streak(self) -> list[SubjectDay]:
        """The run of short days that ends with its latest record."""
        judged = (self.records[day] for day in reversed(self.states) if day in self.records)
        run = takewhile(lambda record: self.states[record.day] is State.SHORT and not record.ended_well, judged)
        return [] if self.is_retired else list(run)[::-1]

    @cached_property
    def rests_on(self) -> Day:
        """The day of its latest good record: nothing before it changes what is said of the subject now."""
        return next((day for day in reversed(self.states) if self.states[day] is State.GOOD), self.window.start)

    def is_late(self, record: SubjectDay) -> bool:
        """Says whether it ended after the time that `due` sets."""
        if self.terms.due_minutes is None or record.ended is None or record.day in self.terms.holidays:
            return False
        return minutes_into(self.deadline(record.day), record.ended, self.zone) > self.terms.due_minutes

    def is_good(self, record: SubjectDay) -> bool:
        """Says whether a record shows that all is well again."""
        return record.ended_well or self._state(record) is State.GOOD

    def is_idle(self, days: range) -> bool:
        """Says whether it is known that nothing was due on these days."""
        is_known = self.has_schedule or self.terms.schedule or self.is_retired or self.planned.issuperset(days)
        return bool(is_known) and self.due.isdisjoint(days)

    def tally(self, days: range) -> Tally:
        if days not in self._sums:
            self._sums[days] = total(self.tallies(days).values())
        return self._sums[days]

    def tallies(self, days: range) -> dict[Day, Tally]:
        """Returns the figures of each of these days that has any."""
        due, stored = self.due, self.stored
        return {day: self._tally_of(day) for day in days if day in due or (day in stored and day not in self.planned)}

    def _tally_of(self, day: Day) -> Tally:
        counts_runs, missed = self.subject.kind.counts_runs, self.missed.get(day, 0)
        if (record := self.stored.get(day)) is None:
            unreported = missed if counts_runs else self._usual_number(day)
            return Tally(1, int(missed > 0), missed, int(not missed), unreported=unreported)
        is_due = day in self.due
        is_timed = self.terms.due_minutes is None or record.ended is not None or not record.expected
        return Tally(
            int(is_due),
            0,
            missed,
            int(is_due and is_timed and self.states.get(day, State.GOOD) is State.GOOD),
            record.expected - record.pending if counts_runs else record.expected,
            record.good,
            record.pending,
            record.failed,
            missed + len(self.unreported_items.get(day, ())),
            int(record.missed_cutoff),
        )

    def _state(self, record: SubjectDay) -> State | None:
        kind, is_holiday = self.subject.kind, record.day in self.terms.holidays
        if is_holiday and 0 < record.short <= record.absent:
            return None
        is_overdue = record.pending and not kind.counts_runs and record.day <= self.last_due
        if is_overdue or kind.is_bad(record):
            return State.SHORT
        if (record.missed_cutoff and not is_holiday) or self.is_late(record):
            return State.LATE
        return State.GOOD if record.good and (kind.counts_runs or not record.pending) else None

    def _usual_number(self, day: Day) -> int:
        """Returns how many items its reports had up to this day, or else its first ones."""
        days, numbers = self._numbers
        stop = max(bisect(days, day), 1)
        usual = numbers[max(stop - _RECENT_RECORDS, 0) : stop]
        return max(median_low(usual or [0]), len(self.terms.items or ()), 1)

    @cached_property
    def _numbers(self) -> tuple[list[Day], list[int]]:
        days = [day for day, record in self.stored.items() if record.expected]
        return days, [self.stored[day].expected for day in days]

    @cached_property
    def _runs_by_day(self) -> Mapping[Day, int]:
        """The records that meet each day's slots. A nightly job that slips past midnight meets the evening's."""
        if not self.subject.kind.counts_runs:
            return dict.fromkeys(self.stored, 1)
        runs = Counter({day: max(record.expected, 1) for day, record in self.stored.items()})
        morning_after = [record for record in self.later[:1] if record.day == self.window.stop]
        for day in slipped_past_midnight(self.terms, [*self.stored.values(), *morning_after], self.zone):
            if day > self.window.start:
                runs.update({day: -1, day - 1: 1})
        return +runs

    def _may_yet_come(self, day: Day) -> bool:
        """Says whether a subject that often comes a little after its day still has time, or came after the window."""
        limit = day + self.inferred.longest_slip
        return day not in self._runs_by_day and (limit > self.last_due or any(r.day <= limit for r in self.later[:1]))

    @cached_property
    def _deadline(self) -> Callable[[Day], Day]:
        return deadline_of(self.terms, list(self.stored.values()), self.zone)


def _expecting(record: SubjectDay, items: Sequence[str]) -> SubjectDay:
    causes = [f"{item} (never reported)" for item in items[:3]]
    if len(items) > 3:
        causes.append(f"And {plural(len(items) - 3, 'more declared item')}.")
    return record._replace(
        expected=record.expected + len(items),
        outcome=f"{record.outcome}; {count(len(items))} declared and never reported",
        causes="\n".join([*record.causes.splitlines(), *causes]),
    )
