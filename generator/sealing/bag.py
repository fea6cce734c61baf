"""A seal on disk: a BagIt bag (RFC 8493), in which one digest covers everything.

The seal's digest is that of the tag manifest. That lists the record and the manifest, which lists the site and the
inputs. A signature signs the tag manifest.
"""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from generator.errors import TallybookError
from generator.files import packaged
from generator.outputs.checksums import Digests, digest_of, format_checksums, parse_checksums
from generator.sealing.figures import FigureChange
from generator.sealing.integrity import FileChange, below, digest_folder, walk
from generator.sealing.signatures import sign
from generator.workers import THREADS

FORMAT = 2
SEAL_NAME = re.compile(r"[0-9]{4}-[-0-9WQto]+-r[1-9][0-9]*")

SITE, INPUTS = "data/site", "data/inputs"
INPUT_PAGE, INPUT_LINKS = "data/inputs.html", "data/inputs.js"
"""The Sources page leads to each input by way of that page or, with scripts, straight there. Both are withheld with the
inputs, so that a published copy has no dead link."""
DECLARATION = "bagit.txt"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = f"{TAG_MANIFEST}.sig"
RECORD = "seal.json"
CHANGES = "CHANGES.txt"
WITHHELD = "INPUTS-WITHHELD.txt"
# Part of the format: `verify` knows a published copy by the very bytes of these two.
WITHHELD_NOTE = (
    b"This is a published copy of a seal. Its raw inputs (data/inputs) are withheld, because they are confidential.\n"
    b"Everything else is as sealed. README.txt says how to check it; the archive's owner has the whole seal.\n"
)
_WITHHELD_PAGE = (
    b'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>Inputs withheld</title>\n'
    b"<main><h1>Inputs withheld</h1><p>This is a published copy of a seal. The archive's owner has its inputs.</p>\n"
    b'<p><a href="site/sources.html">Back to Sources</a></p></main></html>\n'
)


class Link(msgspec.Struct, frozen=True):
    name: str
    digest: str


class SealedPeriod(msgspec.Struct, frozen=True):
    name: str
    title: str
    first: date
    last: date


class UnreadableInput(msgspec.Struct, frozen=True):
    file: str
    reason: str


class Changes(msgspec.Struct, frozen=True):
    figures: list[FigureChange] = []
    files: list[FileChange] = []
    remarks: list[str] = []
    records: int = 0
    """How many records differ. They may be many, so only CHANGES.txt names them."""

    def lines(self, records: Sequence[str]) -> list[str]:
        return [*self.remarks, *map(str, self.figures), *map(str, self.files), *records]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """seal.json. It holds no time of sealing, so that the same content always gives the same seal."""

    format: int = FORMAT
    version: str
    title: str
    period: SealedPeriod
    revision: int
    number: int
    """Its place among all the seals of its archive, from 1."""
    previous: Link | None
    as_of: date
    ended: bool
    unreadable: list[UnreadableInput]
    signed: bool
    input_folders: list[str]
    renamed_inputs: dict[str, str]
    """The name in the bag and, percent-encoded, the real one, for names that a manifest cannot hold plainly."""
    changes: Changes
    reason: str = ""
    """Why it was sealed, in the words of whoever sealed it."""

    @property
    def name(self) -> str:
        return f"{self.period.name}-r{self.revision}"


class DamagedError(TallybookError):
    def __init__(self, folder: Path, problem: FileChange) -> None:
        super().__init__(
            f"The seal {folder} is damaged ({problem}). Run `tallybook verify` on it, and restore it from a backup."
        )
        self.problem = problem


@dataclass(frozen=True)
class Seal:
    """Reads a seal. Each part is checked against its digest when it is first used, and raises DamagedError."""

    folder: Path

    @cached_property
    def tag_manifest(self) -> bytes:
        return self._read(TAG_MANIFEST)

    @property
    def digest(self) -> str:
        return digest_of(self.tag_manifest)

    @cached_property
    def tags(self) -> Digests:
        return self._parse(TAG_MANIFEST, self.tag_manifest)

    @cached_property
    def payload(self) -> Digests:
        return self._parse(MANIFEST, self._read_listed(MANIFEST, self.tags))

    @cached_property
    def record(self) -> Record:
        try:
            fields = msgspec.json.decode(self._read_listed(RECORD, self.tags))
            if fields["format"] > FORMAT:
                raise TallybookError(
                    f"{self.folder} is a seal of format {fields['format']}, and this release reads up to {FORMAT}. "
                    "Upgrade Tallybook."
                )
            return msgspec.convert(fields, Record)
        except (msgspec.DecodeError, KeyError, TypeError):
            raise DamagedError(self.folder, FileChange("changed", RECORD)) from None

    @cached_property
    def summary(self) -> dict[str, Any]:
        path = f"{SITE}/{self.record.period.name}/summary.json"
        try:
            return msgspec.json.decode(self._read_listed(path, self.payload), type=dict[str, Any])
        except msgspec.DecodeError:
            raise DamagedError(self.folder, FileChange("changed", path)) from None

    @property
    def inputs(self) -> Digests:
        return below(INPUTS, self.payload)

    @property
    def is_withheld(self) -> bool:
        return (self.folder / WITHHELD).exists()

    def _read(self, path: str) -> bytes:
        if not (self.folder / path).is_file():
            raise DamagedError(self.folder, FileChange("missing", path))
        return (self.folder / path).read_bytes()

    def _read_listed(self, path: str, digests: Digests) -> bytes:
        data = self._read(path)
        if digest_of(data) != digests.get(path):
            raise DamagedError(self.folder, FileChange("changed", path))
        return data

    def _parse(self, path: str, data: bytes) -> Digests:
        try:
            return parse_checksums(data)
        except ValueError:
            raise DamagedError(self.folder, FileChange("changed", path)) from None


def is_seal(folder: Path) -> bool:
    """Says whether a folder has any one of a seal's own files, so that one which has lost the others is still reported
    as damaged.
    """
    return any((folder / name).exists() for name in (RECORD, TAG_MANIFEST, DECLARATION))


def is_input(path: str) -> bool:
    """Says whether a file of a seal is one that a published copy withholds."""
    return path in (INPUT_PAGE, INPUT_LINKS) or path.startswith(f"{INPUTS}/")


def stand_ins(payload: Digests) -> dict[str, bytes]:
    """Returns the files that a published copy has in place of the inputs."""
    return {WITHHELD: WITHHELD_NOTE} | ({INPUT_PAGE: _WITHHELD_PAGE} if INPUT_PAGE in payload else {})


def close_bag(folder: Path, record: Record, changed_records: Sequence[str], key: Path | None) -> None:
    """Adds the tag files to a folder that holds the payload, and returns when all of it is on the disk."""
    with ThreadPoolExecutor(THREADS) as pool:  # The disk catches up while the processor hashes.
        saving = pool.map(flush, [folder / path for path in walk(folder)])
        payload = digest_folder(folder)
        list(saving)
    information = {
        "External-Identifier": record.name,
        "External-Description": f"Reports and inputs for {record.period.first} to {record.period.last}",
        "Bag-Software-Agent": f"Tallybook {record.version}",
        "Payload-Oxum": f"{sum((folder / path).stat().st_size for path in payload)}.{len(payload)}",
        "Tallybook-Format": record.format,
        "Tallybook-Period-Ended": "yes" if record.ended else "no",
        "Tallybook-Unreadable-Inputs": len(record.unreadable),
        "Tallybook-Previous-Seal": f"{record.previous.name} {record.previous.digest}" if record.previous else "none",
    }
    tags = {
        DECLARATION: b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": "".join(f"{label}: {value}\n" for label, value in information.items()).encode(),
        "README.txt": (packaged("themes") / "default/archive/README.txt").read_text("utf-8").encode(),
        MANIFEST: format_checksums(payload),
        RECORD: msgspec.json.format(msgspec.json.encode(record)) + b"\n",
    }
    if record.revision > 1:
        tags[CHANGES] = _changes_text(record, changed_records).encode()
    tags[TAG_MANIFEST] = format_checksums({name: digest_of(data) for name, data in tags.items()})
    if key:
        tags[SIGNATURE] = sign(tags[TAG_MANIFEST], key)
    for name, data in tags.items():
        (folder / name).write_bytes(data)
        flush(folder / name)


def _changes_text(record: Record, changed_records: Sequence[str]) -> str:
    changes = record.changes
    lists: dict[str, Sequence[object]] = {
        "Figures": changes.figures,
        "Files": changes.files,
        "Records": changed_records,
    }
    paragraphs = [
        [f"What differs from revision {record.revision - 1}"],
        [f"Reason given: {record.reason}"] if record.reason else [],
        changes.remarks,
        *([f"{title} ({len(lines):,})", *map(str, lines)] for title, lines in lists.items() if lines),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def flush(path: Path) -> None:
    with path.open("rb+") as stream:
        os.fsync(stream.fileno())
