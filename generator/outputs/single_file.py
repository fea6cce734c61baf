"""One period as one HTML file with no script, to attach, file away or print."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from generator.files import replacing_file
from generator.periods import Day
from generator.rendering.links import LinksInFile, anchor_for
from generator.rendering.presenter import Presenter
from generator.rendering.theme import Theme, theme_of
from generator.reports.parts import Block, Mark, Panel, Remark, Tab, TraceSearch
from generator.reports.report import Section
from generator.request import Request
from generator.service.book import Book, read_book
from generator.service.used_files import source_blocks

SIGNATURE = b'<meta name="generator" content="Tallybook'
ROWS_A_TABLE = 40
MOST_PANELS = 60


def write_single_file(request: Request, out: Path) -> Book:
    theme = theme_of(request)
    with replacing_file(out, signature=SIGNATURE) as stream:
        book = read_book(request)
        stream.write(single_file(book, theme))
    return book


def single_file(book: Book, theme: Theme) -> bytes:
    (period,) = book.request.periods
    overview = book.overview(period, book.system)
    tabs = [(section, list(_tabs(section))) for section in overview.sections]
    troubles = list(_troubles(book))
    panels = [panel for _, panel in sorted(troubles, key=lambda pair: -pair[0])[:MOST_PANELS]]
    anchors = {"sources", *(tab.name for _, own in tabs for tab in own), *(panel.anchor for panel in panels)}
    presenter = Presenter(theme, book.settings.zone, LinksInFile(anchors), ROWS_A_TABLE)
    return theme.render(
        "single.html",
        site_title=book.settings.title,
        only_system=book.system,
        as_of=book.request.as_of,
        zone=book.settings.timezone,
        stylesheet=Markup(theme.stylesheet().replace("</", "<\\/")),
        href=presenter.links,
        present=presenter.view,
        overview=overview,
        newest=overview.newest,
        unreadable=overview.unreadable,
        sections=tabs,
        panels=panels,
        panels_left_out=len(troubles) - len(panels),
        sources=source_blocks(book.sources, book.ignored),
    ).encode()


def _tabs(section: Section) -> Iterator[Tab]:
    for tab in section.tabs():
        if blocks := [block for block in tab.blocks if not _needs_site(block)]:
            yield replace(tab, blocks=blocks)


def _needs_site(block: Block) -> bool:
    return isinstance(block, TraceSearch) or (isinstance(block, Remark) and block.site_only)


def _troubles(book: Book) -> Iterator[tuple[Day, Panel]]:
    """What a cell of the calendar leads to, for the cells that have something to explain."""
    for page in (page for report in book.reports if report.has_systems for page in report.detail_pages()):
        for panel in (block for block in page.blocks() if isinstance(block, Panel)):
            if panel.table or panel.cell.missed_cutoff or panel.cell.mark is Mark.MISSING:
                yield page.day, replace(panel, anchor=anchor_for(panel.cell.link), title=f"{panel.title}, {page.title}")
