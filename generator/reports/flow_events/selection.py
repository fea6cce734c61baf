"""The events that the `events` command asks for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from generator.errors import UsageError, suggest
from generator.periods import Period
from generator.progress import progress
from generator.reports.flow_events.listing import listed
from generator.reports.flow_events.report import FlowEvents
from generator.reports.flow_events.store import Store


@dataclass(frozen=True)
class Selection:
    environment: str
    integration: str | None
    flows: Sequence[str]
    trace_key: str | None


def selected_events(report: FlowEvents, period: Period, selection: Selection) -> Iterator[pa.Table]:
    """Refuses a name that is not known at once, before any event is asked for."""
    store = report.stores.get(selection.environment.lower())
    if store is None:
        raise UsageError(f"There is no environment {selection.environment!r}. {suggest(selection.environment, report.stores)}")
    flows = _chosen_flows(store, selection)

    def batches() -> Iterator[pa.Table]:
        slices = store.slices(report.line.instants(period.days))
        with progress("Writing events", len(slices)) as advance:
            for instants in slices:
                if (events := store.events(instants)) is not None:
                    if selection.trace_key is not None:
                        events = events.filter(pc.equal(events["traceKey"], selection.trace_key))
                    if flows is not None:
                        events = events.filter(pc.is_in(events["_flowId"], pa.array(sorted(flows), pa.string())))
                    if len(events):
                        yield listed(events, store.names, report.line.zone)
                advance(1)

    return batches()


def _chosen_flows(store: Store, selection: Selection) -> set[str] | None:
    if selection.integration is None and not selection.flows:
        return None
    names = store.names
    pieces = (piece for stored in store.reports for piece in stored.pieces)
    flows = {*names.flow_ids, *(flow for piece in pieces for flow in names.flows_of(piece.flows).to_pylist())}
    flows.update(stored.only_flow for stored in store.reports)
    if selection.integration is not None:
        known = {integration for flow in flows for integration in names.lineage(flow)}
        wanted = _matching("integration", selection.integration, known, names.name)
        flows = {flow for flow in flows if wanted.intersection(names.lineage(flow))}
    if selection.flows:
        flows = {flow for name in selection.flows for flow in _matching("flow", name, flows, names.flow)}
    return flows


def _matching(noun: str, wanted: str, ids: set[str], name: Callable[[str], str]) -> set[str]:
    if matches := {each for each in ids if wanted == each or wanted.casefold() == name(each).casefold()}:
        return matches
    raise UsageError(f"There is no {noun} {wanted!r} to choose. {suggest(wanted, map(name, ids))}")
