"""One period as one HTML file with no script, to attach, file away or print."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from generator.files import replacing_file
from generator.outputs.excerpts import FilePresenter, LinksInFile
from generator.periods import Day
from generator.rendering.links import anchor_for
from generator.rendering.theme import Theme, theme_of
from generator.reports.parts import Block, Card, Mark, Panel, Remark, Tab, TraceSearch
from generator.reports.report import Section
from generator.request import Request
from generator.service.book import Book
from generator.service.content import read_book, require_outside_inputs
from generator.service.reviews import REVIEWS
from generator.service.used_files import source_blocks
from generator.tones import Tone

SIGNATURE = b'<meta name="generator" content="Tallybook'
ROWS_A_TABLE = 40
MOST_PANELS = 60


def write_single_file(request: Request, out: Path) -> Book:
    require_outside_inputs(out, request, "--out")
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
    by_anchor = {panel.anchor: panel for _, panel in sorted(troubles, key=lambda pair: -pair[0])}
    found = [anchor_for(finding.link) for finding in overview.findings]
    finding_panels = [by_anchor.pop(anchor) for anchor in found if anchor in by_anchor]
    panels = list(by_anchor.values())[:MOST_PANELS]
    every_tab = [tab for _, own in tabs for tab in own]
    anchors = {"sources", "sources-unreadable", *(tab.name for tab in every_tab)}
    anchors |= {panel.anchor for panel in (*finding_panels, *panels)}
    links, zone = LinksInFile(anchors, [source.file for source in book.sources]), book.settings.zone
    about_rows = [each for each in overview.findings if not each.subject or each.link != each.subject.link]
    evidence = [links.add_excerpt(each.link, each.headline, every_tab, zone) for each in about_rows]
    card_rows = {
        section.name: list(
            filter(None, (links.add_excerpt(card.link, card.label, own, zone) for card in _troubled(section)))
        )
        for section, own in tabs
    }
    presenter = FilePresenter(theme, zone, links, ROWS_A_TABLE)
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
        reviews=[(review, review.cards(overview), review.blocks(overview)) for review in REVIEWS if overview.timelines],
        panels=panels,
        finding_panels=finding_panels,
        evidence=list(filter(None, evidence)),
        card_rows=card_rows,
        panels_left_out=len(by_anchor) - len(panels),
        sources=source_blocks(book.sources, book.ignored),
    ).encode()


def _troubled(section: Section) -> list[Card]:
    return [card for card in section.cards() if card.tone not in (Tone.PLAIN, Tone.GOOD) and not _is_share(card)]


def _is_share(card: Card) -> bool:
    """Says whether a card is a share, whose link leads to the rows that went well or to a whole tab."""
    return bool(card.total and card.total.of)


def _tabs(section: Section) -> Iterator[Tab]:
    for tab in section.tabs():
        if blocks := [block for block in tab.blocks if not _needs_site(block)]:
            yield replace(tab, blocks=blocks)


def _needs_site(block: Block) -> bool:
    return isinstance(block, TraceSearch) or (isinstance(block, Remark) and block.site_only)


def _troubles(book: Book) -> Iterator[tuple[Day, Panel]]:
    """Yields the panel behind each cell of the calendar that has something to explain, with its day."""
    for page in (page for report in book.reports if report.has_systems for page in report.detail_pages()):
        for panel in (block for block in page.blocks() if isinstance(block, Panel)):
            if panel.table or panel.cell.missed_cutoff or panel.cell.mark is Mark.MISSING:
                yield page.day, replace(panel, anchor=anchor_for(panel.cell.link), title=f"{panel.title}, {page.title}")
