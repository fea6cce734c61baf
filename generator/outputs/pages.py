"""The pages of a site."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from generator.masking import mask
from generator.outputs.folder import SiteFolder
from generator.outputs.navigation import OVERVIEW, Navigation, Place, system_list_path
from generator.outputs.presenters import DetailPresenter, TableScripts, TabPresenter
from generator.outputs.search_index import places_of, write_search_index
from generator.outputs.subject_pages import write_profiles
from generator.outputs.summary import as_json
from generator.periods import Period
from generator.rendering.calendar import DAYS_IN_ONE_BLOCK
from generator.rendering.compact import compacted
from generator.rendering.daily import daily_script
from generator.rendering.links import page_name
from generator.rendering.plotly_script import plotly_as_function
from generator.rendering.presenter import SharedTables
from generator.rendering.theme import Theme
from generator.reports.daily import Daily
from generator.reports.parts import Chart, DetailPage
from generator.reports.report import Report, Section, newest_text
from generator.service.book import Book
from generator.service.profiles import Profile
from generator.service.reviews import REVIEWS, Review
from generator.service.scorecard import scorecard
from generator.service.used_files import source_blocks

ROWS_A_PAGE = 200
ROWS_ON_THE_OVERVIEW = 20


class Pages:
    def __init__(self, book: Book, theme: Theme, folder: SiteFolder) -> None:
        self._book, self._theme, self._folder = book, theme, folder
        self._navigation = Navigation(book)
        self._zone = book.settings.zone
        self._detail_tables = SharedTables()

    def tabs(self, whole: Section) -> None:
        """Writes a section's tabs for every system."""
        period, name, has_systems = whole.period, whole.name, whole.report.has_systems
        scripts = TableScripts(self._folder, f"{period.name}/")
        if daily := whole.daily:
            self._folder.write(_daily_path(whole), daily_script(daily, whole.cards(), whole.report.noun))
        systems = self._views(has_systems)
        for system in systems:
            section = self._section(period, system, name)
            place = Place(period, name, name, system, has_systems)
            presenter = self._tab_presenter(place, scripts)
            tabs = section.tabs()
            shared = {
                "section": section,
                "cards": section.cards(),
                "tabs": tabs,
                "newest": newest_text([section]),
                "narrowed": _narrowed([whole]),
                "choices": _choices(daily),
            }
            for tab in tabs:
                if any(isinstance(block, Chart) and block.series for block in tab.blocks):
                    self._write_plotly()
                path = f"{period.name}/{page_name(tab.name, presenter.system)}"
                views = [presenter.view(block) for block in tab.blocks]
                self._write(path, "section.html", replace(place, tab=tab.name), tab=tab, views=views, **shared)
                if system == systems[0]:
                    self._system_list(replace(place, tab=tab.name), f"{section.title}: {tab.title}")
                if system == systems[-1]:
                    scripts.finish(tab.blocks)
        scripts.finish()

    def overviews(self, period: Period) -> None:
        scripts = TableScripts(self._folder, f"{period.name}/")
        for system in self._views(has_systems=True):
            place = Place(period, OVERVIEW, OVERVIEW, system, has_systems=True)
            self._overview(f"{period.name}/{page_name(OVERVIEW, self._navigation.links(place).system)}", place, scripts)
        scripts.finish()
        self._system_list(Place(period, OVERVIEW, OVERVIEW, has_systems=True), "Overview")
        self._folder.write(f"{period.name}/summary.json", as_json(self._book.summary(period)))
        if period == self._book.opening_period:
            place = Place(period, OVERVIEW, OVERVIEW, self._book.system, has_systems=True, root="")
            self._overview("index.html", place, scripts := TableScripts(self._folder, ""))
            scripts.finish()

    def review(self, period: Period, review: Review) -> None:
        """Writes it for every system, or in a site with many only for all together: each feed has a page of its own."""
        has_systems = not self._navigation.has_system_lists
        scripts = TableScripts(self._folder, f"{period.name}/")
        for system in self._views(has_systems):
            place = Place(period, review.name, review.name, system, has_systems)
            overview, presenter = self._book.overview(period, system), self._tab_presenter(place, scripts)
            path = f"{period.name}/{page_name(review.name, presenter.system)}"
            views = [presenter.view(block) for block in review.blocks(overview)]
            cards = review.cards(overview)
            self._write(path, "review.html", place, review=review, cards=cards, views=views, newest=overview.newest)
        scripts.finish()

    def subjects(self, profiles: Sequence[Profile]) -> None:
        write_profiles(profiles, self._book, self._theme, self._folder, self._navigation)

    def details(self, report: Report[Any], pages: Sequence[DetailPage], some: range) -> None:
        periods = sorted(self._book.request.periods, key=lambda period: period != self._book.opening_period)
        for at in some:
            page = pages[at]
            place = Place(next(period for period in periods if page.day in period.days), report.folder)
            links = self._navigation.links(place)
            presenter = DetailPresenter(
                self._theme,
                self._zone,
                links,
                ROWS_A_PAGE,
                folder=self._folder,
                path=page.path,
                shared=self._detail_tables,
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

    def search(self) -> None:
        book = self._book
        place = Place(book.opening_period, "search", root="")
        links, sections = self._navigation.links(place), book.sections(place.period, book.system)
        write_search_index(book, self._folder, links)
        traces = [(mask(section.environment), links(section.trace_tab)) for section in sections if section.trace_tab]
        self._write("search.html", "search.html", place, places=places_of(book), traces=traces)

    def sources_and_help(self) -> None:
        book = self._book
        place = Place(book.opening_period, "sources", root="")
        presenter = self._tab_presenter(place, TableScripts(self._folder, ""))
        blocks = source_blocks(book.sources, book.ignored, is_sealed=bool(book.request.seal))
        self._write(
            "sources.html",
            "sources.html",
            place,
            views=[presenter.view(block) for block in blocks],
            damaged=book.damaged(),
        )
        presenter.scripts.finish()
        sections = {section.report: section for section in reversed(book.sections(place.period, book.system))}
        cards = [(report, sections[report].cards()) for report in book.reports]
        self._write("help.html", "help.html", replace(place, section="help"), reports=cards, reviews=REVIEWS)

    def _write_plotly(self) -> None:
        with suppress(FileExistsError):  # The first page with a chart has written it.
            self._folder.write("assets/plotly.min.js", plotly_as_function())

    def _views(self, has_systems: bool) -> list[str | None]:
        return [self._book.system, *(self._book.systems if has_systems else ())]

    def _section(self, period: Period, system: str | None, name: str) -> Section:
        return next(section for section in self._book.sections(period, system) if section.name == name)

    def _tab_presenter(self, place: Place, scripts: TableScripts) -> TabPresenter:
        links = self._navigation.links(place)
        return TabPresenter(self._theme, self._zone, links, ROWS_A_PAGE, scripts=scripts, system=links.system)

    def _system_list(self, place: Place, title: str) -> None:
        """Writes the page that stands in for a tab's System menu, if there are too many systems for a menu."""
        if place.has_systems and self._navigation.has_system_lists:
            place = replace(place, root="../../")
            systems = self._navigation.systems(place)
            self._write(system_list_path(place), "systems.html", place, title=title, all_systems=systems)

    def _overview(self, path: str, place: Place, scripts: TableScripts) -> None:
        overview = self._book.overview(place.period, place.system)
        presenter = replace(self._tab_presenter(place, scripts), most_rows=ROWS_ON_THE_OVERVIEW)
        has_scorecard = not place.system and len(self._book.systems) > 1
        self._write(
            path,
            "overview.html",
            place,
            overview=overview,
            scorecard=presenter.view(scorecard(self._book, place.period)) if has_scorecard else None,
            calendars=[presenter.view(each) for each in overview.calendars(DAYS_IN_ONE_BLOCK, ROWS_ON_THE_OVERVIEW)],
            notes=[presenter.view(note) for note in overview.notes],
            newest=overview.newest,
            narrowed=_narrowed(self._narrowable(overview.sections)),
            choices=[],
        )

    def _narrowable(self, sections: Iterable[Section]) -> list[Section]:
        """Returns the sections whose cards a custom period puts on the overview, as they are for all systems."""
        shown = (section for section in sections if section.drives_verdict and self._navigation.shows(section))
        return [self._section(section.period, self._book.system, section.name) for section in shown]

    def _write(self, path: str, template: str, place: Place, **context: Any) -> None:
        html = self._theme.render(template, **self._navigation.context(place), **context)
        # A site with many systems has thousands of pages, which are mostly markup.
        self._folder.write(path, compacted(html) if self._navigation.has_system_lists else html)


def _daily_path(section: Section) -> str:
    return f"{section.period.name}/daily/{section.name}.js"


def _narrowed(sections: Iterable[Section]) -> list[tuple[str, str]]:
    """Returns each section's title, and the path of its daily figures if it has any."""
    return [(section.title, _daily_path(section) if section.daily else "") for section in sections]


def _choices(daily: Daily | None) -> list[tuple[str, str, bool]]:
    """Returns the key and label of each column that a reader can narrow by, and whether there is a choice to make."""
    return [(key, label, daily.rows[key].nunique() > 1) for key, label in daily.choices.items()] if daily else []
