"""Incidents: runs of bad days of one subject, from the first to its recovery."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from generator.periods import Day
from generator.subjects.timeline import State, Timeline
from generator.wording import excerpt, named_day

_DAYS_AT_THE_EDGE = 35


@dataclass(frozen=True, eq=False)
class Incident:
    """A subject's run of bad days."""

    timeline: Timeline
    bad_days: Sequence[Day]
    end: Day | None
    """The day on which it recovered or was retired; None while it is open."""
    earlier: int
    """How many incidents the subject had before this one, in the days that are looked back on."""

    @property
    def start(self) -> Day:
        return self.bad_days[0]

    @cached_property
    def id(self) -> str:
        """Stays the same from night to night, and in every period."""
        timeline = self.timeline
        # Trouble that reaches back beyond the history would get a new first day each night.
        is_older = self.start < timeline.window.start + _DAYS_AT_THE_EDGE and self.start <= min(timeline.states)
        return hashlib.sha256(f"{timeline.subject.id} {0 if is_older else self.start}".encode()).hexdigest()[:12]

    @property
    def days(self) -> range:
        """From its first day to the one before it recovered, or to the last that is judged."""
        stop = self.end or max(min(self.timeline.window.stop, self.timeline.today), self.bad_days[-1] + 1)
        return range(self.start, max(stop, self.start + 1))

    @property
    def was_retired(self) -> bool:
        """It ended because nothing is due any more, and not because the subject recovered."""
        return self.timeline.is_retired and self.end is not None and self.end > (self.timeline.latest or 0)

    @cached_property
    def state(self) -> str:
        """Short, failing, late or missing: what most of its days were."""
        state = Counter(self.timeline.states[day] for day in reversed(self.bad_days)).most_common(1)[0][0]
        return self.timeline.subject.kind.short_word if state is State.SHORT else state.value

    @property
    def headline(self) -> str:
        """Says what happened and when, as in "Alpha was short on Tue 6 Oct", or "has been short since" while open."""
        subject, first, last = self.timeline.subject, named_day(self.start), named_day(self.bad_days[-1])
        is_silent = self.timeline.stored.keys().isdisjoint(self.bad_days)
        if self.end is None and len(self.bad_days) > 1:
            has = f"has missed every {subject.kind.record}" if is_silent else f"has been {self.state}"
            return f"{excerpt(subject.name, 80)} {has} since {first}"
        did = subject.kind.did_not if is_silent else f"was {self.state}"
        when = f"from {first} to {last}" if len(self.bad_days) > 1 else f"on {first}"
        return f"{excerpt(subject.name, 80)} {did} {when}"

    @cached_property
    def cause(self) -> str:
        """The main cause of most of its days, or of the latest among equals."""
        return Counter(map(self._cause_on, reversed(self.bad_days))).most_common(1)[0][0]

    @cached_property
    def size(self) -> int:
        """The items, runs or events that were short, missing or late."""
        timeline, size = self.timeline, 0
        for day in self.bad_days:
            tally = timeline.tally(range(day, day + 1))
            is_late = timeline.states[day] is State.LATE
            size += tally.expected if is_late else tally.expected - tally.good + tally.unreported
        return size

    def _cause_on(self, day: Day) -> str:
        record, state = self.timeline.records.get(day), self.timeline.states[day]
        noun = self.timeline.subject.kind.record
        if record is None:
            return f"A {noun} was due, and none is stored"
        if state is State.MISSING:
            return f"Fewer {noun}s are stored than were due"
        if state is State.LATE:
            return "It missed its cutoff" if record.missed_cutoff else "It ended after it was due"
        return record.causes.partition("\n")[0] or record.outcome


@lru_cache(maxsize=4096)
def incidents_of(timeline: Timeline) -> list[Incident]:
    """Returns those of its 400 days, the earliest first."""
    return [Incident(timeline, days, end, earlier) for earlier, (days, end) in enumerate(_runs_of_bad_days(timeline))]


def _runs_of_bad_days(timeline: Timeline) -> Iterator[tuple[list[Day], Day | None]]:
    run: list[Day] = []
    for day, state in timeline.states.items():
        if state is not State.GOOD:
            run.append(day)
        has_recovered = state is State.GOOD or (state is State.SHORT and timeline.records[day].ended_well)
        if run and has_recovered:
            yield run, day
            run = []
    if run:
        retired = max((timeline.terms.until or 0) + 1, run[-1] + 1) if timeline.is_retired else None
        yield run, next((record.day for record in timeline.later if timeline.is_good(record)), retired)
