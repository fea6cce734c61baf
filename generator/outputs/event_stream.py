"""The output of `events`: CSV, written as it is read."""

from collections.abc import Iterator, Sequence

from generator.records.events import EventPlatform
from generator.rendering import spreadsheet
from generator.reports.flow_events.listing import ADDED_COLUMNS, headers
from generator.reports.flow_events.selection import Batch
from generator.workers import streamed

SIGNATURE = ",".join(ADDED_COLUMNS).encode()


def event_csv(batches: Sequence[Batch], platform: EventPlatform, *, raw: bool) -> Iterator[bytes | memoryview]:
    """Yields the header, and then the events.

    `raw` leaves out what only spreadsheets need: the byte order mark and the formula guard.
    """
    yield (("" if raw else spreadsheet.BOM) + spreadsheet.header(headers(platform))).encode()
    prepare = spreadsheet.QUOTING if raw else spreadsheet.GUARDING

    def lines(batch: Batch) -> bytes | memoryview:
        return spreadsheet.as_bytes(spreadsheet.csv_lines(events, prepare)) if (events := batch()) else b""

    yield from filter(None, streamed("Writing events", lines, batches))
