"""The pages of a site, with the CSV and script files of their tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from generator.outputs.folder import SiteFolder
from generator.outputs.navigation import OVERVIEW, Navigation, Place
from generator.outputs.summary import as_json
from generator.periods import Period
from generator.rendering.calendar import DAYS_IN_ONE_BLOCK, latest_days
from generator.rendering.charts import ChartView
from generator.rendering.links import page_name
from generator.rendering.presenter import Presenter
from generator.rendering.tables import FormattedTable, TableView
from generator.rendering.theme import Theme
from generator.reports.parts import Block, Calendar, Chart, CsvLink, DetailPage, Table
from generator.reports.report import Report, Section, newest_text
from generator.service.book import Book
from generator.service.used_files import source_blocks

ROWS_A_PAGE = 200


@dataclass(eq=False)
class _SitePresenter(Presenter):
    formatted: dict[str, FormattedTable] = field(default_factory=dict)
    """By name. Presenters of the same frames share this."""

    def _formatted(self, table: Table) -> FormattedTable:
        if table.name not in self.formatted:
            self.formatted[table.name] = FormattedTable(table, self.zone, self.links)
        return self.formatted[table.name]


@dataclass(eq=False, kw_only=True)
class _TabPresenter(_SitePresenter):
    """Gives each table a CSV file of its own, and the script file that it shares with other systems' views."""

    folder: SiteFolder
    directory: str
    system: str = ""

    def table(self, table: Table) -> TableView:
        formatted = self._formatted(table)
        part, rows = formatted.select(table.where)
        view = self.rows_view(table, formatted, rows)
        if not len(rows):
            return view
        csv = page_name(table.name, self.system, "csv")
        self.folder.write(self.directory + csv, formatted.csv(rows))
        return replace(view, csv=csv, script=f"{table.name}.js", part=part)

    def chart(self, chart: Chart) -> ChartView:
        return ChartView(chart, is_interactive=True)

    def drill_down(self, calendar: Calendar) -> TableView | None:
        if not (table := calendar.drill_down):
            return None
        script = f"{table.name}.js" if len(table.rows) else ""
        return TableView(table, [], len(table.rows), csv=f"{table.name}.csv" * bool(script), script=script)

    def finish(self, blocks: Sequence[Block]) -> None:
        """Writes the script files of tables that no further view needs, and lets go of them."""
        for table in blocks:
            if isinstance(table, Table) and len((formatted := self.formatted.pop(table.name)).table.rows):
                self.folder.write(f"{self.directory}{table.name}.js", formatted.script())


@dataclass(eq=False, kw_only=True)
class _DetailPresenter(_SitePresenter):
    """A detail page's tables are plain, and share the page's one CSV file."""

    folder: SiteFolder
    csv: str

    def view(self, block: Block) -> Any:
        if isinstance(block, CsvLink):
            formatted = self._formatted(block.table)
            self.folder.write(self.csv, formatted.csv(formatted.select(block.table.where)[1]))
        return super().view(block)

    def table(self, table: Table) -> TableView:
        formatted = self._formatted(table)
        view = self.rows_view(table, formatted, formatted.select(table.where)[1])
        return replace(view, csv=self.csv.rpartition("/")[2])


class Pages:
    def __init__(self, book: Book, theme: Theme, folder: SiteFolder) -> None:
        self._book, self._theme, self._folder = book, theme, folder
        self._navigation = Navigation(book)
        self._zone = book.settings.zone
        self._detail_tables: dict[str, FormattedTable] = {}

    def overviews(self, period: Period) -> None:
        for system in self._views(has_systems=True):
            place = Place(period, OVERVIEW, OVERVIEW, system, has_systems=True)
            self._overview(f"{period.name}/{page_name(OVERVIEW, self._navigation.links(place).system)}", place)
        self._folder.write(f"{period.name}/summary.json", as_json(self._book.summary(period)))
        if period == self._book.opening_period:
            self._overview(
                "index.html", Place(period, OVERVIEW, OVERVIEW, self._book.system, has_systems=True, root="")
            )

    def section(self, period: Period, name: str) -> bool:
        """Writes its tabs for every system, and says whether any has a chart."""
        has_systems = self._section(period, self._book.system, name).report.has_systems
        formatted: dict[str, FormattedTable] = {}
        has_chart = False
        systems = self._views(has_systems)
        for system in systems:
            section = self._section(period, system, name)
            place = Place(period, name, name, system, has_systems)
            presenter = self._tab_presenter(place, f"{period.name}/", formatted)
            tabs = section.tabs()
            shared = {"section": section, "cards": section.cards(), "tabs": tabs, "newest": newest_text([section])}
            for tab in tabs:
                has_chart |= any(isinstance(block, Chart) and bool(block.series) for block in tab.blocks)
                path = f"{period.name}/{page_name(tab.name, presenter.system)}"
                views = [presenter.view(block) for block in tab.blocks]
                self._write(path, "section.html", replace(place, tab=tab.name), tab=tab, views=views, **shared)
                if system == systems[-1]:
                    presenter.finish(tab.blocks)
        return has_chart

    def details(self, report: Report[Any], pages: Sequence[DetailPage], some: range) -> None:
        periods = sorted(self._book.request.periods, key=lambda period: period != self._book.opening_period)
        for at in some:
            page = pages[at]
            place = Place(next(period for period in periods if page.day in period.days), report.folder)
            links, csv = self._navigation.links(place), page.path.replace(".html", ".csv")
            presenter = _DetailPresenter(
                self._theme, self._zone, links, ROWS_A_PAGE, self._detail_tables, folder=self._folder, csv=csv
            )
            self._write(
                page.path,
                "detail.html",
                place,
                page=page,
                report=report,
                before=pages[at - 1] if at else None,
                after=pages[at + 1] if at + 1 < len(pages) else None,
                views=[presenter.view(block) for block in page.blocks()],
            )

    def sources_and_help(self) -> None:
        book = self._book
        place = Place(book.opening_period, "sources", root="")
        presenter = self._tab_presenter(place, "", {})
        blocks = source_blocks(book.sources, book.ignored)
        self._write("sources.html", "sources.html", place, views=[presenter.view(block) for block in blocks])
        presenter.finish(blocks)
        sections = {section.report: section for section in reversed(book.sections(place.period, book.system))}
        cards = [(report, sections[report].cards()) for report in book.reports]
        self._write("help.html", "help.html", replace(place, section="help"), reports=cards)

    def _views(self, has_systems: bool) -> list[str | None]:
        return [self._book.system, *(self._book.systems if has_systems else ())]

    def _section(self, period: Period, system: str | None, name: str) -> Section:
        return next(section for section in self._book.sections(period, system) if section.name == name)

    def _tab_presenter(self, place: Place, directory: str, formatted: dict[str, FormattedTable]) -> _TabPresenter:
        links = self._navigation.links(place)
        return _TabPresenter(
            self._theme,
            self._zone,
            links,
            ROWS_A_PAGE,
            formatted,
            folder=self._folder,
            directory=directory,
            system=links.system,
        )

    def _overview(self, path: str, place: Place) -> None:
        overview = self._book.overview(place.period, place.system)
        presenter = Presenter(self._theme, self._zone, self._navigation.links(place), ROWS_A_PAGE)
        calendar = overview.calendar
        recent = calendar and latest_days(calendar, DAYS_IN_ONE_BLOCK, self._book.request.as_of.toordinal())
        self._write(
            path,
            "overview.html",
            place,
            overview=overview,
            calendar=recent and presenter.view(recent),
            notes=[presenter.view(note) for note in overview.notes],
            newest=overview.newest,
        )

    def _write(self, path: str, template: str, place: Place, **context: Any) -> None:
        self._folder.write(path, self._theme.render(template, **self._navigation.context(place), **context))
