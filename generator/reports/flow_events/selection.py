"""The events that the `events` command asks for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from generator.errors import UsageError, suggest
from generator.periods import Period
from generator.records.flows import Names
from generator.reports.flow_events.coverage import coverage, gaps, gaps_text
from generator.reports.flow_events.listing import listed
from generator.reports.flow_events.report import FlowEvents
from generator.reports.flow_events.store import EventStore
from generator.wording import plural, span_of

Batch = Callable[[], pa.Table | None]
"""Gives the chosen events of one slice of time, if it has any."""


@dataclass(frozen=True)
class Selection:
    environment: str
    integration: str | None
    flows: Sequence[str]
    trace_key: str | None


class EventListing(FlowEvents):
    """Reads the events of one period to hand them out, and works out no figure."""

    def window(self, period: Period) -> range:
        return period.days

    def batches(self, selection: Selection) -> list[Batch]:
        """Returns the batches in order of time.

        A name that is not known is refused at once, before any event is asked for.
        """
        store = self._store(selection)
        self._listed: list[int] = []
        batch = partial(self._batch, store, _chosen_flows(store, selection), selection.trace_key)
        return [partial(batch, instants) for instants in store.slices(self.line.instants(self.wanted_days))]

    def remarks(self, selection: Selection) -> Iterator[str]:
        """Says how many events were listed, and what the stored reports do not cover."""
        days = self.wanted_days
        yield f"{plural(sum(self._listed), 'event')}, {span_of(days)}."
        store = self._store(selection)
        states = coverage(store, self.line, days, days)
        if missing := gaps(states, self.context.request.as_of.toordinal()):
            yield gaps_text(missing, store.names)
        if not self._listed and (stored := self.stored_days):
            yield f"The content covers {span_of(stored)}."

    def _store(self, selection: Selection) -> EventStore:
        if (name := selection.environment.lower()) not in self.stores:
            raise UsageError(f"There is no environment {name!r}. {suggest(name, self.stores)}")
        return self.stores[name]

    def _batch(
        self, store: EventStore, flows: set[str] | None, trace_key: str | None, instants: range
    ) -> pa.Table | None:
        events = store.events(instants)
        if events and trace_key is not None:
            events = events.filter(pc.equal(events["key"], trace_key))
        if events and flows is not None:
            events = events.filter(pc.is_in(events["flow_id"], pa.array(sorted(flows), pa.string())))
        if not events:
            return None
        self._listed.append(len(events))
        return listed(events, store.names, self.line.zone)


def _chosen_flows(store: EventStore, selection: Selection) -> set[str] | None:
    if selection.integration is None and not selection.flows:
        return None
    names = store.names
    flows = {*names.flow_ids, *store.flows_in(piece for stored in store.reports for piece in stored.pieces)}
    flows.update(stored.only_flow for stored in store.reports)
    if selection.integration is not None:
        known = {integration for flow in flows for integration in names.lineage(flow)}
        wanted = _matching("integration", selection.integration, known, names.integration_name, names)
        flows = {flow for flow in flows if wanted.intersection(names.lineage(flow))}
    if selection.flows:
        flows = {flow for name in selection.flows for flow in _matching("flow", name, flows, names.flow, names)}
    return flows


def _matching(noun: str, wanted: str, ids: set[str], name: Callable[[str], str], names: Names) -> set[str]:
    """Returns the ids that a name or an id chooses.

    A name that several share chooses them all, and the name that the site shows for one chooses that one.
    """
    if matches := {
        each
        for each in ids
        if wanted == each or wanted.casefold() in (name(each).casefold(), names.name(each).casefold())
    }:
        return matches
    raise UsageError(f"There is no {noun} {wanted!r} to choose. {suggest(wanted, map(name, ids))}")
