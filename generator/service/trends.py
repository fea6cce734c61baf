"""How subjects have done over time: by week and month, and against the period before."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from generator.periods import MONTHS, Day
from generator.reports.frames import frame_of
from generator.reports.parts import Column, Kind, Table
from generator.settings import Settings
from generator.subjects.tally import Tally, total
from generator.subjects.timeline import Timeline
from generator.tones import Tone
from generator.wording import count, span, weekday

MONTHS_SHOWN = 6
MOST_MOVERS = 10
_LEAST_MOVE = 0.05


def month_name(days: range) -> str:
    first = date.fromordinal(days.start)
    return f"{MONTHS[first.month - 1][:3]} {first.year}"


@lru_cache(maxsize=64)
def months_of(days: range) -> list[range]:
    """Returns the days cut where a month starts."""
    return _cut(groupby(days, lambda day: date.fromordinal(day).month))


@lru_cache(maxsize=64)
def weeks_of(days: range) -> list[range]:
    """Returns the days cut where a week starts."""
    return _cut(groupby(days, lambda day: day - weekday(day)))


def _cut(groups: Iterable[tuple[int, Iterable[Day]]]) -> list[range]:
    parts = (list(days) for _, days in groups)
    return [range(days[0], days[-1] + 1) for days in parts]


def by_month(timelines: Sequence[Timeline]) -> dict[range, Tally]:
    """Returns the sums over these subjects of their latest six months, the earliest first."""
    return {month: total(timeline.tally(month) for timeline in timelines) for month in _latest_months(timelines)}


def _latest_months(timelines: Sequence[Timeline]) -> list[range]:
    return months_of(timelines[0].window)[-MONTHS_SHOWN:] if timelines else []


_SUBJECT = Column("subject", "Subject", Kind.TEXT, "The feed, job or flow. It leads to its page.", link="link")
_KIND = Column("kind", "Kind", Kind.TEXT, "A feed, a job or a flow.", control=True)
_OWNER = Column("owner", "Owner", Kind.TEXT, "Who looks after it.", control=True)
_TARGET = (
    Column("target", "Target", Kind.SHARE, "The share that site.toml asks for, overall or of its system."),
    Column("below", "Months below", Kind.COUNT, "How many of these months are below the target.", tone=Tone.BAD),
)
_SHARE_HELP = "Items delivered, runs complete or events with no error, of all that were due. Planned days are left out."

BY_MONTH = Table(
    "trends",
    "Share that went well, by month",
    (_SUBJECT, *_TARGET, _KIND, _OWNER),
    empty="No feed, job or flow is known.",
    note="The lowest in the latest month come first. That month counts up to the end of the period.",
)
MOVERS = Table(
    "trends-movers",
    "Biggest movers since the period before",
    (
        _SUBJECT,
        Column("way", "Moved", Kind.STATUS, "Which way.", tones={"better": Tone.GOOD, "worse": Tone.BAD}),
        Column("before", "Before", Kind.SHARE, "Its share in the period before."),
        Column("now", "Now", Kind.SHARE, _SHARE_HELP),
        Column("points", "Difference", Kind.SHARE, "The difference, in percentage points."),
    ),
    empty="No share has moved, or the period before has no data to compare.",
)


class _Mover(NamedTuple):
    subject: str
    link: str
    way: str
    before: float
    now: float
    points: float


def month_table(timelines: Sequence[Timeline], settings: Settings) -> Table:
    """Returns the latest month first, so that a phone shows it."""
    shares: dict[str, list[float | None]] = {}
    labels: dict[str, str] = {}
    for month in _latest_months(timelines):
        column = [timeline.tally(month).delivered_percent for timeline in timelines]
        if shares or any(each is not None for each in column):
            key = f"{date.fromordinal(month.start):%Y-%m}"
            shares[key], labels[key] = column, month_name(month)
    texts = {
        "subject": [each.subject.name for each in timelines],
        "link": [each.subject.link for each in timelines],
        "kind": [each.subject.kind.noun for each in timelines],
        "owner": [each.terms.owner for each in timelines],
    }
    months = list(reversed(shares))
    targets = np.array([each.subject.kind.target(settings, each.subject) for each in timelines], float)
    figures = {month: np.array(column, float) for month, column in shares.items()}
    below = np.where(np.isnan(targets), np.nan, sum(column < targets for column in figures.values()))
    names = {key: pd.array(column, "str") for key, column in texts.items()}
    rows = pd.DataFrame({**names, **figures, "target": targets, "below": below}, copy=False)
    columns = (
        _SUBJECT,
        *(Column(key, labels[key], Kind.SHARE, _SHARE_HELP) for key in months),
        *(_TARGET if np.isfinite(targets).any() else ()),
        _KIND,
        _OWNER,
    )
    rows = rows.sort_values(months, kind="stable") if months else rows
    return Table(BY_MONTH.name, BY_MONTH.title, columns, BY_MONTH.empty, BY_MONTH.note, rows)


def mover_table(now: Mapping[Timeline, Tally], before: Mapping[Timeline, Tally], days_before: range) -> Table:
    earlier = {timeline.subject: tally.delivered_percent for timeline, tally in before.items()}
    movers = []
    for timeline, tally in now.items():
        subject, share = timeline.subject, tally.delivered_percent
        if share is not None and (old := earlier.get(subject)) is not None and abs(share - old) >= _LEAST_MOVE:
            way = "better" if share > old else "worse"
            movers.append(_Mover(subject.name, subject.link, way, old, share, abs(share - old)))
    note = f"Before is {span(days_before[0], days_before[-1])}."
    if len(movers) > MOST_MOVERS:
        note += f" These are the {MOST_MOVERS} that moved furthest, of {count(len(movers))}."
    furthest = sorted(movers, key=lambda each: -each.points)[:MOST_MOVERS]
    return replace(MOVERS, note=note).of(frame_of(_Mover, furthest))
