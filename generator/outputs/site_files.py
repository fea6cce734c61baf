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
from generator.rendering.theme import Theme
from generator.service.book import Book
from generator.service.profiles import profiles_of
from generator.service.reviews import REVIEWS
from generator.workers import meanwhile

Job = Callable[[], None]

SITE_FORMAT = 1
_DETAIL_PAGES_A_JOB = 8
_SUBJECTS_A_JOB = 50


def write_book(theme: Theme, book: Book, path: Path) -> None:
    request, folder = book.request, SiteFolder(path)
    ledgers = [ledger for report in book.reports for ledger in report.ledgers()]
    jobs: list[Job] = []
    if are_worth_sharing(ledgers):
        with meanwhile(lambda: jobs.extend(_page_jobs(book, theme, folder))):
            write_ledgers(ledgers, folder)
    else:
        jobs += _page_jobs(book, theme, folder)
        if ledgers:
            jobs.insert(2, partial(write_ledgers, ledgers, folder))
    jobs.append(partial(_write_fixtures, book, theme, folder))
    if request.seal:
        from generator.outputs.workbook import workbook_bytes

        name = f"{request.seal.name}.xlsx"
        jobs.insert(1, lambda: folder.write(name, workbook_bytes(book)))
    folder.share("Writing pages", jobs)
    write_checksums(path, folder.digests)


def _page_jobs(book: Book, theme: Theme, folder: SiteFolder) -> Iterator[Job]:
    """Yields the work of writing pages, the longest first so that the processes finish together.

    A figure is worked out in each process that needs it, so pages that share many make one job.
    """
    pages = Pages(book, theme, folder)
    profiles = dict.fromkeys(profiles_of(book))
    for period in sorted(book.request.periods, key=lambda period: -len(period.days)):
        # What draws on all reports goes with the first ones: those that have systems, whose figures cost most.
        on_all_reports: list[Job] = [partial(pages.overviews, period)]
        if period == book.opening_period:
            on_all_reports += [pages.search, pages.sources_and_help]
        sections = book.sections(period, book.system)
        for own in grouped(sections, lambda each: each.report.has_systems or each.report) or [[]]:
            few = list(islice((each for each in profiles if each.section in own), _SUBJECTS_A_JOB))
            for each in few:
                del profiles[each]
            tabs = [partial(pages.tabs, section) for section in own]
            yield partial(_in_turn, *tabs, partial(pages.subjects, few), *on_all_reports)
            on_all_reports = []
    yield from (partial(pages.review, period, review) for period in book.request.periods for review in REVIEWS)
    others = list(profiles)
    for start in range(0, len(others), _SUBJECTS_A_JOB):
        yield partial(pages.subjects, others[start : start + _SUBJECTS_A_JOB])
    for report in book.reports:
        details = report.detail_pages()
        for start in range(0, len(details), _DETAIL_PAGES_A_JOB):
            yield partial(pages.details, report, details, range(len(details))[start : start + _DETAIL_PAGES_A_JOB])


def _in_turn(*jobs: Job) -> None:
    for job in jobs:
        job()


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
