"""Names in site.toml and in notes that match nothing, which would otherwise go unused in silence."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from generator.errors import suggest
from generator.masking import mask
from generator.reports.finding import Finding, Severity
from generator.reports.report import Context
from generator.reports.watch.watchlist import is_about
from generator.settings import SETTINGS_FILE
from generator.settings.expect import Expectation
from generator.subjects.subject import Subject, short_key
from generator.subjects.timeline import Timeline
from generator.wording import excerpt

_NAMES_LISTED = 12


def with_nearest_names(findings: Iterable[Finding], timelines: Sequence[Timeline]) -> Iterator[Finding]:
    """Adds to the finding of each declared subject that has no record the name that was perhaps meant."""
    unmatched = {each.subject for each in timelines if _matches_nothing(each)}
    for finding in findings:
        if finding.subject and finding.subject in unmatched:
            finding = replace(finding, details=[*finding.details, _nearest(finding.subject, timelines)])
        yield finding


def with_near_old_names(findings: Iterable[Finding], entries: Sequence[Expectation]) -> Iterator[Finding]:
    """Adds to the finding of a silent subject each `was` that nearly names it.

    A `was` that matches nothing is no fault in itself, since the records of an old name leave the history in time.
    """
    for finding in findings:
        if (subject := finding.subject) and finding.kind == subject.kind.finding_kinds.silent:
            hints = [
                f"{SETTINGS_FILE} has was = {excerpt(entry.was, 60)!r}, which is not quite this name. "
                f"If it is now {excerpt(entry.job or entry.report or entry.system, 60)}, correct that."
                for entry in entries
                if entry.was and _nearly_renames(entry, subject)
            ]
            finding = replace(finding, details=[*finding.details, *hints])
        yield finding


def _nearly_renames(entry: Expectation, subject: Subject) -> bool:
    if subject.is_named_by(entry.system, entry.report, job=entry.job):
        return False
    if not subject.kind.has_systems:
        names = [subject.key] if entry.job else []
    elif entry.report:
        is_of_system = subject.is_named_by(entry.system, None)
        names = [subject.key, short_key(subject.system, subject.key)] if is_of_system else []
    else:
        names = [subject.system] if entry.system else []
    return bool(difflib.get_close_matches(entry.was.casefold(), [name.casefold() for name in names], cutoff=0.8))


def _matches_nothing(timeline: Timeline) -> bool:
    return timeline.terms.declared_by == SETTINGS_FILE and not (timeline.stored or timeline.later)


def unknown_names(context: Context, timelines: Sequence[Timeline]) -> Iterator[Finding]:
    """Yields a finding for each name in site.toml or in a note that matches nothing.

    `timelines` are those of every subject.
    """
    settings, systems = context.request.settings, context.directory.systems
    subjects = [each.subject for each in timelines]
    for name in settings.systems:
        if name.casefold() not in map(str.casefold, systems):
            yield _unknown(f"[systems.{name}] in {SETTINGS_FILE} matches no system", _hint(name, systems))
    for each in timelines:
        if _matches_nothing(each) and not (each.silence or each.is_retired or each.terms.first):
            what = f"{each.subject.name} under [[expect]] in {SETTINGS_FILE} matches no {each.subject.kind.noun}"
            yield _unknown(what, _nearest(each.subject, timelines))
    flows = [subject for subject in subjects if not subject.kind.is_scheduled]
    for entry in settings.expect:
        if entry.flow and flows and not any(flow.is_named_by(None, None, flow=entry.flow) for flow in flows):
            what = f"{entry.flow} under [[expect]] in {SETTINGS_FILE} matches no flow"
            yield _unknown(what, _hint(entry.flow, [flow.name for flow in flows]))
    window = timelines[0].window if timelines else range(0)
    for note in context.notes_on(window, None):
        name = note.job or note.flow or note.report or note.system or ""
        has_effect = note.planned or (note.known_until or 0) >= context.request.today
        if name and has_effect and not any(is_about(note, subject) for subject in subjects):
            names = [*systems, *(subject.name for subject in subjects)]
            yield _unknown(f"The note {note.file} names {name}, which matches nothing", _hint(name, names))


def _nearest(subject: Subject, timelines: Sequence[Timeline]) -> str:
    known = [each.subject for each in timelines if each.stored and each.subject.kind is subject.kind]
    if subject.kind.has_systems and not any(other.system == subject.system for other in known):
        return _hint(subject.system, [other.system for other in known])
    return _hint(subject.key, [other.key for other in known if other.system == subject.system])


def _hint(wrong: str, known: Sequence[str]) -> str:
    names = set(map(mask, known))
    hint = suggest(wrong, names)
    return hint if hint.endswith("?") or 0 < len(names) <= _NAMES_LISTED else "Check its spelling, or remove it."


def _unknown(headline: str, hint: str) -> Finding:
    return Finding(
        "unknown-name", Severity.NEEDS_ACTION, excerpt(headline, 200), "/sources.html", [hint], topic=headline
    )
