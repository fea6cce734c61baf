"""Pages at the top of a target, each of which leads to the page of its name in the newest snapshot.

A mail cannot tell a target's address from a site's, so its links must work below both.
"""

from collections.abc import Iterator

from generator.periods import DEFAULT_PERIODS
from generator.publishing.storage import Storage
from generator.publishing.transfer import snapshot_files
from generator.sealing import index
from generator.sealing.index import INDEX_PAGE, LATEST_PAGE, Entry
from generator.workers import in_threads


def outdated_shortcuts(store: Storage, latest: Entry) -> dict[str, bytes]:
    """Returns the pages to write, by their paths. One that the newest report lacks leads to its first page."""
    held = set(filter(index.may_be_shortcut, {} if latest.seal else snapshot_files(store, latest.folder) or {}))
    wanted = held | {f"{name}/{INDEX_PAGE}" for name in DEFAULT_PERIODS}
    top = store.listing("")
    present = set(_present(store, top))
    # A file of somebody else's may have the name of one of the folders.
    paths = sorted(path for path in wanted | present if "/" not in path or top.get(path.partition("/")[0]) is None)
    found = in_threads("Reading", lambda path: store.read(path) if path in present else None, paths, store.threads)

    page_for, fallback, outdated = index.shortcut_maker(), latest.page if latest.seal else LATEST_PAGE, {}
    for path, old in zip(paths, found, strict=True):
        # A page that somebody else wrote is left alone, and a zeroed one is what a crash of the host leaves.
        is_own = index.kind_of(old) == "published" if old and old.strip(b"\0") else path in wanted
        if is_own and old != (page := page_for(path, f"{latest.folder}/{path}" if path in held else fallback)):
            outdated[path] = page
    return outdated


def _present(store: Storage, top: dict[str, int | None]) -> Iterator[str]:
    for name, size in top.items():
        if size is not None:
            yield from filter(index.may_be_shortcut, [name])
        elif index.may_be_shortcut(f"{name}/{INDEX_PAGE}"):
            yield from filter(index.may_be_shortcut, (f"{name}/{inner}" for inner in store.listing(name)))
