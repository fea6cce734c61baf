"""The page of each feed, job and flow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator.outputs.folder import SiteFolder
from generator.outputs.navigation import Navigation, Place
from generator.rendering.presenter import Presenter, SharedTables
from generator.rendering.tables import TableView
from generator.rendering.theme import Theme
from generator.reports.parts import Table
from generator.service.book import Book
from generator.service.profiles import Profile

ROWS_A_TABLE = 15


@dataclass(eq=False, kw_only=True)
class _ProfilePresenter(Presenter):
    """Shows the first rows of each table, and gives it a CSV file of them all."""

    folder: SiteFolder
    page: str
    shared: SharedTables

    def table(self, table: Table) -> TableView:
        formatted = self.shared.formatted(table, self.zone, self.links)
        rows = formatted.select(table.where)[1]
        view = self.rows_view(table, formatted, rows)
        if not len(rows):
            return view
        csv = f"{self.page.removesuffix('.html')}.{table.name}.csv"
        self.folder.write(csv, formatted.csv(rows))
        return replace(view, csv=csv.rpartition("/")[2])


def write_profiles(
    profiles: Sequence[Profile], book: Book, theme: Theme, folder: SiteFolder, navigation: Navigation
) -> None:
    shared = SharedTables()
    for profile in profiles:
        place = Place(profile.period, profile.section.name)
        page, links = profile.subject.page, navigation.links(place)
        presenter = _ProfilePresenter(
            theme, book.settings.zone, links, ROWS_A_TABLE, folder=folder, page=page, shared=shared
        )
        views = [presenter.table(table) for table in profile.tables]
        html = theme.render(
            "subject.html",
            **navigation.context(place),
            profile=profile,
            cards=profile.cards,
            weeks=presenter.view(profile.weeks),
            trends=[presenter.view(trend) for trend in profile.trends],
            tables=[view for view in views if view.total],
            notes=[presenter.view(note) for note in profile.notes],
        )
        folder.write(page, html)
