"""Reading many files, so that no file can stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from generator.periods import overlap
from generator.reading.cache import DayCache
from generator.reading.discovery import InputFile
from generator.reading.problems import Faults, Unreadable
from generator.reading.scan import BLOCK_BYTES, Scan
from generator.settings import Settings
from generator.workers import spread

Record = TypeVar("Record")

Keep = Callable[[Iterable[Any]], Iterable[Any]]
"""Yields what to keep of the records of a file."""

_FILES_AHEAD = 8
_RECORDS_A_BATCH = 100_000


class ReadFile(NamedTuple, Generic[Record]):
    file: InputFile
    sha256: str
    counts: Mapping[str, int]
    """Records, by the daily report or group that they belong to."""
    days: range | None
    records: list[Record]
    faults: Faults | None
    companions: Sequence[str] = ()
    for_history: list[list[Any]] | None = None
    """What each of `FolderReading.keep_for_history` kept, if the file was opened."""


@dataclass(frozen=True)
class FolderReading:
    """The files of one folder, with how to read them and what to keep."""

    files: Sequence[InputFile]
    read: Callable[[Scan], Iterable[Any]]
    window: range
    """The days that are wanted in full."""
    keep: Keep = iter
    keep_for_history: Sequence[Keep] = ()
    """For other days, so that a file that must be opened anyway is opened once."""


def read_file(
    file: InputFile,
    settings: Settings,
    read: Callable[[Scan], Iterable[Any]],
    keep: Keep = iter,
    keep_for_history: Sequence[Keep] = (),
) -> ReadFile[Any]:
    """Reads one file, and notes its faults. Whatever `read` yields before a file turns out to be unreadable is kept."""
    scan = Scan(file, settings)

    def records() -> Iterator[Any]:
        try:
            yield from read(scan)
        except Unreadable as error:
            scan.faults.fatal = str(error)
        except MemoryError:
            scan.faults.fatal = "There is not enough memory to read it. Split it by days."

    with closing(scan):
        kept, *others = _kept_by_each([keep, *keep_for_history], records())
    faults = scan.faults or None
    return ReadFile(file, scan.sha256, dict(scan.records), scan.days, kept, faults, scan.companions, others)


def _kept_by_each(keepers: Sequence[Keep], records: Iterator[Any]) -> list[list[Any]]:
    """Shows several keepers the records in batches, so that a large file's are never all in memory."""
    if len(keepers) == 1:
        return [list(keepers[0](records))]
    kept: list[list[Any]] = [[] for _ in keepers]
    while batch := list(islice(records, _RECORDS_A_BATCH)):
        for own, keep in zip(kept, keepers, strict=True):
            own += keep(batch)
        del batch
    return kept


def read_files(files: Mapping[InputFile, FolderReading], settings: Settings) -> dict[InputFile, ReadFile[Any]]:
    """Reads each file as its folder says, in all processes."""
    pending = sorted(files, key=lambda file: -file.size)  # Largest first, so that the processes finish together.

    def read_at(place: int) -> ReadFile[Any]:
        for coming in pending[place + _FILES_AHEAD : place + _FILES_AHEAD + 1]:
            _read_ahead(coming)
        folder = files[pending[place]]
        return read_file(pending[place], settings, folder.read, folder.keep, folder.keep_for_history)

    results = dict(zip(pending, spread("Reading", read_at, range(len(pending))), strict=True))
    return {file: results[file] for file in files}


def read_all(folders: Sequence[FolderReading], settings: Settings, cache: DayCache | None) -> list[list[ReadFile[Any]]]:
    """Reads the files of each folder. A sound one outside the window comes back with its days alone, cached or not."""
    folder_of = {file: folder for folder in folders for file in folder.files}

    def read(files: Iterable[InputFile]) -> dict[InputFile, ReadFile[Any]]:
        return read_files({file: folder_of[file] for file in files}, settings)

    def is_outside(file: InputFile, days: range | None) -> bool:
        return bool(days and not overlap(days, folder_of[file].window))

    sound_days = {file: days for file in folder_of if cache and (days := cache.days_of(file))}
    results = read(file for file in folder_of if not is_outside(file, sound_days.get(file)))
    sound_days |= {file: each.days for file, each in results.items() if each.days and not each.faults}
    if cache:
        cache.remember(sound_days.items())

    outside = {file: days for file, days in sound_days.items() if is_outside(file, days)}
    for file, days in outside.items():
        for_history = results[file].for_history if file in results else None
        results[file] = ReadFile(file, "", {}, days, [], None, for_history=for_history)
    needed = {name: each.days for each in results.values() for name in each.companions}
    if companions := [file for file in outside if file.name in needed]:
        results |= {file: each._replace(days=needed[file.name]) for file, each in read(companions).items()}
    return [[results[file] for file in folder.files] for folder in folders]


def _read_ahead(file: InputFile) -> None:
    """Has the disk fetch a file while others are parsed."""
    if hasattr(os, "posix_fadvise") and not file.fault:
        with suppress(OSError), open(file.path, "rb", buffering=0) as stored:  # noqa: PTH123
            os.posix_fadvise(stored.fileno(), 0, BLOCK_BYTES, os.POSIX_FADV_WILLNEED)


def days_spanned(files: Iterable[ReadFile[Any]]) -> range | None:
    spans = [file.days for file in files if file.days]
    return range(min(days.start for days in spans), max(days.stop for days in spans)) if spans else None
