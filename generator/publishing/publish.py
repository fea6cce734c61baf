"""Publishing: upload each parcel to its own folder, record it, and only then point the pages at it."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from generator.errors import UsageError
from generator.outputs.checksums import digest_of
from generator.publishing.catalogue import Catalogue
from generator.publishing.parcels import Parcel
from generator.publishing.pruning import delete_abandoned_partials, delete_snapshot, expired_snapshots
from generator.publishing.storage import Storage
from generator.sealing.index import Entry, newest
from generator.sealing.integrity import in_threads


@dataclass(frozen=True)
class Publication:
    files: int
    size: int
    """Of what was uploaded, in bytes."""
    pruned: list[str]
    latest: Entry


def publish(parcels: Sequence[Parcel], store: Storage, keep_days: int | None, *, dry_run: bool) -> Publication:
    catalogue = Catalogue(store)
    catalogue.require_own_pages()
    entries = catalogue.entries()
    # Everything is checked before anything is sent, so that a refusal leaves the target as it was.
    pending = [_pending_files(parcel, store, entries) for parcel in parcels]

    for parcel, files in zip(parcels, pending, strict=True):
        entry = _placed(parcel.entry, entries)
        if not dry_run:
            _upload(parcel, list(files), store)
            if entries.get(entry.folder) != entry:
                catalogue.add(entry)
        entries[entry.folder] = entry

    published = {parcel.entry.folder for parcel in parcels}
    expired = {} if keep_days is None else expired_snapshots(store, entries.values(), keep_days, published)
    if not dry_run:
        if expired:
            catalogue.withdraw(expired)
        catalogue.rewrite_pages()
        for folder, listed in expired.items():
            delete_snapshot(store, folder, listed)
        delete_abandoned_partials(store)
    sizes = [size for files in pending for size in files.values()]
    return Publication(len(sizes), sum(sizes), list(expired), newest(entries.values()))


def _pending_files(parcel: Parcel, store: Storage, entries: dict[str, Entry]) -> dict[str, int]:
    """The files still to send, with their sizes. A file appears only when whole, so one that is there is done."""
    entry = parcel.entry
    if other := next((other for other in entries.values() if other.system != entry.system), None):
        raise UsageError(
            f"{store.address} holds reports for {other.system or 'all systems'}, and these are for "
            f"{entry.system or 'all systems'}. Give each its own folder, so that no reader is led to the other's."
        )
    there = store.sizes(entry.folder)
    if there and digest_of(store.read(f"{entry.folder}/{parcel.label}") or b"") != entry.digest:
        raise UsageError(
            f"{store.address}/{entry.folder} exists, and is not a copy of {parcel.source}. "
            "If it came from another archive, publish to another folder; if it is damaged, move it away."
        )
    pending = {path: size for path, size in parcel.sizes().items() if there.get(path) != size}
    in_threads("Checking", lambda path: len(parcel.read(path)), pending)
    return pending


def _placed(entry: Entry, entries: dict[str, Entry]) -> Entry:
    """Puts a snapshot after the others of its day, also when it has been published before."""
    rivals = [other for other in entries.values() if not other.seal and other.as_of == entry.as_of]
    if entry.seal or not rivals:
        return entry
    last = newest(rivals)
    return msgspec.structs.replace(entry, order=last.order + (last.folder != entry.folder))


def _upload(parcel: Parcel, paths: list[str], store: Storage) -> None:
    def send(path: str) -> None:
        store.write(f"{parcel.entry.folder}/{path}", parcel.read(path))

    if parcel.label in paths:
        send(parcel.label)
    # Front pages go last: a web server that lists folders then shows no way into an unfinished site.
    front = {path for path in paths if f"{parcel.entry.folder}/{path}" == parcel.entry.page}
    in_threads("Uploading", send, [path for path in paths if path not in {parcel.label, *front}], store.threads)
    for path in front:
        send(path)
