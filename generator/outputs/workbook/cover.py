"""A workbook's first sheet: the verdict, the targets, the figures, the sources, and a list of the other sheets."""

from collections.abc import Sequence
from itertools import groupby

from generator import __version__
from generator.masking import mask
from generator.outputs.workbook.sheets import (
    DATE,
    DAY_ZERO,
    HEADER,
    LINE_HEIGHT,
    MUTED,
    TONES,
    WRAPPED,
    Look,
    Sheets,
    Value,
    height_for,
    typed,
)
from generator.reports.parts import Remark
from generator.reports.report import Section
from generator.service.book import Book
from generator.service.overview import Overview
from generator.tones import Tone
from generator.wording import plural, span_of

_WIDTHS = (44, 16, 100)
_LEFT: Look = {"align": "left"}
_LINK: Look = {"font_color": "#3b4fd0", "underline": 1}


class CoverSheet:
    """Each line has a name, a figure and a sentence."""

    def __init__(self, sheets: Sheets) -> None:
        self._sheets, self._sheet, self._row = sheets, sheets.add("Cover"), 0
        self._heights: dict[int, int] = {}
        self._sheet.hide_gridlines(2)
        for column, width in enumerate(_WIDTHS):
            self._sheet.set_column(column, column, width)

    def write(self, book: Book, overview: Overview, remarks: Sequence[tuple[Section, Remark]]) -> None:
        self._write_verdict(book, overview)
        if overview.unreadable or overview.damage.harmless:
            self._heading("Could not be read in full", "", "Why")
        for problem in overview.unreadable:
            self._line(problem.file, "Unreadable", problem.reason, TONES[Tone.BAD])
        for problem in overview.damage.harmless:
            self._line(problem.file, "No effect", problem.reason)
        if overview.targets:
            self._heading("Targets", "Actual", "Outcome")
        for target in overview.targets:
            outcome, tone = ("Met", Tone.GOOD) if target.is_met else ("Missed", Tone.BAD)
            self._figure(target.subject, target.actual_text, f"{outcome}: {target.limit_text}", tone)
        if overview.findings:
            self._heading("Findings", "Level", "What was found")
        for finding in overview.findings:
            look = TONES.get(finding.severity.tone, {})
            self._line(finding.system or "", finding.word, f"{finding.headline}.", look)
            for detail in finding.details:
                self._put(2, detail, WRAPPED, MUTED, {"indent": 1})
                self._row += 1
        for section in overview.sections:
            self._write_figures(section, [remark for owner, remark in remarks if owner is section])
        if overview.notes:
            self._heading("Notes", "", "")
        for note in overview.notes:
            self._line(span_of(note.days), note.system, " ".join(note.markdown.split()))
        self._write_sources(book)
        self._write_contents()

    def _write_verdict(self, book: Book, overview: Overview) -> None:
        title = " · ".join(filter(None, [book.settings.title, book.system, overview.period.title]))
        self._sheet.set_row(0, 30)
        self._put(0, title, {"bold": True, "font_size": 18})
        self._row += 1
        self._put(0, "Verdict", {"bold": True}, TONES[overview.tone])
        self._put(1, None, TONES[overview.tone])
        self._put(2, overview.verdict, {"bold": True}, WRAPPED, TONES[overview.tone])
        self._row += 2
        if seal := book.request.seal:
            state = "" if seal.has_ended else " It was sealed before the period had ended."
            self._line("Seal", seal.name, f"Revision {seal.revision}.{state}")
        self._line("First day", overview.period.days[0] - DAY_ZERO, "", DATE)
        self._line("Last day", overview.period.days[-1] - DAY_ZERO, "", DATE)
        zone = f"Days and times are in {book.settings.timezone}. Made by Tallybook {__version__}."
        self._line("As of", book.request.as_of.toordinal() - DAY_ZERO, zone, DATE)

    def _write_figures(self, section: Section, remarks: Sequence[Remark]) -> None:
        self._heading(section.title, "Figure", "Meaning")
        if section.absence:
            self._line("No data", None, section.absence)
            return
        for card in section.cards():
            label = f"{card.label} ({card.note})" if card.note else card.label
            self._figure(label, card.text, card.help, card.tone)
        for remark in remarks:
            self._line("Remark", None, f"{remark.text} {remark.command}".strip())

    def _write_sources(self, book: Book) -> None:
        self._heading("Sources", "Files", "The last sheets list each file, with its SHA-256")
        ordered = sorted(book.sources, key=lambda source: source.file)
        for folder, own in groupby(ordered, lambda source: source.file.partition("/")[0]):
            records = [source.records for source in own]
            self._line(folder, len(records), plural(sum(records), "record"), {"num_format": "#,##0"})

    def _write_contents(self) -> None:
        self._heading("Sheets", "Rows", "Holds")
        for each in self._sheets.listed:
            self._sheet.write_url(self._row, 0, f"internal:'{each.name}'!A1", self._sheets.style(_LINK), each.name)
            self._put(1, each.rows, _LEFT, {"num_format": "#,##0"})
            self._put(2, f"{each.title}. {each.note}".strip(), WRAPPED)
            self._row += 1

    def _heading(self, *labels: str) -> None:
        self._row += 1
        for column, label in enumerate(labels):
            self._put(column, label, HEADER, {} if column == 0 else MUTED)
        self._row += 1

    def _figure(self, name: str, text: str, sentence: str, tone: Tone) -> None:
        value, look = typed(text)
        self._line(name, value, sentence, {**look, **TONES.get(tone, {}), "bold": True})

    def _line(self, name: str, figure: Value, sentence: str, look: Look = WRAPPED) -> None:
        self._put(0, name, WRAPPED)
        self._put(1, figure, _LEFT, WRAPPED, look)
        self._put(2, sentence, WRAPPED)
        self._row += 1

    def _put(self, column: int, value: Value, *looks: Look) -> None:
        masked = mask(value) if isinstance(value, str) else value
        self._sheets.put(self._sheet, self._row, column, masked, self._sheets.style(*looks))
        height = height_for(masked, _WIDTHS[column]) if isinstance(masked, str) and WRAPPED in looks else 0
        if height > self._heights.get(self._row, LINE_HEIGHT):
            self._heights[self._row] = height
            self._sheet.set_row(self._row, height)
