"""Who gets which digest: the recipients given, or each list in site.toml with its own system, link and period."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from functools import cache
from pathlib import Path

from generator.errors import UsageError, suggest
from generator.file_names import file_names
from generator.files import replacing_file
from generator.outputs.mail.addresses import checked_address, is_plain
from generator.outputs.mail.digest import SIGNATURE, Envelope, digest
from generator.periods import Period, named
from generator.reading.problems import Problem
from generator.rendering.links import require_safe_link
from generator.rendering.theme import theme_of
from generator.request import Request
from generator.service.book import Book
from generator.service.content import read_books
from generator.settings.email import DIGEST_PERIOD, RecipientList

UNSENT_SENDER = "tallybook@localhost"


@dataclass(frozen=True)
class Mailing:
    name: str
    book: Book
    message: EmailMessage


def chosen_lists(
    request: Request, recipients: Sequence[str], names: Sequence[str], link: str, period: str
) -> dict[str, RecipientList]:
    """Returns the lists with their links and periods filled in. `period` is that of the command line, if any."""
    require_safe_link(link)
    lists, base_url = request.settings.email.lists, request.settings.base_url
    if unknown := next((name for name in names if name not in lists), None):
        raise UsageError(f"site.toml has no list [email.lists.{unknown}]. {suggest(unknown, lists)}")
    if names and (recipients or request.system):
        raise UsageError("A list has its own recipients and system. Leave out --list, or --recipient and --system.")
    if recipients or request.system or not lists:
        own_link = link if request.system else link or base_url
        return {"": RecipientList(tuple(recipients), request.system, own_link, period or DIGEST_PERIOD)}
    # The common site shows every system, so a list for one system gets its own link or none.
    return {
        name: RecipientList(
            each.recipients,
            each.system,
            each.link if each.system else link or each.link or base_url,
            period or each.period or DIGEST_PERIOD,
        )
        for name, each in lists.items()
        if name in names or not names
    }


class Mailer:
    """Makes the lists' digests, from one reading of the content for each period."""

    def __init__(self, request: Request, lists: Mapping[str, RecipientList], sent: datetime, *, attach: bool) -> None:
        self.request, self._sent, self._attach = request, sent, attach
        self._theme, self._sender = theme_of(request), checked_address(request.settings.email.sender or UNSENT_SENDER)
        for address in (address for each in lists.values() for address in each.recipients):
            checked_address(address)
        self._lists, self._books = lists, cache(self._read)
        self.skipped: dict[str, str] = {}
        """Why a list has no digest, by its name."""
        self.unreadable: list[Problem] = []

    def make(self, name: str, audience: RecipientList, period: Period) -> Mailing | None:
        """Makes one list's digest. A list whose system is not found goes without, and holds up no other."""
        book_for = self._books(period, audience.period)
        try:
            book = book_for(audience.system)
        except UsageError as error:
            if not (name and audience.system):
                raise
            self.skipped[name] = str(error)
            # Only a book of all systems names the files that may be why a system was not found.
            self.unreadable += book_for(None).unreadable()
            return None
        self.unreadable += book.unreadable()
        envelope = Envelope(self._sender, list(map(checked_address, audience.recipients)), audience.link, self._sent)
        return Mailing(name, book, digest(book, self._theme, envelope, attach=self._attach))

    def make_all(self) -> list[Mailing]:
        made = (self.make(name, each, named(each.period, self.request.as_of)) for name, each in self._lists.items())
        return [mailing for mailing in made if mailing]

    def _read(self, period: Period, spelling: str) -> Callable[[str | None], Book]:
        systems = {each.system for each in self._lists.values() if each.period == spelling}
        return read_books(replace(self.request, periods=(period,)), systems)


def save_mailings(made: Sequence[Mailing], out: Path) -> Iterator[Path]:
    """Writes the first message to `out`, and each other beside it under its list's name."""
    names = file_names(mailing.name for mailing in made)
    for mailing in made:
        path = out if mailing is made[0] else out.with_stem(f"{out.stem}-{names[mailing.name]}")
        with replacing_file(path, signature=SIGNATURE) as stream:
            stream.write(_as_bytes(mailing.message))
        yield path


def _as_bytes(message: EmailMessage) -> bytes:
    """Encodes a message for a file.

    An address in another alphabet has no encoded form, so the headers of such a message are in UTF-8.
    """
    addresses = (address for name in ("From", "To") if message[name] for address in message[name].addresses)
    return message.as_bytes(policy=SMTP if all(map(is_plain, addresses)) else SMTPUTF8)
