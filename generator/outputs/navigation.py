"""What surrounds every page of a site: its menus, its controls and its warning of unreadable input."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from generator.periods import Period
from generator.rendering.links import SiteLinks
from generator.service.book import Book
from generator.wording import file_names, span

OVERVIEW = "index"


class Choice(NamedTuple):
    key: str
    text: str
    address: str
    is_current: bool
    note: str = ""


class MenuItem(NamedTuple):
    tab: str
    text: str
    address: str
    is_current: bool
    has_systems: bool


@dataclass(frozen=True)
class Place:
    """Where a page is."""

    period: Period
    section: str
    tab: str = ""
    """Empty on a page that periods share."""
    system: str | None = None
    has_systems: bool = False
    root: str = "../"


class Navigation:
    def __init__(self, book: Book) -> None:
        self._book = book
        self.system_files = file_names(book.systems)
        sections = book.sections(book.opening_period, book.system)
        self._menu = [(OVERVIEW, "Overview", True), *((s.name, s.title, s.report.has_systems) for s in sections)]

    def links(self, place: Place) -> SiteLinks:
        return SiteLinks(place.root, place.period.name, self.system_files.get(place.system or "", ""))

    def context(self, place: Place) -> dict[str, Any]:
        """The variables of page.html."""
        book, links = self._book, self.links(place)
        of_all_systems = SiteLinks(place.root, place.period.name)
        return {
            "site_title": book.settings.title,
            "only_system": book.system,
            "as_of": book.request.as_of,
            "zone": book.settings.timezone,
            "place": place,
            "root": place.root,
            "href": links,
            "menu": [
                MenuItem(tab, text, (links if has_systems else of_all_systems)(tab), tab == place.section, has_systems)
                for tab, text, has_systems in self._menu
            ],
            "periods": self._periods(place, links.system),
            "systems": self._systems(place),
            "unreadable": book.unreadable(place.period if place.tab else None, place.system),
        }

    def _periods(self, place: Place, system: str) -> Sequence[Choice]:
        return [
            Choice(
                period.name,
                period.title,
                SiteLinks(place.root, period.name, system)(place.tab or OVERVIEW),
                period == place.period,
                span(period.days[0], period.days[-1]),
            )
            for period in self._book.request.periods
        ]

    def _systems(self, place: Place) -> Sequence[Choice]:
        files = [(None, ""), *((system, self.system_files[system]) for system in self._book.systems)]
        return [
            Choice(
                file,
                system or "All systems",
                SiteLinks(place.root, place.period.name, file)(place.tab or OVERVIEW),
                system == place.system or len(files) == 1,
            )
            for system, file in files
        ]
