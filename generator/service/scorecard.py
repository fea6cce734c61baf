"""The scorecard: a row for each system, with its own verdict."""

from typing import NamedTuple

from generator.file_names import file_names
from generator.periods import Period
from generator.reports.frames import frame_of
from generator.reports.parts import Column, Kind, Table
from generator.service.book import Book
from generator.service.overview import Overview
from generator.subjects.tally import total
from generator.tones import Tone

_STANDINGS = {Tone.BAD: "needs attention", Tone.WARN: "to look at", Tone.GOOD: "all well"}


class _Row(NamedTuple):
    system: str
    link: str
    standing: str
    delivered: float | None
    on_time: float | None
    missing_days: int
    open: int
    missed: int
    owner: str


SCORECARD = Table(
    "scorecard",
    "Systems, worst first",
    (
        Column("system", "System", Kind.TEXT, "It leads to the system's own overview.", link="link"),
        Column(
            "standing",
            "Verdict",
            Kind.STATUS,
            "The colour of its own verdict.",
            tones={text: tone for tone, text in _STANDINGS.items()},
        ),
        Column("delivered", "Delivered", Kind.SHARE, "Items sent, of those expected or due and never reported."),
        Column("on_time", "On time", Kind.SHARE, "Due days with everything sent in time."),
        Column("missing_days", "Missing days", Kind.COUNT, "Due days with no report.", tone=Tone.BAD),
        Column("open", "Open incidents", Kind.COUNT, "Incidents with no good record since.", tone=Tone.BAD),
        Column("missed", "Targets missed", Kind.COUNT, "Of the overall targets and its own.", tone=Tone.BAD),
        Column("owner", "Owner", Kind.TEXT, "From [systems] in site.toml, else the owners of its feeds."),
    ),
    empty="No system is known.",
)


def scorecard(book: Book, period: Period) -> Table:
    files = file_names(book.systems)
    rows = [_row(book.overview(period, name), f"/{period.name}/index.{files[name]}.html") for name in book.systems]
    order = list(_STANDINGS.values())
    rows.sort(key=lambda row: (order.index(row.standing), not row.open, row.delivered or 0))
    return SCORECARD.of(frame_of(_Row, rows))


def _row(overview: Overview, link: str) -> _Row:
    system = overview.system or ""
    tally = total(timeline.tally(overview.period.days) for timeline in overview.timelines)
    return _Row(
        system,
        link,
        _STANDINGS[overview.tone],
        tally.delivered_percent,
        tally.on_time_percent,
        tally.missing_days,
        sum(each.incident.end is None for each in overview.incidents),
        len(overview.missed_targets),
        overview.owner_of(system),
    )
