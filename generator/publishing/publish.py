"""Publishing: upload each parcel to its own folder, record it, and only then point the pages at it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec

from generator.errors import UsageError
from generator.publishing.catalogue import Catalogue, dated
from generator.publishing.parcels import Parcel
from generator.publishing.pruning import delete_abandoned_partials, delete_snapshot, expired_snapshots
from generator.publishing.storage import Storage
from generator.publishing.transfer import carry_out, plan_transfer
from generator.sealing.index import Entry, newest


@dataclass(frozen=True)
class Publication:
    uploaded: list[int]
    """The size of each file that was sent, in bytes."""
    reused: list[int]
    """The size of each file that the host linked or copied from another snapshot."""
    repaired: list[str]
    pruned: list[str]
    entry: Entry
    """What was published; of an archive, the last seal."""
    latest: Entry
    other_titles: list[str]
    """Of the snapshots of other sites that the target holds."""
    namesakes: list[str]
    """The old snapshots that were not pruned, because they are of another site with the same title."""


def publish(parcels: Sequence[Parcel], store: Storage, keep_days: int | None, *, dry_run: bool) -> Publication:
    catalogue = Catalogue(store)
    catalogue.require_own_pages()
    entries = catalogue.entries()
    title = parcels[-1].entry.title
    # Everything is checked before anything is sent, so that a refusal leaves the target as it was.
    _require_same_audience(parcels[-1].entry, entries.values(), store)
    other_titles = sorted({entry.title for entry in entries.values() if not entry.seal} - {title})
    if keep_days is not None and other_titles and all(entry.title != title for entry in entries.values()):
        raise UsageError(
            f"{store.address} holds snapshots of {other_titles[0]!r}, and this is {title!r}. Give each site its own "
            "folder. If the site was only renamed, publish it once without --keep-days."
        )
    transfers = [plan_transfer(parcel, store, entries) for parcel in parcels]

    uploaded: list[int] = []
    reused: list[int] = []
    for transfer in transfers:
        entry = _placed(dated(transfer.parcel.entry, store.today), entries)
        twins = set(transfer.twins if dry_run else carry_out(transfer, store))
        uploaded += [size for path, size in transfer.sizes.items() if path not in twins]
        reused += [transfer.sizes[path] for path in twins]
        if not dry_run and entries.get(entry.folder) != entry:
            catalogue.add(entry)
        entries[entry.folder] = entry

    published = {parcel.entry.folder for parcel in parcels}
    expired, namesakes = (
        ({}, []) if keep_days is None else expired_snapshots(store, entries, parcels[-1], keep_days, published)
    )
    if not dry_run:
        if expired:
            catalogue.withdraw(expired)
        catalogue.rewrite_pages()
        for folder, listed in expired.items():
            delete_snapshot(store, folder, listed)
        delete_abandoned_partials(store)
    repaired = sorted(path for transfer in transfers for path in transfer.repairs)
    return Publication(
        uploaded, reused, repaired, list(expired), entry, newest(entries.values()), other_titles, namesakes
    )


def _require_same_audience(entry: Entry, entries: Collection[Entry], store: Storage) -> None:
    if other := next((other for other in entries if other.system != entry.system), None):
        raise UsageError(
            f"{store.address} holds reports for {other.system or 'all systems'}, and these are for "
            f"{entry.system or 'all systems'}. Give each its own folder, so that no reader is led to the other's."
        )


def _placed(entry: Entry, entries: dict[str, Entry]) -> Entry:
    """Puts a snapshot after the others of its day, also when it has been published before."""
    rivals = [other for other in entries.values() if not other.seal and other.day == entry.day]
    if entry.seal or not rivals:
        return entry
    last = max(rivals, key=lambda rival: rival.order)
    entry = msgspec.structs.replace(entry, order=last.order)
    return entry if entry == last else msgspec.structs.replace(entry, order=last.order + 1)
