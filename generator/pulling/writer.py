"""Writing to the content folder so that nothing stored is lost."""

import gzip
import hashlib
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import filelock
import msgspec

from generator.errors import TallybookError
from generator.file_names import is_device_name
from generator.files import replacing_file
from generator.pulling.session import DamagedFile
from generator.reading.discovery import SUPERSEDED_FOLDER
from generator.settings.reports import REPORT_FOLDERS
from generator.text import decode

GZIP_MAGIC = b"\x1f\x8b"
LONGEST_NAME = 120
GONE_SINCE = "goneSince"
"""Marks a record that the vendor no longer lists, with the time at which a pull first missed it."""


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


class Listed(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A record in a vendor's list. Only declared fields are stored, since others may hold credentials."""

    id: str = msgspec.field(name="_id")
    name: str | None = None


Record = TypeVar("Record", bound=Listed)


@dataclass(frozen=True)
class ContentWriter:
    content: Path
    started: datetime

    @property
    def workshop(self) -> Path:
        """For the lock and for unfinished work: a dot folder, which builds pass over."""
        return self.content / ".pull"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.workshop.mkdir(exist_ok=True)
        try:
            held = filelock.FileLock(self.workshop / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise TallybookError(f"Another pull is writing to {self.content}. Wait for it to end.") from None
        with held:
            for folder in (*REPORT_FOLDERS, SUPERSEDED_FOLDER, self.workshop.name):
                for left_by_killed_pull in (self.content / folder).rglob(".tallybook-*.partial"):
                    left_by_killed_pull.unlink()
            yield

    def save(self, path: Path, data: bytes) -> Change:
        """Stores JSON or text. If the file says something else, its copy goes to superseded/ first."""
        if not path.exists():
            write(path, data)
            return Change.NEW
        stored = path.read_bytes()
        if _say_the_same(stored, data):
            return Change.UNCHANGED
        mark = f"{self.started:%Y%m%dT%H%M%SZ}.{_digest(stored)}"
        write(
            self.content / SUPERSEDED_FOLDER / path.relative_to(self.content).with_stem(f"{path.stem}.{mark}"), stored
        )
        write(path, data)
        return Change.CHANGED

    def save_list(self, path: Path, listed: Sequence[Listed], elsewhere: Collection[str] = ()) -> Change:
        """Records that the vendor has since deleted stay, because old reports still refer to them.

        The ids in `elsewhere` are not deleted but belong in another folder, so they are left out.
        """
        try:
            stored = _parse(path.read_bytes()) if path.exists() else []
            msgspec.convert(stored, list[Listed])
        except ValueError as error:
            raise DamagedFile(error) from None
        records = {
            record["_id"]: {GONE_SINCE: self.started} | record for record in stored if record["_id"] not in elsewhere
        }
        records |= {record.id: record for record in listed}
        return self.save(path, as_json([records[key] for key in sorted(records)]))


def write(path: Path, data: bytes) -> None:
    with replacing_file(path) as stream:
        stream.write(data)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def name_part(text: str) -> str:
    """Returns a vendor's id as part of a file name: valid on every system, and different for different ids."""
    escaped = quote(text, safe="")
    if is_device_name(escaped):
        escaped = f"%{ord(escaped[0]):02X}{escaped[1:]}"
    return escaped if len(escaped) <= LONGEST_NAME else f"{escaped[:LONGEST_NAME]}~{_digest(text.encode())}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _say_the_same(stored: bytes, fresh: bytes) -> bool:
    try:
        return stored == fresh or bool(_parse(stored) == _parse(fresh))
    except ValueError:
        return False


def _parse(data: bytes) -> Any:
    """Decodes a stored file, which may have been compressed, or saved by hand."""
    try:
        return msgspec.json.decode(decode(gzip.decompress(data) if data.startswith(GZIP_MAGIC) else data))
    except (OSError, EOFError, zlib.error, RecursionError) as error:
        raise ValueError(error) from None
