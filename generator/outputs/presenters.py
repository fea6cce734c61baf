"""The presenters of a site, which write the CSV and script files that go with a page's tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from generator.outputs.folder import SiteFolder
from generator.rendering.charts import ChartView
from generator.rendering.links import page_name
from generator.rendering.presenter import Presenter, SharedTables
from generator.rendering.tables import FormattedTable, TableView
from generator.reports.parts import Block, Calendar, Chart, CsvLink, Table


class _ScriptedTable(NamedTuple):
    formatted: FormattedTable
    script: str


@dataclass(eq=False)
class TableScripts:
    """The script files of the tables of one folder. Views that show the same frame share one file."""

    folder: SiteFolder
    directory: str
    _open: dict[str, _ScriptedTable] = field(default_factory=dict)

    def share(self, formatted: FormattedTable, system: str) -> _ScriptedTable:
        """Returns an earlier view's table if that has the same rows and columns, so that it is formatted once."""
        name = formatted.table.name
        if name in self._open and not self._open[name].formatted.serves(formatted.table):
            self._write(name)
        return self._open.setdefault(name, _ScriptedTable(formatted, page_name(name, system, "js")))

    def finish(self, blocks: Iterable[Block] | None = None) -> None:
        """Writes the files of these tables, or of all, and lets go of their rows."""
        names = list(self._open) if blocks is None else [block.name for block in blocks if isinstance(block, Table)]
        for name in names:
            self._write(name)

    def _write(self, name: str) -> None:
        formatted, script = self._open.pop(name)
        if len(formatted.table.rows):
            self.folder.write(self.directory + script, formatted.script())


@dataclass(eq=False, kw_only=True)
class TabPresenter(Presenter):
    """Gives each table a CSV file of its own, and a script file."""

    scripts: TableScripts
    system: str = ""
    """Goes into the names of the files."""

    def table(self, table: Table) -> TableView:
        if table.days and table.days.states is not None:
            table = table.of(table.days.states, table.where)
        formatted, script = self.scripts.share(FormattedTable(table, self.zone, self.links), self.system)
        part, rows = formatted.select(table.where)
        view = self.rows_view(table, formatted, rows)
        if not len(rows):
            return view
        csv = page_name(table.name, self.system, "csv")
        self.scripts.folder.write(self.scripts.directory + csv, formatted.csv(rows))
        return replace(view, csv=csv, script=script, part=part)

    def chart(self, chart: Chart) -> ChartView:
        return ChartView(chart, is_interactive=True)

    def drill_down(self, calendar: Calendar) -> TableView | None:
        if not (table := calendar.drill_down):
            return None
        formatted, script = self.scripts.share(FormattedTable(table, self.zone, self.links), self.system)
        part, rows = formatted.select(table.where)
        if not len(rows):
            return None
        return TableView(table, [], len(rows), csv=page_name(table.name, self.system, "csv"), script=script, part=part)


@dataclass(eq=False, kw_only=True)
class DetailPresenter(Presenter):
    """A detail page's tables are plain and share its one CSV file, but for those that are too long to show whole."""

    folder: SiteFolder
    path: str
    """The page's."""
    shared: SharedTables
    _long_tables: int = 0

    def table(self, table: Table) -> TableView:
        formatted = self.shared.formatted(table, self.zone, self.links)
        rows = formatted.select(table.where)[1]
        view = self.rows_view(table, formatted, rows)
        if len(rows) <= self.most_rows:
            return view
        self._long_tables += 1
        stem = f"{self._stem}.{self._long_tables}"
        self.folder.write(f"{stem}.csv", formatted.csv(rows))
        self.folder.write(f"{stem}.js", FormattedTable(table.of(table.rows.iloc[rows]), self.zone, self.links).script())
        name = stem.rpartition("/")[2]
        return replace(view, csv=f"{name}.csv", script=f"{name}.js")

    def download(self, link: CsvLink) -> TableView:
        formatted, path = self.shared.formatted(link.table, self.zone, self.links), f"{self._stem}{link.suffix}.csv"
        rows = formatted.select(link.table.where)[1]
        self.folder.write(path, formatted.csv(rows))
        return TableView(link.table, [], len(rows), csv=path.rpartition("/")[2])

    @property
    def _stem(self) -> str:
        return self.path.removesuffix(".html")
