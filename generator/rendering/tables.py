"""A table's rows, formatted once, and served as HTML rows, as CSV and as data for the page's script."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from generator.rendering.coding import coded
from generator.rendering.daily import days_data, regrouping_data
from generator.rendering.links import Links, safe_urls
from generator.rendering.scripts import Script, table_script
from generator.rendering.spreadsheet import BOM, LINE_END, header
from generator.rendering.values import NUMBER_KINDS, csv_label, format_values
from generator.reports.links import source_link
from generator.reports.parts import Column, Kind, Table
from generator.tones import Tone

Rows = NDArray[np.intp]
CellTemplate = Callable[[str, str, str, str, str], str]
"""Takes a cell's style, text, address and tone, and the label that it has on a phone."""

_ROWS_A_WRITE = 2000
_TROUBLE: Mapping[str, int] = {Tone.WARN: 1, Tone.BAD: 2, Tone.ABSENT: 2, Tone.HELD: 2}


class _Split:
    """The rows of a frame, in parts by the values of one column."""

    def __init__(self, column: "pd.Series[Any]") -> None:
        self.codes, values = coded(column)
        order = np.argsort(self.codes, kind="stable")
        ends = self.codes[order].searchsorted(np.arange(len(values) + 1), "right").tolist()
        self.parts = {value: (code, order[ends[code - 1] : ends[code]]) for code, value in enumerate(values, 1)}


def style_of(column: Column) -> str:
    return "number" if column.kind in NUMBER_KINDS else column.kind.name.lower()


def stacks(table: Table) -> bool:
    """Says whether a phone shows each row as a block of lines, since its long text would lie off the screen."""
    return any(column.kind is Kind.PROSE for column in table.columns)


class FormattedColumn:
    def __init__(self, column: Column, rows: pd.DataFrame, zone: ZoneInfo, links: Links) -> None:
        self.column, self.style = column, style_of(column)
        self.codes, values = coded(rows[column.key])
        shown, plain = format_values(column.kind, values, zone)
        self.shown = ["", *shown]
        self.plain = self.shown if plain is shown else ["", *plain]
        self.link_codes, self.addresses = self.codes, []
        if column.link:
            self.link_codes, targets = coded(rows[column.link])
            self.addresses = ["", *map(links, targets)]
        elif column.kind is Kind.FILE:
            self.addresses = ["", *(links(source_link(name)) for name in shown)]
        elif column.kind is Kind.URL:
            self.addresses = ["", *safe_urls(values)]

    @cached_property
    def tones(self) -> list[str]:
        """By code; empty if the column has none."""
        if self.column.kind is Kind.STATUS:
            return [text and self.column.tones.get(text, Tone.PLAIN).value for text in self.shown]
        if self.column.kind is Kind.COUNT:
            tone = "" if self.column.tone is Tone.PLAIN else self.column.tone.value
            return ["zero" if text == "0" else text and tone for text in self.shown]
        return []

    def cells(self, rows: Rows, cell: CellTemplate, *, is_stacked: bool) -> list[str]:
        style, shown, addresses, tones = self.style, self.shown, self.addresses, self.tones
        label = self.column.label if is_stacked and self.column.kind not in (Kind.PROSE, Kind.STATUS) else ""
        return [
            cell(style, shown[code], addresses[link] if addresses else "", tones[code] if tones else "", label)
            for code, link in zip(self.codes[rows].tolist(), self.link_codes[rows].tolist(), strict=True)
        ]

    def fields(self, rows: Rows) -> list[str]:
        fields: list[str] = self._plain_array[self.codes[rows]].tolist()
        return fields

    @cached_property
    def _plain_array(self) -> NDArray[np.object_]:
        return np.array(self.plain, object)

    def data(self) -> dict[str, Any]:
        return {
            "codes": self.codes.tolist(),
            "shown": self.shown,
            "plain": None if self.plain is self.shown else self.plain,
            "tones": self.tones or None,
            "addresses": self.addresses or None,
            "linkCodes": self.link_codes.tolist() if self.column.link else None,
        }


@dataclass(eq=False)
class FormattedTable:
    """One frame, which the views of all systems share."""

    table: Table
    zone: ZoneInfo
    links: Links
    _splits: dict[str, _Split] = field(default_factory=dict)
    """By the columns by which views have taken their rows."""

    def serves(self, table: Table) -> bool:
        return table.rows is self.table.rows and table.columns == self.table.columns

    @cached_property
    def columns(self) -> list[FormattedColumn]:
        return [self._column(column) for column in self.table.columns]

    def _column(self, column: Column) -> FormattedColumn:
        return FormattedColumn(column, self.table.rows, self.zone, self.links)

    def select(self, where: tuple[str, object] | None) -> tuple[str, Rows]:
        """Returns the name by which the script knows a part of the rows, unless it is all of them; and the rows."""
        part, rows = "", np.arange(0 if where else len(self.table.rows))
        if where:
            key, value = where
            if key not in self._splits:
                self._splits[key] = _Split(self.table.rows[key])
            code, rows = self._splits[key].parts.get(value, (-1, rows))
            part = f"{key} {code}"
        if self.table.days and self.table.days.replaced:
            # Only a custom period that ends before the later row's day shows the earlier row.
            rows = rows[pd.isna(self.table.rows[self.table.days.replaced].to_numpy()[rows])]
        return part, rows

    def having(self, rows: Rows, wanted: Mapping[str, Sequence[str]]) -> Rows:
        """Returns the rows that a link made by `filtered` names."""
        for column in (self._column(each) for each in self.table.columns if each.key in wanted):
            values = wanted[column.column.key]
            iso_days = column.plain if column.column.kind is Kind.DAY else column.shown
            is_hit = np.array(
                [text in values or day in values for text, day in zip(column.shown, iso_days, strict=True)]
            )
            rows = rows[is_hit[column.codes[rows]]]
        return rows

    def trouble(self) -> NDArray[np.int64]:
        """Returns how bad each row is, by the worst tone among its cells: 0, 1 for a warning, or 2."""
        worst = np.zeros(len(self.table.rows), np.int64)
        for column in (self._column(each) for each in self.table.columns if each.tones or each.tone is not Tone.PLAIN):
            if column.tones:
                worst = np.maximum(worst, np.array([_TROUBLE.get(tone, 0) for tone in column.tones])[column.codes])
        return worst

    def html_rows(self, rows: Rows, cell: CellTemplate) -> list[Markup]:
        if not len(rows):
            return []
        is_stacked = stacks(self.table)
        cells = (column.cells(rows, cell, is_stacked=is_stacked) for column in self.columns)
        return [Markup("".join(row)) for row in zip(*cells, strict=True)]

    def csv(self, rows: Rows) -> Iterator[bytes]:
        yield self._header.encode()
        for start in range(0, len(rows), _ROWS_A_WRITE):
            fields = (column.fields(rows[start : start + _ROWS_A_WRITE]) for column in self.columns)
            yield LINE_END.join([*map(",".join, zip(*fields, strict=True)), ""]).encode()

    def script(self) -> Script:
        return table_script(
            {
                "header": self._header,
                "parts": {key: split.codes.tolist() for key, split in self._splits.items()},
                "days": self.table.days and days_data(self.table.rows, self.table.days),
                "regrouping": regrouping_data(self.table),
            },
            columns=(column.data() for column in self.columns),
        )

    @cached_property
    def _header(self) -> str:
        return BOM + header(map(csv_label, self.table.columns))


@dataclass(frozen=True)
class TableView:
    """The rows that a page shows, and the files that hold them all."""

    table: Table
    rows: Sequence[Markup]
    total: int
    csv: str = ""
    script: str = ""
    part: str = ""
    anchors: Sequence[str] = ()
    """For each row, if links lead to any."""
    template = "blocks/table.html"

    @property
    def stacks(self) -> bool:
        return stacks(self.table)

    @property
    def extras(self) -> int:
        """How many of the last columns wait until the reader asks for them."""
        return sum(column.key in self.table.extras for column in self.table.columns) if self.total else 0

    @property
    def heads(self) -> list[tuple[Column, str]]:
        return [(column, style_of(column)) for column in self.table.columns]
