"""The pages at the top of an archive or a published folder. They are made from summaries alone."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec

from generator.files import packaged
from generator.outputs.checksums import digest_of
from generator.sealing.bag import SITE, Record, Seal
from generator.sealing.trends import SealedFigure, trends

INDEX_PAGE, LATEST_PAGE = "index.html", "latest.html"
CATALOGUE, SNAPSHOTS = "catalogue", "snapshots"
SHORT_DIGEST = 12
SNAPSHOT_NAME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}-[0-9a-f]{12}")
"""The as-of day, and the start of the digest of SHA256SUMS."""

Kind = Literal["archive", "published"]

# A period is not named as a seal is. The view of one system has a dot in its name, and no mail links to it.
_SHORTCUT = re.compile(
    r"""(?x) sources\.html
    | (?: (?!.*-r[0-9]+/)(?:last-|this-|yesterday|[0-9]{4}-)[-0-9A-Za-z]* | days | executions | feeds | jobs | flows )
      /[^/.]+\.html"""
)
_STAMP = re.compile(
    rb"<!-- Tallybook (archive|published) page, rewritten on each run\. SHA-256 of the rest: (\w+) -->\n"
)


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """What the index shows of a seal or a snapshot."""

    folder: str
    digest: str
    title: str
    as_of: date
    complete: bool
    verdict: str
    headlines: list[SealedFigure] = []
    system: str | None = None
    seal: Record | None = None
    order: int = 0
    """Among snapshots of one day, the highest was published last."""
    published_early: date | None = None
    """The day on which a snapshot was published, if its as-of day was then still to come."""
    periods: list[str] = []
    unreadable: list[str] = []
    """The files that a snapshot could not read. A seal's are in its record."""

    @property
    def day(self) -> date:
        """The day that it is sorted and pruned by. An as-of day in the future is not believed."""
        return self.published_early or self.as_of

    @property
    def page(self) -> str:
        return f"{self.folder}/{SITE}/index.html" if self.seal else f"{self.folder}/index.html"

    @property
    def recency(self) -> tuple[bool, bool, date, int, str]:
        """A snapshot is preferred to any seal, because the seal is of a period that is over."""
        place = self.seal.number if self.seal else self.order
        return not self.published_early, not self.seal, self.day, place, self.folder


def seal_entry(seal: Seal) -> Entry:
    return Entry(
        folder=seal.record.name,
        digest=seal.digest,
        title=seal.record.title,
        as_of=seal.record.as_of,
        complete=seal.summary["complete"],
        verdict=seal.summary["verdict"],
        headlines=msgspec.convert(seal.summary["headlines"], list[SealedFigure]),
        seal=seal.record,
    )


def newest(entries: Iterable[Entry]) -> Entry:
    return max(entries, key=lambda entry: entry.recency)


def index_files(entries: Sequence[Entry], kind: Kind) -> dict[str, bytes]:
    """Returns the index's files in the order in which to write them: each links only to those before it."""
    from generator.rendering.theme import Theme

    theme = Theme(None)
    style = (theme.stylesheet() + (packaged("themes") / "default/archive/index.css").read_text("utf-8")).encode()
    stylesheet = catalogue_path("style", style, "css")
    records = {entry.seal.name: entry.seal for entry in entries if entry.seal}
    ordered = sorted(entries, key=lambda entry: entry.recency, reverse=True)
    seals = [entry for entry in ordered if entry.seal]
    snapshots = [entry for entry in ordered if not entry.seal]
    by_day: dict[date, list[str]] = {}
    for entry in reversed(snapshots):
        by_day.setdefault(entry.as_of, []).append(entry.folder)
    by_length = trends((records[entry.folder], entry.page, entry.headlines) for entry in seals)
    context = {
        "is_published": kind == "published",
        "stylesheet": stylesheet,
        "latest": newest(entries),
        "snapshots": snapshots,
        "snapshots_by_day": by_day,
        "seals": seals,
        "last_sealed": max(seals, key=lambda entry: records[entry.folder].number, default=None),
        "trends": by_length,
        "current": {row.seal.name for trend in by_length for row in trend.rows},
    }
    pages = (LATEST_PAGE, INDEX_PAGE) if kind == "published" else (INDEX_PAGE,)
    return {stylesheet: style} | {page: _stamped(theme.render(f"archive/{page}", **context), kind) for page in pages}


def catalogue_path(stem: str, data: bytes, suffix: str) -> str:
    """Names a file of the catalogue by its digest, so that it is never rewritten and needs no list to be checked."""
    return f"{CATALOGUE}/{stem}.{digest_of(data)[:SHORT_DIGEST]}.{suffix}"


def is_named_by_digest(name: str, data: bytes) -> bool:
    return f".{digest_of(data)[:SHORT_DIGEST]}." in name


def may_be_shortcut(path: str) -> bool:
    """Says whether a path at the top of a target is that of a page to which a mail may link."""
    return bool(_SHORTCUT.fullmatch(path))


def shortcut_maker() -> Callable[[str, str], bytes]:
    """Returns a function that makes the page for a path at the top of a target, given the page that it leads to."""
    from generator.rendering.theme import Theme

    theme = Theme(None)

    def shortcut(path: str, page: str) -> bytes:
        return _stamped(theme.render("archive/shortcut.html", address="../" * path.count("/") + page), "published")

    return shortcut


def _stamped(html: str, kind: Kind) -> bytes:
    """Puts a page's checksum at its top, since a page and a separate list cannot be replaced in one step."""
    page = html.encode()
    return (
        f"<!-- Tallybook {kind} page, rewritten on each run. SHA-256 of the rest: {digest_of(page)} -->\n".encode()
        + page
    )


def read_page(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def kind_of(page: bytes) -> str | None:
    """Returns the kind that a page is stamped with, or None unless Tallybook wrote it."""
    return stamp[1].decode() if (stamp := _STAMP.match(page)) else None


def is_as_written(page: bytes) -> bool:
    return bool((stamp := _STAMP.match(page)) and stamp[2].decode() == digest_of(page[stamp.end() :]))


def linked_paths(page: bytes) -> set[str]:
    return {path.decode() for path in re.findall(rb'href="(\w[-\w./]*)"', page)} if kind_of(page) else set()
