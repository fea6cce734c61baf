"""The files of a site: what they are, and how the work of writing them is shared."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from generator import __version__
from generator.grouping import grouped
from generator.masking import mask
from generator.outputs.checksums import write_checksums
from generator.outputs.folder import SiteFolder
from generator.outputs.ledgers import are_worth_sharing, write_ledgers
from generator.outputs.pages import Pages
from generator.outputs.summary import as_json
from generator.rendering.theme import Theme, plotly_script
from generator.service.book import Book
from generator.service.profiles import profiles_of
from generator.service.reviews import REVIEWS
from generator.workers import meanwhile

SITE_FORMAT = 1
_DETAIL_PAGES_A_JOB = 8
_SUBJECTS_A_JOB = 50


def write_book(theme: Theme, book: Book, path: Path) -> None:
    request, folder = book.request, SiteFolder(path)
    pages = Pages(book, theme, folder)
    ledgers = [ledger for report in book.reports for ledger in report.ledgers()]
    jobs: list[Callable[[], bool | None]] = []
    with meanwhile(lambda: jobs.extend(_page_jobs(book, pages))):
        if is_step_of_its_own := are_worth_sharing(ledgers):
            write_ledgers(ledgers, folder)
    if ledgers and not is_step_of_its_own:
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
