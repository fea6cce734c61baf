"""Who gets which digest: the recipients given, or each list in site.toml with its own system and link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from email.errors import MessageError
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from generator.errors import UsageError, suggest
from generator.files import replacing_file
from generator.outputs.digest import SIGNATURE, Envelope, digest
from generator.reading.problems import Problem
from generator.rendering.links import safe_url
from generator.rendering.theme import theme_of
from generator.request import Request
from generator.service.book import Book, read_book
from generator.settings.email import RecipientList
from generator.wording import file_names

UNSENT_SENDER = "tallybook@localhost"


@dataclass(frozen=True)
class Mailing:
    name: str
    book: Book
    message: EmailMessage


def chosen_lists(
    request: Request, recipients: Sequence[str], names: Sequence[str], link: str
) -> dict[str, RecipientList]:
    if link and not safe_url(link):
        raise UsageError("--link must be an http(s) address with no credential in it.")
    lists, base_url = request.settings.email.lists, request.settings.base_url
    if unknown := next((name for name in names if name not in lists), None):
        raise UsageError(f"site.toml has no list [email.lists.{unknown}]. {suggest(unknown, lists)}")
    if names and (recipients or request.system):
        raise UsageError("A list has its own recipients and system. Leave out --list, or --recipient and --system.")
    if recipients or request.system or not lists:
        return {"": RecipientList(tuple(recipients), request.system, link if request.system else link or base_url)}
    # The common site shows every system, so a list for one system gets its own link or none.
    return {
        name: RecipientList(each.recipients, each.system, each.link if each.system else link or each.link or base_url)
        for name, each in lists.items()
        if name in names or not names
    }


def mailings(request: Request, lists: dict[str, RecipientList], date: datetime, *, attach: bool) -> list[Mailing]:
    theme, sender = theme_of(request), _checked(request.settings.email.sender or UNSENT_SENDER)
    envelopes = {
        name: Envelope(sender, [_checked(address) for address in each.recipients], each.link, date)
        for name, each in lists.items()
    }
    books = {system: read_book(replace(request, system=system)) for system in {each.system for each in lists.values()}}
    return [
        Mailing(name, books[each.system], digest(books[each.system], theme, envelopes[name], attach=attach))
        for name, each in lists.items()
    ]


def save_mailings(made: Sequence[Mailing], out: Path) -> Iterator[Path]:
    """The first goes to `out`, and each other list's beside it, under that list's name."""
    names = file_names(mailing.name for mailing in made)
    for mailing in made:
        path = out if mailing is made[0] else out.with_stem(f"{out.stem}-{names[mailing.name]}")
        with replacing_file(path, signature=SIGNATURE) as stream:
            stream.write(mailing.message.as_bytes())
        yield path


def _checked(address: str) -> str:
    try:
        parsed = SMTP.header_store_parse("To", address)[1]
        if address.isprintable() and len(parsed.addresses) == 1 and parsed.addresses[0].domain and not parsed.defects:
            return address
    except (ValueError, IndexError, AttributeError, MessageError):
        pass
    raise UsageError(f"{address!r} is not one e-mail address. Write it as ops@example.com, or Ops <ops@example.com>.")


def unreadable_in(made: Sequence[Mailing]) -> list[Problem]:
    return [problem for mailing in made for problem in mailing.book.unreadable()]
