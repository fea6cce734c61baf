"""What needs attention over all reports: the findings about the input itself, and the order of all findings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from generator.reading.problems import Problem
from generator.reports.finding import Finding, Severity
from generator.reports.report import Section
from generator.wording import excerpt, plural

MOST_FINDINGS = 10
MOST_OF_A_KIND = 3
_FILES_NAMED = 3
_HEAVIER_THAN_ANY = 1e18


def unreadable_input(problems: Sequence[Problem]) -> Iterator[Finding]:
    """Yields one finding for all these problems, if there are any."""
    if problems:
        files = plural(len({problem.file for problem in problems}), "input file")
        details = [f"{problem.file}: {excerpt(problem.prose, 240)}" for problem in problems[:_FILES_NAMED]]
        headline = f"The figures are incomplete: {files} could not be read in full"
        yield Finding("unreadable", Severity.UNREADABLE, headline, "/sources.html#unreadable", details)


def missing_data(sections: Sequence[Section]) -> Iterator[Finding]:
    """Yields one finding if the period has no data at all, and else one for each report that should have some."""
    if not has_data(sections) and not _was_nothing_due(sections):
        yield Finding(
            "no-data",
            Severity.ONGOING,
            "There is no data for this period",
            "/sources.html",
            [section.absence for section in sections] or ["The content folder has no report's folder."],
            _HEAVIER_THAN_ANY,
            all_clear="There is data again",
        )
        return
    for section in sections:
        if section.absence and section.expects_data:
            yield Finding(
                "no-data",
                Severity.NEEDS_ACTION,
                f"No {section.report.noun} are stored for this period",
                section.name,
                [section.absence],
                topic=section.name,
                all_clear=f"There are {section.report.noun} again",
            )


def has_data(sections: Sequence[Section]) -> bool:
    return any(section.days_with_data for section in sections)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (_rank(each), each.severity, -each.weight, each.headline))


def shortlist(findings: Sequence[Finding]) -> list[Finding]:
    """Picks the findings that head a page, and keeps their order.

    Live trouble is picked before the rest. After its first few, a kind takes turns with the other kinds, so that it
    cannot crowd them out.
    """
    seen: Counter[str] = Counter()
    candidates = []
    for place, finding in enumerate(findings):
        if finding.severity < Severity.PAST or seen[finding.kind] < MOST_OF_A_KIND:
            turn = max(seen[finding.kind], MOST_OF_A_KIND - 1)
            candidates.append((_rank(finding), turn, place))
        seen[finding.kind] += 1
    picked = sorted(place for _, _, place in sorted(candidates)[:MOST_FINDINGS])
    return [findings[place] for place in picked]


def _rank(finding: Finding) -> int:
    """Puts new trouble before what is known, and that before what is over."""
    if finding.severity is Severity.PAST:
        return 2
    return 1 if finding.is_known else 0


def _was_nothing_due(sections: Sequence[Section]) -> bool:
    with_subjects = [section for section in sections if section.timelines]
    return bool(with_subjects) and all(section.is_idle for section in with_subjects)
