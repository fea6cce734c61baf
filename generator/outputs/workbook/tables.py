"""Tables and calendars as sheets of a workbook."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from generator.masking import mask
from generator.outputs.workbook.sheets import (
    DATE,
    DAY_ZERO,
    HEADER,
    LINE_HEIGHT,
    MOST_ROWS,
    MUTED,
    TONES,
    WRAPPED,
    Look,
    SheetEntry,
    Sheets,
    Value,
    height_for,
    typed,
)
from generator.periods import FIRST_DAY_OF_1970
from generator.rendering.calendar import LEGEND
from generator.rendering.coding import coded
from generator.rendering.values import NUMBER_KINDS, TEXT_KINDS, csv_label, format_values
from generator.reports.parts import Calendar, Cell, Column, Kind, Mark, Table
from generator.tones import Tone
from generator.wording import WEEKDAYS, rounded_percent, weekday
from generator.zones import offsets

_LOOKS: dict[Kind, Look] = {
    Kind.PROSE: WRAPPED,
    Kind.COUNT: {"num_format": "#,##0"},
    Kind.SHARE: {"num_format": "0.00%"},
    Kind.DURATION: {"num_format": "#,##0.000"},
    Kind.DAY: DATE,
    Kind.MINUTE: {"num_format": "d mmm yyyy hh:mm"},
    Kind.SECOND: {"num_format": "d mmm yyyy hh:mm:ss"},
    Kind.CLOCK: {"num_format": "[hh]:mm"},
}
_TIMES = (Kind.DAY, Kind.MINUTE, Kind.SECOND)
# Excel takes 1900 for a leap year, so it agrees with other programs only from this day on.
_FIRST_DATE = date(1900, 3, 1).toordinal() - DAY_ZERO
_MARKS: dict[Mark, Look] = {
    Mark.ALL_SENT: TONES[Tone.GOOD],
    Mark.SHORT: TONES[Tone.WARN],
    Mark.FAILED: {"font_color": "#ffffff", "bg_color": "#c4302a", "bold": True},
    Mark.MISSING: {**TONES[Tone.BAD], "bold": True, "border": 3, "border_color": "#ad221c"},
    Mark.UNREADABLE: TONES[Tone.ABSENT],
}
_NEUTRAL: Look = {**MUTED, "bg_color": "#f6f7f9"}
_CELL: Look = {"align": "center", "border": 1, "border_color": "#ffffff"}
_MISSED_CUTOFF: Look = {"underline": 1, "bottom": 5, "bottom_color": "#1b2230"}
_WIDEST = 70
_DAYS_A_PAGE = 31
_ROWS_AT_ONCE = 10_000


class _Cells(NamedTuple):
    """A column's distinct values with their formats, and each row's place among them. A blank is the last."""

    codes: Any
    values: list[Value]
    styles: list[Any]
    width: int
    heights: list[int]


def write_table(sheets: Sheets, table: Table, report: str, zone: ZoneInfo) -> None:
    """Writes all the rows, on as many sheets as they need. They are named as the table's CSV file is."""
    rows = table.rows
    if table.where and len(rows):
        rows = rows[rows[table.where[0]] == table.where[1]]
    columns = [column for column in table.columns if not column.site_only]
    labels = [column.label if column.kind is Kind.SHARE else csv_label(column) for column in columns]
    cells = [_cells(sheets, column, rows[column.key] if len(rows) else pd.Series([]), zone) for column in columns]
    most = MOST_ROWS - 1
    starts = range(0, max(len(rows), 1), most)
    for number, start in enumerate(starts, 1):
        suffix = f" ({number} of {len(starts)})" if len(starts) > 1 else ""
        sheet = sheets.add(re.sub("[-_]", " ", table.name).capitalize(), suffix)
        own = range(start, min(start + most, len(rows)))
        for place, (label, column) in enumerate(zip(labels, cells, strict=True)):
            sheet.set_column(place, place, min(max(len(label) + 5, column.width + 3), _WIDEST))
        sheets.head(sheet, labels, len(own), [_alignment(column) for column in columns])
        _write_rows(sheets, sheet, cells, own)
        sheets.listed.append(
            SheetEntry(sheet.name, f"{report}: {table.title}{suffix}", len(own), "" if own else table.empty)
        )


def _alignment(column: Column) -> Look:
    """Sets figures right, clear of the filter's button and of the next column, and text left."""
    return {"align": "right", "indent": 2} if column.kind in NUMBER_KINDS else {"align": "left"}


def _write_rows(sheets: Sheets, sheet: Any, columns: Sequence[_Cells], rows: range) -> None:
    for start in range(rows.start, rows.stop, _ROWS_AT_ONCE):
        some = slice(start, min(start + _ROWS_AT_ONCE, rows.stop))
        lines = zip(*(column.codes[some].tolist() for column in columns), strict=True)
        for row, codes in enumerate(lines, start - rows.start + 1):
            if (height := max(column.heights[code] for code, column in zip(codes, columns, strict=True))) > LINE_HEIGHT:
                sheet.set_row(row, height)
            for place, (code, column) in enumerate(zip(codes, columns, strict=True)):
                if (value := column.values[code]) is not None:
                    sheets.put(sheet, row, place, value, column.styles[code])


def _cells(sheets: Sheets, column: Column, series: "pd.Series[Any]", zone: ZoneInfo) -> _Cells:
    codes, distinct = coded(series)
    shown = format_values(column.kind, distinct, zone, is_whole=True)[0]
    if column.kind in TEXT_KINDS:
        values: list[Value] = [text or None for text in shown]
    else:
        earliest = _FIRST_DATE if column.kind in _TIMES else 0 if column.kind is Kind.CLOCK else -np.inf
        numbers = _numbers(column.kind, np.asarray(distinct, float), zone)
        values = [number if number >= earliest else text for number, text in zip(numbers, shown, strict=True)]
    # Text is formatted as text, so that editing "007" or "=x" in place does not turn it into something else.
    look = _LOOKS.get(column.kind, {"num_format": "@"} if max(map(len, shown), default=0) < 256 else {})
    by_tone = {tone: sheets.style(look, _alignment(column), TONES.get(tone, {})) for tone in Tone}
    tones = (column.tones.get(text, Tone.PLAIN if text == "0" else column.tone) for text in shown)
    width = max(map(len, shown), default=0) if column.kind in (*TEXT_KINDS, *_TIMES) else 10
    heights = [height_for(text, _WIDEST) if column.kind is Kind.PROSE else 0 for text in shown]
    return _Cells(codes - 1, [*values, None], [by_tone[tone] for tone in tones], width, [*heights, 0])


def _numbers(kind: Kind, values: Any, zone: ZoneInfo) -> list[float]:
    """Converts to a spreadsheet's units: days for dates and times, in the site's zone, and seconds for durations."""
    if kind is Kind.SHARE:
        return [round(rounded_percent(percent, 2) / 100, 4) for percent in values.tolist()]
    if kind in (Kind.MINUTE, Kind.SECOND):
        instants = values.astype(np.int64)
        seconds = (instants + offsets(instants, zone)) // 1000
        values = seconds / 86_400 + (FIRST_DAY_OF_1970 - DAY_ZERO)
    elif kind is Kind.DAY:
        values = values - DAY_ZERO
    numbers: list[float] = (values / {Kind.DURATION: 1000, Kind.CLOCK: 24 * 60}.get(kind, 1)).tolist()
    return numbers


def write_calendar(sheets: Sheets, calendar: Calendar, title: str) -> None:
    """Writes a row for each subject and a column for each day, with the legend below."""
    sheet, labels = sheets.add(title), [mask(row.label) for row in calendar.rows]
    sheet.set_column(0, 0, min(max(map(len, [*labels, "Legend"])) + 2, _WIDEST))
    sheet.set_column(1, len(calendar.days), 6.5)
    sheet.hide_gridlines(2)
    sheet.freeze_panes(2, 1)
    sheet.repeat_rows(0, 1)
    sheet.repeat_columns(0)
    sheet.fit_to_pages(len(calendar.days[::_DAYS_A_PAGE]), 0)
    sheet.autofilter(1, 0, len(labels) + 1, 0)
    for place, day in enumerate(calendar.days, 1):
        sheets.put(sheet, 0, place, WEEKDAYS[weekday(day)][:3], sheets.style(MUTED, {"align": "center"}))
    sheets.put(sheet, 1, 0, "Name", sheets.style(HEADER))
    for place, day in enumerate(calendar.days, 1):
        sheets.put(sheet, 1, place, day - DAY_ZERO, sheets.style(HEADER, {"num_format": "d mmm", "align": "center"}))

    def put_cell(row: int, place: int, cell: Cell) -> None:
        value, look = typed(cell.text)
        cutoff = _MISSED_CUTOFF if cell.missed_cutoff else {}
        sheets.put(sheet, row, place, value, sheets.style(_CELL, look, _MARKS.get(cell.mark, _NEUTRAL), cutoff))

    for row, (label, line) in enumerate(zip(labels, calendar.rows, strict=True), 2):
        sheets.put(sheet, row, 0, label, sheets.style())
        for place, cell in enumerate(line.cells, 1):
            put_cell(row, place, cell)
    legend = [Cell(mark, text, meaning) for mark, text, meaning in LEGEND]
    if any(cell.missed_cutoff for line in calendar.rows for cell in line.cells):
        legend.append(Cell(Mark.ALL_SENT, "100", "Cutoff missed", missed_cutoff=True))
    sheets.put(sheet, len(labels) + 3, 0, "Legend", sheets.style({"bold": True}))
    for row, cell in enumerate(legend, len(labels) + 3):
        put_cell(row, 1, cell)
        sheets.put(sheet, row, 2, cell.description, sheets.style(MUTED, {"indent": 1}))
    sheets.listed.append(SheetEntry(sheet.name, title, len(labels), ""))
