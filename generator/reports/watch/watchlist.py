"""The subjects of one report, each with its terms, its records and its timeline for any period."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property

from generator.grouping import grouped_by
from generator.periods import Day, Period
from generator.records.notes import Note
from generator.reports.report import Context
from generator.settings.expect import Expectation
from generator.subjects.members import declared_but_absent
from generator.subjects.shape import Stated, SubjectDay
from generator.subjects.subject import Subject, SubjectKind
from generator.subjects.terms import Terms, terms_of
from generator.subjects.timeline import Timeline, history_of
from generator.wording import natural_order

Key = tuple[str, str]
"""A subject's system and key."""


def _keys_as_names(keys: Sequence[Key]) -> dict[Key, str]:
    return {key: key[1] for key in keys}


class Watchlist:
    def __init__(
        self,
        context: Context,
        kind: SubjectKind,
        facts: Iterable[SubjectDay],
        stated: Iterable[Stated] = (),
        names: Callable[[Sequence[Key]], Mapping[Key, str]] = _keys_as_names,
    ) -> None:
        """`facts` are in order of day. `names` is given every subject at once, so that it can tell them apart."""
        self._context, self.kind = context, kind
        self._records = grouped_by(facts, lambda fact: (fact.system, fact.key))
        self._stated = {(each.system, each.key): each for each in stated}
        keys = sorted({*self._records, *self._stated})
        keys += self._declared_only([Subject(kind, *key, name) for key, name in names(keys).items()])
        subjects = (Subject(kind, *key, name) for key, name in names(keys).items())
        ordered = sorted(subjects, key=lambda subject: (natural_order(subject.name), subject.key))
        self.subjects = {(subject.system, subject.key): subject for subject in ordered}
        self._timelines = cache(self._timelines_until)
        self._terms = cache(self._terms_of)

    def timelines(self, period: Period, system: str | None = None) -> list[Timeline]:
        """Returns those that had a record, or were expected to, in the 400 days up to the period's end."""
        return self._timelines(period.days[-1]).get(system, [])

    def _declared_only(self, known: Sequence[Subject]) -> list[Key]:
        """Returns a subject for each table of [[expect]] that matches no record. A feed's own table goes first."""
        added: list[Subject] = []
        for entry in sorted(self._entries, key=lambda entry: not entry.report) if self.kind.is_scheduled else ():
            if not any(_names(entry, subject) for subject in (*known, *added)):
                system = entry.system and self._context.directory.system_named(entry.system)
                key = entry.job or (entry.report or entry.system).upper()
                added.append(Subject(self.kind, system, key, key))
        return [(subject.system, subject.key) for subject in added]

    @cached_property
    def _entries(self) -> list[Expectation]:
        entries = self._context.request.settings.expect
        if self.kind.has_systems:
            return [entry for entry in entries if entry.system and self._context.includes(entry.system)]
        return [entry for entry in entries if getattr(entry, self.kind.noun, "")]

    def _terms_of(self, subject: Subject) -> Terms:
        key, context = (subject.system, subject.key), self._context
        entries = [entry for entry in self._entries if _names(entry, subject)]
        stated = self._stated.get(key) or Stated(*key, by="")
        terms = terms_of(subject, entries, stated, context.request.settings, context.history_days)
        latest = self._records[key][-1].day if key in self._records else 0
        if not (latest or entries):  # Its platform alone says from when it should have run.
            terms = terms._replace(first=stated.first, schedule="none" if stated.is_triggered else terms.schedule)
        if terms.is_paused:
            terms = terms._replace(until=latest)
        elif stated.until and terms.until == stated.until < latest - 2:  # It goes on without what was deleted.
            terms = terms._replace(until=None)
        if terms.items and not any(entry.report and entry.items for entry in entries):
            terms = terms._replace(items=tuple(item for item in terms.items if self._home_of(item, subject) == key))
        return terms

    def _home_of(self, item: str, subject: Subject) -> Key:
        """Returns the feed in which an item is due.

        An item that is declared for a whole system is due in the feeds that have had it, else in the first.
        """
        feeds = [key for key in self.subjects if key[0] == subject.system]
        rosters = {key: {record.members for record in self._records.get(key, ())} for key in feeds}
        homes = [key for key, own in rosters.items() if not all(declared_but_absent((item,), each) for each in own)]
        return (subject.system, subject.key) if (subject.system, subject.key) in homes else (homes or feeds)[0]

    def _timelines_until(self, last: Day) -> dict[str | None, list[Timeline]]:
        """Returns them by system, and all of them under None."""
        context, window = self._context, history_of(last)
        planned = [note for note in context.notes if note.planned and self.kind.is_scheduled]
        damaged = [problem for problem in context.problems if problem.report and self.kind.has_systems]
        by_system: dict[str | None, list[Timeline]] = {None: []}
        for key, subject in self.subjects.items():
            records, terms = self._records.get(key, []), self._terms(subject)
            stored = {record.day: record for record in records if window.start <= record.day <= last}
            later = [record for record in records if record.day > last]
            has_begun = terms.first <= last if terms.first else not later
            if not stored and not (
                terms.declared_by and has_begun and (terms.until is None or terms.until >= window.start)
            ):
                continue
            timeline = Timeline(
                subject,
                terms,
                window,
                stored,
                later,
                frozenset(day for note in planned if is_about(note, subject, or_all=True) for day in note.days),
                frozenset(day for each in damaged if each.report == subject.key for day in each.days or ()),
                context.request.today,
                context.request.settings.zone,
            )
            by_system[None].append(timeline)
            by_system.setdefault(subject.system, []).append(timeline)
        return by_system


def is_about(note: Note, subject: Subject, *, or_all: bool = False) -> bool:
    """Says whether a note names a subject or its system. With `or_all`, one that names nothing is about all."""
    if not (note.system or note.report or note.job or note.flow):
        return or_all
    return subject.is_named_by(note.system, note.report, job=note.job, flow=note.flow)


def _names(entry: Expectation, subject: Subject) -> bool:
    return subject.is_named_by(entry.system, entry.report, job=entry.job, flow=entry.flow)
