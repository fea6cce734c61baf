"""The incidents of a period: with their owners and notes, and as cards, a timeline and a table."""

from collections.abc import Iterable, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

from generator.periods import Day, overlap
from generator.records.notes import Note
from generator.reports.finding import Finding
from generator.reports.frames import frame_of
from generator.reports.parts import Bar, Card, Column, Kind, Spans, SpansRow, Table
from generator.reports.report import Context
from generator.reports.watch.watchlist import is_about
from generator.subjects.incidents import Incident, incidents_of
from generator.subjects.subject import Subject
from generator.subjects.timeline import Timeline
from generator.tones import Tone
from generator.wording import NOTHING, count, excerpt, plural, span_of

OPEN, KNOWN, RECOVERED, RETIRED = "still open", "open, known", "recovered", "retired"
MOST_SUBJECTS_DRAWN = 40
_KINDS_OF_LATENESS = ("confirms-late", "missed-cutoff", "late")
_TONES = {"missing": Tone.ABSENT, "late": Tone.WARN}


class Noted(NamedTuple):
    """An incident, with what people have said of it."""

    incident: Incident
    notes: Sequence[Note]
    is_known: bool

    @property
    def subject(self) -> Subject:
        return self.incident.timeline.subject

    @property
    def owner(self) -> str:
        return self.incident.timeline.terms.owner

    @property
    def ticket(self) -> str:
        return first_ticket(self.notes)

    @property
    def status(self) -> str:
        if self.incident.end is None:
            return KNOWN if self.is_known else OPEN
        return RETIRED if self.incident.was_retired else RECOVERED


def incidents_in(days: range, timelines: Iterable[Timeline], context: Context) -> list[Noted]:
    """Returns those that touch these days: the open ones first, the known ones after the new, and the latest first."""
    found = []
    for incident in (each for timeline in timelines for each in incidents_of(timeline)):
        if overlap(incident.days, days) or (incident.end is None and incident.start < days.stop):
            notes = notes_about(incident.timeline.subject, incident.start, incident.end, context)
            found.append(Noted(incident, notes, is_known(notes, context)))
    return sorted(
        found, key=lambda each: (each.status not in (OPEN, KNOWN), each.status == KNOWN, -each.incident.start)
    )


def is_of_an_incident(finding: Finding) -> bool:
    """Says whether it tells of bad days, which an incident tells of too."""
    return bool(finding.subject and finding.kind in (*finding.subject.kind.finding_kinds, *_KINDS_OF_LATENESS))


def notes_about(subject: Subject, start: Day, end: Day | None, context: Context) -> list[Note]:
    """Returns the notes that name a subject, and whose days meet those of its trouble."""
    days = range(start, (end or context.history_days.stop) + 1)
    return [note for note in context.notes if overlap(note.days, days) and is_about(note, subject)]


def first_ticket(notes: Iterable[Note]) -> str:
    return next((note.ticket for note in notes if note.ticket), "")


def is_known(notes: Iterable[Note], context: Context) -> bool:
    return any((note.known_until or 0) >= context.request.as_of.toordinal() for note in notes)


def incident_cards(now: Sequence[Noted], before: Sequence[Noted] | None) -> list[Card]:
    """Returns the cards of a period's incidents.

    `before` are those of the period before, or None if that has no data to compare.
    """
    still_open = sum(each.incident.end is None for each in now)
    known = sum(each.status == KNOWN for each in now)
    return [
        Card(
            "Incidents",
            count(len(now)),
            "Runs of bad days of one feed, job or flow that touch the period, from the first bad day to recovery.",
            "no data to compare" if before is None else f"{count(len(before))} in the period before",
        ),
        Card(
            "Still open",
            count(still_open),
            "Incidents with no good record since.",
            f"{count(known)} known",
            Tone.BAD if still_open else Tone.PLAIN,
        ),
        Card(
            "Usual time to recover",
            _usual_time(now) or NOTHING,
            "The median, over those that recovered, of the days from the first bad day to the next good one.",
            "no data to compare"
            if before is None
            else f"{_usual_time(before) or 'none recovered'} in the period before",
        ),
    ]


def _usual_time(incidents: Sequence[Noted]) -> str:
    lengths = [len(each.incident.days) for each in incidents if each.status == RECOVERED]
    return f"{median(lengths):g} {'day' if median(lengths) == 1 else 'days'}" if lengths else ""


def incident_spans(incidents: Sequence[Noted], days: range) -> Spans:
    bars: dict[Subject, list[Bar]] = {}
    for each in incidents:
        incident = each.incident
        words = f"{incident.state.capitalize()}, {span_of(incident.days)}; {each.status}"
        bar = Bar(incident.days, _TONES.get(incident.state, Tone.BAD), words, incident.end is None)
        bars.setdefault(each.subject, []).append(bar)
    rows = [SpansRow(subject.name, subject.link, own) for subject, own in bars.items()]
    others = len(rows[MOST_SUBJECTS_DRAWN:])
    left_out = f"The table also has those of {plural(others, 'more subject')}." if others else ""
    legend = [("Short or failing", Tone.BAD), *((state.capitalize(), tone) for state, tone in _TONES.items())]
    return Spans("Timeline", days, rows[:MOST_SUBJECTS_DRAWN], legend, left_out)


class _Row(NamedTuple):
    subject: str
    link: str
    status: str
    state: str
    start: int
    end: int | None
    days: int
    cause: str
    size: int
    earlier: int
    owner: str
    note: str
    ticket: str
    id: str


INCIDENTS = Table(
    "incidents",
    "Incidents, open ones first",
    (
        Column("subject", "Subject", Kind.TEXT, "The feed, job or flow. It leads to its page.", link="link"),
        Column(
            "status",
            "Status",
            Kind.STATUS,
            "An open one is known while a note says so. A retired one ended because nothing is due any more.",
            tones={OPEN: Tone.BAD, KNOWN: Tone.WARN, RECOVERED: Tone.GOOD, RETIRED: Tone.MUTED},
            control=True,
        ),
        Column("state", "Kind", Kind.TEXT, "What most of its days were: short, failing, late or missing."),
        Column("start", "Start", Kind.DAY, "Its first bad day."),
        Column("end", "End", Kind.DAY, "The day of the first good record after it."),
        Column("days", "Days", Kind.COUNT, "From its start to its end, or so far; at least one."),
        Column("cause", "Main cause", Kind.PROSE, "The first cause of most of its days."),
        Column("size", "Affected", Kind.COUNT, "The items, runs or events that were short, missing or late."),
        Column("earlier", "Earlier", Kind.COUNT, "The subject's incidents before this one, within 400 days."),
        Column(
            "owner", "Owner", Kind.TEXT, "From [[expect]] or [systems] in site.toml, or its platform.", control=True
        ),
        Column("note", "Note", Kind.PROSE, "The latest note on it. It leads to its ticket.", link="ticket"),
        Column("id", "Id", Kind.CODE, "It stays the same from night to night, and in every period."),
    ),
    empty="No feed, job or flow had a bad day.",
    extras=("id",),
)


def incident_table(incidents: Sequence[Noted]) -> Table:
    rows = [
        _Row(
            each.subject.name,
            each.subject.link,
            each.status,
            incident.state,
            incident.start,
            incident.end,
            len(incident.days),
            incident.cause,
            incident.size,
            incident.earlier,
            each.owner,
            note_words(each.notes[0]) if each.notes else "",
            each.ticket,
            incident.id,
        )
        for each in incidents
        for incident in [each.incident]
    ]
    return INCIDENTS.of(frame_of(_Row, rows))


@cache
def note_words(note: Note) -> str:
    """Returns the start of a note as plain text."""
    from markdown_it import MarkdownIt

    words = (child for token in MarkdownIt().parse(note.markdown) for child in [*(token.children or ()), token])
    is_text, is_gap = ("text", "code_inline"), ("inline", "softbreak", "hardbreak")
    text = "".join(each.content if each.type in is_text else " " for each in words if each.type in is_text + is_gap)
    return excerpt(text, 160) or "See the ticket."
