"""The email digest: a message that stands alone, and stays small whatever the input."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from typing import NamedTuple

import css_inline

from generator import __version__
from generator.outputs.single_file import single_file
from generator.periods import Day
from generator.rendering.calendar import DayHead, day_head, latest_days
from generator.rendering.links import PublishedLinks
from generator.rendering.tables import FormattedTable
from generator.rendering.theme import Theme
from generator.reports.parts import Calendar, Mark, Table
from generator.service.attention import MOST_FINDINGS
from generator.service.book import Book
from generator.service.incidents import is_of_an_incident
from generator.service.overview import Overview
from generator.service.service_report import service_report
from generator.wording import excerpt, full_listing, listing, plural, span_of

SIGNATURE = b"X-Mailer: Tallybook"
MOST_BYTES = 76_000
"""Encoded, without attachments or recipients. Gmail clips a message near 102 KB."""
DAYS_A_STRIP = 8
"""What fits across a phone."""


class _Size(NamedTuple):
    findings: int
    """And incidents."""
    calendar_rows: int
    calendar_days: int
    lines: int
    """Of targets, and of notes."""


_SIZES = [
    _Size(MOST_FINDINGS, 30, 35, 8),
    _Size(MOST_FINDINGS, 20, 14, 5),
    _Size(MOST_FINDINGS, 10, 7, 3),
    _Size(5, 5, 7, 2),
    _Size(2, 2, 7, 1),
    _Size(1, 0, 7, 0),
]


class Attachment(NamedTuple):
    name: str
    subtype: str
    data: bytes


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipients: Sequence[str]
    link: str
    date: datetime


def digest(book: Book, theme: Theme, envelope: Envelope, *, attach: bool) -> EmailMessage:
    (period,) = book.request.periods
    overview = book.overview(period, book.system)
    attached, left_out = _within_limit(_attachments(book, overview, theme), book) if attach else ([], [])
    links = PublishedLinks.to(envelope.link, period, book.settings)
    title = ": ".join(excerpt(part, 60) for part in (book.settings.title, book.system) if part)
    service = service_report(overview)
    # A service report tells of bad days once, as incidents.
    findings = [each for each in overview.findings if not (service and is_of_an_incident(each))]
    top = [each for each in overview.top_findings if each in findings]
    promised = [promise.target for promise in service.promises] if service else []
    targets = sorted((each for each in overview.targets if each not in promised), key=lambda target: target.is_met)
    for size in _SIZES:
        calendar = _calendar(overview.calendar, size, book.request.as_of.toordinal())
        omitted = {
            "finding": len(findings) - len(top[: size.findings]),
            "incident": len(service.incidents[size.findings :]) if service else 0,
            "target": len(targets[size.lines :]),
        }
        context = {
            "title": title,
            "overview": overview,
            "as_of": book.request.as_of,
            "href": links,
            "size": size,
            "service": service,
            "findings": top[: size.findings],
            "targets": targets[: size.lines],
            "calendar": calendar,
            "strips": calendar and _strips(calendar),
            "remarks": list(_omissions(overview, size, calendar, omitted, left_out)),
        }
        message = EmailMessage(SMTP)
        message.set_content(theme.render("email/digest.txt", **context), cte="quoted-printable")
        html = css_inline.inline(theme.render("email/digest.html", **context))
        message.add_alternative(html, subtype="html", cte="quoted-printable")
        if len(message.as_bytes()) <= MOST_BYTES:
            break
    for attachment in attached:
        message.add_attachment(
            attachment.data, "text", attachment.subtype, filename=attachment.name, params={"charset": "utf-8"}
        )
    name = f"{title} service report" if service else title
    subject = f"{name}, {span_of(period.days)}: {excerpt(overview.verdict, 200)}"
    _address(message, subject, envelope)
    return message


def _address(message: EmailMessage, subject: str, envelope: Envelope) -> None:
    # Names that follow from the text and the date, so that the same digest is the same file.
    texts = (part.get_payload() for part in message.walk() if not part.is_multipart())
    token = hashlib.sha256(repr((envelope, *texts)).encode()).hexdigest()[:32]
    for number, part in enumerate(part for part in message.walk() if part.is_multipart()):
        part.set_boundary(f"=_{number}_{token}")
    message["X-Mailer"] = f"Tallybook {__version__}"
    # "=?" would start an encoded word, through which input could choose what the header decodes to.
    subject = "".join(filter(str.isprintable, subject)).replace("=?", "= ?")
    # The newer way to set a header can fold it with an empty encoded word, which mail programs show as it is.
    message.set_raw("Subject", Header(subject, header_name="Subject").encode())
    message["From"] = envelope.sender
    if envelope.recipients:
        message["To"] = ", ".join(envelope.recipients)
    message["Date"] = format_datetime(envelope.date)
    message["Message-ID"] = f"<{token}@{message['From'].addresses[0].domain}>"
    message["Auto-Submitted"] = "auto-generated"


def _calendar(calendar: Calendar | None, size: _Size, as_of: Day) -> Calendar | None:
    """Cuts a calendar down to its latest days, and to its worst rows if they do not all fit."""
    if calendar is None:
        return None
    recent = latest_days(calendar, size.calendar_days, as_of)
    fine = (Mark.ALL_SENT, Mark.NO_REPORT, Mark.NOTHING_EXPECTED)
    worst = sorted(recent.rows, key=lambda row: sum(cell.mark in fine for cell in row.cells))[: size.calendar_rows]
    return replace(recent, rows=[row for row in recent.rows if row in worst])


def _strips(calendar: Calendar) -> list[tuple[list[DayHead], slice]]:
    strips = math.ceil(len(calendar.days) / DAYS_A_STRIP)
    width = math.ceil(len(calendar.days) / strips)
    parts = [slice(start, start + width) for start in range(0, len(calendar.days), width)]
    return [([day_head(day) for day in calendar.days[part]], part) for part in parts]


def _omissions(
    overview: Overview, size: _Size, calendar: Calendar | None, omitted: Mapping[str, int], unattached: Sequence[str]
) -> Iterator[str]:
    whole = overview.calendar
    counts = {
        **omitted,
        "note": len(overview.notes[size.lines :]),
        "calendar row": len(whole.rows) - len(calendar.rows) if whole and calendar else 0,
        "calendar day": len(whole.days) - len(calendar.days) if whole and calendar else 0,
    }
    if amounts := [plural(number, noun) for noun, number in counts.items() if number]:
        yield f"To stay short, this message leaves out {full_listing(amounts)}. The full report has them."
    if unattached:
        limit = overview.context.request.settings.email.max_attachment_mb
        yield f"Not attached, to stay within {limit:g} MB: {listing(unattached, 10)}."


def _attachments(book: Book, overview: Overview, theme: Theme) -> Iterator[Attachment]:
    yield Attachment(f"report-{overview.period.first}-to-{overview.period.last}.html", "html", single_file(book, theme))
    blocks = (block for section in overview.sections for tab in section.tabs() for block in tab.blocks)
    for table in (block for block in blocks if isinstance(block, Table)):
        columns = tuple(replace(column, link="") for column in table.columns if not column.site_only)
        formatted = FormattedTable(replace(table, columns=columns), book.settings.zone, PublishedLinks("", None))
        if len(rows := formatted.select(table.where)[1]):
            yield Attachment(f"{table.name}.csv", "csv", b"".join(formatted.csv(rows)))


def _within_limit(attachments: Iterator[Attachment], book: Book) -> tuple[list[Attachment], list[str]]:
    room = book.settings.email.max_attachment_mb * 1_000_000
    attached, left_out = [], []
    for attachment in attachments:
        encoded = len(attachment.data) * 78 / 57 + 400  # Base64 in lines, and the part's headers.
        if encoded <= room:
            room -= encoded
            attached.append(attachment)
        else:
            left_out.append(attachment.name)
    return attached, left_out
