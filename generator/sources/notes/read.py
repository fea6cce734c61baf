"""Dated commentary: Markdown below a few lines that give its days and, optionally, its system."""

import re
from collections.abc import Iterator

from generator.errors import suggest
from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.times import days_in_name
from generator.records.notes import Note
from generator.records.values import label
from generator.wording import excerpt

_KEYS = ("date", "from", "to", "system")
_FENCES = ("+++", "---")
_SETTING = re.compile(r"""(\w+)\s*[:=]\s*(?:["“](.*?)["”]|'(.*?)'|([^#]*))\s*(?:#.*)?""")


def read_note(scan: Scan) -> Iterator[Note]:
    if scan.kind == "workbook" or b"\0" in (text := scan.whole_text(limits.NOTE_BYTES)):
        raise Unreadable("It is not Markdown text. Save it as plain text, or move it out of notes/.")
    lines = text.decode(errors="replace").strip().split("\n")
    settings: dict[str, str] = {}
    if (fence := lines[0].strip()) in _FENCES:
        end = next((at for at, line in enumerate(lines) if at and line.strip() == fence), None)
        if end is None:
            raise Unreadable(f"Its front matter is never closed. Add a line of {fence} below it.")
        settings = dict(_setting(line.strip()) for line in lines[1:end] if line.strip()[:1] not in ("", "#"))
        lines = lines[end + 1 :]
    try:
        days = [scan.times.day(settings[key], key) for key in ("date", "from", "to") if key in settings]
    except BadRecord as error:
        raise Unreadable(str(error)) from None
    if not (days := days or days_in_name(scan.file.name)):
        raise Unreadable("The note has no date. Start it with three lines: +++, date = 2026-11-03, and +++.")
    system = label(settings.get("system")) or None
    scan.record_days(min(days), max(days), owner=system or "")
    yield Note(range(min(days), max(days) + 1), system, "\n".join(lines).strip(), scan.file.name)


def _setting(line: str) -> tuple[str, str]:
    if not (found := _SETTING.fullmatch(line)):
        raise Unreadable(f"{excerpt(line, 60)!r} in its front matter is no setting. Write it as `date = 2026-11-03`.")
    if (key := found[1].lower()) not in _KEYS:
        raise Unreadable(f"{key!r} is not a key of a note. {suggest(key, _KEYS)}")
    return key, "".join(found.groups("")[1:]).strip()
