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


def sheets(data: bytes) -> Iterator[list[list[str]]]:
    try:
        _require_modest_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield [[_as_text(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError):
        raise Unreadable("It is a zip file or a damaged workbook. Unpack it, or save it again as xlsx.") from None


def _require_modest_size(data: bytes) -> None:
    """Calamine lays a sheet out in full, so one stray cell far away would take all the memory there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WHOLE_BYTES:
            raise Unreadable(f"It unpacks to more than the limit of {limits.WHOLE_BYTES >> 20} MB. Save it as CSV.")
        for member in archive.infolist():
            sheet = archive.read(member)  # Also checks the member's checksum.
            letters = set(re.findall(rb'c r="([A-Z]{1,3})\d+"[^>/]*>', sheet))
            width = max(
                (sum((code - 64) * 26**at for at, code in enumerate(each[::-1])) for each in letters), default=0
            )
            height = max(map(int, re.findall(rb'c r="[A-Z]{1,3}(\d{1,10})"[^>/]*>', sheet)), default=0)
            if width * height > limits.WORKBOOK_CELLS:
                raise Unreadable(
                    f"A sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV."
                )


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).replace("\r\n", "\n")
