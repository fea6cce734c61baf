"""Getting one parcel's files onto the host: what is whole there already, what the host can reuse, and what is sent."""

from collections.abc import Collection
from dataclasses import dataclass

from generator.errors import UsageError
from generator.outputs.checksums import CHECKSUMS_FILE, Digests, digest_of, parse_checksums
from generator.publishing.parcels import Parcel
from generator.publishing.storage import Storage
from generator.sealing.index import SHORT_DIGEST, Entry, newest
from generator.workers import in_threads


@dataclass(frozen=True)
class Transfer:
    parcel: Parcel
    sizes: dict[str, int]
    """Of each file that the parcel's folder lacks, or holds damaged."""
    twins: dict[str, str]
    """For some of those files, the path of a whole copy that is on the host."""
    repairs: dict[str, str]
    """Each damaged file on the host, with the file of the parcel that it should equal."""


def snapshot_files(store: Storage, folder: str) -> Digests | None:
    """Reads a snapshot's list of files. Returns None unless it is the list that the folder is named after."""
    checksums = store.read(f"{folder}/{CHECKSUMS_FILE}")
    if checksums and folder.endswith(digest_of(checksums)[:SHORT_DIGEST]):
        return parse_checksums(checksums)
    return None


def plan_transfer(parcel: Parcel, store: Storage, entries: dict[str, Entry]) -> Transfer:
    """Compares the parcel with the host, and checks each of its files against its digest. Nothing is changed."""
    folder, sizes = parcel.entry.folder, parcel.sizes()
    there = store.sizes(folder)
    if there:
        _require_own_folder(parcel, store, entries)
    # A seal is evidence, so it shares no file: damage to one must not reach another.
    neighbours = [] if parcel.entry.seal else [each for each in entries.values() if not each.seal]
    neighbours = [each for each in neighbours if each.folder != folder]
    twins = _twins(parcel, store, newest(neighbours).folder) if neighbours and sizes.keys() - there else {}
    copies = {path: f"{folder}/{path}" if path in there else twins.get(path) for path in sizes}

    def is_whole_on_host(path: str) -> bool:
        data, copy = parcel.read(path), copies[path]
        return copy is not None and store.holds(copy, data)

    verdicts = in_threads("Checking", is_whole_on_host, sizes, store.threads)
    whole = {path for path, is_whole in zip(sizes, verdicts, strict=True) if is_whole}
    damaged = {path for path, copy in copies.items() if copy and path not in whole}
    repairs = {f"{folder}/{path}": path for path in damaged if path in there}
    return Transfer(
        parcel,
        {path: size for path, size in sizes.items() if path not in whole or path not in there},
        {path: twins[path] for path in whole if path not in there},
        repairs | _damaged_twins(parcel, store, neighbours, damaged),
    )


def carry_out(transfer: Transfer, store: Storage) -> list[str]:
    """Completes the parcel's folder, and repairs the others. Returns the files that the host reused."""
    parcel, folder, reused = transfer.parcel, transfer.parcel.entry.folder, []

    def send(path: str) -> None:
        if path in transfer.twins and store.duplicate(transfer.twins[path], f"{folder}/{path}"):
            reused.append(path)
        else:
            store.write(f"{folder}/{path}", parcel.read(path))

    # The label goes first, and the front page last, so that a folder listing shows no way into an unfinished site.
    label = transfer.sizes.keys() & {parcel.label}
    front = {path for path in transfer.sizes if f"{folder}/{path}" == parcel.entry.page}
    for path in label:
        send(path)
    in_threads("Uploading", send, sorted(transfer.sizes.keys() - label - front), store.threads)
    for path in front:
        send(path)
    for copy, path in transfer.repairs.items():
        if not copy.startswith(f"{folder}/"):
            store.write(copy, parcel.read(path))
    return reused


def _require_own_folder(parcel: Parcel, store: Storage, entries: dict[str, Entry]) -> None:
    """Refuses a folder on the host that holds another seal.

    A snapshot's folder is named by its digest. A seal's is not, so its card or its label must show whose it is.
    """
    entry = parcel.entry
    if not entry.seal or (entry.folder in entries and entries[entry.folder].digest == entry.digest):
        return
    if not store.holds(f"{entry.folder}/{parcel.label}", parcel.read(parcel.label)):
        raise UsageError(
            f"{store.address}/{entry.folder} exists, and is not a copy of {parcel.source}. "
            "If it came from another archive, publish to another folder; if it is damaged, move it away."
        )


def _twins(parcel: Parcel, store: Storage, snapshot: str) -> dict[str, str]:
    """Pairs the parcel's files with those that another snapshot lists under the same digest."""
    listed = snapshot_files(store, snapshot) or {}
    by_digest = {listed[path]: path for path in sorted(listed.keys() & store.sizes(snapshot).keys())}
    return {path: f"{snapshot}/{by_digest[digest]}" for path, digest in parcel.listed.items() if digest in by_digest}


def _damaged_twins(parcel: Parcel, store: Storage, snapshots: Collection[Entry], damaged: set[str]) -> dict[str, str]:
    """Finds the other snapshots that a damaged file has spoilt, since linked files share their bytes."""
    by_digest = {parcel.listed[path]: path for path in sorted(damaged & parcel.listed.keys())}
    if not by_digest:
        return {}
    copies = {
        f"{snapshot.folder}/{name}": by_digest[digest]
        for snapshot in snapshots
        for name, digest in (snapshot_files(store, snapshot.folder) or {}).items()
        if digest in by_digest
    }
    return {copy: path for copy, path in copies.items() if not store.holds(copy, parcel.read(path))}
