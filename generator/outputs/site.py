"""A whole site: what it is made of, and how the work is shared."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from generator import __version__
from generator.errors import UsageError
from generator.masking import mask
from generator.outputs.checksums import Digests, write_checksums
from generator.outputs.folder import SiteFolder
from generator.outputs.ledgers import write_ledger
from generator.outputs.pages import Pages
from generator.outputs.staging import replacing_site
from generator.outputs.summary import as_json
from generator.periods import Period
from generator.rendering.theme import Theme, plotly_script, theme_of
from generator.rendering.trace_index import TraceIndex
from generator.reports.book import REPORTS, Book, read_book
from generator.reports.notes import NOTES_FOLDER
from generator.request import Request
from generator.workers import spread

SITE_FORMAT = 1
_DETAIL_PAGES_A_JOB = 20


def build_site(request: Request, out: Path) -> Book:
    """Writes the site aside, and then swaps it in."""
    read_folders = [request.content / name for name in (NOTES_FOLDER, *(report.folder for report in REPORTS))]
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in read_folders):
        raise UsageError(f"{out} is among the input files, so the next build would read it. Choose another --out.")
    with replacing_site(out) as folder:
        return write_site(request, folder)


def write_site(request: Request, path: Path) -> Book:
    """`path` is an empty folder."""
    theme = theme_of(request)
    book = read_book(request)
    folder = SiteFolder(path)
    pages = Pages(book, theme, folder)
    digests: Digests = {}

    def share(label: str, jobs: list[Callable[[], Any]]) -> list[Any]:
        outcomes = spread(label, lambda job: (job(), folder.take_digests()), jobs)
        for _, written in outcomes:
            digests.update(written)
        return [result for result, _ in outcomes]

    sections = [
        partial(pages.section, period, section.name)
        for period in sorted(request.periods, key=lambda period: -len(period.days))
        for section in book.sections(period, book.system)
    ]
    ledgers = [partial(write_ledger, ledger, folder) for report in book.reports for ledger in report.ledgers()]
    results = share("Writing", [*sections, *ledgers, *_other_jobs(book, pages, folder)])

    if any(results[: len(sections)]):
        folder.write("assets/plotly.min.js", plotly_script().read_bytes())
    if ledgers or any(report.folder == "flow-events" for report in book.reports):
        index = TraceIndex(
            [table for tables in results[len(sections) : len(sections) + len(ledgers)] for table in tables]
        )
        results.clear()
        folder.write("trace/index.js", index.head())
        share("Indexing", [partial(_write_index_file, index, number, folder) for number in range(index.files)])
    _write_fixtures(book, theme, folder)
    write_checksums(path, digests | folder.take_digests())
    return book


def _other_jobs(book: Book, pages: Pages, folder: SiteFolder) -> Iterator[Callable[[], None]]:
    def overviews(period: Period) -> None:
        pages.overviews(period)
        folder.write(f"{period.name}/summary.json", as_json(book.summary(period)))

    yield from (partial(overviews, period) for period in book.request.periods)
    yield pages.sources_and_help
    for report in book.reports:
        details = report.detail_pages()
        for start in range(0, len(details), _DETAIL_PAGES_A_JOB):
            yield partial(pages.details, report, details, range(len(details))[start : start + _DETAIL_PAGES_A_JOB])


def _write_index_file(index: TraceIndex, number: int, folder: SiteFolder) -> None:
    folder.write(f"trace/{number}.js", index.file(number))


def _write_fixtures(book: Book, theme: Theme, folder: SiteFolder) -> None:
    folder.write("assets/site.css", theme.stylesheet())
    folder.write("assets/site.js", theme.script())
    folder.write("assets/icon.svg", theme.render("icon.svg"))
    periods = [
        {"name": p.name, "title": p.title, "first": str(p.first), "last": str(p.last)} for p in book.request.periods
    ]
    record = {
        "format": SITE_FORMAT,
        "generator": "tallybook",
        "version": __version__,
        "title": mask(book.settings.title),
        "as_of": str(book.request.as_of),
        "system": book.system and mask(book.system),
        "complete": not book.unreadable(),
        "periods": periods,
    }
    folder.write("site.json", as_json(record))
