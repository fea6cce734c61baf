"""Which days each file holds, remembered between runs so that a short period need not open the whole folder.

It holds no figure, and is used only to pass over a file that was read without fault and is outside the days wanted.
"""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
import platformdirs

from generator import __version__
from generator.files import replacing_file
from generator.reading.discovery import InputFile
from generator.settings import Settings

FOLDERS_REMEMBERED = 50
SETTLING_SECONDS = 2
"""A file this fresh could change again within the resolution of its time stamps."""

_Entries = dict[str, tuple[tuple[int, ...], int, int]]


class DayCache:
    def __init__(self, content: Path, settings: Settings) -> None:
        folder = Path(os.environ.get("TALLYBOOK_CACHE") or platformdirs.user_cache_dir("tallybook"))
        reading_rules = (__version__, settings.timezone, settings.date_order, settings.corrections, settings.tables)
        key = hashlib.sha256(ascii((content.resolve(), reading_rules)).encode()).hexdigest()[:32]
        self._path = folder / f"{key}.days"
        self._settled = time.time_ns() - SETTLING_SECONDS * 10**9
        self._entries: _Entries = {}
        with contextlib.suppress(OSError, msgspec.DecodeError):
            stored = self._path.read_bytes()
            if stored[:32] == hashlib.sha256(stored[32:]).digest():
                self._entries = msgspec.json.decode(stored[32:], type=_Entries)

    def days_of(self, file: InputFile) -> range | None:
        stamp, start, stop = self._entries.get(file.name, ((), 0, 0))
        return range(start, stop) if stamp == (file.size, *file.stamp) else None

    def remember(self, files: Iterable[tuple[InputFile, range]]) -> None:
        entries = {
            file.name: ((file.size, *file.stamp), days.start, days.stop)
            for file, days in files
            if max(file.stamp[:2]) < self._settled
        }
        # A command that reads one report's folder must not forget the others.
        folders = {name.partition("/")[0] for name in entries}
        entries |= {name: entry for name, entry in self._entries.items() if name.partition("/")[0] not in folders}
        if entries == self._entries:
            return
        data = msgspec.json.encode(entries)
        with contextlib.suppress(OSError):  # A cache that cannot be written only costs time.
            with replacing_file(self._path) as stream:
                stream.write(hashlib.sha256(data).digest() + data)
            by_age = sorted(self._path.parent.glob(f"{'[0-9a-f]' * 32}.days"), key=lambda path: path.stat().st_mtime)
            for path in by_age[:-FOLDERS_REMEMBERED]:
                path.unlink()
