"""Reading many files, so that no file can stop the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from generator.reading.cache import DayCache
from generator.reading.finding import InputFile
from generator.reading.problems import Faults, Unreadable
from generator.reading.scan import Scan
from generator.settings import Settings
from generator.workers import spread

Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class ReadFile(Generic[Record]):
    file: InputFile
    sha256: str
    counts: Mapping[str, int]
    """Records, by the daily report or group that they belong to."""
    days: range | None
    records: list[Record]
    faults: Faults | None


@dataclass(frozen=True)
class Job:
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
    finally:
        scan.close()
    return ReadFile(file, scan.sha256, dict(scan.records), scan.days, records, scan.faults or None)


def read_all(jobs: Sequence[Job], settings: Settings, cache: DayCache | None) -> list[list[ReadFile[Any]]]:
    """The files of each job. One that the cache places outside the window comes back with its days alone."""
    results: dict[InputFile, ReadFile[Any]] = {}
    pending: list[tuple[InputFile, Job]] = []
    for job in jobs:
        for file in job.files:
            days = cache.days_of(file) if cache else None
            if days and not overlap(days, job.window):
                results[file] = ReadFile(file, "", {}, days, [], None)
            else:
                pending.append((file, job))

    pending.sort(key=lambda work: -work[0].size)  # Largest first, so that both processes finish together.
    for result in spread("Reading", lambda work: read_file(work[0], settings, work[1].read), pending):
        results[result.file] = result
    if cache:
        cache.remember((file, read.days) for file, read in results.items() if read.days and not read.faults)
    return [[results[file] for file in job.files] for job in jobs]


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
