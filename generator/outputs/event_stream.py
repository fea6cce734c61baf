"""The output of `events`: CSV, written as it is read."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from generator.rendering import spreadsheet
from generator.reports.flow_events.listing import ADDED_COLUMNS
from generator.reports.flow_events.read import COLUMNS

SIGNATURE = ",".join(ADDED_COLUMNS).encode()


def event_csv(batches: Iterable[pa.Table], *, raw: bool) -> Iterator[bytes | memoryview]:
    """`raw` leaves out what only spreadsheets need: the byte order mark and the formula guard."""
    yield (("" if raw else spreadsheet.BOM) + spreadsheet.header((*COLUMNS, *ADDED_COLUMNS))).encode()
    for batch in batches:
        yield spreadsheet.as_bytes(
            spreadsheet.csv_lines(batch, spreadsheet.quoted_texts if raw else spreadsheet.guarded_texts)
        )
