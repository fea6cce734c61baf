"""Which days each file holds, remembered between runs so that a short period need not open the whole folder.

It holds no figure, and is used only to pass over a file that was read without fault and is outside the days wanted.
"""

import time
from collections.abc import Iterable
from pathlib import Path

from generator.reading.cache_file import CacheFile
from generator.reading.discovery import InputFile
from generator.settings import Settings

SETTLING_SECONDS = 2
"""A file this fresh could change again within the resolution of its time stamps."""

_Entries = dict[str, tuple[tuple[int, ...], int, int]]


class DayCache:
    def __init__(self, content: Path, settings: Settings) -> None:
        reading_rules = (settings.timezone, settings.date_order, settings.corrections, settings.tables)
        self._file = CacheFile("days", content.resolve(), reading_rules)
        self._settled = time.time_ns() - SETTLING_SECONDS * 10**9
        self._entries = self._file.load(_Entries) or {}

    def is_settled(self, file: InputFile) -> bool:
        """Says whether any further change to the file will show in its time stamps."""
        return max(file.stamp[:2], default=0) < self._settled

    def days_of(self, file: InputFile) -> range | None:
        stamp, start, stop = self._entries.get(file.name, ((), 0, 0))
        return range(start, stop) if stamp == (file.size, *file.stamp) else None

    def remember(self, files: Iterable[tuple[InputFile, range]]) -> None:
        entries = {
            file.name: ((file.size, *file.stamp), days.start, days.stop)
            for file, days in files
            if self.is_settled(file)
        }
        # A command that reads one report's folder must not forget the others.
        folders = {name.partition("/")[0] for name in entries}
        entries |= {name: entry for name, entry in self._entries.items() if name.partition("/")[0] not in folders}
        if entries != self._entries:
            self._file.save(entries)
