"""One run of `notify`: each destination by itself, so that none can stop another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from generator.alerts.changes import Memory, is_owned_by, news_for
from generator.alerts.message import Message
from generator.alerts.posting import post, service_at
from generator.errors import TallybookError, UsageError, suggest
from generator.outputs.state import StateFile
from generator.reading.problems import Problem
from generator.rendering.links import PublishedLinks
from generator.request import Request
from generator.service.book import Book
from generator.service.content import read_books
from generator.service.overview import Overview
from generator.settings.notify import Destination
from generator.wording import excerpt


class Notice(NamedTuple):
    """What became of one destination."""

    name: str
    message: Message | None = None
    error: TallybookError | None = None
    unreadable: tuple[Problem, ...] = ()


def notify_all(
    request: Request, state: StateFile[Memory], link: str, warn: Callable[[str], None], *, dry_run: bool
) -> Iterator[Notice]:
    destinations = request.settings.notify
    book_for = read_books(request, {each.system for each in destinations.values()})
    for name, destination in destinations.items():
        try:
            book = book_for(destination.system)
            if doubt := _doubt_about_owner(destination.owner, book.overview(book.opening_period, book.system)):
                warn(f"Note: [notify.{name}] {doubt}")
            message = _notify(name, book, state, link, dry_run=dry_run)
        except TallybookError as error:
            yield Notice(name, error=error)
        else:
            yield Notice(name, message, unreadable=tuple(book.unreadable()))


def _notify(name: str, book: Book, state: StateFile[Memory], link: str, *, dry_run: bool) -> Message | None:
    """Returns the message, if there is anything to tell."""
    settings, memory = book.settings, state.entries.get(name)
    destination = settings.notify[name]
    if memory and book.request.as_of < memory.as_of:
        raise UsageError(f"It was last told as of {memory.as_of}, which is later. Give another --as-of or --state.")
    news = news_for(destination, book.overview(book.opening_period, book.system), memory)
    title = ", ".join(excerpt(part, 60) for part in (settings.title, book.system, destination.owner) if part)
    links = PublishedLinks.to(_site_address(destination, link, settings.base_url), book.opening_period, settings)
    message = Message(title, news, links) if news.changes or news.is_first else None
    if dry_run:
        return message
    try:
        service = service_at(destination.url_env)  # Even with nothing to tell, so that a fault shows before it matters.
        if message:
            post(message, service, destination.url_env)
    except TallybookError:
        if news.if_failed:
            state.save(name, news.if_failed)
        raise
    state.save(name, news.if_sent)
    return message


def _site_address(destination: Destination, link: str, base_url: str) -> str:
    """Returns the address that a destination's links lead to.

    The common site shows every system, so a destination for one system gets its own link or none.
    """
    return destination.link if destination.system else link or destination.link or base_url


def _doubt_about_owner(owner: str, overview: Overview) -> str:
    systems = overview.context.request.settings.systems.values()
    named = [*(each.owner for each in systems), *(each.terms.owner for each in overview.timelines)]
    owners = {excerpt(each) for each in named if each}
    if not owner or any(is_owned_by(owner, each) for each in owners):
        return ""
    return f"is for {excerpt(owner)!r}, who owns nothing, so it will hear little. {suggest(owner, owners)}"
