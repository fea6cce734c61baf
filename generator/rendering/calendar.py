"""The calendar laid out: a long period becomes blocks of four weeks, the newest first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from generator.periods import MONTHS, Day, latest_of
from generator.rendering.links import Links
from generator.rendering.tables import TableView
from generator.reports.parts import Calendar, Cell, Mark
from generator.wording import WEEKDAYS, weekday

DAYS_IN_ONE_BLOCK = 31
_FOUR_WEEKS = 28

LEGEND = (
    (Mark.ALL_SENT, "100", "All went well"),
    (Mark.SHORT, "96", "Not all went well"),
    (Mark.FAILED, "92", "Failed, no data or held back"),
    (Mark.NOTHING_EXPECTED, "n/a", "Nothing expected"),
    (Mark.NO_REPORT, "–", "Nothing stored"),
    (Mark.MISSING, "–", "Due, and missing"),
    (Mark.UNREADABLE, "?", "Could not be read"),
)


class DayHead(NamedTuple):
    day: Day
    number: int
    weekday: str
    month: str
    starts_week: bool
    is_weekend: bool


@cache
def day_head(day: Day) -> DayHead:
    when = date.fromordinal(day)
    month = f"{MONTHS[when.month - 1][:3]} {when.year}"
    return DayHead(day, when.day, WEEKDAYS[weekday(day)], month, weekday(day) == 0, weekday(day) > 4)


def latest_days(calendar: Calendar, most: int, until: Day) -> Calendar:
    """Cuts a calendar down to `most` days, without running on past `until` when there are earlier ones to show."""
    days = latest_of(calendar.days, most, until)
    kept = slice(days.start - calendar.days.start, days.stop - calendar.days.start)
    rows = [row._replace(cells=row.cells[kept]) for row in calendar.rows]
    return replace(calendar, days=days, rows=rows)


def marks_in(calendar: Calendar) -> set[str]:
    """Returns the kinds of cell that a calendar has, which are all that its legend needs. "missed" is the red dot."""
    cells = [cell for row in calendar.rows for cell in row.cells]
    return {cell.mark for cell in cells} | {"missed" for cell in cells if cell.missed_cutoff}


class Block(NamedTuple):
    heads: Sequence[DayHead]
    months: Sequence[tuple[str, int]]
    rows: Sequence[tuple[str, str, Markup]]


@dataclass(frozen=True)
class CalendarView:
    """A calendar in blocks, with its cells rendered."""

    calendar: Calendar
    links: Links
    cell: Callable[[Cell, str, bool], str]
    """Takes a cell, its address, and whether it starts a week."""
    drill_down: TableView | None
    template = "blocks/calendar.html"

    @property
    def blocks(self) -> list[Block]:
        heads = [day_head(day) for day in self.calendar.days]
        if len(heads) <= DAYS_IN_ONE_BLOCK:
            return [self._block(heads)]
        # Counted back from the last Sunday, so that the first screen is full and weekdays line up down the page.
        sunday = heads[-1].day + 6 - weekday(heads[-1].day)
        blocks = groupby(heads, lambda head: (sunday - head.day) // _FOUR_WEEKS)
        return [self._block(list(own)) for _, own in blocks][::-1]

    @property
    def marks(self) -> set[str]:
        return marks_in(self.calendar)

    def _block(self, heads: Sequence[DayHead]) -> Block:
        start = heads[0].day - self.calendar.days.start
        rows = []
        for row in self.calendar.rows:
            cells = zip(row.cells[start : start + len(heads)], heads, strict=True)
            html = "".join(
                [self.cell(cell, cell.link and self.links(cell.link), head.starts_week) for cell, head in cells]
            )
            rows.append((row.label, self.links(row.link), Markup(html)))
        months = [(month, len(list(days))) for month, days in groupby(head.month for head in heads)]
        return Block(heads, months, rows)
