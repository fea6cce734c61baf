"""Parts as the views that templates show."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from generator.rendering.calendar import CalendarView
from generator.rendering.charts import ChartView
from generator.rendering.links import Links
from generator.rendering.tables import FormattedTable, Rows, TableView
from generator.rendering.theme import Theme
from generator.rendering.tree import TreeView
from generator.rendering.trends import SpansView, TrendView, WeeksView
from generator.reports.parts import Block, Calendar, Chart, CsvLink, Panel, Spans, Table, Tree, Trend, Weeks


class PartView(NamedTuple):
    """A part that needs no preparing."""

    template: str
    part: Any
    table: TableView | None = None


@dataclass(eq=False)
class Presenter:
    """For an output with no files beside it. The site's presenter adds those."""

    theme: Theme
    zone: ZoneInfo
    links: Links
    most_rows: int

    def view(self, block: Block) -> Any:
        match block:
            case Table():
                return self.table(block)
            case Chart():
                return self.chart(block)
            case Calendar():
                return CalendarView(block, self.links, self.theme.macro("calendar_cell"), self.drill_down(block))
            case Trend():
                return TrendView(block)
            case Weeks():
                return WeeksView(block)
            case Spans():
                return SpansView(block)
            case Tree():
                return TreeView(block, self.links, self.theme)
            case Panel():
                return PartView("blocks/panel.html", block, self.table(block.table) if block.table else None)
            case CsvLink():
                return PartView("blocks/download.html", block, self.download(block))
            case _:
                return PartView(f"blocks/{type(block).__name__.lower()}.html", block)

    def table(self, table: Table) -> TableView:
        _, rows = FormattedTable(table, self.zone, self.links).select(table.where)
        columns = tuple(column for column in table.columns if not column.site_only)
        shown = replace(table, columns=columns, rows=table.rows.iloc[rows[: self.most_rows]])
        formatted = FormattedTable(shown, self.zone, self.links)
        return replace(self.rows_view(shown, formatted, formatted.select(None)[1]), total=len(rows))

    def download(self, link: CsvLink) -> TableView:
        return self.table(link.table)

    def chart(self, chart: Chart) -> ChartView:
        return ChartView(chart, is_interactive=False)

    def drill_down(self, calendar: Calendar) -> TableView | None:
        return None

    def rows_view(self, table: Table, formatted: FormattedTable, rows: Rows) -> TableView:
        return TableView(table, formatted.html_rows(rows[: self.most_rows], self.theme.macro("table_cell")), len(rows))


class SharedTables:
    """Remembers the latest table of each name, so that pages which show parts of one frame format it once."""

    def __init__(self) -> None:
        self._latest: dict[str, FormattedTable] = {}

    def formatted(self, table: Table, zone: ZoneInfo, links: Links) -> FormattedTable:
        if table.name not in self._latest or not self._latest[table.name].serves(table):
            self._latest[table.name] = FormattedTable(table, zone, links)
        return self._latest[table.name]
