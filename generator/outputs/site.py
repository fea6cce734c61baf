"""Building a site: reading the content, and putting the new site in the place of the old."""

import gc
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from generator.errors import UsageError
from generator.file_names import safe_name
from generator.outputs.staging import Notify, is_site, replacing_site
from generator.records.groups import GROUPS_FILE
from generator.request import Request
from generator.service.book import Book
from generator.service.content import read_book, read_content, reports_of_systems, require_outside_inputs
from generator.workers import meanwhile


def build_site(request: Request, out: Path, notify: Notify) -> Book:
    """Writes the site aside, and then swaps it in."""
    require_outside_inputs(out, request, "--out")
    with replacing_site(out, notify) as folder:
        return write_site(request, folder)


def write_site(request: Request, path: Path) -> Book:
    """Reads the content, and writes its site into the empty folder `path`."""
    writer = cache(partial(_load_writer, request))
    with meanwhile(writer):
        book = read_book(request)
    writer()(book, path)
    return book


def build_each_system(request: Request, out: Path, notify: Notify) -> Iterator[tuple[Path, Book]]:
    """Writes each system's separate site to a folder of its own in `out`, from one reading of the content."""
    require_outside_inputs(out, request, "--out")
    if is_site(out):
        raise UsageError(f"{out} is a site, and each system's site must lie apart from it. Choose another --out.")
    write = _load_writer(request)
    content = read_content(request, reports_of_systems())
    if not (systems := content.book().systems):
        raise UsageError(f"Neither {GROUPS_FILE} nor the records of these days name a system. Leave out --each-system.")
    for system in systems:
        gc.collect()  # A book holds cycles, and the command seldom looks for any.
        book, place = content.book_of(system), out / safe_name(system.casefold())
        with replacing_site(place, notify) as draft:
            write(book, draft)
        yield place, book


def _load_writer(request: Request) -> Callable[[Book, Path], None]:
    """Loads the code and the templates that write a site, which takes a tenth of a small build."""
    from generator.outputs.site_files import write_book
    from generator.rendering.theme import theme_of

    theme = theme_of(request)
    theme.load_templates()
    return partial(write_book, theme)
