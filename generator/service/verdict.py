"""The verdict: the sentence that answers "is all well?" for one period and system."""

from collections.abc import Sequence

from generator.records.notes import Note
from generator.reports.finding import Finding
from generator.reports.report import Section
from generator.service.targets import Target
from generator.wording import excerpt, full_listing, plural, span_of

_PLANNED_WORK_NAMED = 2


def verdict_of(
    findings: Sequence[Finding], missed: Sequence[Target], sections: Sequence[Section], planned: Sequence[Note]
) -> str:
    """Words the verdict. `findings` has the worst first, and `sections` are those that drive the verdict."""
    if findings:
        answer = _worst_finding(findings, missed)
    elif missed:
        answer = _missed_target(missed)
    else:
        clauses = [section.all_well() for section in sections if section.days_with_data]
        answer = f"Nothing needs attention: {full_listing(clauses) or 'nothing was due'}."
    return f"{answer} {_planned_work(planned)}" if planned else answer


def subject_named_in(note: Note) -> str:
    """Returns the job, feed or system that a note of planned work names, or nothing if it is about them all."""
    return excerpt(note.job or note.report or note.system or "", 60)


def _worst_finding(findings: Sequence[Finding], missed: Sequence[Target]) -> str:
    worst, *others = findings
    rest = []
    if others:
        rest.append(f"{plural(len(others), 'other thing needs', 'other things need')} attention")
    if missed:
        rest.append(f"{plural(len(missed), 'target was', 'targets were')} missed")
    return f"{worst.headline}; {' and '.join(rest)}." if rest else f"{worst.headline}."


def _missed_target(missed: Sequence[Target]) -> str:
    target, *others = missed
    rest = f", and {plural(len(others), 'other')}" if others else ""
    return f"A target was missed ({target.subject}: {target.actual_text}, not {target.limit_text}){rest}."


def _planned_work(planned: Sequence[Note]) -> str:
    work = [
        f"{subject_named_in(note) or 'all feeds and jobs'}, {span_of(note.days)}"
        for note in planned[:_PLANNED_WORK_NAMED]
    ]
    if len(planned) > _PLANNED_WORK_NAMED:
        work.append("and more")
    return f"Planned work is left out ({'; '.join(work)})."
