"""The life of a Celigo event report: ordered, waited for, downloaded and recorded."""

import gzip
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import msgspec

from generator.files import replacing_file
from generator.periods import FIRST_YEAR, LAST_YEAR
from generator.pulling.puller import Puller
from generator.pulling.session import Failure, Glitch, Halt, parse
from generator.pulling.writer import GZIP_MAGIC, as_json, name_part, write
from generator.reading.discovery import Finder
from generator.records.downloads import RECORD_SUFFIX
from generator.sources.celigo.stored import DownloadRecord, Instant
from generator.sources.celigo.windows import TimeSpan, Window, reach
from generator.sources.celigo.words import HEADERS

FINAL_STATUSES = ("completed", "failed", "canceled")
FIRST_POLL_SECONDS = 0.5
LONGEST_POLL_SECONDS = 20.0
MOST_OVERDUE = 8
TRIES_WHILE_EMPTY = 3


class _Report(msgspec.Struct, rename="camel"):
    id: str = msgspec.field(name="_id")
    status: str = "queued"
    completed_at: Instant | None = None
    report_generation_errors: tuple[Any, ...] | None = None


class _Link(msgspec.Struct):
    url: str = msgspec.field(name="signedURL")


class EventReports:
    """The reports of one environment. An order is kept on disk until it is collected, so a later pull can resume."""

    def __init__(self, puller: Puller, environment: str, wait_minutes: float) -> None:
        self.folder = puller.writer.content / "flow-events" / environment
        self._orders = puller.writer.workshop / "orders" / environment
        self._puller = puller
        self._session = puller.session
        self._wait_minutes = wait_minutes
        self._overdue = 0
        self.empty_windows: list[Window] = []
        """Those whose report had no bytes. They are not recorded, and wait for `pull_again`."""

    def whole_downloads(self) -> list[DownloadRecord]:
        """Returns the downloads that builds count as cover.

        One whose events are removed, emptied or ignored covers nothing.
        """
        content = self._puller.writer.content
        finder = Finder(content, self._puller.request.settings.ignore)
        seen = {Path(file.path) for file in finder.files(self.folder.relative_to(content).as_posix()) if file.size}
        return [
            download
            for path, download in stored_records(seen)
            if download.is_whole and (not download.file or path.parent / download.file in seen)
        ]

    def resume(self, elsewhere: set[str]) -> None:
        """Gives each order of an earlier pull one more try. The time of one that fails is then ordered afresh.

        So is that of one for a flow in `elsewhere`, whose events belong in another folder.
        """

        def collect(order: DownloadRecord) -> None:
            if elsewhere.isdisjoint(order.flow_ids):
                with suppress(Failure):
                    self._collect(order)
            self._order_file(order).unlink(missing_ok=True)

        self._puller.for_each([order for _, order in stored_records(self._orders.glob("*"))], collect)

    def pull(self, window: Window) -> None:
        if self._order(window):
            self.empty_windows.append(window)

    def pull_again(self, window: Window) -> bool:
        """Orders a second report of an empty window, and says whether its time is now recorded as having no events.

        No bytes may mean no events, or a fault on the way. So it takes two empty reports, and proof that others arrive.
        """
        if not (empty := self._order(window)):
            return False
        if not self._others_arrive:
            raise Failure(
                "the download is empty, and no other download shows that files get through. This time counts as not "
                "downloaded. Check your proxy; if the flows were just idle, the first pull with events settles it."
            )
        self._record(msgspec.structs.replace(empty, file=None))
        return True

    @cached_property
    def _others_arrive(self) -> bool:
        """Says whether the latest stored report can be downloaded once more."""
        stored = [download for download in self.whole_downloads() if download.id and download.file]
        if not stored:
            return False
        latest = max(stored, key=lambda download: download.end)
        with suppress(Failure), self._received(latest) as received:
            return _has_report(received)
        return False

    def _order(self, window: Window) -> DownloadRecord | None:
        """Orders a report and collects it. Returns its record if it had no bytes, and so was not stored."""
        # In a long pull, the vendor's reach moves on while a window waits its turn.
        start, end = window.span.within(reach(self._puller.clock()))
        if start >= end:
            return None
        body = {"type": "flow_events", "_flowIds": window.flow_ids, "startTime": _iso(start), "endTime": _iso(end)}
        report = parse(self._session.post("v1/eventreports", body), _Report)
        order = DownloadRecord(
            id=report.id,
            integration_id=window.integration_id,
            flow_ids=window.flow_ids,
            start=start,
            end=end,
            status="queued",
        )
        write(self._order_file(order), as_json(order))
        return self._collect(order)

    def _collect(self, order: DownloadRecord) -> DownloadRecord | None:
        report = self._wait_for(_address(order))
        file = self._download(order) if report.status == "completed" else ""
        completed = report.completed_at if report.completed_at and _is_plausible(report.completed_at) else None
        errors = report.report_generation_errors or ()
        download = msgspec.structs.replace(order, status=report.status, completed=completed, errors=errors, file=file)
        is_empty = report.status == "completed" and not (file or errors)
        if not is_empty:
            self._record(download)  # After the events, so that it never claims what is not there.
        self._order_file(order).unlink(missing_ok=True)
        if is_empty:
            return download
        if not download.is_whole:
            fate = "is partial" if report.status == "completed" else f"ended as {report.status}"
            words = f" ({self._session.quote(msgspec.json.encode(errors).decode())})" if errors else ""
            raise Failure(f"the report {fate}{words}. This time counts as not downloaded: pull again.")
        return None

    def _record(self, download: DownloadRecord) -> None:
        path = self.folder / f"{download.file or self._stem(download)}{RECORD_SUFFIX}"
        self._puller.outcome.changes.append(self._puller.writer.save(path, as_json(download)))

    def _stem(self, order: DownloadRecord) -> str:
        first, last = TimeSpan(order.start, order.end).dates(self._puller.request.settings.zone)
        return f"events_{first}_{last}_{name_part(order.id)}"

    def _wait_for(self, address: str) -> _Report:
        deadline = time.monotonic() + self._wait_minutes * 60
        interval = FIRST_POLL_SECONDS
        while (report := parse(self._session.get(address), _Report)).status not in FINAL_STATUSES:
            if (left := deadline - time.monotonic()) <= 0:
                raise self._too_slow()
            self._session.sleep(min(interval, left))
            interval = min(interval * 1.5, LONGEST_POLL_SECONDS)
        return report

    def _too_slow(self) -> Exception:
        self._overdue += 1
        cause = f"not ready after {self._wait_minutes:g} minutes. Pull again to collect, or raise wait_minutes."
        if self._overdue >= MOST_OVERDUE:
            return Halt(f"{MOST_OVERDUE} reports were {cause}")
        return Failure(f"the report was {cause}")

    def _download(self, order: DownloadRecord) -> str:
        """Returns the name of the stored file, or nothing if every attempt brought no bytes."""
        for attempt in range(TRIES_WHILE_EMPTY):
            self._session.sleep(attempt * FIRST_POLL_SECONDS)
            if name := self._session.retrying(lambda: self._download_once(order)):
                return name
        return ""

    def _download_once(self, order: DownloadRecord) -> str:
        with self._received(order) as received:
            if not _has_report(received):
                return ""
            name = self._stem(order) + (".csv.gz" if _is_gzip(received) else ".csv")
            with replacing_file(self.folder / name) as stored:
                shutil.copyfileobj(_rewound(received), stored)
        return name

    @contextmanager
    def _received(self, order: DownloadRecord) -> Iterator[IO[bytes]]:
        """Yields a report's bytes, from a fresh link."""
        link = parse(self._session.get(f"{_address(order)}/signedURL"), _Link)
        with tempfile.TemporaryFile(dir=self._puller.writer.workshop) as received:
            self._session.download(link.url, received)
            yield received

    def _order_file(self, order: DownloadRecord) -> Path:
        return self._orders / f"order-{name_part(order.id)}{RECORD_SUFFIX}"


def stored_records(paths: Iterable[Path]) -> Iterator[tuple[Path, DownloadRecord]]:
    for path in sorted(path for path in paths if path.name.endswith(RECORD_SUFFIX)):
        # Builds report a damaged record; here it only means that its time is asked for again.
        with suppress(ValueError, OSError):
            record = msgspec.json.decode(path.read_bytes(), type=DownloadRecord)
            if _is_plausible(record.start) and _is_plausible(record.end):
                yield path, record


def _is_plausible(moment: Instant) -> bool:
    """Says whether a time is one that builds can read. Servers write the year 1 for "no time"."""
    return FIRST_YEAR <= moment.year <= LAST_YEAR


def _address(order: DownloadRecord) -> str:
    return f"v1/eventreports/{quote(order.id, safe='')}"


def _is_gzip(received: IO[bytes]) -> bool:
    return _rewound(received).read(2) == GZIP_MAGIC


def _has_report(received: IO[bytes]) -> bool:
    """Says whether a download holds anything, and refuses one that is damaged or is something else."""
    is_gzip = _is_gzip(received)
    content = gzip.GzipFile(fileobj=_rewound(received), mode="rb") if is_gzip else _rewound(received)
    try:
        header = content.readline(1 << 16)
        while is_gzip and content.read(1 << 20):
            pass  # The checksum is at the end.
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Glitch("the download is cut short or damaged") from None
    if header and HEADERS["key"].encode() not in header:
        raise Glitch("the download is not an event report")
    return bool(header)


def _rewound(stream: IO[bytes]) -> IO[bytes]:
    stream.seek(0)
    return stream


def _iso(moment: Instant) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
