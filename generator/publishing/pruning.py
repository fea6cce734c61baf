"""Deleting old snapshots, and nothing else."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from operator import attrgetter
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from generator.outputs.checksums import CHECKSUMS_FILE
from generator.outputs.staging import SITE_FILE
from generator.publishing.parcels import Parcel
from generator.publishing.storage import PARTIALS, Storage
from generator.publishing.transfer import snapshot_files
from generator.sealing.index import SNAPSHOT_NAME, SNAPSHOTS, Entry
from generator.workers import in_threads

_SUBJECT_PAGE = re.compile(r"(?:feeds|jobs|flows)/[^/]*(?P<id>[0-9a-f]{10})\.html")


class Expiry(NamedTuple):
    expired: dict[str, set[str]]
    """The site's old snapshots, each with the files that Tallybook put in its folder."""
    namesakes: list[str]
    """The old snapshots of other sites that have its title."""


def expired_snapshots(
    store: Storage, entries: Mapping[str, Entry], parcel: Parcel, keep_days: int, spared: set[str]
) -> Expiry:
    """Finds the old snapshots of the parcel's site. Uploads that were never finished are among them."""
    title, files_of = parcel.entry.title, cache(partial(snapshot_files, store))

    def is_own(folder: str) -> bool:
        return folder in spared or _may_be_one_site(parcel.listed, files_of(folder) or {})

    titled = [entry for entry in entries.values() if not entry.seal and entry.title == title]
    titled.sort(key=attrgetter("recency"), reverse=True)
    expiry = Expiry({}, [])
    if not (latest := next((entry for entry in titled if is_own(entry.folder)), None)):
        return expiry
    # Counted back from the newest snapshot, so that nothing expires while builds are failing.
    last_day = min(latest.day, store.today)
    oldest_kept = str(last_day - timedelta(min(keep_days, last_day.toordinal() - 1)))
    for name in filter(SNAPSHOT_NAME.fullmatch, sorted(store.listing(SNAPSHOTS))):
        folder = f"{SNAPSHOTS}/{name}"
        entry = entries.get(folder)
        if folder in {latest.folder, *spared} or (str(entry.day) if entry else name) >= oldest_kept:
            continue
        owner = entry.title if entry else _title_on_host(store, folder)
        if owner in (title, None) and (files := files_of(folder)):
            if is_own(folder):
                expiry.expired[folder] = set(files)
            else:
                expiry.namesakes.append(folder)
    return expiry


def _may_be_one_site(one: Iterable[str], other: Iterable[str]) -> bool:
    """Tells two sites apart by their lists of files. A subject keeps its page for long after it has stopped."""
    ours, theirs = ({found["id"] for found in map(_SUBJECT_PAGE.search, paths) if found} for paths in (one, other))
    return not (ours and theirs and ours.isdisjoint(theirs))


def _title_on_host(store: Storage, folder: str) -> str | None:
    """Reads the title of a snapshot that has no card. Returns None if its upload did not get that far."""
    with suppress(msgspec.DecodeError, KeyError, TypeError):
        return str(msgspec.json.decode(store.read(f"{folder}/{SITE_FILE}") or b"")["title"])
    return None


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
    """Deletes the files of uploads that were cut short.

    Those of today and yesterday may belong to a run that is still going.
    """
    for name in store.listing(PARTIALS):
        if re.fullmatch(r"[-0-9]{11}[0-9a-f]{16}\.partial(\.old)?", name) and name < str(store.today - timedelta(1)):
            store.delete(f"{PARTIALS}/{name}")
