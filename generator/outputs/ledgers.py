"""A ledger's CSV files, one for each day."""

from collections.abc import Iterator
from itertools import chain, groupby

import pyarrow as pa

from generator.formats import iso_day
from generator.outputs.folder import SiteFolder
from generator.periods import Day
from generator.rendering import spreadsheet
from generator.rendering.trace_index import index_entries
from generator.reports.parts import Ledger


def write_ledger(ledger: Ledger, folder: SiteFolder) -> list[pa.Table]:
    """Returns its entries for the trace index."""
    entries: list[pa.Table] = []

    def lines_by_day() -> Iterator[tuple[tuple[Day, str], memoryview]]:
        for batch in ledger.batches():
            if len(batch.trace):
                entries.append(index_entries(batch.trace))
            header = spreadsheet.BOM + spreadsheet.header(batch.rows.column_names)
            lines = spreadsheet.csv_lines(
                batch.rows, lambda texts: spreadsheet.guarded_texts(spreadsheet.masked_texts(texts))
            )
            for day, rows in batch.days:
                yield (day, header), spreadsheet.as_bytes(lines[:rows])
                lines = lines[rows:]

    for (day, header), parts in groupby(lines_by_day(), lambda part: part[0]):
        folder.write(f"{ledger.folder}/{iso_day(day)}.csv", chain([header.encode()], (lines for _, lines in parts)))
    return entries
