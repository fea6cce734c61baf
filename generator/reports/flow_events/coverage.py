"""Which days the stored reports cover, so that "no events" can be told from "not downloaded"."""

from collections.abc import Iterable, Mapping, Sequence

from generator.periods import Day, overlap
from generator.records.downloads import Download
from generator.records.flows import Names
from generator.reports.flow_events.facts import DayLine
from generator.reports.flow_events.store import EventStore, StoredReport
from generator.wording import listing, spans

COVERED, PARTLY, NOT_DOWNLOADED = "covered", "partly downloaded", "not downloaded"
_A_DAY = 86_400_000
"""A nightly pull notices a deletion up to this much later."""


def time_range(report: StoredReport) -> range | None:
    """What it was asked to cover if that is recorded, else from its first event to its last."""
    if report.download:
        return report.download.instants
    if not report.pieces:
        return None
    return range(min(piece.first for piece in report.pieces), max(piece.last for piece in report.pieces) + 1)


def coverage(store: EventStore, line: DayLine, days: range) -> dict[Day, str]:
    period = line.instants(days)
    ranges = [(report, span) for report in store.reports if (span := time_range(report)) and overlap(span, period)]
    recorded = [(report.download, span) for report, span in ranges if report.download]
    whole = [(report.download, span) for report, span in ranges if report.download and report.is_whole]
    states = {}
    for day in days:
        today = line.instants(range(day, day + 1))
        present = [report for report, span in ranges if overlap(span, today) and (report.pieces or report.is_whole)]
        if not present:
            states[day] = NOT_DOWNLOADED
        elif any(report.is_whole and not report.download for report in present):
            states[day] = COVERED  # Nothing records what it was asked for, so it is taken at its word.
        else:
            on_the_day = [(download, span) for download, span in whole if overlap(span, today)]
            flows = _expected_flows(recorded, today, store.names)
            spans_of = ([span for download, span in on_the_day if flow in download.flow_ids] for flow in flows)
            states[day] = COVERED if flows and all(_fill(spans, today) for spans in spans_of) else PARTLY
    return states


def gaps(states: Mapping[Day, str], as_of: Day) -> list[Day]:
    """Days that are over, and that the stored reports do not cover in full."""
    return [day for day, state in states.items() if state != COVERED and day < as_of]


def gaps_text(days: Sequence[Day]) -> str:
    return f"Not downloaded, or only in part: {listing(spans(days), 30)}."


def _expected_flows(recorded: Sequence[tuple[Download, range]], today: range, names: Names) -> set[str]:
    """For each integration, the flows of its downloads of that day, else those of its latest one that still exist."""
    flows: dict[str, set[str]] = {}
    earlier: dict[str, Sequence[str]] = {}
    for download, span in sorted(recorded, key=lambda pair: pair[1].stop):
        if overlap(span, today):
            flows.setdefault(download.integration_id, set()).update(download.flow_ids)
        elif span.stop <= today.start:
            earlier[download.integration_id] = [
                flow for flow in download.flow_ids if names.existed_at(flow, today.stop + _A_DAY)
            ]
    return {flow for each in {**earlier, **flows}.values() for flow in each}


def _fill(spans: Iterable[range], whole: range) -> bool:
    reached = whole.start
    for span in sorted(spans, key=lambda span: span.start):
        if span.start <= reached:
            reached = max(reached, span.stop)
    return reached >= whole.stop
