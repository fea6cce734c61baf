"""What the calendar and the day pages say of one feed on one day."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from generator.periods import Day
from generator.records.items import SENT, STATUSES, DailyReport
from generator.reports.deliveries.figures import day_link
from generator.reports.parts import Cell, Fact, Mark, source_link
from generator.wording import NOTHING, clock, count, local, moment, named_day, plural, share


def report_cell(report: DailyReport, label: str, zone: ZoneInfo) -> Cell:
    counts = report.counts
    if not counts.expected:
        mark, text = Mark.NOTHING_EXPECTED, "n/a"
    else:
        mark = Mark.FAILED if counts.faults else Mark.SHORT if counts.short else Mark.ALL_SENT
        text = share(counts.percent, 0).removesuffix("%")
    cutoff = f" Cutoff {cutoff_text(report, zone)}." if report.missed_cutoff else ""
    description = f"{label}, {named_day(report.day)}: {counts_text(report)}.{cutoff}"
    return Cell(mark, text, description, day_link(report.day, label), report.missed_cutoff)


def empty_cell(mark: Mark, why: str, label: str, day: Day, *, has_page: bool = False) -> Cell:
    text = "?" if mark is Mark.UNREADABLE else NOTHING
    link = day_link(day, label) if has_page or mark is not Mark.NO_REPORT else ""
    return Cell(mark, text, f"{label}, {named_day(day)}: {why}.", link)


def counts_text(report: DailyReport) -> str:
    counts = report.counts
    if not counts.expected:
        return f"nothing expected, {plural(counts.not_available, 'item')} not available"
    sent = f"{count(counts.sent)} of {count(counts.expected)} sent"
    rest = (f"{count(number)} {status.text}" for status, number in zip(STATUSES, counts, strict=True) if number)
    return ", ".join([sent, *(text for text in rest if not text.endswith(f" {SENT.text}"))])


def cutoff_text(report: DailyReport, zone: ZoneInfo) -> str:
    if report.cutoff is None:
        return "not checked"
    at = "" if report.cutoff.minutes is None else f" at {clock(report.cutoff.minutes)}"
    if report.cutoff.resolved:
        return f"missed{at}; everything was sent by {moment(local(report.cutoff.resolved, zone))}"
    return f"{'missed' if report.cutoff.missed else 'met'}{at}"


def report_facts(report: DailyReport, zone: ZoneInfo) -> Iterator[Fact]:
    yield Fact("Items", counts_text(report))
    yield Fact("Cutoff", cutoff_text(report, zone))
    if report.updated:
        yield Fact("Updated", moment(local(report.updated, zone)))
    yield Fact("File", report.file, source_link(report.file))
