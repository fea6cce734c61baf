"""What surrounds every page of a site: its menus, its controls and its warning of unreadable input."""

import zlib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from generator.file_names import file_names
from generator.periods import Period
from generator.rendering.links import SiteLinks
from generator.reports.report import Section
from generator.service.book import Book
from generator.service.reviews import REVIEWS
from generator.wording import natural_order

OVERVIEW = "index"
MOST_SYSTEMS_IN_A_MENU = 20
"""With more, the menu is a page of its own: on every page, it would make a site grow with their number squared."""


class Choice(NamedTuple):
    key: str
    text: str
    address: str
    is_current: bool
    period: Period | None = None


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


def system_list_path(place: Place) -> str:
    return f"{place.period.name}/systems/{place.tab}.html"


class Navigation:
    def __init__(self, book: Book) -> None:
        self._book = book
        self.system_files = file_names(book.systems)
        self.has_system_lists = len(book.systems) > MOST_SYSTEMS_IN_A_MENU
        self._systems_digest = zlib.crc32(" ".join(self.system_files.values()).encode())
        sections = book.sections(book.opening_period, book.system)
        self._siblings = {s.name: [other for other in sections if other.report is s.report] for s in sections}
        # A report's first section stands for it in the menu; the others are its other environments.
        self._reports = [section for section in sections if self._siblings[section.name][0] is section]
        self._shown = {s.report for s in sections if s.report.stored_days is not None or s.expects_data or s.timelines}
        self._has_subjects = any(section.timelines for section in sections)

    def shows(self, section: Section) -> bool:
        """Says whether the content has anything for a section's report. An empty folder gets no place in the menu."""
        return section.report in self._shown

    def links(self, place: Place) -> SiteLinks:
        is_in_period = bool(place.tab) and place.root == "../"
        return SiteLinks(place.root, place.period.name, self.system_files.get(place.system or "", ""), is_in_period)

    def context(self, place: Place) -> dict[str, Any]:
        """Returns the variables of page.html."""
        book, links = self._book, self.links(place)
        return {
            "site_title": book.settings.title,
            "only_system": book.system,
            "seal": book.request.seal,
            "as_of": book.request.as_of,
            "zone": book.settings.timezone,
            "place": place,
            "root": place.root,
            "href": links,
            "menu": self._menu(place, links),
            "periods": book.request.periods,
            "period_choices": self._periods(place, links.system),
            "systems": [] if self.has_system_lists else self.systems(place),
            "system_list": place.root + system_list_path(place) if self.has_system_lists else "",
            # Thousands of pages would repeat the same words, which Help and the pages of all systems have too.
            "omits_hover_help": self.has_system_lists and bool(place.system),
            "systems_digest": self._systems_digest,
            "environments": self._environments(place, links),
            "unreadable": book.unreadable(place.period if place.tab else None, place.system),
        }

    def systems(self, place: Place) -> list[Choice]:
        if not (place.has_systems and self._book.systems):
            return []
        names, links = sorted(self._book.systems, key=natural_order), self.links(place)
        return [
            Choice(
                file,
                system or "All systems",
                replace(links, system=file)(place.tab),
                system == place.system,
            )
            for system, file in [(None, ""), *((name, self.system_files[name]) for name in names)]
        ]

    def _menu(self, place: Place, links: SiteLinks) -> list[MenuItem]:
        of_all_systems = replace(links, system="")
        current = self._siblings[place.section][0].name if place.section in self._siblings else place.section
        entries = [(OVERVIEW, "Overview", True)]
        entries += [(review.name, review.title, not self.has_system_lists) for review in REVIEWS if self._has_subjects]
        entries += [(s.name, s.report.title, s.report.has_systems) for s in self._reports if self.shows(s)]
        return [
            MenuItem(tab, text, (links if has_systems else of_all_systems)(tab), tab == current, has_systems)
            for tab, text, has_systems in entries
        ]

    def _periods(self, place: Place, system: str) -> list[Choice]:
        return [
            Choice(
                period.name,
                period.title,
                SiteLinks(place.root, period.name, system)(place.tab or OVERVIEW),
                period == place.period,
                period,
            )
            for period in self._book.request.periods
        ]

    def _environments(self, place: Place, links: SiteLinks) -> list[Choice]:
        """Returns the same tab in each environment of the page's report, if there are several."""
        sections = self._siblings.get(place.section, [])
        tab_ending = place.tab.removeprefix(place.section)
        if len(sections) < 2:
            return []
        return [Choice(s.name, s.environment, links(s.name + tab_ending), s.name == place.section) for s in sections]
