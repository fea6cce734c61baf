"""The index of the site's search: a list of names to look through, and small files that a key's hash picks from."""

import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import msgspec

from generator.file_names import file_names
from generator.masking import mask, mask_each
from generator.outputs.folder import SiteFolder
from generator.rendering.links import Links
from generator.rendering.scripts import data_script
from generator.reports.findable import Findable
from generator.service.book import Book
from generator.wording import shortened

ENTRIES_A_FILE = 1000
MOST_NAMES = 50_000
"""More would be slow to load. The others are still found when typed in full."""


def places_of(book: Book) -> list[Findable]:
    """Returns the systems, feeds, jobs and flows of a site, which each have a page."""
    files, opening = file_names(book.systems), book.opening_period.name
    systems = [Findable("system", name, "", f"/{opening}/index.{files[name]}.html") for name in book.systems]
    overviews = (book.overview(period, book.system) for period in book.request.periods)
    owners = {each.subject: each.terms.owner for overview in overviews for each in overview.timelines}
    return systems + [Findable(each.kind.noun, each.name, owner, each.link) for each, owner in owners.items()]


def write_search_index(book: Book, folder: SiteFolder, links: Links) -> None:
    """Writes the files of the search index. `links` give addresses from the top of the site."""
    legends: dict[object, int] = {}
    names: dict[tuple[str, str, str], None] = {}
    entries: list[tuple[int, bytes]] = []  # As JSON, which takes a fraction of the memory of lists.
    shown = lru_cache(maxsize=4096)(lambda text: shortened(mask(text)))
    for each, masked_key in _with_masked_keys(_findables(book)):
        key, name = shortened(masked_key), shown(each.name) if each.name != each.key else ""
        days = each.days and [
            *each.days[:2],
            legends.setdefault(each.days.legend, len(legends)),
            links(each.days.link),
        ]
        lines = [[line.status, line.tone, shown(line.text), links(line.link)] for line in each.lines]
        entry = [each.kind, key, name, shown(each.context), links(each.link), days, lines]
        entries.append((zlib.crc32(key.lower().encode()), msgspec.json.encode(entry)))
        if each.is_suggested:
            names[each.kind, key, name] = None

    files: list[list[bytes]] = [[] for _ in range(len(entries) // ENTRIES_A_FILE + 1)]
    for digest, encoded in entries:
        files[digest % len(files)].append(encoded)
    for number, own in enumerate(files):
        folder.write(f"search/{number}.js", data_script([msgspec.Raw(encoded) for encoded in own]))
    listed = list(names)[:MOST_NAMES]
    head = {"files": len(files), "legends": list(legends), "names": listed, "leftOut": len(names) - len(listed)}
    folder.write("search/index.js", data_script(head))


def _with_masked_keys(findables: Iterator[Findable]) -> Iterator[tuple[Findable, str]]:
    while some := list(islice(findables, ENTRIES_A_FILE)):
        yield from zip(some, mask_each([each.key for each in some]), strict=True)


def _findables(book: Book) -> Iterator[Findable]:
    yield from places_of(book)
    # Last first, so that tasks keep their place among the names where items are very many.
    for report in reversed(book.reports):
        yield from report.findables()
