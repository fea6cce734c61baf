"""One feed on one day: in the shape that all subjects share, and as its day's page has it."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from generator.records.items import SENT, STATUSES, WAITING, DailyReport
from generator.reports.deliveries.figures import day_link
from generator.reports.links import source_link
from generator.reports.parts import Fact
from generator.subjects.shape import SubjectDay
from generator.subjects.subject import FindingKinds, SubjectKind
from generator.wording import (
    after_retries,
    clock,
    count,
    excerpt,
    listing,
    local,
    moment,
    plural,
    short_day,
)

FEED = SubjectKind(
    noun="feed",
    record="report",
    unit="item",
    good="sent",
    verb="reports",
    has_not="has stored no report",
    did_not="stored no report",
    is_failing="has been short every report day",
    failed_latest="was short on its latest report day,",
    failed_before="was short",
    finding_kinds=FindingKinds(
        silent="silent-feed", missed_days="missing-report", failing="short-feed", failed_before="short-days"
    ),
    day_link=lambda day, subject: day_link(day, subject.name),
    target=lambda settings, subject: (settings.targets.limits | settings.of_system(subject.system).targets.limits).get(
        "min_sent_percent"
    ),
    share_title="Items delivered",
    short_word="short",
    has_systems=True,
)
_ITEMS_NAMED = 3


def feed_day(report: DailyReport, zone: ZoneInfo) -> SubjectDay:
    counts = report.counts
    finishes = [group.last_sent for group in report.groups if group.last_sent]
    cutoff = f". Cutoff {cutoff_text(report, zone)}" if report.missed_cutoff else ""
    return SubjectDay(
        report.day,
        *report.feed,
        expected=counts.expected,
        good=counts.sent,
        failed=counts.faults,
        pending=counts.waiting,
        outcome=counts_text(report) + cutoff,
        causes="\n".join(_causes(report)),
        ended=max(finishes, default=None),
        stored=report.newest,
        missed_cutoff=report.missed_cutoff,
        members=report.members,
        absent=counts.no_data,
    )


def _causes(report: DailyReport) -> Iterator[str]:
    """Yields a line for each of the first few items that were not sent, those that only wait last."""
    items = sorted(report.unsent, key=lambda item: item.status == WAITING.text)
    for item in items[:_ITEMS_NAMED]:
        named = f"{excerpt(item.name, 60)} ({excerpt(item.status, 30)})"
        yield f"{named}: {excerpt(item.message)}" if item.message else named
    if others := len(items[_ITEMS_NAMED:]):
        yield f"And {plural(others, 'more item')} on {short_day(report.day)}."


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
    if report.retried:
        retried = [f"{item.name}: {item.status}, {after_retries(item.retries)}" for item in report.retried]
        yield Fact("Retries", listing(retried, 10))
    if report.updated:
        yield Fact("Updated", moment(local(report.updated, zone)))
    yield Fact("File", report.file, source_link(report.file))
