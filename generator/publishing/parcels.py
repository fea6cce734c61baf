"""What there is to publish in a site or an archive. Only listed files are taken, and never a raw input."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import msgspec

from generator.errors import TallybookError, UsageError
from generator.outputs.checksums import CHECKSUMS_FILE, Digests, digest_of, parse_checksums
from generator.outputs.staging import SITE_FILE, is_site
from generator.periods import OPENING_PERIOD
from generator.sealing import bag
from generator.sealing.archive import chain_breaks, read_seals, seal_folders
from generator.sealing.bag import DamagedError, Link, Seal
from generator.sealing.index import SHORT_DIGEST, SNAPSHOTS, Entry, seal_entry
from generator.sealing.integrity import FileChange
from generator.sealing.signatures import check_signature


@dataclass(frozen=True)
class Parcel:
    """A snapshot or a seal, which goes whole into a folder of its own."""

    entry: Entry
    source: Path
    label: str
    """The file whose digest is the parcel's. It goes first, and marks the folder as this parcel's."""
    listed: Digests
    in_memory: dict[str, bytes]

    def sizes(self) -> dict[str, int]:
        sizes = {path: len(data) for path, data in self.in_memory.items()}
        for path in self.listed:
            sizes[path] = _require_file(self.source, path).stat().st_size
        return sizes

    def read(self, path: str) -> bytes:
        return self.in_memory[path] if path in self.in_memory else _read_checked(self.source, path, self.listed)


class _SitePeriod(msgspec.Struct):
    name: str
    title: str


class _Site(msgspec.Struct):
    title: str
    as_of: date
    system: str | None
    complete: bool
    periods: list[_SitePeriod]


def parcels_of(source: Path) -> list[Parcel]:
    """Returns the parcels of a site or an archive, in the order in which to send them."""
    if is_site(source):
        return [_snapshot(source)]
    if bag.is_seal(source):
        raise UsageError(f"{source} is one seal. Publish its archive, so that readers can check the chain of seals.")
    if not source.is_dir() or not seal_folders(source):
        raise UsageError(f"{source} is not a site or an archive. Make one with `tallybook build` or `tallybook seal`.")
    seals = read_seals(source)
    names = {seal.folder.name for seal in seals}
    # A seal that was removed on purpose is no reason to stop publishing. `verify` goes on reporting it.
    names |= {link.name for seal in seals if isinstance(link := seal.record.previous, Link)}
    if problem := next(chain_breaks(seals, names), None):
        raise TallybookError(f"{source} is damaged ({problem}). Run `tallybook verify` on it, and restore it.")
    return [_sealed(seal) for seal in seals]


def _snapshot(source: Path) -> Parcel:
    checksums = (source / CHECKSUMS_FILE).read_bytes()
    try:
        listed = parse_checksums(checksums)
        site = msgspec.json.decode(_read_checked(source, SITE_FILE, listed), type=_Site)
    except ValueError as error:
        raise TallybookError(f"{source} is damaged: {error}. Build it again.") from None
    names = [period.name for period in site.periods]
    summaries = {name: msgspec.json.decode(_read_checked(source, f"{name}/summary.json", listed)) for name in names}
    opening = OPENING_PERIOD if OPENING_PERIOD in names else names[0]
    digest = digest_of(checksums)
    entry = Entry(
        folder=f"{SNAPSHOTS}/{site.as_of}-{digest[:SHORT_DIGEST]}",
        digest=digest,
        title=site.title,
        as_of=site.as_of,
        complete=site.complete,
        verdict=summaries[opening]["verdict"],
        system=site.system,
        periods=[period.title for period in site.periods],
        unreadable=sorted({each["file"] for summary in summaries.values() for each in summary["unreadable"]}),
    )
    return Parcel(entry, source, CHECKSUMS_FILE, listed, {CHECKSUMS_FILE: checksums})


def _sealed(seal: Seal) -> Parcel:
    site = {path: digest for path, digest in seal.payload.items() if path.startswith(f"{bag.SITE}/")}
    in_memory = {bag.TAG_MANIFEST: seal.tag_manifest, **bag.stand_ins(seal.payload)}
    if seal.record.signed:
        if not check_signature(seal.tag_manifest, seal.folder / bag.SIGNATURE, None):
            raise DamagedError(seal.folder, FileChange("changed", bag.SIGNATURE))
        in_memory[bag.SIGNATURE] = (seal.folder / bag.SIGNATURE).read_bytes()
    return Parcel(seal_entry(seal), seal.folder, bag.TAG_MANIFEST, seal.tags | site, in_memory)


def _require_file(source: Path, path: str) -> Path:
    if not (source / path).is_file():
        raise _not_as_listed(source / path, "is missing")
    return source / path


def _read_checked(source: Path, path: str, listed: Digests) -> bytes:
    data = _require_file(source, path).read_bytes()
    if digest_of(data) != listed.get(path):
        raise _not_as_listed(source / path, "has changed since it was written")
    return data


def _not_as_listed(path: Path, cause: str) -> TallybookError:
    return TallybookError(f"{path} {cause}. Build the site again, or restore the seal; then publish again.")
