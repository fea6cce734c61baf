"""The pages of a period that lie over all reports: Incidents and Trends."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from generator.reports.parts import Block, Card, Table
from generator.service.incidents import INCIDENTS, incident_cards, incident_spans, incident_table, incidents_in
from generator.service.overview import Overview
from generator.service.trends import BY_MONTH, MOVERS, month_table, mover_table


class Review(NamedTuple):
    name: str
    title: str
    about: str
    """For Help."""
    tables: Sequence[Table]
    blocks: Callable[[Overview], Sequence[Block]]
    cards: Callable[[Overview], Sequence[Card]] = lambda overview: ()


def _incident_cards(overview: Overview) -> list[Card]:
    timelines = overview.timelines_before
    before = incidents_in(overview.period.before().days, timelines, overview.context) if timelines else None
    return incident_cards(overview.incidents, before)


def _incident_blocks(overview: Overview) -> list[Block]:
    table = incident_table(overview.incidents)
    return [incident_spans(overview.incidents, overview.period.days), table] if overview.incidents else [table]


def _trend_blocks(overview: Overview) -> list[Block]:
    days, days_before = overview.period.days, overview.period.before().days
    now = {timeline: timeline.tally(days) for timeline in overview.timelines}
    before = {timeline: timeline.tally(days_before) for timeline in overview.timelines_before}
    return [mover_table(now, before, days_before), month_table(overview.timelines, overview.context.request.settings)]


REVIEWS = (
    Review(
        "incidents",
        "Incidents",
        "An incident is a run of bad days of one feed, job or flow: short, failing, late or missing. It starts with "
        "the first, and ends with the next good record. A period has those that touch it. Planned days are left out.",
        [INCIDENTS],
        _incident_blocks,
        _incident_cards,
    ),
    Review(
        "trends",
        "Trends",
        "How each feed, job and flow has done, as the share that went well of all that was due. Each name leads to a "
        "page with its schedule, its owner and up to 400 days of its history. A flow has only the days that were read.",
        [MOVERS, BY_MONTH],
        _trend_blocks,
    ),
)
