"""Which days the stored reports cover, so that "no events" can be told from "not downloaded"."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from generator.periods import Day, overlap
from generator.records.downloads import Download
from generator.records.flows import Names
from generator.reports.flow_events.facts import DayLine
from generator.reports.flow_events.store import EventStore, StoredReport, Unrecorded, instants_of
from generator.wording import listing, spans

COVERED, PRESUMED, PARTLY, NOT_DOWNLOADED = "covered", "presumed covered", "partly downloaded", "not downloaded"


class Cover(NamedTuple):
    state: str
    lacking: frozenset[str] = frozenset()
    """The flows that a partly downloaded day does not have in full."""

    @property
    def is_whole(self) -> bool:
        return self.state in (COVERED, PRESUMED)


class _Recorded(NamedTuple):
    download: Download
    is_whole: bool
    has_events: bool


def time_range(report: StoredReport) -> range | None:
    """Returns what a report was asked to cover if that is recorded, else the time from its first event to its last."""
    if report.download:
        return report.download.instants
    return instants_of(report.pieces) if report.pieces else None


def coverage(store: EventStore, line: DayLine, days: range, look_back: range) -> dict[Day, Cover]:
    """Judges each of `days`. The reports of `look_back`, which holds those days, show which flows to expect."""
    seen = line.instants(look_back)
    recorded = [
        _Recorded(report.download, report.is_whole, bool(report.pieces))
        for report in store.reports
        if report.download and overlap(report.download.instants, seen)
    ]
    recorded.sort(key=lambda each: each.download.instants.stop)
    unrecorded = [each for each in store.unrecorded if overlap(each.instants, seen)]
    return {day: _cover(line.instants(range(day, day + 1)), recorded, unrecorded, store) for day in days}


def gaps(covers: Mapping[Day, Cover], as_of: Day) -> dict[Day, Cover]:
    """Returns the days that are over, and that the stored reports do not cover in full."""
    return {day: cover for day, cover in covers.items() if not cover.is_whole and day < as_of}


def gaps_text(covers: Mapping[Day, Cover], names: Names) -> str:
    return " ".join([f"Not downloaded, or only in part: {listing(spans(covers), 30)}.", *lacking_texts(covers, names)])


def lacking_texts(covers: Mapping[Day, Cover], names: Names) -> list[str]:
    """Returns sentences that name the flows which partly downloaded days lack, if there are any."""
    partial = {day: cover.lacking for day, cover in covers.items() if cover.lacking}
    if not partial:
        return []
    lacking = frozenset().union(*partial.values())
    texts = [f"The downloads of {listing(spans(partial))} lack some or all events of {flows_text(lacking, names)}."]
    if deleted := list(filter(names.is_deleted, lacking)):
        texts.append(f"Deleted since, so no pull can fill the gap: {flows_text(deleted, names)}.")
    return texts


def flows_text(flow_ids: Iterable[str], names: Names) -> str:
    return listing(sorted(names.short_flow(flow) for flow in flow_ids), 10)


def _cover(today: range, recorded: Sequence[_Recorded], unrecorded: Sequence[Unrecorded], store: EventStore) -> Cover:
    names = store.names
    of_today = [each for each in recorded if overlap(each.download.instants, today)]
    by_hand = [each for each in unrecorded if overlap(each.instants, today)]
    if not by_hand and not any(each.is_whole or each.has_events for each in of_today):
        return Cover(NOT_DOWNLOADED)

    expected = _recorded_flows(recorded, today, names) | _flows_seen_by_hand(unrecorded, today, names)
    # Someone who only downloads by hand may have saved the list of all flows, and want just a few of them.
    if store.keeps_records:
        expected |= _still_there(names.runnable_flows(today.stop), today, names)
    times_of: dict[str, list[range]] = {flow: [] for flow in expected}
    failed: set[str] = set()
    for download, is_whole, _ in of_today:
        if is_whole:
            for flow in download.flow_ids:
                times_of[flow].append(download.instants)
        else:
            failed.update(download.flow_ids)
    unproven = {flow for flow, times in times_of.items() if not _fill(times, today)}
    if expected and not unproven:
        return Cover(COVERED)

    # Nothing says what a report with no record was asked for, so it cannot make up for a download that failed.
    readable = [each for each in by_hand if each.is_whole]
    lacking = {flow for flow in unproven if flow in failed or not any(_speaks_for(r, flow, names) for r in readable)}
    return Cover(PRESUMED) if readable and not lacking else Cover(PARTLY, frozenset(lacking))


def _speaks_for(report: Unrecorded, flow: str, names: Names) -> bool:
    """Says whether a download with no record is presumed to cover a flow.

    A report of several flows is taken to be of their whole integration, since a quiet flow leaves no row.
    """
    if flow in report.flow_ids:
        return True
    return len(report.flow_ids) > 1 and any(names.lineage(each) == names.lineage(flow) for each in report.flow_ids)


def _recorded_flows(recorded: Sequence[_Recorded], today: range, names: Names) -> set[str]:
    """Returns the flows of each integration's downloads of that day or else those of its latest one."""
    flows: dict[str, set[str]] = {}
    latest: dict[str, Sequence[str]] = {}
    for download, _, _ in recorded:
        if overlap(download.instants, today):
            flows.setdefault(download.integration_id, set()).update(download.flow_ids)
        elif download.instants.stop <= today.start:
            latest[download.integration_id] = download.flow_ids
    earlier = [flow for integration, own in latest.items() if integration not in flows for flow in own]
    return set().union(*flows.values(), _still_there(earlier, today, names))


def _flows_seen_by_hand(unrecorded: Sequence[Unrecorded], today: range, names: Names) -> set[str]:
    begun = (each for each in unrecorded if each.instants.start < today.stop)
    return _still_there(set().union(*(each.flow_ids for each in begun)), today, names)


def _still_there(flows: Iterable[str], today: range, names: Names) -> set[str]:
    """Returns the flows that still existed when this day began.

    A deleted flow may have run until the pull that found it gone, and nobody can download those events.
    """
    return {flow for flow in flows if names.existed_at(flow, today.start)}


def _fill(spans: Iterable[range], whole: range) -> bool:
    reached = whole.start
    for span in sorted(spans, key=lambda span: span.start):
        if span.start <= reached:
            reached = max(reached, span.stop)
    return reached >= whole.stop
