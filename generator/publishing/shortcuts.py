"""A page for each period at the top of a target, which leads to that period in the newest snapshot.

A mail cannot tell a target's address from a site's, so its link to a period must work below both.
"""

from contextlib import suppress

import msgspec

from generator.outputs.staging import SITE_FILE
from generator.periods import DEFAULT_PERIODS
from generator.publishing.storage import Storage
from generator.sealing import index
from generator.sealing.index import INDEX_PAGE, Entry


class _Period(msgspec.Struct):
    name: str


class _Site(msgspec.Struct):
    periods: list[_Period]


def shortcut_files(store: Storage, latest: Entry) -> dict[str, bytes]:
    """Returns the pages by their paths. One whose period the newest report lacks leads to that report's first page."""
    held = _periods_in(store, latest)
    present = store.listing("")
    folders = {name for name, size in present.items() if size is None}
    wanted = {name for name in (*DEFAULT_PERIODS, *held) if name in folders or name not in present}
    files = {}
    for name in sorted(wanted.union(filter(index.may_be_shortcut, folders))):
        path = f"{name}/{INDEX_PAGE}"
        page = (store.read(path) or b"").strip(b"\0")
        # A page that somebody else wrote is left alone.
        if index.kind_of(page) == "published" or (name in wanted and not page):
            files[path] = index.shortcut_page(latest, f"{latest.folder}/{path}" if name in held else latest.page)
    return files


def _periods_in(store: Storage, entry: Entry) -> list[str]:
    with suppress(msgspec.DecodeError):
        site = msgspec.json.decode(store.read(f"{entry.folder}/{SITE_FILE}") or b"", type=_Site)
        return [period.name for period in site.periods if index.may_be_shortcut(period.name)]
    return []
