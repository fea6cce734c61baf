"""Dated commentary: Markdown, with a few lines of front matter that give its days and what it is about."""

import re
from collections.abc import Iterator, Mapping

from generator.errors import suggest
from generator.reading import limits
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.reading.times import days_in_name
from generator.records.notes import Note
from generator.records.values import label
from generator.wording import excerpt

_DAY_KEYS = ("date", "from", "to")
_SUBJECT_KEYS = ("system", "report", "job", "flow")
_KEYS = (*_DAY_KEYS, *_SUBJECT_KEYS, "planned", "ticket", "known_until")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_SETTING = re.compile(r"""(\w+)\s*[:=]\s*(?:["“](.*?)["”]|'(.*?)'|(.*?))(?: ?(?<![^\s"'”])#.*)?""")
# Marks of Markdown may surround the key. After a colon, only "System" is taken for a key when it has a capital.
_ASSIGNMENT = re.compile(rf"(?i)\W*({'|'.join(_KEYS)})[*`\"'\s]*=")
_SUBJECT_WITH_COLON = re.compile(rf"\W*((?i:system)|{'|'.join(_SUBJECT_KEYS)})[*`\"'\s]*:")


def read_note(scan: Scan) -> Iterator[Note]:
    if scan.kind == "workbook" or b"\0" in (text := scan.whole_text(limits.NOTE_BYTES)):
        raise Unreadable("It is not Markdown text. Save it as plain text, or move it out of notes/.")
    settings, body = _split(text.decode(errors="replace").strip().split("\n"))
    system, report, job, flow = (label(settings.get(key)) or None for key in _SUBJECT_KEYS)
    _refuse_stray_settings(body, has_subject=bool(system or report or job or flow))
    try:
        days = [scan.times.day(settings[key], key) for key in _DAY_KEYS if key in settings]
        known_until = scan.times.day(settings["known_until"], "known_until") if "known_until" in settings else None
    except BadRecord as error:
        raise Unreadable(str(error)) from None
    if not (days := days or days_in_name(scan.file.name)):
        raise Unreadable("The note has no date. Start it with three lines: +++, date = 2026-11-03, and +++.")
    note = Note(
        days=range(min(days), max(days) + 1),
        system=system,
        markdown="\n".join(body).strip(),
        file=scan.file.name,
        report=report,
        job=job,
        flow=flow,
        planned=_planned(settings),
        ticket=_ticket(settings),
        known_until=known_until,
    )
    scan.record_days(min(days), max(*days, known_until or 0))
    yield note


def _split(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """Returns the front matter's settings and the other lines. Below the first line, `---` is Markdown's rule."""
    trimmed = [line.strip() for line in lines]
    fence = "---" if trimmed[0] == "---" else "+++"
    if fence not in trimmed:
        return {}, lines
    start = trimmed.index(fence)
    if fence not in trimmed[start + 1 :]:
        raise Unreadable(f"Its front matter is never closed. Add a line of {fence} below it.")
    end = trimmed.index(fence, start + 1)
    settings: dict[str, str] = {}
    for line in trimmed[start + 1 : end]:
        if line and not line.startswith("#"):
            key, value = _setting(line)
            if settings.setdefault(key, value) != value:
                raise Unreadable(f"Its front matter gives {key} twice. Keep one, or write a note for each.")
    return settings, lines[:start] + lines[end + 1 :]


def _setting(line: str) -> tuple[str, str]:
    if not (found := _SETTING.fullmatch(" ".join(line.split()))):
        raise Unreadable(f"{excerpt(line, 60)!r} in its front matter is no setting. Write it as `date = 2026-11-03`.")
    if (key := found[1].lower()) not in _KEYS:
        raise Unreadable(f"{key!r} is not a key of a note. {suggest(key, _KEYS)}")
    return key, "".join(found.groups("")[1:]).strip()


def _refuse_stray_settings(body: list[str], *, has_subject: bool) -> None:
    """Raises if a setting lies outside the front matter, since one system's note would then be shown to all."""
    for line in body:
        if found := _ASSIGNMENT.match(line) or (not has_subject and _SUBJECT_WITH_COLON.match(line)):
            raise Unreadable(
                f"It sets {found[1].lower()} outside its front matter. Put its settings between two lines of +++, "
                "or reword that line if it is no setting."
            )


def _planned(settings: Mapping[str, str]) -> bool:
    written = settings.get("planned", "false")
    if written.lower() not in _TRUTHS:
        raise Unreadable(f"planned is {excerpt(written, 60)!r}. Write true or false.")
    return _TRUTHS[written.lower()]


def _ticket(settings: Mapping[str, str]) -> str:
    link = settings.get("ticket", "")
    if link and not re.fullmatch(r"(?i)https?://[^\s<>\"]+", link):
        raise Unreadable(f"ticket is {excerpt(link, 60)!r}, which is no link. Give its address, from https://.")
    return link
