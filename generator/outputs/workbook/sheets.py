"""The sheets of a workbook: their names, their looks, and cells that stay within the format's limits."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from generator.masking import mask
from generator.tones import Tone

MOST_ROWS = 1_048_576
MOST_CHARACTERS = 32_767
LONGEST_NAME = 31
LINE_HEIGHT = 15
_TALLEST_ROW = 409
LONG_TEXTS = "Long texts"
DAY_ZERO = date(1899, 12, 30).toordinal()
"""A spreadsheet's dates count days from this one."""

Value = str | float | None
Look = Mapping[str, Any]
"""Properties of an XlsxWriter format."""

HEADER: Look = {"bold": True, "bg_color": "#eceef2", "bottom": 1, "bottom_color": "#8a93a5"}
MUTED: Look = {"font_color": "#586174"}
WRAPPED: Look = {"text_wrap": True}
DATE: Look = {"num_format": "d mmm yyyy"}
TONES: Mapping[Tone, Look] = {
    Tone.GOOD: {"font_color": "#14663c", "bg_color": "#d9f2e2"},
    Tone.WARN: {"font_color": "#7a4e00", "bg_color": "#ffeab8"},
    Tone.BAD: {"font_color": "#ad221c", "bg_color": "#fde3e1"},
    Tone.ABSENT: {"font_color": "#8e2f6b", "bg_color": "#f7e2ef"},
    Tone.HELD: {"font_color": "#993f0f", "bg_color": "#fee6d8"},
}


class SheetEntry(NamedTuple):
    """A sheet, as the cover lists it."""

    name: str
    title: str
    rows: int
    note: str


def typed(text: str) -> tuple[Value, Look]:
    """Turns a figure that was worded for a page back into a number, with the format that shows it the same way."""
    if not (figure := re.fullmatch(r"([0-9][0-9,]*)(\.[0-9]+)?(%?)", text)):
        return text, {}
    whole, decimals, percent = figure.groups("")
    number = float(whole.replace(",", "") + decimals + ("e-2" if percent else ""))
    return number, {"num_format": "#,##0" + re.sub("[0-9]", "0", decimals) + percent}


def height_for(text: str, width: int) -> int:
    """Estimates the points that wrapped text needs, since LibreOffice does not always make room for it by itself."""
    lines = sum(math.ceil(len(line) / (width * 0.95)) or 1 for line in text.split("\n"))
    return min(lines * LINE_HEIGHT, _TALLEST_ROW)


class Sheets:
    """Each sheet must be written from top to bottom, because a finished row goes to the disk."""

    def __init__(self, workbook: Workbook, footer: str) -> None:
        self._workbook, self._footer = workbook, footer
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._names = {"history"}  # Excel keeps this name for itself.
        self._long_texts: dict[str, int] = {}
        self.listed: list[SheetEntry] = []

    def add(self, title: str, suffix: str = "") -> Any:
        """Adds a sheet that is named as much like the title as the format allows."""
        plain = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", mask(title)).strip() or "Sheet"
        name, copy = _fitted(plain, suffix), 1
        while name.casefold() in self._names:
            copy += 1
            name = _fitted(plain, f"{suffix} #{copy}")
        self._names.add(name.casefold())
        sheet = self._workbook.add_worksheet(name)
        sheet.set_landscape()
        sheet.set_paper(9)  # A4.
        sheet.fit_to_pages(1, 0)
        sheet.set_margins(left=0.4, right=0.4, top=0.5)
        sheet.set_footer(f"&L{self._footer}&C&A&RPage &P of &N")
        return sheet

    def style(self, *looks: Look) -> Any:
        """Returns the one format that has these looks. A later look overrides an earlier one."""
        properties = {"valign": "top"} | {name: value for look in looks for name, value in look.items()}
        key = tuple(sorted(properties.items()))
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(properties)
        return self._formats[key]

    def put(self, sheet: Any, row: int, column: int, value: Value, style: Any) -> None:
        """Writes a value that is masked already. Text is never taken for a formula, a number or a link."""
        if value is None or value == "":
            sheet.write_blank(row, column, None, style)
        elif not isinstance(value, str):
            sheet.write_number(row, column, value, style)
        elif len(value) > MOST_CHARACTERS // 2 and _length(value) > MOST_CHARACTERS:
            number = self._long_texts.setdefault(value, len(self._long_texts) + 1)
            sheet.write_string(row, column, f"[Whole in {LONG_TEXTS}, as text {number}] {value[:1000]}…", style)
        elif value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would copy such text into the file as XML, unless it comes in pieces.
            sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:], style)
        else:
            sheet.write_string(row, column, value, style)

    def head(self, sheet: Any, labels: list[str], rows: int, looks: Sequence[Look] = ()) -> None:
        """Writes a first row that stays in view, is printed on every page, and filters the rows below it."""
        for column, label in enumerate(labels):
            self.put(sheet, 0, column, label, self.style(HEADER, *looks[column : column + 1]))
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.autofilter(0, 0, rows, len(labels) - 1)

    def write_long_texts(self) -> None:
        """Gives each text that was too long for its cell in full, a piece on each row."""
        size = MOST_CHARACTERS // 2  # A character may count twice.
        pieces: list[tuple[Value, ...]] = [
            (number, start // size + 1, text[start : start + size])
            for text, number in self._long_texts.items()
            for start in range(0, len(text), size)
        ]
        if not pieces:
            return
        sheet = self.add(LONG_TEXTS)
        sheet.set_column(2, 2, 120)
        self.head(sheet, ["Text", "Piece", "Content"], len(pieces))
        for row, piece in enumerate(pieces, 1):
            for column, value in enumerate(piece):
                self.put(sheet, row, column, value, self.style())


def _length(text: str) -> int:
    """Counts as Excel does, in units of UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def _fitted(title: str, suffix: str) -> str:
    name = title + suffix
    while _length(name) > LONGEST_NAME:
        title = title[:LONGEST_NAME][:-1]
        name = f"{title.rstrip()}…{suffix}"
    return name
