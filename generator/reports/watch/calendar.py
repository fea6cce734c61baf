"""The calendar of subjects by day."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from generator.periods import Day
from generator.reading.problems import Problem
from generator.reports.parts import Calendar, CalendarRow, Cell, Mark
from generator.reports.report import Report, Section
from generator.subjects.subject import SubjectKind
from generator.subjects.timeline import State, Timeline
from generator.wording import NOTHING, count, named_day, percent_of, plural, share

MOST_CELLS = 16_000
"""With more, a page would be slow to open."""


def calendar_of(section: Section, kind: SubjectKind, days: range, most: int) -> Calendar:
    context = section.report.context
    notes = context.notes_on(days, section.system)
    doubts = doubts_of(section.report, kind)
    in_view = [each for each in section.timelines if not each.is_retired or any(day in days for day in each.stored)]
    shown = set(worst_first(in_view, days)[:most] if len(in_view) > most else in_view)
    rows = [calendar_row(each, days, doubts) for each in in_view if each in shown]
    return Calendar(
        days,
        rows,
        frozenset(day for day in days if any(day in note.days for note in notes)),
        f"{kind.unit.capitalize()}s {kind.good}",
        left_out=f"{plural(len(in_view) - len(shown), kind.noun)} with no more bad days than these"
        if len(in_view) > len(shown)
        else "",
    )


def doubts_of(report: Report[Any], kind: SubjectKind) -> tuple[Problem, ...]:
    """Returns the report's files that could not be read, and that may be any subject's."""
    own = (each for each in report.context.problems if each.file.startswith(f"{report.folder}/"))
    return tuple(each for each in own if each.report is None and (each.system is None or not kind.has_systems))


def worst_first(timelines: Sequence[Timeline], days: range) -> list[Timeline]:
    return sorted(timelines, key=lambda each: -sum(each.states.get(day, State.GOOD) is not State.GOOD for day in days))


@lru_cache(maxsize=1024)
def calendar_row(timeline: Timeline, days: range, doubts: tuple[Problem, ...]) -> CalendarRow:
    cells = [
        _filled_cell(timeline, day) if day in timeline.stored else _empty_cell(timeline, day, doubts) for day in days
    ]
    return CalendarRow(timeline.subject.name, cells, timeline.subject.link)


def _filled_cell(timeline: Timeline, day: Day) -> Cell:
    subject, record, missed = timeline.subject, timeline.records[day], timeline.missed.get(day, 0)
    kind, remarks = subject.kind, [record.outcome]
    if missed:
        remarks.append(f"{count(missed)} due and missed")
    if is_late := timeline.is_late(record):
        remarks.append("late")
    if day in timeline.planned:
        remarks.append("planned work")
    mark, text = Mark.NOTHING_EXPECTED, "n/a"
    if record.expected:
        is_red = record.failed and kind.is_bad(record)
        mark = Mark.FAILED if is_red else Mark.SHORT if record.short or missed else Mark.ALL_SENT
        text = share(percent_of(record.good, record.expected + missed), 0).removesuffix("%")
        text = "…" if kind.counts_runs and record.pending == record.expected else text
    description = f"{subject.name}, {named_day(day)}: {'; '.join(remarks)}."
    return Cell(mark, text, description, kind.day_link(day, subject), record.missed_cutoff or is_late)


def _empty_cell(timeline: Timeline, day: Day, doubts: Sequence[Problem]) -> Cell:
    subject, record = timeline.subject, timeline.subject.kind.record
    mark, why = Mark.NO_REPORT, f"no {record} stored"
    if day in timeline.unreadable:
        mark, why = Mark.UNREADABLE, f"the stored {record} could not be read"
    elif any(not doubt.days or day in doubt.days for doubt in doubts):
        mark, why = Mark.UNREADABLE, f"a file that could not be read may hold this {record}"
    elif day in timeline.planned:
        why = f"planned work, with no {record}"
    elif day in timeline.terms.holidays:
        why = f"a holiday, with no {record}"
    elif day in timeline.missed:
        mark, why = Mark.MISSING, f"no {record} stored, though one was due"
    elif day > timeline.last_due and subject.kind.is_scheduled:
        why = f"no {record} is due yet"
    link = subject.kind.day_link(day, subject) if mark is not Mark.NO_REPORT and subject.kind.has_systems else ""
    return Cell(mark, "?" if mark is Mark.UNREADABLE else NOTHING, f"{subject.name}, {named_day(day)}: {why}.", link)
