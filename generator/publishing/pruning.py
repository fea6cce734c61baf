"""Deleting old snapshots, and nothing else."""

import re
from collections.abc import Collection
from datetime import timedelta
from pathlib import PurePosixPath

from generator.outputs.checksums import CHECKSUMS_FILE, digest_of, parse_checksums
from generator.publishing.storage import PARTIALS, Storage
from generator.sealing.index import SHORT_DIGEST, SNAPSHOT_NAME, SNAPSHOTS, Entry, newest
from generator.sealing.integrity import in_threads


def expired_snapshots(
    store: Storage, entries: Collection[Entry], keep_days: int, spared: set[str]
) -> dict[str, set[str]]:
    """Each folder with the files that Tallybook put there. Uploads that were never finished are among them."""
    snapshots = [entry for entry in entries if not entry.seal]
    if not snapshots:
        return {}
    latest = newest(snapshots)
    # Counted back from the newest snapshot, so that nothing expires while builds are failing.
    last_day = min(latest.as_of, store.today)
    oldest_kept = str(last_day - timedelta(min(keep_days, last_day.toordinal() - 1)))
    expired = {}
    for name in sorted(store.listing(SNAPSHOTS)):
        folder = f"{SNAPSHOTS}/{name}"
        if SNAPSHOT_NAME.fullmatch(name) and name < oldest_kept and folder not in {latest.folder, *spared}:
            checksums = store.read(f"{folder}/{CHECKSUMS_FILE}")
            if checksums and name.endswith(digest_of(checksums)[:SHORT_DIGEST]):
                expired[folder] = set(parse_checksums(checksums))
    return expired


def delete_snapshot(store: Storage, folder: str, files: set[str]) -> None:
    # Only what a listing finds, which never leads through a link to somewhere else.
    paths = [f"{folder}/{path}" for path in files & store.sizes(folder).keys()]
    in_threads("Pruning", store.delete, paths, store.threads)
    for inner in sorted({str(parent) for path in files for parent in PurePosixPath(path).parents[:-1]}, reverse=True):
        store.delete_if_empty(f"{folder}/{inner}")
    # Last, because it is the proof of ownership that a run after an interruption needs.
    store.delete(f"{folder}/{CHECKSUMS_FILE}")
    store.delete_if_empty(folder)


def delete_abandoned_partials(store: Storage) -> None:
    """Those of today and yesterday may belong to a run that is still going."""
    for name in store.listing(PARTIALS):
        if re.fullmatch(r"[-0-9]{11}[0-9a-f]{16}\.partial(\.old)?", name) and name < str(store.today - timedelta(1)):
            store.delete(f"{PARTIALS}/{name}")
