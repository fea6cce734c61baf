"""One daily report for each feed and day, from all the copies and rows that are stored."""

from collections.abc import Iterable, Sequence

from generator.grouping import grouped_by
from generator.reading.problems import Problem
from generator.records.item_rows import report_of_rows
from generator.records.items import DailyReport
from generator.reports.copies import Conflict, conflict_problems, latest_copies
from generator.wording import excerpt, full_day


def merge_reports(stored: Iterable[DailyReport]) -> tuple[list[DailyReport], list[Problem]]:
    """Returns the reports in order of day, and what contradicts itself.

    A platform's report is whole, so its latest copy replaces the others. A table may hold any part of a day, so its
    rows merge by item with whatever else is stored.
    """
    stored = list(stored)
    whole, problems = latest_copies(
        (report for report in stored if not report.is_table),
        identity=lambda report: report.feed,
        system=lambda report: report.feed.system,
        badness=lambda report: (report.counts.faults, report.counts.short, report.missed_cutoff),
    )
    tables = sorted((each for each in stored if each.is_table), key=lambda each: each.file)
    parts = grouped_by([*whole, *tables], lambda report: (report.day, report.feed))
    reports = [_merged(parts[key]) for key in sorted(parts)]
    conflicts = (
        Conflict(f"{excerpt(worse.id, 40)!r} on {full_day(report.day)}", report.day, report.feed.system, worse, other)
        for report in reports
        for worse, other in report.conflicts
    )
    return reports, problems + conflict_problems(conflicts, "a `time` or an `attempt`")


def _merged(parts: Sequence[DailyReport]) -> DailyReport:
    first = parts[0]
    if len(parts) == 1:
        return first
    rows = (row for part in parts for row in (*part.items(), *part.earlier))
    cutoff = next(filter(None, (part.cutoff for part in parts)), None)
    if cutoff:
        cutoff = cutoff._replace(missed=any(part.missed_cutoff for part in parts))
    names = {group.id: group.name for group in first.groups}
    merged = report_of_rows(first.feed, first.day, rows, cutoff, first.file, names)
    return merged._replace(updated=first.updated, is_table=first.is_table)
