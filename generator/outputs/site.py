"""A whole site: what it is made of, and how the work is shared."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from generator import __version__
from generator.errors import UsageError
from generator.file_names import safe_name
from generator.grouping import grouped
from generator.masking import mask
from generator.outputs.checksums import write_checksums
from generator.outputs.folder import SiteFolder
from generator.outputs.ledgers import are_worth_sharing, write_ledgers
from generator.outputs.pages import Pages
from generator.outputs.staging import Notify, is_site, replacing_site
from generator.outputs.summary import as_json
from generator.records.groups import GROUPS_FILE
from generator.rendering.theme import Theme, plotly_script, theme_of
from generator.request import Request
from generator.service.book import Book, read_book, read_content, reports_of_systems, require_outside_inputs
from generator.service.profiles import profiles_of
from generator.service.reviews import REVIEWS

SITE_FORMAT = 1
_DETAIL_PAGES_A_JOB = 8
_SUBJECTS_A_JOB = 50


def build_site(request: Request, out: Path, notify: Notify) -> Book:
    """Writes the site aside, and then swaps it in."""
    require_outside_inputs(out, request, "--out")
    with replacing_site(out, notify) as folder:
        return write_site(request, folder)


def write_site(request: Request, path: Path) -> Book:
    """Reads the content, and writes its site into the empty folder `path`."""
    theme = theme_of(request)
    book = read_book(request)
    _write_book(book, theme, path)
    return book


def build_each_system(request: Request, out: Path, notify: Notify) -> Iterator[tuple[Path, Book]]:
    """Writes each system's separate site to a folder of its own in `out`, from one reading of the content."""
    require_outside_inputs(out, request, "--out")
    if is_site(out):
        raise UsageError(f"{out} is a site, and each system's site must lie apart from it. Choose another --out.")
    theme = theme_of(request)
    content = read_content(request, reports_of_systems())
    if not (systems := content.book().systems):
        raise UsageError(f"Neither {GROUPS_FILE} nor the records of these days name a system. Leave out --each-system.")
    for system in systems:
        gc.collect()  # A book holds cycles, and the command seldom looks for any.
        book, place = content.book_of(system), out / safe_name(system.casefold())
        with replacing_site(place, notify) as draft:
            _write_book(book, theme, draft)
        yield place, book


def _write_book(book: Book, theme: Theme, path: Path) -> None:
    request, folder = book.request, SiteFolder(path)
    pages = Pages(book, theme, folder)
    ledgers = [ledger for report in book.reports for ledger in report.ledgers()]
    jobs = list(_page_jobs(book, pages))
    if are_worth_sharing(ledgers):
        write_ledgers(ledgers, folder)
    elif ledgers:
        jobs.insert(2, partial(write_ledgers, ledgers, folder))
    jobs.append(partial(_write_fixtures, book, theme, folder))
    if request.seal:
        from generator.outputs.workbook import workbook_bytes

        name = f"{request.seal.name}.xlsx"
        jobs.insert(1, lambda: folder.write(name, workbook_bytes(book)))
    if any(folder.share("Writing pages", jobs)):
        folder.write("assets/plotly.min.js", _plotly_as_function())
    write_checksums(path, folder.digests)


def _plotly_as_function() -> bytes:
    """Returns Plotly's script, unchanged, inside a function, so that a page can load it and have a frame run it.

    The first line has Chromium compile it in the background, which halves the pause where a page must run it itself.
    """
    wrapper = b"//# allFunctionsCalledOnLoad\ntallybookData(function () {\n%b\n;return Plotly;\n});\n"
    return wrapper % plotly_script().read_bytes()


def _page_jobs(book: Book, pages: Pages) -> Iterator[Callable[[], bool | None]]:
    """Yields the work of writing pages, the longest first so that the processes finish together.

    A job returns true if it wrote a chart.
    """
    profiles = dict.fromkeys(profiles_of(book))
    for period in sorted(book.request.periods, key=lambda period: -len(period.days)):
        # A figure is worked out in each process that needs it, so pages that share many are written together.
        # The overviews of systems draw on every report that has systems.
        sections = book.sections(period, book.system)
        for place, own in enumerate(grouped(sections, lambda each: each.report.has_systems or each.report) or [[]]):
            few = list(islice((each for each in profiles if each.section in own), _SUBJECTS_A_JOB))
            for each in few:
                del profiles[each]
            yield partial(pages.sections, own, few, None if place else period)
    yield pages.search
    yield pages.sources_and_help
    others = list(profiles)
    for start in range(0, len(others), _SUBJECTS_A_JOB):
        yield partial(pages.subjects, others[start : start + _SUBJECTS_A_JOB])
    for report in book.reports:
        details = report.detail_pages()
        for start in range(0, len(details), _DETAIL_PAGES_A_JOB):
            yield partial(pages.details, report, details, range(len(details))[start : start + _DETAIL_PAGES_A_JOB])
    yield from (partial(pages.review, period, review) for period in book.request.periods for review in REVIEWS)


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
