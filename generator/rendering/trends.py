"""Small pictures as plain SVG: a line of figures, a year of days by week, and bars along a line of days."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from generator.periods import Day
from generator.rendering.calendar import day_head, marks_in
from generator.rendering.charts import tick_places
from generator.reports.parts import Bar, Cell, Kind, Spans, Trend, Weeks
from generator.wording import clock, duration, share, short_day, weekday

_MOST_TICKS = 4
_FORMATS: dict[Kind, Callable[[float], str]] = {Kind.SHARE: share, Kind.CLOCK: clock, Kind.DURATION: duration}
_SHARE_FLOORS = (99, 98, 96, 90, 80, 60, 0)
_HALF_HOUR = 30
_ROUND_MILLISECONDS = (100, 1000, 10_000, 60_000, 600_000, 3_600_000)


def line_path(values: Sequence[float | None], low: float, high: float) -> str:
    """Returns a path in a square of 100. It breaks where a value is missing, and a lone value is a dot."""
    pieces = []
    for is_known, run in groupby(enumerate(values), lambda pair: pair[1] is not None):
        points = [f"{_across(at, len(values)):.1f} {_down(value or 0, low, high):.1f}" for at, value in run]
        if is_known:
            pieces.append(f"M{'L'.join(points)}h0")
    return "".join(pieces)


def sparkline(values: Sequence[float | None]) -> str:
    """Returns the path of a trend that stands beside a figure, or nothing if there are too few values for one."""
    known = [value for value in values if value is not None]
    return line_path(values, min(known), max(known)) if len(known) > 2 else ""


def _across(place: float, length: int) -> float:
    return 100 * (place + 0.5) / length


def _down(value: float, low: float, high: float) -> float:
    return 100 - 100 * (value - low) / (high - low) if high > low else 50


class Point(NamedTuple):
    left: str
    top: str
    description: str
    is_off_target: bool


@dataclass(frozen=True)
class TrendView:
    """A trend as a line, with places in per cent of the picture."""

    trend: Trend
    template = "blocks/trend.html"

    @cached_property
    def _bounds(self) -> tuple[float, float]:
        known = [value for value in (*self.trend.values, self.trend.target) if value is not None]
        if self.trend.kind is Kind.SHARE:
            return next(floor for floor in _SHARE_FLOORS if floor <= min(known)), 100
        if self.trend.kind is Kind.CLOCK:
            return min(known) // _HALF_HOUR * _HALF_HOUR, (max(known) // _HALF_HOUR + 1) * _HALF_HOUR
        # Twice a round time, so that the middle line is round too.
        step = 2 * max((each for each in _ROUND_MILLISECONDS if 2 * each <= max(known)), default=50)
        return 0, (max(known) // step + 1) * step

    @property
    def path(self) -> str:
        return line_path(self.trend.values, *self._bounds)

    @property
    def grid(self) -> list[tuple[str, str]]:
        """Each line's place from the top, in per cent, and its label."""
        low, high = self._bounds
        return [self._level(value) for value in (low, (low + high) / 2, high)]

    @property
    def target(self) -> tuple[str, str] | None:
        return None if self.trend.target is None else self._level(self.trend.target)

    @property
    def ticks(self) -> list[tuple[str, str]]:
        labels = self.trend.labels
        return [(f"{_across(at, len(labels)):.1f}", labels[at]) for at in tick_places(len(labels), _MOST_TICKS)]

    @property
    def points(self) -> list[Point]:
        trend, points = self.trend, []
        for at, (label, value) in enumerate(zip(trend.labels, trend.values, strict=True)):
            if value is not None:
                target = value if trend.target is None else trend.target
                is_off = value < target if trend.kind is Kind.SHARE else value > target
                top, text = self._level(value)
                points.append(Point(f"{_across(at, len(trend.values)):.1f}", top, f"{label}: {text}", is_off))
        return points

    def _level(self, value: float) -> tuple[str, str]:
        return f"{_down(value, *self._bounds):.1f}", _FORMATS[self.trend.kind](value)


@dataclass(frozen=True)
class WeeksView:
    """One row of a calendar, with a column for each week."""

    weeks: Weeks
    template = "blocks/weeks.html"

    @cached_property
    def _mondays(self) -> range:
        days = self.weeks.calendar.days
        return range(days.start - weekday(days.start), days.stop, 7)

    @property
    def months(self) -> list[tuple[str, int]]:
        """Each month's name, if there is room for it, and how many weeks start in it."""
        start = self.weeks.calendar.days.start
        months = [(name, len(list(own))) for name, own in groupby(day_head(max(d, start)).month for d in self._mondays)]
        return [(name[:3] if weeks > 1 else "", weeks) for name, weeks in months]

    @property
    def marks(self) -> set[str]:
        return marks_in(self.weeks.calendar)

    @property
    def rows(self) -> list[tuple[str, list[Cell | None]]]:
        """Each weekday's name and cells."""
        calendar = self.weeks.calendar
        cells: dict[Day, Cell] = dict(zip(calendar.days, calendar.rows[0].cells, strict=True))
        first = self._mondays.start
        return [(day_head(first + n).weekday, [cells.get(monday + n) for monday in self._mondays]) for n in range(7)]


@dataclass(frozen=True)
class SpansView:
    """Bars with their places along the days."""

    spans: Spans
    template = "blocks/spans.html"

    @property
    def ticks(self) -> list[tuple[str, str]]:
        days = self.spans.days
        return [(f"{_across(at, len(days)):.1f}", short_day(days[at])) for at in tick_places(len(days), _MOST_TICKS)]

    def place(self, bar: Bar) -> tuple[str, str]:
        """Returns where a bar starts and how wide it is, in per cent."""
        days = self.spans.days
        start, stop = (min(max(day, days.start), days.stop) - days.start for day in (bar.days.start, bar.days.stop))
        return f"{100 * start / len(days):.2f}", f"{100 * max(stop - start, 0.5) / len(days):.2f}"
