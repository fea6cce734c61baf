"""The sheets of an xlsx workbook, as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time

from python_calamine import CalamineError, CalamineWorkbook

from generator.reading import limits
from generator.reading.problems import Unreadable

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,20})["'][^<>/]*>""")


def sheets(data: bytes) -> Iterator[list[list[str]]]:
    try:
        _require_modest_xlsx(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield [[_as_text(cell) for cell in row] for row in rows]
    except BaseException as error:
        # A panic in Calamine's Rust is no Exception, and its class cannot be imported.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise Unreadable("It is a damaged workbook or zip file. Save it again as xlsx.") from None
        raise


def _require_modest_xlsx(data: bytes) -> None:
    """Refuses a workbook that is too large to read.

    Calamine lays a sheet out in full, so one stray cell far away would take all the memory there is.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable("It is a zip file, or a document that is not xlsx. Unpack it, or save it as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > limits.WHOLE_BYTES:
            raise Unreadable(f"It unpacks to more than the limit of {limits.size(limits.WHOLE_BYTES)}. Save it as CSV.")
        # Reading a member also checks its checksum.
        if any(_cells_spanned(archive.read(member)) > limits.WORKBOOK_CELLS for member in archive.infolist()):
            raise Unreadable(f"A sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV.")


def _cells_spanned(sheet: bytes) -> int:
    columns, height = {b"A"}, 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1].upper())
        height = max(height, int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters))
    width: int = sum((code - ord("@")) * 26**at for at, code in enumerate(reversed(last)))
    return width * height


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).replace("\r\n", "\n")
