"""Reading many files, so that no file can stop the rest."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from generator.periods import overlap
from generator.reading.cache import DayCache
from generator.reading.discovery import InputFile
from generator.reading.problems import Faults, Unreadable
from generator.reading.scan import BLOCK_BYTES, Scan
from generator.settings import Settings
from generator.workers import spread

Record = TypeVar("Record")

_FILES_AHEAD = 8


@dataclass(frozen=True, slots=True)
class ReadFile(Generic[Record]):
    file: InputFile
    sha256: str
    counts: Mapping[str, int]
    """Records, by the daily report or group that they belong to."""
    days: range | None
    records: list[Record]
    faults: Faults | None
    companions: Sequence[str] = ()


@dataclass(frozen=True)
class FolderReading:
    files: Sequence[InputFile]
    read: Callable[[Scan], Iterable[Any]]
    """Yields what to keep of a file."""
    window: range
    """The days that are wanted."""


def read_file(file: InputFile, settings: Settings, read: Callable[[Scan], Iterable[Any]]) -> ReadFile[Any]:
    """Whatever `read` yields before a file turns out to be unreadable is kept."""
    scan = Scan(file, settings)
    records = []
    try:
        for record in read(scan):
            records.append(record)
    except Unreadable as error:
        scan.faults.fatal = str(error)
    except MemoryError:
        scan.faults.fatal = "There is not enough memory to read it. Split it by days."
    finally:
        scan.close()
    return ReadFile(file, scan.sha256, dict(scan.records), scan.days, records, scan.faults or None, scan.companions)


def read_all(jobs: Sequence[FolderReading], settings: Settings, cache: DayCache | None) -> list[list[ReadFile[Any]]]:
    """The files of each job. A sound one outside the window comes back with its days alone, cached or not."""
    jobs_by_file = {file: job for job in jobs for file in job.files}

    def read(files: Iterable[InputFile]) -> dict[InputFile, ReadFile[Any]]:
        pending = sorted(files, key=lambda file: -file.size)  # Largest first, so that both processes finish together.

        def read_at(place: int) -> ReadFile[Any]:
            for coming in pending[place + _FILES_AHEAD : place + _FILES_AHEAD + 1]:
                _read_ahead(coming)
            return read_file(pending[place], settings, jobs_by_file[pending[place]].read)

        return dict(zip(pending, spread("Reading", read_at, range(len(pending))), strict=True))

    def is_outside(file: InputFile, days: range | None) -> bool:
        return bool(days and not overlap(days, jobs_by_file[file].window))

    sound_days = {file: days for file in jobs_by_file if cache and (days := cache.days_of(file))}
    results = read(file for file in jobs_by_file if not is_outside(file, sound_days.get(file)))
    sound_days |= {file: each.days for file, each in results.items() if each.days and not each.faults}
    if cache:
        cache.remember(sound_days.items())

    outside = {file: days for file, days in sound_days.items() if is_outside(file, days)}
    results |= {file: ReadFile(file, "", {}, days, [], None) for file, days in outside.items()}
    needed = {name: each.days for each in results.values() for name in each.companions}
    if companions := [file for file in outside if file.name in needed]:
        results |= {file: replace(each, days=needed[file.name]) for file, each in read(companions).items()}
    return [[results[file] for file in job.files] for job in jobs]


def _read_ahead(file: InputFile) -> None:
    """Has the disk fetch a file while others are parsed."""
    if hasattr(os, "posix_fadvise") and not file.fault:
        with suppress(OSError), open(file.path, "rb", buffering=0) as stored:  # noqa: PTH123
            os.posix_fadvise(stored.fileno(), 0, BLOCK_BYTES, os.POSIX_FADV_WILLNEED)


def days_spanned(files: Iterable[ReadFile[Any]]) -> range | None:
    spans = [file.days for file in files if file.days]
    return range(min(days.start for days in spans), max(days.stop for days in spans)) if spans else None
