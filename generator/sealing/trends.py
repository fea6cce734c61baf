"""The main figures of sealed periods, side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from generator.sealing.bag import Record

WIDTH, HEIGHT, MARGIN = 200, 44, 5


class SealedFigure(msgspec.Struct, frozen=True):
    key: str
    label: str
    value: float | None
    text: str


class Row(NamedTuple):
    seal: Record
    page: str
    figures: dict[str, SealedFigure]


class Point(NamedTuple):
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class Line:
    key: str
    label: str
    points: list[Point]
    path: str
    """For SVG. It has a gap wherever a period has no figure."""
    view_box: str = f"0 0 {WIDTH} {HEIGHT}"


@dataclass(frozen=True)
class Trend:
    title: str
    rows: list[Row]
    """The newest revision of each period, oldest period first."""
    lines: list[Line]


def trends(seals: Iterable[tuple[Record, str, Sequence[SealedFigure]]]) -> list[Trend]:
    """Returns a trend for each length of period, since a week's counts cannot be set against a month's."""
    by_length: dict[str, dict[str, Row]] = {"Months": {}, "Weeks": {}, "Quarters": {}, "Other periods": {}}
    for record, page, headlines in sorted(seals, key=lambda seal: (seal[0].period.first, seal[0].revision)):
        name = record.period.name
        by_length[_length_of(name)][name] = Row(record, page, {headline.key: headline for headline in headlines})
    return [_trend(title, list(rows.values())) for title, rows in by_length.items() if rows]


def _length_of(period_name: str) -> str:
    for mark, length in (("-to-", "Other periods"), ("-W", "Weeks"), ("-Q", "Quarters")):
        if mark in period_name:
            return length
    return "Months"


def _trend(title: str, rows: list[Row]) -> Trend:
    labels: dict[str, str] = {}
    for row in reversed(rows):
        for key, headline in row.figures.items():
            labels.setdefault(key, headline.label)
    return Trend(title, rows, [_line(key, label, rows) for key, label in labels.items()])


def _line(key: str, label: str, rows: list[Row]) -> Line:
    figures = [row.figures.get(key) for row in rows]
    values = {place: figure.value for place, figure in enumerate(figures) if figure and figure.value is not None}
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    points, path = [], ""
    for place, value in values.items():
        x = round(MARGIN + (WIDTH - 2 * MARGIN) * place / max(len(rows) - 1, 1), 1)
        y = round(MARGIN + (HEIGHT - 2 * MARGIN) * ((high - value) / (high - low) if high > low else 0.5), 1)
        points.append(Point(x, y, f"{rows[place].seal.period.title}: {rows[place].figures[key].text}"))
        path += f"{'L' if place - 1 in values else 'M'}{x} {y}"
    return Line(key, label, points, path)
