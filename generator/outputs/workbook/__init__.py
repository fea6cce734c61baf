"""One period as an xlsx file. It is drawn from the parts, so it knows no report."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from generator.errors import UsageError
from generator.files import replacing_file
from generator.masking import mask
from generator.outputs.workbook.cover import CoverSheet
from generator.outputs.workbook.sheets import Sheets
from generator.outputs.workbook.tables import write_calendar, write_table
from generator.reports.parts import Block, CsvLink, Remark, Table
from generator.request import Request
from generator.service.book import Book
from generator.service.content import read_book, require_outside_inputs
from generator.service.reviews import REVIEWS
from generator.service.scorecard import scorecard
from generator.service.used_files import source_blocks

# The zip file's comment. A spreadsheet program drops it on saving, so a workbook that was worked in is never replaced.
SIGNATURE = b"Written by Tallybook"
_CHUNK_BYTES = 1 << 20


def write_workbook(request: Request, out: Path) -> Book:
    require_outside_inputs(out, request, "--out")
    if out.resolve().parent == request.content.resolve():
        raise UsageError(f"{out} is in the content folder, so builds would take it for data. Choose another --out.")
    if out.exists() and not _is_as_written(out):
        raise UsageError(
            f"{out} exists, and Tallybook did not write it, or it was saved since. "
            "Move it away, or choose another --out."
        )
    book = read_book(request)
    with replacing_file(out) as stream:
        stream.writelines(workbook_bytes(book))
    return book


def workbook_bytes(book: Book) -> Iterator[bytes]:
    """Yields the workbook of the book's one period, a piece at a time."""
    with TemporaryDirectory(prefix="tallybook-") as scratch:
        path = Path(scratch) / "workbook.xlsx"
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        _fill(workbook, book)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with zipfile.ZipFile(path, "a") as packed:
            packed.comment = SIGNATURE
        with path.open("rb") as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk


def _is_as_written(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, IsADirectoryError), zipfile.ZipFile(path) as packed:
        return packed.comment == SIGNATURE
    return False


def _fill(workbook: Workbook, book: Book) -> None:
    (period,), seal = book.request.periods, book.request.seal
    overview, zone = book.overview(period, book.system), book.settings.zone
    # XlsxWriter would otherwise read the clock.
    created = datetime.combine(book.request.as_of, time())
    title = f"{mask(book.settings.title)}: {period.title}"
    workbook.set_properties({"title": title, "author": "Tallybook", "created": created})
    sheets = Sheets(workbook, f"Seal {seal.name}, revision {seal.revision}" if seal else period.title)
    cover = CoverSheet(sheets)

    for section in overview.sections:
        if (calendar := section.calendar()) and calendar.rows:
            write_calendar(sheets, calendar, f"{section.title} calendar")
    blocks = {section: [block for tab in section.tabs() for block in tab.blocks] for section in overview.sections}
    for section, own in blocks.items():
        for table in _tables_among(own):
            if len(table.rows) or not section.absence:
                write_table(sheets, table, section.title, zone)
    others = {review.title: review.blocks(overview) for review in REVIEWS}
    if len(book.systems) > 1:
        others["Overview"] = [scorecard(book, period)]
    for heading, parts in (*others.items(), ("Sources", source_blocks(book.sources, book.ignored))):
        for table in _tables_among(parts):
            write_table(sheets, table, heading, zone)

    remarks = [
        (section, block)
        for section, own in blocks.items()
        for block in own
        if isinstance(block, Remark) and not block.site_only
    ]
    cover.write(book, overview, list(dict.fromkeys(remarks)))
    sheets.write_long_texts()


def _tables_among(blocks: Iterable[Block]) -> Iterable[Table]:
    """Returns each table once, whether a page shows it or only offers it as a file."""
    parts = (block.table if isinstance(block, CsvLink) else block for block in blocks)
    return {part.name: part for part in parts if isinstance(part, Table)}.values()
