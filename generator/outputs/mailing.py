"""Who gets which digest: the recipients given, or each list in site.toml with its own system and link."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from functools import cache
from pathlib import Path

from generator.errors import UsageError, suggest
from generator.files import replacing_file
from generator.outputs.addresses import checked_address, is_plain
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


@dataclass(frozen=True)
class Post:
    made: Sequence[Mailing]
    skipped: Mapping[str, str]
    """Why a list has no digest, by its name."""
    unreadable: Sequence[Problem]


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


def mailings(request: Request, lists: dict[str, RecipientList], date: datetime, *, attach: bool) -> Post:
    """Makes each list's digest. A list whose system is not found goes without, and holds up no other."""
    theme, sender = theme_of(request), checked_address(request.settings.email.sender or UNSENT_SENDER)
    envelopes = {
        name: Envelope(sender, [checked_address(address) for address in each.recipients], each.link, date)
        for name, each in lists.items()
    }
    book_of = cache(lambda system: read_book(replace(request, system=system)))
    made, skipped = [], {}
    for name, each in lists.items():
        try:
            book = book_of(each.system)
        except UsageError as error:
            if not (name and each.system):
                raise
            skipped[name] = str(error)
        else:
            made.append(Mailing(name, book, digest(book, theme, envelopes[name], attach=attach)))
    # Only a book of all systems names the files that may be why a system was not found.
    books = [book_of(None)] if skipped else [mailing.book for mailing in made]
    return Post(made, skipped, [problem for book in books for problem in book.unreadable()])


def save_mailings(made: Sequence[Mailing], out: Path) -> Iterator[Path]:
    """The first goes to `out`, and each other list's beside it, under that list's name."""
    names = file_names(mailing.name for mailing in made)
    for mailing in made:
        path = out if mailing is made[0] else out.with_stem(f"{out.stem}-{names[mailing.name]}")
        with replacing_file(path, signature=SIGNATURE) as stream:
            stream.write(_as_bytes(mailing.message))
        yield path


def _as_bytes(message: EmailMessage) -> bytes:
    """An address in another alphabet has no encoded form, so the headers of such a message are in UTF-8."""
    addresses = (address for name in ("From", "To") if message[name] for address in message[name].addresses)
    return message.as_bytes(policy=SMTP if all(map(is_plain, addresses)) else SMTPUTF8)
