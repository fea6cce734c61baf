"""The target's record of what is wholly there, and the pages that are made from it.

There is no lock, since a killed run would leave one behind. Each finished upload adds a card of its own, and every
run rewrites the pages until they agree with the cards, so whichever run writes last also leaves them right.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta

import msgspec

from generator.errors import UsageError
from generator.publishing.shortcuts import outdated_shortcuts
from generator.publishing.storage import Storage
from generator.sealing import index
from generator.sealing.index import CATALOGUE, SNAPSHOTS, Entry
from generator.workers import in_threads

MOST_REWRITES = 10


def dated(entry: Entry, today: date) -> Entry:
    """Marks a snapshot whose as-of day has not yet begun in any time zone."""
    if entry.seal or entry.published_early or entry.as_of <= today + timedelta(1):
        return entry
    return msgspec.structs.replace(entry, published_early=today)


class Catalogue:
    def __init__(self, store: Storage) -> None:
        self._store = store
        self._cards: dict[str, Entry | None] = {}
        self._linked = ""

    def require_own_pages(self) -> None:
        for name in (index.INDEX_PAGE, index.LATEST_PAGE):
            page = self._store.read(name)
            # An empty or zeroed page is what a crash of the host leaves, and holds nothing that could be lost.
            if page and page.strip(b"\0") and index.kind_of(page) != "published":
                raise UsageError(
                    f"{self._store.address}/{name} exists, and `publish` did not write it. "
                    "Publish to an empty folder, such as a new one inside that."
                )

    def entries(self) -> dict[str, Entry]:
        """Returns the entries by folder. A folder that somebody has deleted drops out."""
        paths = {f"{CATALOGUE}/{name}" for name in self._store.listing(CATALOGUE) if name.endswith(".json")}
        unread = sorted(paths - self._cards.keys())
        self._cards |= zip(unread, in_threads("Reading", self._read_card, unread, self._store.threads), strict=True)
        folders = {*self._store.listing(""), *(f"{SNAPSHOTS}/{name}" for name in self._store.listing(SNAPSHOTS))}
        cards = sorted(filter(None, map(self._cards.get, sorted(paths))), key=lambda entry: (entry.day, entry.order))
        return {entry.folder: dated(entry, self._store.today) for entry in cards if entry.folder in folders}

    def add(self, entry: Entry) -> None:
        """Writes the entry's card, in place of any of its cards that is damaged."""
        card, name = msgspec.json.encode(entry), entry.folder.rpartition("/")[2]
        path = index.catalogue_path(name, card, "json")
        self._store.write(path, card)
        self._cards[path] = entry
        for other, readable in self._cards.items():
            if not readable and other.startswith(f"{CATALOGUE}/{name}."):
                self._store.delete(other)

    def withdraw(self, folders: Collection[str]) -> None:
        """Takes entries off the pages and then out of the catalogue, so that their files can be deleted."""
        self.rewrite_pages(without=folders)
        for path, entry in self._cards.items():
            if entry and entry.folder in folders:
                self._store.delete(path)

    def rewrite_pages(self, without: Collection[str] = ()) -> None:
        for _ in range(MOST_REWRITES):
            entries = [entry for folder, entry in self.entries().items() if folder not in without]
            latest = index.newest(entries)
            # There are hundreds of these, so they are read again only if another run has published something newer.
            shortcuts = {} if latest.folder == self._linked else outdated_shortcuts(self._store, latest)
            self._linked = latest.folder
            files = index.index_files(entries, "published")
            stale = {path: data for path, data in files.items() if self._store.read(path) != data}
            if not (stale or shortcuts):
                return
            for path, data in stale.items():
                self._store.write(path, data)
            in_threads("Linking", lambda page: self._store.write(*page), shortcuts.items(), self._store.threads)

    def _read_card(self, path: str) -> Entry | None:
        card = self._store.read(path)
        if card and index.is_named_by_digest(path, card):
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(card, type=Entry)
        return None
